//! Makes objects and collections from initialisers, from a `new()` without a type, and from settings.

use super::hierarchy::{class_of, family, qualified};
use super::{lists, maps};
use crate::eval::intrinsics::{self, objects, sets};
use crate::eval::{Args, Entry, Machine, ObjectKind, V, Val};
use crate::ir::Intrinsic;
use crate::lang::typed::classes::facts;
use crate::lang::typed::classes::types::{HASH_MAP, LIST, SET};
use crate::lang::typed::sdk::new_sdk_object;
use crate::lang::typed::spelling::have_same_letters;
use crate::model::{Origin, Symbol};
use crate::source::Span;

/// The kinds of step in an initialiser. Each step is a list of its kind and its parts.
pub const SET_MEMBER: &str = "set";
pub const FILL_MEMBER: &str = "fill";
pub const SET_ENTRY: &str = "entry";
pub const ADD: &str = "add";

/// The kind of a collection's type, and the type of its entries.
fn collection(machine: &mut Machine<'_>, written: &Val) -> Option<(String, Val)> {
    let [kind, entry] = <[Val; 2]>::try_from(machine.known_items(written)?).ok()?;
    Some((kind.as_str()?.to_string(), entry))
}

fn steps(machine: &mut Machine<'_>, initialiser: &Val) -> Vec<(String, Vec<Val>)> {
    let mut steps = Vec::new();
    for step in machine.known_items(initialiser).unwrap_or_default() {
        let mut parts = machine.known_items(&step).unwrap_or_default();
        if !parts.is_empty() {
            steps.push((
                parts.remove(0).as_key().unwrap_or_default().to_string(),
                parts,
            ));
        }
    }
    steps
}

/// An argument is what it starts with, or else a capacity or a comparer.
pub fn new_collection(machine: &mut Machine<'_>, written: &Val, args: &Args) -> Val {
    let span = &args.span;
    let Some((kind, _)) = collection(machine, written) else {
        return machine.construct(written, args);
    };
    let source = args
        .vals()
        .next()
        .filter(|first| !matches!(first.kind, V::Scalar(_) | V::External(_)))
        .cloned();
    let source = source.unwrap_or(Val::undefined(span));
    if args.vals().any(|val| matches!(val.kind, V::External(_))) {
        return machine.derive(&kind, args.vals(), span);
    }
    if kind == LIST || kind == SET {
        let list = lists::items(machine, &source);
        let entries = machine.entries(&list);
        return if kind == SET {
            sets::new(machine, entries, span)
        } else {
            machine.new_list(entries, !source.is_nullish(), span)
        };
    }
    let map = if kind == HASH_MAP {
        maps::new_unordered(machine, span)
    } else {
        machine.new_object([], span)
    };
    let source = if matches!(source.kind, V::List(_)) {
        objects::from_pairs(machine, &source, span)
    } else {
        source
    };
    objects::assign(machine, &map, &[Entry::certain(source)]);
    map
}

/// What its steps make of a value whose type is not known. The SDK's own lists and maps are made on first use.
fn blank_for(machine: &mut Machine<'_>, initialiser: &Val, span: &Span) -> Val {
    match steps(machine, initialiser).first() {
        Some((kind, parts)) if kind == ADD && parts.len() == 1 => machine.list_of([], span),
        Some((kind, _)) if kind == ADD || kind == SET_ENTRY => machine.new_object([], span),
        _ => new_sdk_object(machine, span),
    }
}

pub fn make_room(machine: &mut Machine<'_>, holder: &Val, key: &Val, is_map: bool) {
    machine.each(holder, &mut |machine, holder| {
        if machine.kind_of(holder) == Some(ObjectKind::Options) {
            let own = machine.field(
                holder,
                &super::engine_name(&key.as_key().unwrap_or_default()),
            );
            let (is_unset, blank) = (
                machine.is_nullish(&own),
                if is_map {
                    machine.new_object([], &key.span)
                } else {
                    machine.list_of([], &key.span)
                },
            );
            let filled = machine.either(is_unset, |_| blank, |_| own);
            // Where it stays unset it is as good as empty, so the room is made on every way.
            machine.unconditionally(|machine| machine.set_member(holder, key, &filled));
        }
        holder.clone()
    });
}

/// It is taken for one of the SDK's classes until a place with a type says otherwise.
pub fn new_untyped(machine: &mut Machine<'_>, initialiser: &Val, args: &Args) -> Val {
    let span = &args.span;
    let blank = if args.entries.is_empty() {
        blank_for(machine, initialiser, span)
    } else {
        let class = Val::package("a class that `new()` does not name", &args.callee_span);
        let made = machine.call_unknown(&class, args, false);
        machine.shallow_copy(&made)
    };
    let blank = initialise(machine, &Val::new(blank.kind, span), initialiser);
    let arguments = machine.new_list(args.entries.clone(), false, span);
    let making = machine.list_of([arguments, initialiser.clone()], span);
    machine.set_tag(&blank, Some(making));
    blank
}

pub fn is_untyped(machine: &Machine<'_>, val: &Val) -> bool {
    machine
        .tag_of(val)
        .is_some_and(|tag| matches!(tag.kind, V::List(_)))
}

pub fn holds_untyped(machine: &mut Machine<'_>, val: &Val) -> bool {
    let parts = match &val.kind {
        V::List(id) => machine.heap[*id]
            .entries
            .iter()
            .map(|entry| entry.val.clone())
            .collect(),
        V::Choice(_) => machine
            .leaves(val)
            .into_iter()
            .map(|(_, leaf)| leaf)
            .collect(),
        _ if machine.is_dictionary(val) => machine
            .written_fields(val)
            .into_iter()
            .map(|(_, field)| field.val)
            .collect(),
        _ => Vec::new(),
    };
    is_untyped(machine, val) || parts.iter().any(|part| is_untyped(machine, part))
}

pub fn give_type(machine: &mut Machine<'_>, val: &Val, written: &Val) -> Val {
    machine.each(val, &mut |machine, val| {
        if !holds_untyped(machine, val) {
            return val.clone();
        }
        let making = machine
            .tag_of(val)
            .and_then(|tag| machine.known_items(&tag));
        let typed = match (making.as_deref(), collection(machine, written)) {
            (Some([arguments, initialiser]), kind)
                if kind.is_some()
                    || matches!(written.kind, V::Class(_))
                    || !machine.entries(arguments).is_empty() =>
            {
                let args = Args {
                    entries: machine.entries(arguments),
                    ..Args::of([], &val.span)
                };
                let made = new_collection(machine, written, &args);
                initialise(machine, &made, initialiser)
            }
            (Some(_), _) if matches!(written.kind, V::External(_)) => {
                machine.set_tag(val, Some(written.clone()));
                val.clone()
            }
            _ => val.clone(),
        };
        match collection(machine, written) {
            Some((_, entry)) => with_entries(machine, &typed, &mut |machine, val| {
                give_type(machine, val, &entry)
            }),
            None => typed,
        }
    })
}

/// A copy of a list or a map, with other values.
fn with_entries(
    machine: &mut Machine<'_>,
    holder: &Val,
    change: &mut dyn FnMut(&mut Machine<'_>, &Val) -> Val,
) -> Val {
    if let V::List(id) = holder.kind {
        let mut entries = machine.entries(holder);
        for entry in &mut entries {
            entry.val = change(machine, &entry.val);
        }
        let is_computed = machine.heap[id].is_computed;
        return machine.new_list(entries, is_computed, &holder.span);
    }
    let map = machine.shallow_copy(holder);
    for (key, field) in machine.written_fields(holder) {
        let val = change(machine, &field.val);
        machine.set_member(&map, &Val::string(key, &field.key_span), &val);
    }
    map
}

fn type_of_field(machine: &mut Machine<'_>, instance: &Val, name: &str) -> Option<Val> {
    let classes = family(machine, &class_of(machine, instance)?);
    let (class, written) = classes
        .iter()
        .find_map(|class| Some((class, facts::of_class(class)?.fields.get(name)?)))?;
    let written = written.to_value(qualified(class), class.definition.range);
    Some(machine.on_behalf_of(&class.module, |machine| machine.eval(&written)))
}

pub fn initialise(machine: &mut Machine<'_>, target: &Val, initialiser: &Val) -> Val {
    for (kind, parts) in steps(machine, initialiser) {
        match (&*kind, &parts[..]) {
            (SET_MEMBER | FILL_MEMBER, [member]) => {
                for (name, field) in machine.written_fields(member) {
                    let key = Val::string(name.clone(), &field.key_span);
                    let mut val = if kind == FILL_MEMBER {
                        filled(machine, target, &key, &field.val)
                    } else {
                        field.val
                    };
                    if holds_untyped(machine, &val)
                        && let Some(written) = type_of_field(machine, target, &name)
                    {
                        val = give_type(machine, &val, &written);
                    }
                    machine.assign_member(target, &key, &val);
                }
            }
            (SET_ENTRY | ADD, [key, val]) if class_of(machine, target).is_none() => {
                machine.set_member(target, key, val)
            }
            // The SDK's map also takes another whole.
            (ADD, [other]) if maps::is_map(machine, target) => {
                objects::assign(machine, target, &[Entry::certain(other.clone())])
            }
            (ADD, [_]) if matches!(target.kind, V::List(_)) => {
                let how = if sets::is_set(machine, target) {
                    Intrinsic::Add
                } else {
                    Intrinsic::Append
                };
                intrinsics::call(machine, how, target, &Args::of(parts, &initialiser.span));
            }
            _ => drop(machine.call_method(target, "Add", &Args::of(parts, &initialiser.span))),
        }
    }
    target.clone()
}

fn filled(machine: &mut Machine<'_>, target: &Val, key: &Val, initialiser: &Val) -> Val {
    let own = match class_of(machine, target) {
        Some(_) => machine.member(target, key, &key.span),
        None => machine.field(
            target,
            &super::engine_name(&key.as_key().unwrap_or_default()),
        ),
    };
    let own = if own.is_nullish() {
        blank_for(machine, initialiser, &initialiser.span)
    } else {
        own
    };
    machine
        .deeper(|machine| initialise(machine, &own, initialiser))
        .unwrap_or(own)
}

/// What a tuple, an anonymous object or an untyped one is not seen to have may still be there under another name.
pub fn missing_member(
    machine: &mut Machine<'_>,
    holder: &Val,
    name: &str,
    span: &Span,
) -> Option<Val> {
    let V::Object(id) = holder.kind else {
        return None;
    };
    let has = |name: &str| machine.heap[id].fields.contains_key(name);
    if has(name) || has(&super::engine_name(name)) || machine.heap[id].resource.is_some() {
        return None;
    }
    if is_untyped(machine, holder) {
        return Some(Val::unknown(Symbol::unique(), Origin::Expression, span));
    }
    (machine.heap[id].kind != ObjectKind::Options && machine.heap[id].rest.is_none())
        .then(|| machine.derive(name, [holder], span))
}

/// Reads a setting's JSON as a type.
pub fn decode(machine: &mut Machine<'_>, data: &Val, written: &Val) -> Val {
    let decoded = machine.deeper(|machine| {
        machine.each(data, &mut |machine, data| {
            let unknown =
                |machine: &mut Machine<'_>| machine.derive("decoded", [data, written], &data.span);
            match (&data.kind, &written.kind, collection(machine, written)) {
                _ if data.is_nullish() => data.clone(),
                (V::List(_) | V::Object(_), _, Some((_, entry))) => {
                    with_entries(machine, data, &mut |machine, val| {
                        decode(machine, val, &entry)
                    })
                }
                (V::Object(_), V::Class(_), _) => {
                    decode_instance(machine, data, written).unwrap_or_else(|| unknown(machine))
                }
                (_, V::Class(_) | V::Unknown(_), _) | (_, _, Some(_)) => unknown(machine),
                _ => data.clone(),
            }
        })
    });
    decoded.unwrap_or_else(|| machine.derive("decoded", [data, written], &data.span))
}

/// `None` where an annotation, or a key in another case, leaves the outcome to the serialiser's settings.
fn decode_instance(machine: &mut Machine<'_>, data: &Val, written: &Val) -> Option<Val> {
    let class = class_of(machine, written)?;
    let classes = family(machine, &class);
    let all: Vec<_> = classes
        .iter()
        .filter_map(|class| facts::of_class(class))
        .collect();
    let fields = machine.written_fields(data);
    let is_doubtful = |key: &str| {
        all.iter()
            .flat_map(|facts| facts.fields.keys())
            .any(|name| name != key && have_same_letters(name, key))
    };
    if all.iter().any(|facts| facts.is_annotated)
        || fields.iter().any(|(key, _)| is_doubtful(key))
        || matches!(data.kind, V::Object(id) if machine.heap[id].rest.is_some())
    {
        return None;
    }
    let components: Vec<Val> = all
        .first()?
        .components
        .iter()
        .map(|name| machine.field(data, name))
        .collect();
    let constructors = class
        .definition
        .methods
        .iter()
        .filter(|method| &*method.name == super::super::CONSTRUCTOR);
    if !constructors
        .into_iter()
        .any(|method| method.function.parameters.len() == components.len())
    {
        return None;
    }
    let instance = machine.construct(written, &Args::of(components, &data.span));
    for (key, field) in fields {
        if let Some(written) = type_of_field(machine, &instance, &key) {
            let val = decode(machine, &field.val, &written);
            machine.set_member(&instance, &Val::string(key, &field.key_span), &val);
        }
    }
    Some(instance)
}
