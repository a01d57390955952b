//! The methods of arrays, sets, strings, functions and the SDK's objects.

use std::rc::Rc;

use super::globals::only_reads;
use crate::eval::intrinsics::{self, Method};
use crate::eval::sdk::config::{self, Getter};
use crate::eval::{Args, Closure, Machine, V, Val};
use crate::ir::Intrinsic;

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
        "bind" if args.entries.len() == 1 => {
            let bound = Closure {
                this: Some(this),
                ..closure.clone()
            };
            Some(Val::new(V::Function(Rc::new(bound)), &args.span))
        }
        _ => None,
    }
}
