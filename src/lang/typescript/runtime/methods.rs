//! The methods of arrays, sets, strings, functions and the SDK's objects.

use std::rc::Rc;

use super::globals::only_reads;
use super::text;
use crate::eval::intrinsics::{self, Method, encoding, maps, order, sets};
use crate::eval::sdk::config::{self, Getter};
use crate::eval::{Args, Closure, Machine, V, Val};
use crate::ir::Intrinsic;
use crate::model::Scalar;

fn meaning(name: &str) -> Option<Intrinsic> {
    Some(match name {
        "apply" | "then" => Intrinsic::Apply,
        "map" | "forEach" => Intrinsic::Map,
        "flatMap" => Intrinsic::FlatMap,
        "filter" => Intrinsic::Filter,
        "find" => Intrinsic::Find,
        "findIndex" => Intrinsic::FindIndex,
        "some" => Intrinsic::Any,
        "every" => Intrinsic::All,
        "reduce" => Intrinsic::Reduce,
        "flat" => Intrinsic::Flatten,
        "values" => Intrinsic::Items,
        "entries" => Intrinsic::Enumerate,
        "indexOf" => Intrinsic::IndexOf,
        "at" => Intrinsic::At,
        "join" => Intrinsic::Join,
        "toSorted" => Intrinsic::Sorted,
        "toReversed" => Intrinsic::Reversed,
        "toSpliced" => Intrinsic::Spliced,
        "push" => Intrinsic::Append,
        "add" => Intrinsic::Add,
        "unshift" => Intrinsic::Prepend,
        "sort" => Intrinsic::Sort,
        "reverse" => Intrinsic::Reverse,
        "fill" => Intrinsic::Fill,
        "splice" => Intrinsic::Splice,
        "shift" => Intrinsic::PopFirst,
        "pop" => Intrinsic::PopLast,
        "delete" => Intrinsic::Remove,
        "clear" => Intrinsic::Clear,
        "concat" => Intrinsic::Concat,
        "slice" => Intrinsic::Slice,
        "includes" | "has" => Intrinsic::Contains,
        "toString" => Intrinsic::ToText,
        "toLowerCase" => Intrinsic::Lowercase,
        "toUpperCase" => Intrinsic::Uppercase,
        "trim" => Intrinsic::Trim,
        "replace" => Intrinsic::ReplaceFirst,
        "replaceAll" => Intrinsic::ReplaceAll,
        "substring" => Intrinsic::Substring,
        "startsWith" => Intrinsic::StartsWith,
        "endsWith" => Intrinsic::EndsWith,
        "split" => Intrinsic::Split,
        "test" | "exec" => Intrinsic::Matches,
        _ => return None,
    })
}

pub fn call(machine: &mut Machine<'_>, receiver: &Val, name: &str, args: &Args) -> Option<Val> {
    if let Some(result) = of_library(machine, receiver, name, args) {
        return Some(result);
    }
    let meaning = meaning(name);
    match &receiver.kind {
        V::Config(namespace) => {
            let getter = Getter::named(name)?;
            let key = machine.arg(args, 0);
            let namespace = namespace.as_deref();
            let val = config::get(machine, namespace, &getter, &key, None, &args.span);
            Some(val)
        }
        V::Function(closure) => of_function(machine, receiver, closure, name, args),
        // The standard library holds no list, so these are functions of its own.
        V::External(external)
            if only_reads(external)
                && !matches!(meaning, Some(Intrinsic::Apply | Intrinsic::Contains)) =>
        {
            None
        }
        _ => intrinsics::call_method(machine, receiver, Method { name, meaning }, args),
    }
}

/// Each gives another result for every other time, random value or generated ID.
const ONE_TO_ONE: [&str; 9] = [
    "toLowerCase",
    "toUpperCase",
    "getTime",
    "toISOString",
    "toJSON",
    "toString",
    "toUTCString",
    "toLocaleString",
    "valueOf",
];

/// The methods that no other language shares.
fn of_library(machine: &mut Machine<'_>, receiver: &Val, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    match (&receiver.kind, name) {
        (V::List(_), _) if maps::is_map(machine, receiver) => of_map(machine, receiver, name, args),
        (V::List(_), "keys") if !sets::is_set(machine, receiver) => {
            let pairs = intrinsics::call(machine, Intrinsic::Enumerate, receiver, args);
            Some(maps::parts(machine, &pairs, "0", span))
        }
        (V::List(_), "fill") if args.entries.len() == 1 => {
            let val = machine.arg(args, 0);
            order::rearrange(machine, receiver, |_, items| Some(vec![val; items.len()]))
        }
        (V::List(_), "sort") => sort(machine, receiver, args),
        (V::List(_), "toSorted") => {
            let copy = machine.copied(receiver, 0);
            sort(machine, &copy, args)
        }
        (V::Object(_), _) if encoding::is_hasher(machine, receiver) => {
            text::of_hasher(machine, receiver, name, args)
        }
        (V::Object(_), "hasOwnProperty") if machine.is_dictionary(receiver) => {
            let key = machine.arg(args, 0);
            Some(machine.has_key(receiver, &key).to_val(span))
        }
        (V::Scalar(Scalar::String(_)) | V::Text(_), "toString") if !args.entries.is_empty() => {
            let encoding = machine.arg(args, 0);
            text::encoded(machine, receiver, &encoding, span)
        }
        (V::Scalar(_), _) => text::of_string(machine, receiver, name, args),
        (V::Unknown(_), "test") => text::test(machine, receiver, args),
        (V::Unknown(_) | V::Reference(_) | V::Secret(_), _) if ONE_TO_ONE.contains(&name) => {
            Some(machine.derive_strict(name, std::iter::once(receiver).chain(args.vals()), span))
        }
        _ => None,
    }
}

fn of_map(machine: &mut Machine<'_>, map: &Val, name: &str, args: &Args) -> Option<Val> {
    let (span, first) = (&args.span, machine.arg(args, 0));
    Some(match name {
        "get" => maps::get(machine, map, &first, span),
        "has" => maps::has(machine, map, &first, span),
        "set" => {
            let val = machine.arg(args, 1);
            maps::set(machine, map, &first, &val, span);
            map.clone()
        }
        "keys" => maps::parts(machine, map, "0", span),
        "values" => maps::parts(machine, map, "1", span),
        "entries" => machine.copied(map, 0),
        "forEach" => {
            maps::for_each(machine, map, &first, &args.callee_span);
            Val::undefined(span)
        }
        // Which pair goes is not worked out.
        "delete" => {
            let position = machine.derive("position", [&first], span);
            intrinsics::call(machine, Intrinsic::Splice, map, &Args::of([position], span))
        }
        _ => return None,
    })
}

/// In place. `None` if the order is not known.
fn sort(machine: &mut Machine<'_>, list: &Val, args: &Args) -> Option<Val> {
    let callback = machine.arg(args, 0);
    order::rearrange(machine, list, |machine, items| {
        order::sorted(machine, &items, &mut |machine, a, b| {
            if callback.is_nullish() {
                return Some(a.as_key().filter(|key| key.is_ascii())?.cmp(&b.as_key()?));
            }
            let difference =
                machine.call_with(&callback, [a.clone(), b.clone()], &args.callee_span);
            difference.as_number()?.partial_cmp(&0.0)
        })
    })
}

fn of_function(
    machine: &mut Machine<'_>,
    function: &Val,
    closure: &Closure,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let this = machine.arg(args, 0);
    match name {
        "call" => Some(machine.call(function, Some(&this), &args.after(1))),
        "apply" => {
            let list = machine.arg(args, 1);
            let spread = Args {
                entries: machine.entries(&list),
                ..args.clone()
            };
            Some(machine.call(function, Some(&this), &spread))
        }
        "bind" => {
            let bound = Closure {
                this: Some(this),
                ..closure.clone()
            };
            let bound = Val::new(V::Function(Rc::new(bound)), &args.span);
            Some(match args.entries.len() {
                0 | 1 => bound,
                _ => machine.partial(&bound, &args.after(1), false),
            })
        }
        _ => None,
    }
}
