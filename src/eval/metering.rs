//! Runs parts of a program under their shares of the budget.

use super::Machine;
use super::state::{Budget, SIDE_STEPS};
use super::val::Val;
use crate::model::{Origin, Symbol};
use crate::source::Span;

impl Machine<'_> {
    /// False once the budget has run out.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.budget
            .spend(steps.saturating_add(self.assumptions.take_steps_owed()))
    }

    /// For source that is evaluated once more.
    pub fn grant_for(&mut self, source_bytes: usize) {
        self.budget.grant_for(source_bytes);
    }

    /// Runs `body` one level deeper, if the budget allows.
    pub fn deeper<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> Option<T> {
        // Guards, and so the work on each value, grow with the assumptions in force.
        let steps = 1 + self.assumptions.len() / 16 + self.assumptions.take_steps_owed();
        if !self.budget.descend(steps) {
            return None;
        }
        let result = body(self);
        self.budget.ascend();
        Some(result)
    }

    /// Gives `None` if the call outruns its small share.
    pub(super) fn as_side_call<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if !self.budget.begin_side_call() {
            return Some(body(self));
        }
        let result = body(self);
        self.budget.end_side_call().then_some(result)
    }

    /// For looking at values that are already there, which takes nothing from the program's budget.
    pub(super) fn unmetered<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.budget, Budget::new(SIDE_STEPS));
        let result = body(self);
        self.budget = outer;
        result
    }

    /// Gives `body` a budget of its own, so that one runaway statement does not hide the others.
    pub fn with_own_budget<T>(&mut self, at: &Span, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.budget.begin_task(at.file.text.len());
        let first_resource = self.registry.resources().len();
        let result = body(self);
        if self.budget.is_spent() {
            self.registry.note_truncated(at, first_resource);
            if !self.sweep.is_running() {
                self.budget.note_skipped_code();
            }
        }
        self.budget.end_task(outer);
        result
    }
}

pub fn over_budget(span: &Span) -> Val {
    Val::unknown(Symbol::unique(), Origin::OverBudget, span)
}
