//! Functions that give one of their arguments.

use super::call::{Call, Function, Outcome, Stop};
use crate::eval::{Machine, V, Val};
use crate::lang::hcl::runtime::given;
use crate::lang::hcl::runtime::unknowns::{self, failure, is_failure};
use crate::model::{Answer, TextPart};
use crate::source::Span;

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "coalesce" => |call| first_filled(call, is_filled_value),
        "coalescelist" => |call| first_filled(call, is_filled_list),
        "sensitive" => |call| Ok(call.machine.secret(call.arg(0)?)),
        "nonsensitive" => |call| call.arg(0).cloned(),
        _ => return None,
    })
}

fn is_filled_value(_: &mut Machine<'_>, val: &Val) -> Option<bool> {
    match &val.kind {
        V::Text(parts) => {
            let has_text = parts
                .iter()
                .any(|part| matches!(part, TextPart::Literal(_)));
            has_text.then_some(true)
        }
        V::Choice(_) => None,
        _ if val.is_opaque() => None,
        _ => Some(val.as_str().is_none_or(|text| !text.is_empty())),
    }
}

fn is_filled_list(machine: &mut Machine<'_>, val: &Val) -> Option<bool> {
    Some(!machine.known_items(val)?.is_empty())
}

fn first_filled(
    call: &mut Call<'_, '_>,
    is_filled: fn(&mut Machine<'_>, &Val) -> Option<bool>,
) -> Outcome {
    for (position, val) in call.args.iter().enumerate() {
        match is_filled(call.machine, val) {
            _ if val.is_nullish() => {}
            Some(false) => {}
            Some(true) => return Ok(val.clone()),
            None => {
                let left = &call.args[position..];
                return Ok(unknowns::from_first_of(
                    call.machine,
                    call.name,
                    left,
                    call.span,
                ));
            }
        }
    }
    Err(Stop::Fails)
}

/// Only what is worked out inside `call` can be the error that it catches.
fn has_failed(machine: &mut Machine<'_>, parts: &[Val], call: &Span) -> Answer {
    let has_choice = parts.iter().any(|part| matches!(part.kind, V::Choice(_)));
    let mut answer = Answer::No;
    for part in parts {
        let may_fail = match &part.kind {
            _ if is_failure(part) && !has_choice => return Answer::Yes,
            V::Reference(reference) => reference.attribute.contains('.'),
            V::Text(_) | V::Choice(_) => true,
            V::List(_) => machine.known_items(part).is_none(),
            V::Object(id) => machine.heap[*id].rest.is_some(),
            _ => part.is_opaque(),
        };
        if is_failure(part) || (may_fail && call.contains(&part.span)) {
            answer = Answer::Maybe;
        }
    }
    answer
}

/// `try`, which gives nothing while any part of its result is unknown.
pub fn first_that_works(machine: &mut Machine<'_>, vals: &[Val], span: &Span) -> Val {
    for (position, val) in vals.iter().enumerate() {
        let parts = machine.contents(val);
        match has_failed(machine, &parts, span) {
            Answer::Yes => {}
            _ if position + 1 == vals.len() => return val.clone(),
            Answer::No => return unknowns::waiting_for(machine, val.clone(), &parts, span),
            Answer::Maybe => {
                let left: Vec<Val> = vals[position..]
                    .iter()
                    .map(|val| given::value(machine, val))
                    .collect();
                if left[0].as_key().is_some() {
                    return left[0].clone();
                }
                return unknowns::from_first_of(machine, "try", &left, span);
            }
        }
    }
    failure(machine, vals, span)
}

/// `can`.
pub fn works(machine: &mut Machine<'_>, vals: &[Val], span: &Span) -> Val {
    let [val] = vals else {
        return failure(machine, vals, span);
    };
    let parts = machine.contents(val);
    match has_failed(machine, &parts, span) {
        Answer::Yes => Val::bool(false, span),
        Answer::No => unknowns::waiting_for(machine, Val::bool(true, span), &parts, span),
        Answer::Maybe => machine.derive("can", vals, span),
    }
}
