//! The limits that make every evaluation end.

use std::cell::Cell;

use super::Evaluator;
use super::val::Val;
use crate::model::{Origin, Reason, Symbol};
use crate::source::Span;

/// For one top-level statement or one uncalled function, plus [`UNIT_STEPS_PER_BYTE`] for each byte of its file.
const UNIT_STEPS: usize = 200_000;
const UNIT_STEPS_PER_BYTE: usize = 4;
/// For one project, plus [`PROJECT_STEPS_PER_BYTE`] for each byte evaluated.
const PROJECT_STEPS: usize = 2_000_000;
const PROJECT_STEPS_PER_BYTE: usize = 10;
/// For one call that is not seen to bear on an option, when only the options are checked.
pub const SIDE_STEPS: usize = 3_000;
/// For the second try, when such a call built a list that a wildcard ranges over.
pub const LONG_SIDE_STEPS: usize = 50_000;
/// For applying all the transforms of a project, plus [`TRANSFORM_STEPS_PER_RESOURCE`].
/// Each copies its resource's inputs.
const TRANSFORM_STEPS: usize = 500_000;
const TRANSFORM_STEPS_PER_RESOURCE: usize = 1_000;
/// Expressions and statements in progress, which bounds the use of the stack.
const MAX_DEPTH: usize = 1_200;
pub const MAX_CALL_DEPTH: usize = 48;
pub const MAX_RECURSION: usize = 4;
pub const MAX_ALTERNATIVES: usize = 32;
pub const MAX_LOOP_ROUNDS: usize = 1_000;
pub const MAX_STRING_BYTES: usize = 1 << 20;
/// How many parts of a value tell it from another, when it is given to code that is not followed.
pub const SYMBOL_PARTS: usize = 200;
/// The same in a check of edits, which would miss an edit to a later part.
pub const EDIT_SYMBOL_PARTS: usize = 20_000;
const PARTS_PER_STEP: usize = 8;

pub struct Budget {
    unit: usize,
    project: usize,
    /// What is left for the outermost side call in progress.
    side: Option<usize>,
    pub side_steps: usize,
    depth: usize,
    is_spent: bool,
    /// Steps that were taken where the budget could not be changed. The next spending pays for them.
    owed: Cell<usize>,
    /// Code that really runs was skipped, so whatever is evaluated later may have missed a change.
    pub has_skipped_code: bool,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            unit: UNIT_STEPS,
            project: PROJECT_STEPS,
            side: None,
            side_steps: SIDE_STEPS,
            depth: 0,
            is_spent: false,
            owed: Cell::new(0),
            has_skipped_code: false,
        }
    }
}

impl Budget {
    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    pub fn owe_for_parts(&self, parts: usize) {
        self.owed.set(self.owed.get() + parts / PARTS_PER_STEP);
    }

    /// The calls in progress have led to an option, so none of them is a side call.
    pub fn end_side_call(&mut self) {
        self.side = None;
    }

    /// Leaves the transforms their share, and gives the steps to hand to [`Self::give_back`] after them.
    pub fn hold_back_from_transforms(&mut self, resources: usize) -> usize {
        let held = self
            .project
            .saturating_sub(TRANSFORM_STEPS + resources * TRANSFORM_STEPS_PER_RESOURCE);
        self.project -= held;
        held
    }

    pub fn give_back(&mut self, steps: usize) {
        self.project += steps;
    }

    pub fn grant_for(&mut self, source_bytes: usize) {
        self.project += source_bytes * PROJECT_STEPS_PER_BYTE;
    }
}

impl Evaluator<'_> {
    /// False once the budget has run out.
    pub(super) fn spend(&mut self, steps: usize) -> bool {
        let budget = &mut self.budget;
        let steps = steps.saturating_add(budget.owed.take());
        budget.is_spent |= steps
            > budget
                .unit
                .min(budget.project)
                .min(budget.side.unwrap_or(usize::MAX));
        if !budget.is_spent {
            budget.unit -= steps;
            budget.project -= steps;
            budget.side = budget.side.map(|side| side - steps);
        }
        !budget.is_spent
    }

    /// Runs `body` one level deeper, if the budget allows.
    pub(super) fn deeper<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.budget.is_spent |= self.budget.depth >= MAX_DEPTH;
        // Guards, and so the work on each value, grow with the assumptions in force.
        if !self.spend(1 + self.assumptions.len() / 16) {
            return None;
        }
        self.budget.depth += 1;
        let result = body(self);
        self.budget.depth -= 1;
        Some(result)
    }

    /// Gives `None` if the call outruns its small share, which leaves the budget around it whole.
    pub(super) fn as_side_call<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.budget.side.is_some() || self.budget.is_spent {
            return Some(body(self));
        }
        self.budget.side = Some(self.budget.side_steps);
        let result = body(self);
        let is_given_up =
            self.budget.side.take().is_some() && std::mem::take(&mut self.budget.is_spent);
        (!is_given_up).then_some(result)
    }

    /// For looking at values that are already there, which takes nothing from the program's budget.
    pub(super) fn unmetered<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::take(&mut self.budget);
        let result = body(self);
        self.budget = outer;
        result
    }

    /// Gives `body` a budget of its own, so that one runaway statement does not hide the others.
    pub(super) fn as_unit<T>(&mut self, at: &Span, body: impl FnOnce(&mut Self) -> T) -> T {
        let steps = UNIT_STEPS + at.file.text.len() * UNIT_STEPS_PER_BYTE;
        let outer = (
            std::mem::replace(&mut self.budget.unit, steps),
            std::mem::take(&mut self.budget.is_spent),
        );
        let side = self.budget.side.take();
        let first_resource = self.program.resources.len();
        let result = body(self);
        if self.budget.is_spent {
            self.leave_unchecked(at, Reason::OverBudget);
            self.program.resources[first_resource..]
                .iter_mut()
                .for_each(|resource| resource.is_incomplete = true);
            self.program.is_truncated = true;
            self.budget.has_skipped_code |= !self.sweep.is_running();
        }
        (self.budget.unit, self.budget.is_spent) = outer;
        self.budget.side = side;
        result
    }
}

pub fn over_budget(span: &Span) -> Val {
    Val::unknown(Symbol::unique(), Origin::OverBudget, span)
}
