//! The methods of the program's own types, and the fields that embedding promotes.

use std::rc::Rc;

use super::sdk;
use super::types::UNDERLYING;
use crate::eval::{Args, Class, Entry, Machine, V, Val};
use crate::lang::typed::companions::{export, exported_names, with_word};
use crate::model::Origin;
use crate::source::Span;

const MAX_EMBEDDING: usize = 6;

/// A method may be declared in any file of the package. Each becomes a static field, with the receiver as its first
/// parameter.
pub fn attach(machine: &mut Machine<'_>, class: &Rc<Class>) {
    let Some(name) = &class.definition.name else {
        return;
    };
    let span = class.module.file.span(class.definition.range);
    for module in with_word(machine, &class.module.file.path, name, &span) {
        for exported in exported_names(machine, &module) {
            if let Some((own, method)) = exported.split_once('.')
                && own == &**name
                && let Some(function) = export(machine, &module, &exported, &span)
            {
                machine.set_field(class.statics, &method.into(), &span, function);
            }
        }
    }
}

enum Found {
    Field(Val),
    Method { receiver: Val, function: Val },
}

fn find(machine: &mut Machine<'_>, object: &Val, name: &str, depth: usize) -> Option<Found> {
    let V::Object(id) = object.kind else {
        return None;
    };
    if machine.heap[id].fields.contains_key(name) {
        return Some(Found::Field(object.clone()));
    }
    let class = machine.heap[id].class.clone()?;
    if let Some(method) = machine.heap[class.statics].fields.get(name) {
        let (receiver, function) = (object.clone(), method.val.clone());
        return Some(Found::Method { receiver, function });
    }
    let embedded: Vec<Val> = (class.definition.embedded.iter())
        .map(|field| machine.field(object, field))
        .collect();
    for inner in embedded.iter().filter(|_| depth < MAX_EMBEDDING) {
        if let Some(found) = find(machine, inner, name, depth + 1) {
            return Some(found);
        }
    }
    // What is not seen into may have it.
    let is_closed = |inner: &Val| {
        inner.is_nullish()
            || matches!(inner.kind, V::Object(id) if machine.heap[id].class.is_some())
    };
    embedded
        .into_iter()
        .find(|inner| !is_closed(inner))
        .map(Found::Field)
}

/// The object that has a field, which may be one that is embedded.
pub fn holder_of(machine: &mut Machine<'_>, object: &Val, name: &str) -> Val {
    machine.each(
        object,
        &mut |machine, object| match find(machine, object, name, 0) {
            Some(Found::Field(holder)) => holder,
            _ => object.clone(),
        },
    )
}

pub fn member(machine: &mut Machine<'_>, object: &Val, name: &str, span: &Span) -> Option<Val> {
    match find(machine, object, name, 0)? {
        Found::Field(holder) if matches!((&holder.kind, &object.kind), (V::Object(a), V::Object(b)) if a == b) => {
            None
        }
        Found::Field(holder) => Some(machine.member(&holder, &Val::string(name, span), span)),
        Found::Method { receiver, function } => {
            Some(machine.partial(&function, &Args::of([receiver], span), false))
        }
    }
}

fn call_on(machine: &mut Machine<'_>, function: &Val, receiver: &Val, args: &Args) -> Val {
    let mut args = args.clone();
    args.entries.insert(0, Entry::certain(receiver.clone()));
    machine.call(function, None, &args)
}

/// The methods of that name in every file that is loaded, each with whether its type is a struct.
fn namesakes(machine: &mut Machine<'_>, name: &str, span: &Span) -> Vec<(Val, bool)> {
    let mut found = Vec::new();
    let own = machine.module().file.path.clone();
    with_word(machine, &own, name, span);
    for (id, exported) in machine.exports_ending_in(name) {
        let module = Val::new(V::Module(id), span);
        let own_type = machine.field(&module, exported.split('.').next().unwrap_or_default());
        let is_struct = !matches!(&own_type.kind, V::Class(class) if machine.heap[class.statics].fields.contains_key(UNDERLYING));
        found.extend(
            export(machine, &module, &exported, span).map(|function| (function, is_struct)),
        );
    }
    found
}

fn call_of_named_type(
    machine: &mut Machine<'_>,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let class = machine.named_type_of(receiver)?;
    let function = machine.heap[class.statics].fields.get(name)?.val.clone();
    Some(call_on(machine, &function, receiver, args))
}

/// The arguments of a format, each as its own `String` method writes it. A verb for numbers takes the number.
pub fn printed(machine: &mut Machine<'_>, args: &Args) -> Args {
    let mut args = args.clone();
    let format = args
        .vals()
        .next()
        .and_then(Val::as_str)
        .cloned()
        .unwrap_or_default();
    let verbs: Vec<char> = format
        .replace("%%", "")
        .split('%')
        .skip(1)
        .filter_map(|rest| rest.chars().find(char::is_ascii_alphabetic))
        .collect();
    let none = Args::of([], &args.span);
    for (position, entry) in args.entries.iter_mut().enumerate() {
        if position == 0 || verbs.get(position - 1) != Some(&'d') {
            entry.val = machine.each(&entry.val, &mut |machine, val| {
                call_of_named_type(machine, val, "String", &none).unwrap_or(val.clone())
            });
        }
    }
    args
}

pub fn call(machine: &mut Machine<'_>, receiver: &Val, name: &str, args: &Args) -> Option<Val> {
    if let Some(result) = call_of_named_type(machine, receiver, name, args) {
        return Some(result);
    }
    if matches!(receiver.kind, V::Unknown(_)) && (name.starts_with("Execute") || name == "Encode") {
        let call = machine.derive(name, args.vals().chain([receiver]), &args.span);
        let by = machine.symbol(&call);
        let writer = if name == "Encode" {
            Some(receiver)
        } else {
            args.vals().next()
        };
        writer
            .into_iter()
            .for_each(|writer| machine.note_change(writer, by));
    }
    match find(machine, receiver, name, 0) {
        Some(Found::Method { receiver, function }) => {
            return Some(call_on(machine, &function, &receiver, args));
        }
        Some(Found::Field(holder)) if !matches!(holder.kind, V::Object(id) if machine.heap[id].fields.contains_key(name)) =>
        {
            return Some(
                sdk::call_method(machine, receiver, name, args)
                    .unwrap_or_else(|| machine.call_method(&holder, name, args)),
            );
        }
        Some(Found::Field(holder)) => {
            let function = machine.field(&holder, name);
            return Some(machine.call(&function, None, args));
        }
        None if matches!(receiver.kind, V::Module(_) | V::Class(_)) => return None,
        None => {}
    }
    if let Some(result) = sdk::call_method(machine, receiver, name, args) {
        return Some(result);
    }
    // What a package makes can only have a type of the program that it was given, and then stands for that.
    let is_foreign =
        matches!(&receiver.kind, V::Unknown(made) if matches!(made.origin, Origin::Package(_)));
    if is_foreign || matches!(receiver.kind, V::Choice(_) | V::External(_)) {
        return None;
    }
    // A text, a list or a map does not say which named type it has, and an unknown value may have any.
    let mut candidates = namesakes(machine, name, &args.span);
    if !receiver.is_opaque() {
        candidates.retain(|(_, is_struct)| !is_struct);
    }
    match &candidates[..] {
        [] => None,
        [(only, false)] if !receiver.is_opaque() => Some(call_on(machine, only, receiver, args)),
        _ => {
            let any = machine.derive(
                name,
                candidates
                    .iter()
                    .map(|(function, _)| function)
                    .chain([receiver]),
                &args.span,
            );
            Some(machine.call_unknown(&any, args, true))
        }
    }
}
