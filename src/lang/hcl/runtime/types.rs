//! The conversions that the type of a variable makes without being asked.

use crate::eval::{Machine, V, Val};
use crate::model::{Scalar, to_bool};
use crate::source::Span;

/// Only strings have an order that is known here. Any other set is unknown, but the same in every order.
pub fn set_of(machine: &mut Machine<'_>, mut items: Vec<Val>, span: &Span) -> Val {
    if !items.iter().all(|item| item.as_str().is_some()) {
        items.sort_by_cached_key(|item| machine.symbol(item));
        return machine.derive("set", &items, span);
    }
    items.sort_by_key(Val::as_key);
    items.dedup_by_key(|item| item.as_key());
    let set = machine.list_of(items, span);
    if let V::List(id) = set.kind {
        machine.heap.mark_as_set(id);
    }
    set
}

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
    let (parts, span) = (machine.known_items(constraint)?, &val.span);
    let [name, inner, ..] = &parts[..] else {
        return None;
    };
    let is_closed_object = matches!(val.kind, V::Object(id) if machine.heap[id].rest.is_none());
    let fields = match &**name.as_str()? {
        "optional" => return Some(converted(machine, val, inner)),
        name @ ("list" | "set" | "tuple") => {
            let (items, by_position) = (
                machine.known_items(val)?,
                machine.known_items(inner).filter(|_| name == "tuple"),
            );
            let constraints = by_position.iter().flatten().chain(std::iter::repeat(inner));
            let items: Vec<Val> = items
                .iter()
                .zip(constraints)
                .map(|(item, own)| converted(machine, item, own))
                .collect();
            return Some(match name {
                "set" => set_of(machine, items, span),
                _ => machine.list_of(items, span),
            });
        }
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
    let id = machine
        .spend(fields.len())
        .then(|| machine.new_object_id())?;
    for (key, constraint) in fields {
        let given = Some(machine.field(val, &key)).filter(|given| !given.is_nullish());
        let default = || machine.known_items(&constraint)?.into_iter().nth(2);
        let field = given.or_else(default).unwrap_or(Val::new(V::Null, span));
        let field = converted(machine, &field, &constraint);
        machine.set_field(id, &key, &field.span.clone(), field);
    }
    Some(Val::new(V::Object(id), span))
}

fn primitive(val: &Val, name: &str) -> Option<Scalar> {
    match name {
        "string" => val.as_key().map(Scalar::String),
        "number" => val.to_exact_number().map(Scalar::Number),
        "bool" => to_bool(&val.as_key()?).map(Scalar::Bool),
        _ => None,
    }
}
