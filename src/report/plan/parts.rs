//! What the terminal and the pull request say alike of stacks, steps and causes.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::data::is_document;
use crate::engine::steps::{Action, Entry, Offer, Rank, rank, title_of};
use crate::engine::{Outcome, PlannedStack, PlannedStep};
use crate::model::finding::{Finding, Rule, SuppressedBy};
use crate::model::{Address, Reason, Unchecked, Value};
use crate::plan::{CauseKind, Explanation};
use crate::source::paths;

/// Names stacks by their project, and by their folder where two projects share a name.
pub struct Titles<'a> {
    folder: &'a Path,
    roots: BTreeMap<&'a str, Vec<&'a Path>>,
}

impl<'a> Titles<'a> {
    pub fn of(stacks: &'a [PlannedStack], folder: &'a Path) -> Self {
        let mut roots: BTreeMap<_, Vec<&Path>> = BTreeMap::new();
        for stack in stacks {
            if let Some(name) = &stack.project {
                let known = roots.entry(name.as_str()).or_default();
                known.push(&stack.unit.root);
                known.dedup();
            }
        }
        Self { folder, roots }
    }

    pub fn title(&self, stack: &PlannedStack) -> String {
        let title = title_of(stack, self.folder);
        match stack
            .project
            .as_deref()
            .and_then(|name| self.roots.get(name))
        {
            Some(roots) if roots.len() > 1 => {
                format!(
                    "{title} in {}",
                    paths::relative(&stack.unit.root, self.folder)
                )
            }
            _ => title,
        }
    }
}

/// The stacks that have something to show, worst first, and those that have not.
pub fn split_stacks(outcome: &Outcome) -> [Vec<&PlannedStack>; 2] {
    let (unchanged, mut changed): (Vec<_>, Vec<_>) = outcome
        .stacks
        .iter()
        .partition(|stack| stack.is_unchanged());
    changed.sort_by_cached_key(|stack| {
        let doubt = (!stack.gaps.is_empty()).then_some(Rank::Other(Action::Unknown));
        let blocks = stack.steps.iter().any(|step| step.standing.blocks);
        (!blocks, stack.steps.iter().map(rank).chain(doubt).min())
    });
    [changed, unchanged]
}

pub(super) fn count_actions(stack: &PlannedStack) -> BTreeMap<Action, usize> {
    let mut numbers = BTreeMap::new();
    for step in &stack.steps {
        if let Some(action) = Action::of(&step.action) {
            *numbers.entry(action).or_default() += 1;
        }
    }
    numbers
}

/// What is not known of a stack, besides its gaps and its unknown steps.
pub fn other_doubts(stack: &PlannedStack) -> Vec<&Unchecked> {
    let unknown = (stack.steps.iter()).filter(|step| action_of(step) == Action::Unknown);
    let unknown: FxHashSet<&Address> = unknown.map(|step| &step.address).collect();
    let is_of_step = |entry: &&Unchecked| match &entry.reason {
        Reason::Edit { address, .. } | Reason::Effect { address, .. } => unknown.contains(address),
        _ => false,
    };
    stack
        .unchecked
        .iter()
        .filter(|entry| !is_of_step(entry))
        .collect()
}

/// The findings that block, or are approved, and that no step shows. Each has the reason of its approval.
pub(super) fn findings_beside_steps(outcome: &Outcome) -> Vec<(&Finding, Option<&str>)> {
    let mut findings = Vec::new();
    for finding in outcome.findings.iter().filter(|finding| finding.blocks) {
        findings.push((finding, None));
    }
    for entry in &outcome.suppressed {
        if entry.by == SuppressedBy::Approval {
            findings.push((&entry.finding, Some(&*entry.reason)));
        }
    }
    findings.retain(|(finding, _)| {
        !matches!(
            finding.rule,
            Rule::ReplacingEdit
                | Rule::CreateOnlyEdit
                | Rule::DeletedResource
                | Rule::RenamedResource
        )
    });
    findings
}

/// Routine steps are only counted, unless the team's policy makes more of them.
pub(super) fn is_folded(entry: &Entry, stack: &PlannedStack) -> bool {
    let stands_out = |step: &PlannedStep| step.standing.blocks || step.standing.approval.is_some();
    entry.rank(stack) == Rank::Routine && !entry.steps(stack).any(stands_out)
}

pub(super) fn offer_of<'s>(entry: &Entry, stack: &'s PlannedStack) -> Option<&'s Offer> {
    let position = entry.steps(stack).find_map(|step| step.standing.offer)?;
    stack.offers.get(position)
}

/// The reason, if every step of the entry that needs an approval has one.
pub(super) fn approval_of<'s>(entry: &Entry, stack: &'s PlannedStack) -> Option<&'s str> {
    let mut reason = None;
    for step in entry.steps(stack) {
        if step.can_be_approved() || step.fails() {
            reason = Some(step.standing.approval.as_deref()?);
        }
    }
    reason
}

/// How a format writes what comes from the program.
pub(super) struct Quoting {
    pub name: fn(&str) -> String,
    pub arrow: &'static str,
}

fn change(old: Option<&Value>, new: Option<&Value>, quoting: &Quoting) -> String {
    let is_long = |value: &Value| value.as_str().is_some_and(is_document);
    match (old, new) {
        (Some(old), Some(new))
            if !is_long(old) && !is_long(new) && old.to_string() != new.to_string() =>
        {
            let [old, new] = [old, new].map(|value| (quoting.name)(&value.to_string()));
            format!("{old} {} {new}", quoting.arrow)
        }
        _ => "edited".to_owned(),
    }
}

pub(super) fn describe(cause: &Explanation, quoting: &Quoting) -> String {
    let path = cause.path.as_deref().filter(|path| !path.is_empty());
    let path = path.map_or("its inputs".to_owned(), quoting.name);
    let change = || change(cause.old.as_ref(), cause.new.as_ref(), quoting);
    match (cause.kind, cause.other.as_deref().map(quoting.name)) {
        (CauseKind::Added, _) => "new in the program".to_owned(),
        (CauseKind::Removed, _) => "no longer in the program".to_owned(),
        (CauseKind::Path, _) => format!("the path {path} cannot be applied"),
        (CauseKind::RenamedFrom, Some(other)) => format!("takes the place of {other}"),
        (CauseKind::RenamedTo, Some(other)) => {
            format!("renamed to {other}, which is another resource")
        }
        (CauseKind::Moved, Some(other)) => format!("was {other}"),
        (CauseKind::Trigger, Some(other)) => format!("{path} names {other}"),
        (CauseKind::Trigger, None) if cause.old.is_none() && cause.new.is_none() => path,
        (CauseKind::Provider, Some(other)) => format!("the provider's {path} comes from {other}"),
        (CauseKind::Provider, None) => format!("the provider's {path} {}", change()),
        (_, Some(other)) => format!("{path} comes from {other}"),
        (_, None) => format!("{path} {}", change()),
    }
}

pub(super) fn action_of(step: &PlannedStep) -> Action {
    Action::of(&step.action).unwrap_or(Action::Update)
}

/// Splits steps by action, and keeps the order in which each action first comes.
pub(super) fn by_action<'s>(
    indexes: &[usize],
    stack: &'s PlannedStack,
) -> Vec<Vec<&'s PlannedStep>> {
    let mut groups: Vec<Vec<&PlannedStep>> = Vec::new();
    for step in indexes.iter().map(|index| &stack.steps[*index]) {
        let is_alike = |other: &PlannedStep| {
            action_of(other) == action_of(step)
                && other.if_it_exists == step.if_it_exists
                && other.may_be_same == step.may_be_same
                && other.standing.approval.is_some() == step.standing.approval.is_some()
        };
        match groups.iter_mut().find(|group| is_alike(group[0])) {
            Some(group) => group.push(step),
            None => groups.push(vec![step]),
        }
    }
    groups
}
