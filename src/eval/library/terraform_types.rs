//! Terraform's conversions, which its operators and the type of a variable make without being asked.

use crate::eval::Machine;
use crate::eval::operators::arithmetic;
use crate::eval::val::{V, Val};
use crate::ir::Operator;
use crate::model::{Scalar, exact_number, to_bool};
use crate::source::Span;

/// From here on, a float may have lost the last digits of a result.
const LEAST_ROUNDED: f64 = 1e15;

pub(super) fn to_number(val: &Val) -> Option<f64> {
    val.as_number().or_else(|| exact_number(val.as_str()?))
}

pub(in crate::eval) fn terraform_arithmetic(
    left: &Val,
    operator: Operator,
    right: &Val,
) -> Option<Scalar> {
    arithmetic(to_number(left)?, operator, to_number(right)?).filter(|result| match result {
        Scalar::Number(number) => {
            number.abs() < LEAST_ROUNDED && exact_number(&number.to_string()).is_some()
        }
        _ => true,
    })
}

impl Machine<'_> {
    pub(in crate::eval) fn is_terraform(&self) -> bool {
        self.frame.module.language.is_terraform()
    }

    /// Only strings have an order that is known here. Any other set is unknown, but the same in every order.
    pub(super) fn set_of(&mut self, mut items: Vec<Val>, span: &Span) -> Val {
        if !items.iter().all(|item| item.as_str().is_some()) {
            items.sort_by_cached_key(|item| self.symbol(item));
            return self.derive("set", &items, span);
        }
        items.sort_by_key(Val::as_key);
        items.dedup_by_key(|item| item.as_key());
        let set = self.list_of(items, span);
        if let V::List(id) = set.kind {
            self.heap.mark_as_set(id);
        }
        set
    }

    /// `constraint` is a type, as the front end writes it. A value that does not fit is unknown.
    pub(super) fn converted(&mut self, val: &Val, constraint: &Val) -> Val {
        let is_free = constraint.is_nullish()
            || constraint
                .as_str()
                .is_some_and(|name| matches!(&**name, "any" | "list" | "map"));
        if is_free || val.is_nullish() || val.is_opaque() {
            return val.clone();
        }
        let converted = match constraint.as_str() {
            Some(name) => primitive(val, name).map(|scalar| Val::new(V::Scalar(scalar), &val.span)),
            None => self
                .deeper(|this| this.collection(val, constraint))
                .flatten(),
        };
        converted.unwrap_or_else(|| self.derive("convert", [val, constraint], &val.span))
    }

    fn collection(&mut self, val: &Val, constraint: &Val) -> Option<Val> {
        let (parts, span) = (self.known_items(constraint)?, &val.span);
        let [name, inner, ..] = &parts[..] else {
            return None;
        };
        let is_closed_object = matches!(val.kind, V::Object(id) if self.heap[id].rest.is_none());
        let fields = match &**name.as_str()? {
            "optional" => return Some(self.converted(val, inner)),
            name @ ("list" | "set" | "tuple") => {
                let (items, by_position) = (
                    self.known_items(val)?,
                    self.known_items(inner).filter(|_| name == "tuple"),
                );
                let constraints = by_position.iter().flatten().chain(std::iter::repeat(inner));
                let items: Vec<Val> = items
                    .iter()
                    .zip(constraints)
                    .map(|(item, own)| self.converted(item, own))
                    .collect();
                return Some(match name {
                    "set" => self.set_of(items, span),
                    _ => self.list_of(items, span),
                });
            }
            "map" if is_closed_object => self
                .written_fields(val)
                .into_iter()
                .map(|(key, _)| (key, inner.clone()))
                .collect(),
            "object" if is_closed_object => self
                .written_fields(inner)
                .into_iter()
                .map(|(key, field)| (key, field.val))
                .collect::<Vec<_>>(),
            _ => return None,
        };
        let id = self.spend(fields.len()).then(|| self.new_object_id())?;
        for (key, constraint) in fields {
            let given = Some(self.field(val, &key)).filter(|given| !given.is_nullish());
            let default = || self.known_items(&constraint)?.into_iter().nth(2);
            let field = given.or_else(default).unwrap_or(Val::new(V::Null, span));
            let field = self.converted(&field, &constraint);
            self.set_field(id, &key, &field.span.clone(), field);
        }
        Some(Val::new(V::Object(id), span))
    }
}

fn primitive(val: &Val, name: &str) -> Option<Scalar> {
    match name {
        "string" => val.as_key().map(Scalar::String),
        "number" => to_number(val).map(Scalar::Number),
        "bool" => to_bool(&val.as_key()?).map(Scalar::Bool),
        _ => None,
    }
}
