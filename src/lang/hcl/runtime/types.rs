//! The conversions that the type of a variable makes without being asked.

use super::sets::set_of;
use crate::eval::{Machine, V, Val};
use crate::ir::Name;
use crate::model::{Scalar, to_bool};

/// `constraint` is a type, as the front end writes it. A value that does not fit is unknown.
pub fn converted(machine: &mut Machine<'_>, val: &Val, constraint: &Val) -> Val {
    let is_free = constraint.is_nullish()
        || constraint
            .as_str()
            .is_some_and(|name| matches!(&**name, "any" | "list" | "map"));
    if is_free || val.is_nullish() || val.is_opaque() {
        return val.clone();
    }
    let converted = match constraint.as_str() {
        Some(name) => primitive(val, name).map(|scalar| Val::new(V::Scalar(scalar), &val.span)),
        None => machine
            .deeper(|machine| collection(machine, val, constraint))
            .flatten(),
    };
    converted.unwrap_or_else(|| machine.derive("convert", [val, constraint], &val.span))
}

fn collection(machine: &mut Machine<'_>, val: &Val, constraint: &Val) -> Option<Val> {
    let parts = machine.known_items(constraint)?;
    let [name, inner, ..] = &parts[..] else {
        return None;
    };
    let is_closed_object = matches!(val.kind, V::Object(id) if machine.heap[id].rest.is_none());
    let fields = match &**name.as_str()? {
        "optional" => return Some(converted(machine, val, inner)),
        name @ ("list" | "set" | "tuple") => return sequence(machine, val, name, inner),
        "map" if is_closed_object => machine
            .written_fields(val)
            .into_iter()
            .map(|(key, _)| (key, inner.clone()))
            .collect(),
        "object" if is_closed_object => machine
            .written_fields(inner)
            .into_iter()
            .map(|(key, field)| (key, field.val))
            .collect::<Vec<_>>(),
        _ => return None,
    };
    object(machine, val, fields)
}

/// `inner` is the type of every entry, or for a tuple a list of the type of each.
fn sequence(machine: &mut Machine<'_>, val: &Val, name: &str, inner: &Val) -> Option<Val> {
    let mut items = machine.known_items(val)?;
    let by_position = machine.known_items(inner).unwrap_or_default();
    for (index, item) in items.iter_mut().enumerate() {
        let constraint = match by_position.get(index) {
            Some(own) if name == "tuple" => own,
            _ => inner,
        };
        *item = converted(machine, item, constraint);
    }
    Some(match name {
        "set" => set_of(machine, items, &val.span),
        _ => machine.list_of(items, &val.span),
    })
}

/// `fields` has the type of each field of the result.
fn object(machine: &mut Machine<'_>, val: &Val, fields: Vec<(Name, Val)>) -> Option<Val> {
    if !machine.spend(fields.len()) {
        return None;
    }
    let id = machine.new_object_id();
    for (key, constraint) in fields {
        let mut field = machine.field(val, &key);
        if field.is_nullish() {
            field = default_of(machine, &constraint).unwrap_or(Val::new(V::Null, &val.span));
        }
        let field = converted(machine, &field, &constraint);
        machine.set_field(id, &key, &field.span.clone(), field);
    }
    Some(Val::new(V::Object(id), &val.span))
}

/// The second argument of `optional`.
fn default_of(machine: &mut Machine<'_>, constraint: &Val) -> Option<Val> {
    machine.known_items(constraint)?.into_iter().nth(2)
}

pub fn primitive(val: &Val, name: &str) -> Option<Scalar> {
    match name {
        "string" => val.as_key().map(Scalar::String),
        "number" => val.to_exact_number().map(Scalar::Number),
        "bool" => to_bool(&val.as_key()?).map(Scalar::Bool),
        _ => None,
    }
}
