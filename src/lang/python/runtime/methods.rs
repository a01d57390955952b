//! The methods of lists, dictionaries, strings and the SDK's objects.

use super::{builtins, files, library, models, sequences, text};
use crate::eval::intrinsics::{self, Method, encoding, objects, sets, unstable};
use crate::eval::sdk::config::{self, Getter};
use crate::eval::{Args, Machine, ObjectId, ObjectKind, V, Val, sdk};
use crate::ir::Intrinsic;

/// For the methods that take the shared operation's arguments.
fn meaning(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "apply" => Intrinsic::Apply,
        "append" => Intrinsic::Append,
        "add" => Intrinsic::Add,
        "sort" => Intrinsic::Sort,
        "reverse" => Intrinsic::Reverse,
        "pop" => Intrinsic::PopLast,
        "clear" => Intrinsic::Clear,
        "lower" => Intrinsic::Lowercase,
        "upper" => Intrinsic::Uppercase,
        "strip" => Intrinsic::Trim,
        "replace" => Intrinsic::ReplaceAll,
        "startswith" => Intrinsic::StartsWith,
        "endswith" => Intrinsic::EndsWith,
        "split" => Intrinsic::Split,
        "find" | "index" => Intrinsic::IndexOf,
        _ => return None,
    })
}

pub fn call(machine: &mut Machine<'_>, receiver: &Val, name: &str, args: &Args) -> Option<Val> {
    if let Some(method) = machine.enum_method(receiver, name, &args.span) {
        return Some(machine.call(&method, None, args));
    }
    let meaning = meaning(name);
    let own = match &receiver.kind {
        // Each alternative may be of another type, but an output is one whatever it holds.
        V::Choice(_) if meaning != Some(Intrinsic::Apply) => return None,
        V::List(_) => of_list(machine, receiver, name, args),
        V::Scalar(_) | V::Text(_) => library::of_pattern(machine, receiver, name, args)
            .or_else(|| text::method(machine, receiver, name, args))
            .or_else(|| files::method(machine, receiver, name, args)),
        V::Object(_) if encoding::is_hasher(machine, receiver) => {
            of_hasher(machine, receiver, name, args)
        }
        V::Object(id) if machine.is_dictionary(receiver) => {
            of_dictionary(machine, *id, receiver, name, args)
        }
        V::Config(namespace) => of_config(machine, namespace.as_deref(), name, args),
        _ if name == "merge" => merge_options(machine, receiver, args),
        V::Unknown(_) | V::Secret(_) | V::Reference(_) => of_unknown(machine, receiver, name, args),
        V::Object(_) | V::Class(_) => models::method(machine, receiver, name, args),
        _ => None,
    };
    own.or_else(|| intrinsics::call_method(machine, receiver, Method { name, meaning }, args))
}

fn of_config(
    machine: &mut Machine<'_>,
    namespace: Option<&str>,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let getter = Getter::named(name)?;
    let args = machine.in_order(args, &["key", "default"]);
    let key = machine.arg(&args, 0);
    let default = Some(machine.arg(&args, 1));
    let val = config::get(machine, namespace, &getter, &key, default, &args.span);
    Some(val)
}

fn merge_options(machine: &mut Machine<'_>, receiver: &Val, args: &Args) -> Option<Val> {
    if args.entries.len() != 1
        || machine.has_own_method(receiver, "merge")
        || matches!(receiver.kind, V::Module(_))
    {
        return None;
    }
    let other = machine.in_order(args, &["opts2"]).entries.pop()?.val;
    let is_options = |side: &Val| machine.kind_of(side) == Some(ObjectKind::Options);
    if !is_options(receiver) && !is_options(&other) {
        return None;
    }
    Some(sdk::merge_options(machine, receiver, &other, &args.span))
}

fn of_unknown(machine: &mut Machine<'_>, unknown: &Val, name: &str, args: &Args) -> Option<Val> {
    let is_plain = matches!(unknown.kind, V::Unknown(_));
    match name {
        "items" if is_plain => Some(objects::to_pairs(machine, unknown, &args.span)),
        "get" if is_plain && args.entries.len() == 2 => Some(get(machine, unknown, args)),
        "encode" | "decode" if text::is_utf_8(machine, args) => {
            Some(machine.derive_strict(name, [unknown], &args.span))
        }
        "isoformat" | "timestamp" | "hex" | "lower" | "upper" if args.entries.is_empty() => {
            Some(machine.derive_strict(name, [unknown], &args.span))
        }
        "strftime" if unstable::is_clock(unknown) => {
            Some(library::strftime(machine, unknown, args))
        }
        _ => files::method(machine, unknown, name, args),
    }
}

fn of_hasher(machine: &mut Machine<'_>, hasher: &Val, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    if name == "update" {
        let text = machine.arg(args, 0);
        encoding::feed(machine, hasher, &text, span);
        return Some(Val::undefined(span));
    }
    let digits = encoding::digest(machine, hasher, span)?;
    match name {
        "hexdigest" => Some(digits),
        "digest" => Some(encoding::encoded(machine, "bytes", &digits, span)),
        _ => None,
    }
}

fn get(machine: &mut Machine<'_>, dictionary: &Val, args: &Args) -> Val {
    let key = machine.arg(args, 0);
    let default = machine.arg(args, 1);
    machine.member_or(dictionary, &key, default, &args.span)
}

fn of_list(machine: &mut Machine<'_>, list: &Val, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    let first = machine.arg(args, 0);
    let remove_at = |machine: &mut Machine<'_>, index: Val| {
        let splice = Args::of([index, Val::number(1.0, span)], span);
        intrinsics::call(machine, Intrinsic::Splice, list, &splice)
    };
    Some(match name {
        "extend" | "update" => {
            let source = builtins::iterated(machine, &first, span);
            let added = Args {
                entries: machine.entries(&source),
                ..args.clone()
            };
            let how = if name == "update" {
                Intrinsic::Add
            } else {
                Intrinsic::Append
            };
            intrinsics::call(machine, how, list, &added)
        }
        "union" if args.entries.len() == 1 => {
            let other = builtins::iterated(machine, &first, span);
            let entries = [machine.entries(list), machine.entries(&other)].concat();
            sets::new(machine, entries, span)
        }
        "difference" | "intersection" if args.entries.len() == 1 => {
            sets::filtered(machine, list, &first, name == "intersection", span)?
        }
        "insert" => {
            let splice = Args::of([first, Val::number(0.0, span), machine.arg(args, 1)], span);
            intrinsics::call(machine, Intrinsic::Splice, list, &splice)
        }
        "remove" | "discard" => {
            let index = intrinsics::call(machine, Intrinsic::IndexOf, list, args);
            if index.as_number() == Some(-1.0) {
                index
            } else {
                remove_at(machine, index)
            }
        }
        "pop" if !args.entries.is_empty() => {
            let item = machine.member(list, &first, span);
            remove_at(machine, first);
            item
        }
        "copy" => machine.copied(list, 0),
        "sort" => {
            let keywords = machine.split_keywords(args).1;
            sequences::sort(machine, list, &keywords)?
        }
        // A match stands for the list of its groups.
        "group" if args.entries.is_empty() => machine.field(list, "0"),
        "group" if args.entries.len() == 1 => machine.member(list, &first, span),
        "groups" => intrinsics::call(
            machine,
            Intrinsic::Slice,
            list,
            &Args::of([Val::number(1.0, span)], span),
        ),
        _ => return None,
    })
}

pub fn of_dictionary(
    machine: &mut Machine<'_>,
    id: ObjectId,
    dictionary: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    Some(match name {
        "get" => get(machine, dictionary, args),
        "pop" | "setdefault" => {
            let key = machine.arg(args, 0);
            let val = get(machine, dictionary, args);
            let stored = if name == "pop" {
                Val::new(V::Missing, span)
            } else {
                val.clone()
            };
            machine.set_member(dictionary, &key, &stored);
            val
        }
        "update" => {
            let others = builtins::call(machine, "dict", args)?;
            machine.spread(id, &others);
            Val::undefined(span)
        }
        "copy" => machine.copied(dictionary, 0),
        "items" => objects::to_pairs(machine, dictionary, span),
        "keys" => machine.pair_parts(dictionary, 0, span),
        "values" => machine.pair_parts(dictionary, 1, span),
        "clear" | "popitem" => {
            machine.call_unknown(dictionary, &Args::of([dictionary.clone()], span), true)
        }
        _ => return None,
    })
}
