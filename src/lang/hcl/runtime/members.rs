//! Attributes and indexes.

use super::unknowns;
use crate::eval::{Machine, V, Val};
use crate::model::Origin;
use crate::source::Span;

pub fn get(machine: &mut Machine<'_>, holder: &Val, key: &Val, span: &Span) -> Val {
    machine.each(holder, &mut |machine, holder| {
        let Some(name) = key.as_key() else {
            return machine.member(holder, key, span);
        };
        match &holder.kind {
            V::Unknown(unknown) => unknowns::part_of(unknown, &name, span),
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
    })
}
