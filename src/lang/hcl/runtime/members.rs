//! Attributes, indexes and splats.

use super::given;
use super::sets::is_set;
use super::unknowns::{self, failure, is_failure};
use crate::eval::{Args, Machine, V, Val, intrinsics};
use crate::ir::Intrinsic;
use crate::model::Origin;
use crate::source::Span;

pub fn get(machine: &mut Machine<'_>, holder: &Val, key: &Val, span: &Span) -> Val {
    let key = given::value(machine, key);
    if is_failure(&key) || key.is_nullish() {
        return failure(machine, [&key], span);
    }
    super::workspaces::note_index(machine, holder, &key, span);
    let found = machine.each(holder, &mut |machine, holder| {
        machine.each(&key, &mut |machine, key| member(machine, holder, key, span))
    });
    machine.each(&found, &mut |machine, found| match found.kind {
        V::Undefined => failure(machine, [&key], span),
        _ => found.clone(),
    })
}

fn member(machine: &mut Machine<'_>, holder: &Val, key: &Val, span: &Span) -> Val {
    if is_failure(holder) || matches!(holder.kind, V::Scalar(_)) || is_set(machine, holder) {
        return failure(machine, [holder, key], span);
    }
    let Some(name) = key.as_key() else {
        if machine.symbol(key).has_sources() {
            return unknowns::from_outside_of(machine, "at", &[key.clone(), holder.clone()], span);
        }
        return machine.member(holder, key, span);
    };
    match &holder.kind {
        V::Unknown(unknown) => unknowns::part_of(unknown, &name, span),
        V::Reference(_) if given::may_stay_known(machine, holder) => {
            let written = given::value(machine, holder);
            machine.member(&written, key, span)
        }
        V::Object(id) => match &machine.heap[*id].rest {
            Some(rest)
                if rest.origin == Origin::DataSource
                    && !machine.heap[*id].fields.contains_key(&name) =>
            {
                unknowns::part_of(rest, &name, span)
            }
            _ => machine.member(holder, key, span),
        },
        _ => machine.member(holder, key, span),
    }
}

/// `steps` is a function of one entry. Null has no entries, and what is no list is its own only one.
pub fn splat(machine: &mut Machine<'_>, source: &Val, steps: &Val, span: &Span) -> Val {
    let source = given::value(machine, source);
    machine.each(&source, &mut |machine, source| {
        let list = match source.kind {
            _ if is_failure(source) => return failure(machine, [source, steps], span),
            _ if source.is_nullish() => machine.list_of([], span),
            V::List(_) => source.clone(),
            _ if source.is_opaque() => source.clone(),
            _ => machine.list_of([source.clone()], span),
        };
        let steps = Args::of([steps.clone()], span);
        let mapped = intrinsics::call(machine, Intrinsic::Map, &list, &steps);
        unknowns::over(machine, source, mapped, span)
    })
}
