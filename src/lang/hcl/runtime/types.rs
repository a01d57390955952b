//! The conversions that the type of a variable makes without being asked.

use super::sets::set_of;
use super::unknowns::{self, is_failure};
use crate::eval::{Machine, V, Val};
use crate::ir::Name;
use crate::model::{Origin, Scalar, Symbol, to_bool};

/// `constraint` is a type, as the front end writes it. A value that does not fit is unknown.
pub fn converted(machine: &mut Machine<'_>, val: &Val, constraint: &Val) -> Val {
    let is_free = constraint.is_nullish()
        || constraint
            .as_str()
            .is_some_and(|name| matches!(&**name, "any" | "list" | "map"));
    if is_free || val.is_nullish() || is_failure(val) || matches!(val.kind, V::Text(_)) {
        return val.clone();
    }
    if matches!(val.kind, V::Choice(_)) {
        return machine.each(val, &mut |machine, leaf| {
            converted(machine, leaf, constraint)
        });
    }
    if val.is_opaque() {
        return match shaping(machine, constraint) {
            Some(shaping) => {
                unknowns::from_outside_of(machine, shaping, std::slice::from_ref(val), &val.span)
            }
            None => val.clone(),
        };
    }
    let converted = match constraint.as_str() {
        Some(name) => primitive(val, name).map(|scalar| Val::new(V::Scalar(scalar), &val.span)),
        None => machine
            .deeper(|machine| collection(machine, val, constraint))
            .flatten(),
    };
    converted.unwrap_or_else(|| {
        let how = ("convert", shaping(machine, constraint));
        machine.derive(how, [val], &val.span)
    })
}

/// Stands for the sets and the defaults in a type, if it has any. Any other edit to a type leaves as it is every part
/// of the value that both versions read.
pub fn shaping(machine: &mut Machine<'_>, constraint: &Val) -> Option<Symbol> {
    let mut found = Vec::new();
    let mut pending = vec![(Symbol::of("type"), constraint.clone())];
    while let Some((way, part)) = pending.pop().filter(|_| machine.spend(1)) {
        for (name, field) in machine.written_fields(&part) {
            pending.push((Symbol::of((way, name)), field.val));
        }
        let items = machine.known_items(&part).unwrap_or_default();
        match (
            items.first().and_then(Val::as_str).map(|name| &**name),
            &items[..],
        ) {
            (Some("optional"), [_, inner, default]) if !default.is_nullish() => {
                found.push(Symbol::of((way, machine.symbol(default))));
                pending.push((way, inner.clone()));
            }
            (Some("set"), [_, inner]) => {
                found.push(way);
                pending.push((Symbol::of(way), inner.clone()));
            }
            (Some("optional"), [_, inner, ..]) => pending.push((way, inner.clone())),
            _ => {
                let inner = items.iter().enumerate();
                pending.extend(inner.map(|(nth, item)| (Symbol::of((way, nth)), item.clone())));
            }
        }
    }
    found.sort();
    (!found.is_empty()).then(|| Symbol::of(found))
}

/// A copy of a list or an object, with each entry or field changed.
pub fn map_parts(
    machine: &mut Machine<'_>,
    whole: &Val,
    change: &mut dyn FnMut(&mut Machine<'_>, &Val) -> Val,
) -> Val {
    let V::Object(id) = whole.kind else {
        let mut entries = machine.entries(whole);
        for entry in &mut entries {
            entry.val = change(machine, &entry.val);
        }
        return machine.new_list(entries, true, &whole.span);
    };
    let copy = machine.copy_object(id);
    for position in 0..machine.heap[id].fields.len() {
        let field = machine.heap[id].fields[position].val.clone();
        let field = change(machine, &field);
        machine.heap.revise_field(copy, position, field);
    }
    Val::new(V::Object(copy), &whole.span)
}

fn collection(machine: &mut Machine<'_>, val: &Val, constraint: &Val) -> Option<Val> {
    let parts = machine.known_items(constraint)?;
    let [name, inner, ..] = &parts[..] else {
        return None;
    };
    let is_object = matches!(val.kind, V::Object(_));
    let is_closed = matches!(val.kind, V::Object(id) if machine.heap[id].rest.is_none());
    let fields = match &**name.as_str()? {
        "optional" => return Some(converted(machine, val, inner)),
        "list" if matches!(val.kind, V::List(_)) && machine.known_items(val).is_none() => {
            return Some(map_parts(machine, val, &mut |machine, entry| {
                converted(machine, entry, inner)
            }));
        }
        name @ ("list" | "set" | "tuple") => return sequence(machine, val, name, inner),
        "map" if is_closed && machine.is_dictionary(val) => {
            return Some(map_parts(machine, val, &mut |machine, entry| {
                converted(machine, entry, inner)
            }));
        }
        "object" if is_object => machine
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
        let default = default_of(machine, &constraint).unwrap_or(Val::new(V::Null, &val.span));
        let field = machine.field(val, &key);
        let field = machine.each(&field, &mut |machine, leaf| match &leaf.kind {
            _ if leaf.is_nullish() => default.clone(),
            V::Unknown(unknown) if unknown.origin == Origin::Variable && !default.is_nullish() => {
                machine.derive("unless null", [leaf, &default], &leaf.span)
            }
            _ => leaf.clone(),
        });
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
