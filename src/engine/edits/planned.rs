//! A stack's plan, in a form that outlives the programs that it was made from.

use std::path::PathBuf;

use crate::engine::project::Project;
use crate::model::{Address, Reason, Tool, Unchecked};
use crate::plan::{Action, Explanation, Step};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct PlannedStack {
    pub tool: Tool,
    pub root: PathBuf,
    /// The name in the project file.
    pub project: Option<String>,
    pub stack: Option<String>,
    /// One for each resource, also for those that stay the same.
    pub steps: Vec<PlannedStep>,
    /// What may hide a changed resource. With none, the stack is complete.
    pub gaps: Vec<Unchecked>,
    /// The edits whose effect is not known.
    pub unchecked: Vec<Unchecked>,
}

#[derive(Clone, Debug)]
pub struct PlannedStep {
    /// Where the resource is named, in the new version if it is in both.
    pub file: PathBuf,
    pub stack: Option<String>,
    pub address: Address,
    pub action: Action,
    /// The declaration. A resource that only a state has may have none.
    pub place: Option<Span>,
    pub is_in_base: bool,
    pub causes: Vec<Explanation>,
    /// The index of the step that brings this one about.
    pub follows: Option<usize>,
    pub loses_data: bool,
}

impl PlannedStack {
    pub(super) fn empty(project: &Project, stack: Option<&str>) -> Self {
        Self {
            tool: project.unit.tool,
            root: project.unit.root.clone(),
            project: project.name().map(str::to_owned),
            stack: stack.map(str::to_owned),
            steps: Vec::new(),
            gaps: Vec::new(),
            unchecked: Vec::new(),
        }
    }

    /// For a stack of which one version cannot be known.
    pub(super) fn doubt_all(&mut self, place: Span, reason: Reason) {
        for step in &mut self.steps {
            step.action = Action::Unknown(reason.clone());
            step.causes.clear();
            step.follows = None;
            step.loses_data = false;
        }
        self.unchecked.clear();
        self.gaps.push(Unchecked::new(place, reason));
    }

    /// Drops steps, with what is unchecked about them.
    pub(super) fn drop_steps(&mut self, is_dropped: impl Fn(&PlannedStep) -> bool) {
        let mut new_indexes = Vec::new();
        let mut kept = Vec::new();
        let mut dropped = rustc_hash::FxHashSet::default();
        for step in std::mem::take(&mut self.steps) {
            if is_dropped(&step) {
                new_indexes.push(None);
                dropped.insert(step.address);
            } else {
                new_indexes.push(Some(kept.len()));
                kept.push(step);
            }
        }
        for step in &mut kept {
            step.follows = step.follows.and_then(|index| *new_indexes.get(index)?);
            dropped.remove(&step.address);
        }
        self.steps = kept;
        self.unchecked.retain(|entry| match &entry.reason {
            Reason::Edit { address, .. } | Reason::Effect { address, .. } => {
                !dropped.contains(address)
            }
            _ => true,
        });
    }

    pub fn is_unchanged(&self) -> bool {
        self.gaps.is_empty()
            && self.unchecked.is_empty()
            && self.steps.iter().all(|step| step.action == Action::Same)
    }

    pub fn all_unchecked(&self) -> impl Iterator<Item = &Unchecked> {
        self.gaps.iter().chain(&self.unchecked)
    }
}

impl PlannedStep {
    pub(super) fn new(step: &Step<'_>, stack: Option<&str>) -> Self {
        let named = step
            .new
            .map(|new| &new.span)
            .or(step.old.map(|old| &old.name.span));
        let causes = match step.action {
            Action::Same => Vec::new(),
            _ => step.explanations(),
        };
        Self {
            file: named.map(|span| span.path().to_owned()).unwrap_or_default(),
            stack: stack.map(str::to_owned),
            address: step.address.clone(),
            action: step.action.clone(),
            place: step.place().cloned(),
            is_in_base: step.new.is_none(),
            causes,
            follows: step.follows,
            loses_data: step.loses_data(),
        }
    }
}
