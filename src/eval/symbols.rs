//! Names a value by what it is made of, so that an unknown that comes from it changes when it does.

use super::resources;
use super::state::{EDIT_SYMBOL_PARTS, SYMBOL_PARTS};
use super::val::{V, Val};
use super::{Goal, Machine};
use crate::eval::state::ObjectCell;
use crate::model::{Scalar, Symbol, Unknown};

const MAX_DEPTH: usize = 64;

impl Machine<'_> {
    /// Stands for a value in the derivation of an unknown.
    pub fn symbol(&self, val: &Val) -> Symbol {
        let is_compared = matches!(self.request.goal, Goal::Resources) && !self.budget.is_spent();
        let allowed = if is_compared {
            EDIT_SYMBOL_PARTS
        } else {
            SYMBOL_PARTS
        };
        let mut fuel = allowed;
        let symbol = self.symbol_within(val, MAX_DEPTH, &mut fuel);
        self.budget
            .owe_for_parts((allowed - fuel).saturating_sub(SYMBOL_PARTS));
        symbol
    }

    fn symbol_within(&self, val: &Val, depth: usize, fuel: &mut usize) -> Symbol {
        let Some((left, depth)) = fuel.checked_sub(1).zip(depth.checked_sub(1)) else {
            return Symbol::of("more");
        };
        *fuel = left;
        match &val.kind {
            V::Missing | V::Undefined => Symbol::of("undefined"),
            V::Null => Symbol::of("null"),
            V::Scalar(Scalar::String(text)) => Symbol::of(text),
            V::Scalar(scalar) => Symbol::of(("scalar", scalar.to_string())),
            V::Text(parts) => Symbol::of(parts),
            V::List(id) => {
                let entries = self.heap[*id].entries.iter().take(left);
                Symbol::of(
                    entries
                        .map(|entry| (&entry.when, self.symbol_within(&entry.val, depth, fuel)))
                        .collect::<Vec<_>>(),
                )
            }
            V::Object(id) => match &self.heap[*id] {
                ObjectCell {
                    resource: Some(index),
                    ..
                } => resources::resource_symbol(self, *index),
                ObjectCell {
                    fields,
                    rest,
                    class,
                    ..
                } => {
                    // Instances hold each other, and much of the program with them.
                    let held_back = if class.is_some() {
                        left.saturating_sub(SYMBOL_PARTS)
                    } else {
                        0
                    };
                    *fuel -= held_back;
                    let mut fields: Vec<_> = fields.iter().take(*fuel).collect();
                    fields.sort_by_key(|(key, _)| *key);
                    let fields: Vec<_> = fields
                        .into_iter()
                        .map(|(key, field)| (key, self.symbol_within(&field.val, depth, fuel)))
                        .collect();
                    *fuel += held_back;
                    Symbol::of((fields, rest.as_ref().map(|rest| rest.symbol)))
                }
            },
            V::Function(closure) => {
                symbol_of_text(closure.module.file.slice(closure.function.range))
            }
            V::Class(class) => Symbol::of(&class.definition.name),
            V::Module(_) => Symbol::of(val.span.text()),
            V::External(external) => Symbol::of(external),
            V::Config(namespace) => Symbol::of(("config", namespace)),
            V::Reference(reference) => reference.symbol(),
            V::Choice(choice) => Symbol::of((
                &choice.when,
                self.symbol_within(&choice.then, depth, fuel),
                self.symbol_within(&choice.otherwise, depth, fuel),
            )),
            V::Secret(symbol) | V::Unknown(Unknown { symbol, .. }) => *symbol,
        }
    }
}

/// The same for code that was only reformatted.
pub fn symbol_of_text(code: &str) -> Symbol {
    const MAX_CHARACTERS: usize = 400;
    let kept = code
        .chars()
        .filter(|c| !c.is_whitespace() && !matches!(c, '"' | '\'' | ',' | ';' | '(' | ')'));
    Symbol::of(kept.take(MAX_CHARACTERS).collect::<String>())
}
