//! Values that are known only after the apply, and what is computed from them.
//!
//! Here an unknown with a strict symbol is one that a plan shows as wholly unknown whenever one of its sources is.

use std::hash::Hash;

use crate::eval::{Machine, V, Val};
use crate::model::{Symbol, Unknown};
use crate::source::Span;

/// For an operation that needs all of its operands, down to their last parts.
pub fn from_all_of(
    machine: &mut Machine<'_>,
    how: impl Hash,
    operands: &[Val],
    span: &Span,
) -> Val {
    let is_sure = operands.iter().all(|operand| {
        let parts = machine.contents(operand);
        !parts.iter().any(|part| may_be_partly_known(machine, part))
    });
    derived(machine, is_sure, how, operands, span)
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
        _ => !may_be_partly_known(machine, operand),
    });
    derived(machine, is_sure, how, operands, span)
}

fn derived(
    machine: &mut Machine<'_>,
    is_sure: bool,
    how: impl Hash,
    operands: &[Val],
    span: &Span,
) -> Val {
    if is_sure {
        machine.derive_strict(how, operands, span)
    } else {
        machine.derive(how, operands, span)
    }
}

/// An attribute that its block sets stays known when the resource is replaced.
fn may_be_partly_known(machine: &Machine<'_>, val: &Val) -> bool {
    match &val.kind {
        V::Reference(reference) => reference.input.is_some(),
        V::Object(id) => machine.heap[*id].resource.is_some(),
        _ => false,
    }
}

pub fn part_of(whole: &Unknown, step: &str, span: &Span) -> Val {
    let unknown = Unknown {
        symbol: Symbol::strict((whole.symbol, step)),
        origin: whole.origin.clone(),
    };
    Val::new(V::Unknown(unknown), span)
}
