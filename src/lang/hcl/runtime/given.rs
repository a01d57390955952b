//! Attributes that their own block sets. They are known at plan time, even while the resource is replaced.

use super::here::Here;
use super::types;
use crate::eval::{Machine, V, Val};
use crate::model::{Kind, Reference, Resource, Role, Source, Symbol, TextPart, Value};
use crate::path::{PropertyPath, Step};
use crate::schema::Shape;

/// `plantimestamp()` changes too, but a plan knows it.
pub fn plan_time() -> Symbol {
    Symbol::of_source(Source::Clock, "plantimestamp")
}

/// Text holds only the symbol of a reference, so the reference is kept for those who get the text.
pub fn remember(machine: &Machine<'_>, val: &Val) {
    if let V::Reference(reference) = &val.kind
        && may_stay_known(machine, val)
        && let Some(here) = Here::of(machine)
    {
        let mut in_text = here.root.references_in_text.borrow_mut();
        in_text.insert(reference.symbol().as_target(), reference.clone());
    }
}

fn remembered(machine: &Machine<'_>, part: &TextPart) -> Option<Reference> {
    let TextPart::Hole(symbol) = part else {
        return None;
    };
    let here = Here::of(machine)?;
    let in_text = here.root.references_in_text.borrow();
    in_text.get(&symbol.as_target()).cloned()
}

/// Whether a plan may know it, or a part of it, although its source changes.
pub fn may_stay_known(machine: &Machine<'_>, val: &Val) -> bool {
    match &val.kind {
        V::Reference(reference) => {
            let resource = &machine.registry.resources()[reference.resource];
            let is_written = resource.inputs.as_object().is_some();
            reference.input.is_some() || resource.role == Role::ModuleCall || !is_written
        }
        V::Text(parts) => parts.iter().any(|part| {
            *part == TextPart::Hole(plan_time()) || remembered(machine, part).is_some()
        }),
        V::Unknown(unknown) => unknown.symbol == plan_time(),
        V::Object(id) => machine.heap[*id].resource.is_some(),
        _ => false,
    }
}

/// With what the block sets in place of a reference, where that can be told.
pub fn value(machine: &mut Machine<'_>, val: &Val) -> Val {
    if !matches!(val.kind, V::Reference(_) | V::Text(_) | V::Choice(_)) {
        return val.clone();
    }
    let given = machine.deeper(|machine| {
        machine.each(val, &mut |machine, leaf| match &leaf.kind {
            V::Reference(reference) => match written(machine, reference) {
                Some(written) => {
                    let thawed = machine.thaw(&written);
                    value(machine, &thawed)
                }
                None => leaf.clone(),
            },
            V::Text(parts) if may_stay_known(machine, leaf) => text(machine, parts, leaf),
            _ => leaf.clone(),
        })
    });
    given.unwrap_or_else(|| val.clone())
}

fn text(machine: &mut Machine<'_>, parts: &[TextPart], whole: &Val) -> Val {
    let span = &whole.span;
    let mut joined = Val::string("", span);
    for part in parts {
        let piece = match (part, remembered(machine, part)) {
            (TextPart::Literal(text), _) => Val::string(text.clone(), span),
            (_, Some(reference)) => value(machine, &Val::new(V::Reference(reference), span)),
            (hole, None) => Val::new(V::Text([hole.clone()].into()), span),
        };
        remember(machine, &piece);
        joined = machine.concat(&joined, &piece, span);
    }
    joined
}

/// [`value`] for every part. One that may stay known becomes an unknown that follows its sources only loosely.
pub fn throughout(machine: &mut Machine<'_>, val: &Val) -> Val {
    let given = value(machine, val);
    let rebuilt = machine.deeper(|machine| {
        machine.each(&given, &mut |machine, leaf| match leaf.kind {
            _ if may_stay_known(machine, leaf) => machine.derive("given", [leaf], &leaf.span),
            V::List(_) | V::Object(_) => types::map_parts(machine, leaf, &mut throughout),
            _ => leaf.clone(),
        })
    });
    rebuilt.unwrap_or_else(|| machine.derive("given", [val], &val.span))
}

fn written(machine: &Machine<'_>, reference: &Reference) -> Option<Value> {
    reference.input?;
    let resource = &machine.registry.resources()[reference.resource];
    let here = Here::of(machine)?;
    let folder = &here.tree().0[here.tree().node_of(&resource.address)?].folder;
    if resource.role != Role::Custom || folder.has_overrides() || !folder.unread.is_empty() {
        return None;
    }
    let name = reference.attribute.split('.').next()?;
    if is_ignored(resource, name) {
        return None;
    }
    let (mut value, mut path) = (&resource.inputs, PropertyPath(Vec::new()));
    for step in reference.attribute.split('.') {
        value = match (&value.kind, step.parse::<usize>()) {
            (Kind::List(list), Ok(index)) => {
                path.0.push(Step::Index(index as i64));
                list.known_length()?;
                &list.items.get(index)?.value
            }
            _ if value.field(step).is_some() => {
                path.0.push(Step::key(step));
                &value.field(step)?.value
            }
            // A block of which there is only one.
            (Kind::Object(_), Ok(0)) => value,
            _ => return None,
        };
    }
    is_kept_as_written(resource, &path).then(|| value.clone())
}

fn is_ignored(resource: &Resource, name: &str) -> bool {
    resource.options.paths.iter().any(|entry| {
        let first = entry.path.as_ref().ok().and_then(|path| path.0.first());
        first.and_then(Step::as_key).is_none_or(|key| key == name)
    })
}

/// A provider adds attributes to a block, and may take a list for a set.
fn is_kept_as_written(resource: &Resource, path: &PropertyPath) -> bool {
    let Some(schema) = resource.found().map(|found| &found.schema) else {
        return false;
    };
    let Ok(trail) = schema.walk(&schema.inputs, path) else {
        return false;
    };
    let is_plain = match &trail.end {
        None | Some(Shape::Scalar | Shape::Any) => true,
        Some(Shape::Map(entry)) => **entry == Shape::Scalar,
        Some(_) => false,
    };
    is_plain && !trail.is_secret && trail.into_sets.is_empty()
}
