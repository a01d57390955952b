//! Decides what fails a run for being unchecked.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::gate::Gate;
use crate::engine::{EditCheck, Outcome, PlannedStep, Skip};
use crate::model::finding::Severity;
use crate::model::{Reason, Unchecked};
use crate::policy::{Config, FailOn, Subject};
use crate::source::Span;

impl Gate<'_> {
    /// Whether something unchecked in a stack is approved, or capped below a warning.
    fn excuses(&self, position: usize, entry: &Unchecked, step: Option<&PlannedStep>) -> bool {
        if step.is_some_and(|step| step.standing.approval.is_some()) {
            return true;
        }
        self.policies[position]
            .as_ref()
            .is_some_and(|(config, stack)| {
                let token = step.map(|step| &**step.address.token());
                is_capped(config, entry, Subject { stack, token })
            })
    }

    /// Gives the stacks back, and notes what fails the run for being unchecked.
    pub fn close(mut self, outcome: &mut Outcome) {
        let is_strict = |path: &Path| self.fail_on(path) == FailOn::Unchecked;
        let is_asked = is_strict(&self.options.folder);
        let has_lost_base = matches!(outcome.edits, EditCheck::Skipped(Skip::NoHead(_)));
        outcome.is_blocked_without_base = is_asked && has_lost_base;
        let strict: Vec<&Unchecked> = (outcome.unchecked.iter())
            .filter(|entry| is_strict(entry.span.path()))
            .collect();
        let mut blocking_steps = Vec::new();
        if !strict.is_empty() {
            let owners = self.owners();
            for entry in strict {
                let mut own = owners.get(&entry.span).cloned().unwrap_or_default();
                own.retain(|owner| owner.entry.reason.to_string() == entry.reason.to_string());
                let config = self.settings.governing(entry.span.path());
                let is_capped =
                    config.is_some_and(|config| is_capped(config, entry, Subject::default()));
                let has_owner = !own.is_empty();
                own.retain(|owner| {
                    let step = owner
                        .step
                        .map(|index| &self.stacks[owner.stack].steps[index]);
                    !self.excuses(owner.stack, entry, step)
                });
                if !own.is_empty() || !(has_owner || is_capped) {
                    outcome.blocking_unchecked.push(entry.clone());
                }
                blocking_steps.extend(
                    own.iter()
                        .filter_map(|owner| Some((owner.stack, owner.step?))),
                );
            }
        }
        for (stack, step) in blocking_steps {
            self.stacks[stack].steps[step].standing.blocks = true;
        }
        outcome.stacks = self.stacks;
    }

    /// The stacks and steps that each unchecked place belongs to.
    fn owners(&self) -> FxHashMap<&Span, Vec<Owner<'_>>> {
        let mut owners: FxHashMap<&Span, Vec<Owner<'_>>> = FxHashMap::default();
        for (position, stack) in self.stacks.iter().enumerate() {
            let mut approvable = FxHashMap::default();
            for (index, step) in stack.steps.iter().enumerate() {
                if step.can_be_approved() {
                    approvable.insert(&step.address, index);
                }
            }
            for entry in stack.all_unchecked() {
                let step = match &entry.reason {
                    Reason::Edit { address, .. } | Reason::Effect { address, .. } => {
                        approvable.get(address).copied()
                    }
                    _ => None,
                };
                owners.entry(&entry.span).or_default().push(Owner {
                    entry,
                    stack: position,
                    step,
                });
            }
        }
        owners
    }
}

#[derive(Clone)]
struct Owner<'a> {
    entry: &'a Unchecked,
    stack: usize,
    step: Option<usize>,
}

fn is_capped(config: &Config, entry: &Unchecked, subject: Subject<'_>) -> bool {
    let warning = Some(Severity::Warning);
    config.level_for(None, entry.span.path(), subject, warning) < warning
}
