//! Values that are known only after the apply, what is computed from them, and errors.
//!
//! Here an unknown with a strict symbol is one that a plan shows as wholly unknown whenever one of its sources is.

use std::hash::Hash;

use super::given::{self, may_stay_known};
use crate::eval::{Machine, V, Val};
use crate::model::{Bond, Origin, Symbol, Unknown};
use crate::source::Span;

/// The value of an expression that Terraform reports as an error, which `try` and `can` catch.
pub fn failure<'v>(
    machine: &mut Machine<'_>,
    operands: impl IntoIterator<Item = &'v Val>,
    span: &Span,
) -> Val {
    let parts: Vec<Symbol> = operands
        .into_iter()
        .map(|val| machine.symbol(val))
        .collect();
    let symbol = Symbol::of(("failure", parts));
    let origin = Origin::Error(symbol);
    Val::new(V::Unknown(Unknown { symbol, origin }), span)
}

pub fn is_failure(val: &Val) -> bool {
    matches!(&val.kind, V::Unknown(unknown) if unknown.origin == Origin::Error(unknown.symbol))
}

/// For an operation that needs all of its operands, down to their last parts.
pub fn from_all_of(
    machine: &mut Machine<'_>,
    how: impl Hash,
    operands: &[Val],
    span: &Span,
) -> Val {
    let operands: Vec<Val> = operands
        .iter()
        .map(|operand| given::throughout(machine, operand))
        .collect();
    machine.derive_strict(how, &operands, span)
}

/// For an operation that can pass the unknown parts of a collection through.
pub fn from_outside_of(
    machine: &mut Machine<'_>,
    how: impl Hash,
    operands: &[Val],
    span: &Span,
) -> Val {
    let is_sure = operands.iter().all(|operand| match operand.kind {
        V::List(_) | V::Object(_) => !machine.symbol(operand).has_sources(),
        _ => !may_stay_known(machine, operand),
    });
    if is_sure {
        machine.derive_strict(how, operands, span)
    } else {
        machine.derive(how, operands, span)
    }
}

/// For an operation that gives `first`, or one of the others, by a test of `first`.
pub fn from_first_of(machine: &mut Machine<'_>, how: &str, operands: &[Val], span: &Span) -> Val {
    let mut others = operands.iter().skip(1);
    if others.any(|other| machine.symbol(other).has_sources()) {
        return machine.derive(how, operands, span);
    }
    from_outside_of(machine, how, operands, span)
}

/// `result`, for a function that gives nothing while any of `parts` is known only after the apply.
pub fn waiting_for(machine: &mut Machine<'_>, result: Val, parts: &[Val], span: &Span) -> Val {
    let own = machine.symbol(&result);
    let is_whole = !matches!(result.kind, V::List(_) | V::Object(_));
    let mut operands = Vec::new();
    for part in parts {
        if !matches!(part.kind, V::Text(_)) && !part.is_opaque() {
            continue;
        }
        let symbol = machine.symbol(part);
        let part = given::value(machine, part);
        if !(is_whole && symbol == own) && machine.symbol(&part).has_sources() {
            operands.push(part);
        }
    }
    if operands.is_empty() {
        return result;
    }
    operands.push(result);
    from_all_of(machine, "waits", &operands, span)
}

/// `result` is made by going through `source`, and so is wholly unknown while that is.
pub fn over(machine: &mut Machine<'_>, source: &Val, result: Val, span: &Span) -> Val {
    if !source.is_opaque() || may_stay_known(machine, source) {
        return result;
    }
    let (from, made) = (machine.symbol(source), machine.symbol(&result));
    if from.bond() == Bond::Loose || from.sources() != made.sources() {
        return result;
    }
    machine.derive_strict(made.as_target(), [source], span)
}

pub fn part_of(whole: &Unknown, step: &str, span: &Span) -> Val {
    let unknown = Unknown {
        symbol: Symbol::strict((whole.symbol, step)),
        origin: whole.origin.clone(),
    };
    Val::new(V::Unknown(unknown), span)
}
