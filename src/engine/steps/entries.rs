//! Groups a stack's steps by the edit that brings them about, and puts the worst first.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Action;
use crate::engine::{PlannedStack, PlannedStep};
use crate::model::{Reason, Symbol};
use crate::path::PropertyPath;
use crate::plan::{self, CauseKind};
use crate::schema::facts;

/// The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Failure,
    LossOfData(Action),
    Other(Action),
    /// An update, or the replacement of a type that is replaced all the time.
    Routine,
    Same,
}

/// The types of the children that the edits of a packaged component reach.
pub fn children_reached(step: &PlannedStep) -> Vec<&'static str> {
    let paths = step
        .causes
        .iter()
        .filter_map(|cause| PropertyPath::parse(cause.path.as_deref()?).ok());
    let mut children: Vec<&str> = paths
        .filter_map(|path| facts::child_reached_by(step.address.token(), &path))
        .collect();
    children.dedup();
    children
}

fn is_routine(step: &PlannedStep) -> bool {
    let children = children_reached(step);
    facts::is_replaced_routinely(step.address.token())
        || (!children.is_empty() && children.into_iter().all(facts::is_replaced_routinely))
}

pub fn rank(step: &PlannedStep) -> Rank {
    let (Some(action), Some(outcome)) = (
        Action::of(&step.action),
        Action::of(step.if_it_exists.as_ref().unwrap_or(&step.action)),
    ) else {
        return Rank::Same;
    };
    match action {
        Action::Fail => Rank::Failure,
        _ if step.loses_precious() => Rank::LossOfData(action),
        Action::Replace if is_routine(step) => Rank::Routine,
        _ if step.loses_data || step.stops_at.is_some() || !step.lost.is_empty() => {
            Rank::LossOfData(action)
        }
        Action::Update => Rank::Routine,
        _ => Rank::Other(action.min(outcome)),
    }
}

/// Steps are indexes into the stack's, each list with the worst first.
#[derive(Default)]
pub struct Entry {
    /// The steps that the edit reaches itself. Never empty.
    pub direct: Vec<usize>,
    pub knock_ons: Vec<usize>,
}

impl Entry {
    pub fn steps<'s>(&self, stack: &'s PlannedStack) -> impl Iterator<Item = &'s PlannedStep> {
        self.direct
            .iter()
            .chain(&self.knock_ons)
            .map(|index| &stack.steps[*index])
    }

    pub fn rank(&self, stack: &PlannedStack) -> Rank {
        self.steps(stack).map(rank).min().unwrap_or(Rank::Same)
    }
}

/// Why a step is unknown, without the resource's name.
pub fn doubt_of(step: &PlannedStep) -> Option<String> {
    let plan::Action::Unknown(reason) = &step.action else {
        return None;
    };
    Some(match reason {
        Reason::Edit { doubt, .. } => doubt.to_string(),
        Reason::Effect { doubt, .. } => doubt.to_string(),
        other => words_of(other),
    })
}

/// A plan is about nothing but edits, so it need not say so.
pub fn words_of(reason: &Reason) -> String {
    let words = reason.to_string();
    words.strip_prefix("edits: ").unwrap_or(&words).to_owned()
}

fn key_of(step: &PlannedStep) -> Symbol {
    let has_edit = step
        .causes
        .iter()
        .any(|cause| !matches!(cause.kind, CauseKind::Added | CauseKind::Removed));
    match doubt_of(step) {
        Some(doubt) if !has_edit && step.if_it_exists.is_none() => Symbol::of(doubt),
        // A state does not tell which edit took a resource away.
        _ if !has_edit
            && step
                .place
                .as_ref()
                .is_none_or(|place| place.file.text.is_empty()) =>
        {
            Symbol::of("state")
        }
        _ => Symbol::of(step.root_edit),
    }
}

/// The step at the start of a chain of knock-ons. `known` holds those found so far.
fn root_of(mut index: usize, steps: &[PlannedStep], known: &[Option<usize>]) -> usize {
    let is_shown = |index: &usize| {
        steps
            .get(*index)
            .is_some_and(|step| rank(step) != Rank::Same)
    };
    for _ in 0..steps.len() {
        if let Some(root) = known[index] {
            return root;
        }
        match steps[index].follows.filter(is_shown) {
            Some(upstream) => index = upstream,
            None => break,
        }
    }
    index
}

/// With `is_flat`, each step that no other brings about is an entry by itself.
pub fn entries(stack: &PlannedStack, is_flat: bool) -> Vec<Entry> {
    let steps = &stack.steps;
    let mut roots = vec![None; steps.len()];
    let mut by_edit: IndexMap<Symbol, Entry, FxBuildHasher> = IndexMap::default();
    for (index, step) in steps.iter().enumerate() {
        if rank(step) == Rank::Same {
            continue;
        }
        let root = root_of(index, steps, &roots);
        roots[index] = Some(root);
        let key = if is_flat {
            Symbol::of(root)
        } else {
            key_of(&steps[root])
        };
        let entry = by_edit.entry(key).or_default();
        if root == index {
            entry.direct.push(index);
        } else {
            entry.knock_ons.push(index);
        }
    }
    let mut entries: Vec<Entry> = by_edit.into_values().collect();
    for entry in &mut entries {
        if entry.direct.is_empty() {
            entry.direct = std::mem::take(&mut entry.knock_ons);
        }
        entry.direct.sort_by_key(|index| rank(&steps[*index]));
        entry.knock_ons.sort_by_key(|index| rank(&steps[*index]));
    }
    entries.sort_by_cached_key(|entry| entry.rank(stack));
    entries
}
