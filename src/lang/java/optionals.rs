//! `Optional`, as an object that holds a value or null.

use crate::eval::{Args, Machine, V, Val};
use crate::lang::typed::classes::runtime::hidden;
use crate::source::Span;

const HELD: &str = " optional value";

pub fn new(machine: &mut Machine<'_>, val: Val, span: &Span) -> Val {
    machine.new_object([(HELD, val)], span)
}

pub fn call(machine: &mut Machine<'_>, receiver: &Val, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    let is_taken =
        matches!(name, "get" | "orElseThrow") && (args.entries.is_empty() || name != "get");
    // An output that may be unset stands for its value.
    if is_taken && matches!(receiver.kind, V::Reference(_) | V::Secret(_)) {
        return Some(receiver.clone());
    }
    let held = hidden(machine, receiver, HELD)?;
    let (first, second, is_empty) = (
        machine.arg(args, 0),
        machine.arg(args, 1),
        machine.is_nullish(&held),
    );
    let call = |machine: &mut Machine<'_>, function: &Val, given: Option<&Val>| {
        let given = given.map(|val| machine.settle(val));
        machine.call_with(function, given, &args.callee_span)
    };
    let null = || Val::new(V::Null, span);
    Some(match name {
        _ if is_taken => held,
        "isEmpty" => is_empty.to_val(span),
        "isPresent" => is_empty.not().to_val(span),
        "orElse" => machine.either(is_empty, |_| first, |machine| machine.settle(&held)),
        "orElseGet" => machine.either(
            is_empty,
            |machine| call(machine, &first, None),
            |machine| machine.settle(&held),
        ),
        "or" => machine.either(
            is_empty,
            |machine| call(machine, &first, None),
            |_| receiver.clone(),
        ),
        "flatMap" => machine.either(
            is_empty,
            |_| receiver.clone(),
            |machine| call(machine, &first, Some(&held)),
        ),
        "ifPresent" | "ifPresentOrElse" => machine.either(
            is_empty,
            |machine| call(machine, &second, None),
            |machine| call(machine, &first, Some(&held)),
        ),
        "map" | "filter" => {
            let kept = machine.either(
                is_empty,
                |_| null(),
                |machine| {
                    let result = call(machine, &first, Some(&held));
                    if name == "map" {
                        return result;
                    }
                    let passes = machine.truth(&result);
                    machine.either(passes, |_| held.clone(), |_| null())
                },
            );
            new(machine, kept, span)
        }
        _ => return None,
    })
}
