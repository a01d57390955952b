//! One call of a function: its arguments as the types that it takes, and its result.

use std::sync::Arc;

use unicode_normalization::UnicodeNormalization;

use crate::eval::{Entry, Machine, V, Val};
use crate::ir::Name;
use crate::lang::hcl::runtime::unknowns::is_failure;
use crate::lang::hcl::runtime::{given, sets};
use crate::model::exact_number;
use crate::source::Span;

/// No result may be larger, whatever its arguments.
pub const MAX_TEXT_BYTES: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Stop {
    Unknown,
    /// Terraform reports an error.
    Fails,
}

pub type Outcome<T = Val> = Result<T, Stop>;
pub type Function = fn(&mut Call<'_, '_>) -> Outcome;

pub struct Call<'c, 'm> {
    pub machine: &'c mut Machine<'m>,
    pub name: &'c str,
    pub args: &'c [Val],
    pub span: &'c Span,
}

pub fn require(holds: bool) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Stop::Fails) }
}

/// For a value that is not of the wanted type.
fn misfit(val: &Val) -> Stop {
    let is_open = val.is_opaque() || matches!(val.kind, V::Choice(_) | V::Text(_));
    if is_open && !is_failure(val) {
        Stop::Unknown
    } else {
        Stop::Fails
    }
}

impl<'c> Call<'c, '_> {
    pub fn arg(&self, index: usize) -> Outcome<&'c Val> {
        self.args.get(index).ok_or(Stop::Fails)
    }

    pub fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.machine.spend(steps).then_some(()).ok_or(Stop::Unknown)
    }

    pub fn text_of(&mut self, val: &Val) -> Outcome<Arc<str>> {
        let val = given::value(self.machine, val);
        let text = val.as_key().ok_or_else(|| misfit(&val))?;
        self.spend(text.len() / 64)?;
        Ok(text)
    }

    pub fn text(&mut self, index: usize) -> Outcome<Arc<str>> {
        self.text_of(self.arg(index)?)
    }

    pub fn number_of(&mut self, val: &Val) -> Outcome<f64> {
        let text = self.text_of(val)?;
        require(text.parse::<f64>().is_ok())?;
        exact_number(&text).ok_or(Stop::Unknown)
    }

    pub fn number(&mut self, index: usize) -> Outcome<f64> {
        self.number_of(self.arg(index)?)
    }

    pub fn integer(&mut self, index: usize) -> Outcome<i64> {
        let number = self.number(index)?;
        require(number.fract() == 0.0)?;
        // Far enough from the ends of the type for sums not to overflow.
        (number.abs() < 1e15)
            .then_some(number as i64)
            .ok_or(Stop::Unknown)
    }

    pub fn items_of(&mut self, val: &Val) -> Outcome<Vec<Val>> {
        let val = given::value(self.machine, val);
        if !matches!(val.kind, V::List(_)) {
            return Err(misfit(&val));
        }
        let items = self.machine.known_items(&val).ok_or(Stop::Unknown)?;
        require(!items.iter().any(is_failure))?;
        Ok(items)
    }

    pub fn items(&mut self, index: usize) -> Outcome<Vec<Val>> {
        self.items_of(self.arg(index)?)
    }

    pub fn texts_of(&mut self, val: &Val) -> Outcome<Vec<Arc<str>>> {
        let items = self.items_of(val)?;
        items.iter().map(|item| self.text_of(item)).collect()
    }

    pub fn fields(&mut self, index: usize) -> Outcome<Vec<(Name, Val)>> {
        let val = self.arg(index)?;
        if !matches!(val.kind, V::Object(_)) {
            return Err(misfit(val));
        }
        sets::known_fields(self.machine, val).ok_or(Stop::Unknown)
    }

    /// The entries of a list or a map have one type, so beside text a number or a boolean becomes text.
    pub fn unify<'v>(vals: impl Iterator<Item = &'v mut Val>) {
        let vals: Vec<&mut Val> = vals.collect();
        if vals.iter().any(|val| val.as_str().is_some()) {
            for val in vals {
                if let Some(text) = val.as_key() {
                    *val = Val::string(text, &val.span);
                }
            }
        }
    }

    /// Equal for equal values.
    pub fn identity(&mut self, val: &Val) -> Outcome<String> {
        sets::identity(self.machine, val).ok_or(Stop::Unknown)
    }

    pub fn string(&mut self, text: impl AsRef<str>) -> Outcome {
        let text = text.as_ref();
        self.spend(text.len() / 64)?;
        if text.len() > MAX_TEXT_BYTES {
            return Err(Stop::Unknown);
        }
        Ok(Val::string(text.nfc().collect::<String>(), self.span))
    }

    /// Unknown if a float may have lost some of its digits.
    pub fn exact(&self, number: f64) -> Outcome {
        let is_exact = number.abs() < 1e15 && exact_number(&number.to_string()).is_some();
        // Adding zero takes the sign off a zero.
        is_exact
            .then(|| Val::number(number + 0.0, self.span))
            .ok_or(Stop::Unknown)
    }

    pub fn bool(&self, holds: bool) -> Outcome {
        Ok(Val::bool(holds, self.span))
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Val>) -> Outcome {
        let entries: Vec<Entry> = items.into_iter().map(Entry::certain).collect();
        self.spend(entries.len())?;
        Ok(self.machine.new_list(entries, true, self.span))
    }

    pub fn strings(&mut self, texts: impl IntoIterator<Item = impl AsRef<str>>) -> Outcome {
        let mut items = Vec::new();
        for text in texts {
            self.spend(1)?;
            items.push(self.string(text)?);
        }
        self.list(items)
    }

    pub fn object(&mut self, fields: &[(Name, Val)]) -> Outcome {
        self.spend(fields.len())?;
        let fields = fields.iter().map(|(key, val)| (&**key, val.clone()));
        Ok(self.machine.new_object(fields, self.span))
    }

    pub fn set(&mut self, items: Vec<Val>) -> Outcome {
        Ok(sets::set_of(self.machine, items, self.span))
    }
}
