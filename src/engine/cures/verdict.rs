//! Compares the plan that a cure gives with the plan before it.

use rustc_hash::FxHashMap;

use crate::engine::steps::Action;
use crate::engine::{Outcome, PlannedStep};
use crate::ir::Renaming;
use crate::model::finding::Rule;
use crate::model::{Address, Symbol};

/// In the order in which they are dealt with, the last first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Moved,
    /// It is moved, and something else is the worse for the cures.
    HarmsOthers,
    /// It is paired, and another edit still replaces it or may.
    StillHarmed,
    NotPaired,
}

type Steps<'a> = FxHashMap<(Symbol, &'a Address), &'a PlannedStep>;

pub(super) struct Trial<'a> {
    steps: Steps<'a>,
    /// There is a new gap or syntax error, or a step that is graver than it was.
    is_worse: bool,
}

fn steps_of(outcome: &Outcome) -> Steps<'_> {
    let mut steps = Steps::default();
    for stack in &outcome.stacks {
        for step in &stack.steps {
            // Of two resources that claim one address, the one that fails counts.
            let known = steps.entry((stack.key, &step.address)).or_insert(step);
            if step.fails() {
                *known = step;
            }
        }
    }
    steps
}

fn harm(step: &PlannedStep) -> Option<Action> {
    Action::of(&step.action).filter(|action| *action <= Action::Forget)
}

fn unread(outcome: &Outcome) -> usize {
    let gaps: usize = outcome.stacks.iter().map(|stack| stack.gaps.len()).sum();
    let findings = outcome.findings.iter();
    gaps + findings
        .filter(|finding| finding.rule == Rule::UnreadableFile)
        .count()
}

impl<'a> Trial<'a> {
    pub fn new(before: &Outcome, after: &'a Outcome) -> Self {
        let (earlier, steps) = (steps_of(before), steps_of(after));
        let mut is_worse = unread(after) > unread(before);
        for (key, step) in &steps {
            let old = earlier.get(key).and_then(|old| harm(old));
            is_worse |= harm(step).is_some_and(|new| old.is_none_or(|old| new < old));
        }
        Self { steps, is_worse }
    }

    pub fn judge(&self, renamings: &[(Symbol, &Renaming)]) -> Verdict {
        let mut verdict = Verdict::Moved;
        for (stack, renaming) in renamings {
            let is_left = self
                .steps
                .get(&(*stack, &renaming.from))
                .is_some_and(|old| old.is_in_base);
            match self.steps.get(&(*stack, &renaming.new.address)) {
                Some(step) if step.is_moved && !is_left && !step.fails() => {
                    if harm(step).is_some() {
                        verdict = Verdict::StillHarmed;
                    }
                }
                _ => return Verdict::NotPaired,
            }
        }
        if verdict == Verdict::Moved && self.is_worse {
            return Verdict::HarmsOthers;
        }
        verdict
    }
}
