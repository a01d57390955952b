//! `terraform.workspace`, and the workspaces that a root's own maps tell of.

use super::folder::facts_of;
use super::here::Here;
use super::sets::known_fields;
use super::tree::Tree;
use crate::eval::{Machine, V, Val};
use crate::model::{Origin, Symbol};
use crate::source::Span;

/// Each is planned by itself.
const MAX_WORKSPACES: usize = 32;
const UNKNOWN: &str = "the workspace";

pub fn current(machine: &Machine<'_>, here: &Here, span: &Span) -> Val {
    let chosen = machine
        .request
        .deployment
        .and_then(|own| own.workspace.as_deref());
    let mut facts = here.tree().0[Tree::ROOT].folder.facts();
    match chosen.or_else(|| facts.find_map(|facts| facts.workspace.as_deref())) {
        Some(name) => Val::string(name, span),
        None => Val::unknown(UNKNOWN, Origin::Workspace, span),
    }
}

/// A root that is sure to index a map by the workspace cannot be deployed to any that the map lacks.
pub fn note_index(machine: &mut Machine<'_>, holder: &Val, key: &Val, span: &Span) {
    if !matches!(&key.kind, V::Unknown(unknown) if unknown.symbol == Symbol::of(UNKNOWN)) {
        return;
    }
    let Some(facts) = facts_of(machine.module()) else {
        return;
    };
    let is_attempted = facts.attempts.iter().any(|call| call.overlaps(span.range));
    if !is_attempted
        && machine.here().is_certain()
        && let Some(fields) = known_fields(machine, holder)
        && fields.len() <= MAX_WORKSPACES
    {
        let names = fields.iter().map(|(name, _)| name.to_string());
        machine.registry.limit_workspaces(names.collect());
    }
}
