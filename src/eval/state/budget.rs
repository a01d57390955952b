//! The limits that make every evaluation end.

use std::cell::Cell;

/// For one task (a top-level statement or an uncalled function), plus [`TASK_STEPS_PER_BYTE`] for each byte of its file.
const TASK_STEPS: usize = 200_000;
const TASK_STEPS_PER_BYTE: usize = 4;
/// For one project, plus [`PROJECT_STEPS_PER_BYTE`] for each byte evaluated.
const PROJECT_STEPS: usize = 2_000_000;
const PROJECT_STEPS_PER_BYTE: usize = 10;
/// A check of edits needs the whole program, which is often one function, so there a task has this many.
const EDIT_TASK_STEPS: usize = 1_000_000;
/// In a check of edits each resource earns steps for the task and the project, until [`EARNED_STEPS`] are given.
/// Each later one costs as many.
const STEPS_PER_RESOURCE: usize = 1_000;
const EARNED_STEPS: usize = 8_000_000;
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
/// Calls in progress that differ only in unknown values, from whichever places in a function that calls itself.
pub const MAX_ALIKE_CALLS: usize = 2;
/// In a check of edits, where no condition is assumed and so the recursion is sure to happen.
pub const MAX_CERTAIN_RECURSION: usize = 24;
/// For a call that declares nothing, after which it no longer calls itself with a value that is not known.
pub const RECURSION_STEPS: usize = 10_000;
/// Of the entries of one list that are not known, and may be missing.
pub const MAX_VAGUE_ENTRIES: usize = 16;
/// Of the members of one set that are not wholly known, or may be missing.
pub const MAX_VAGUE_MEMBERS: usize = 64;
pub const MAX_ALTERNATIVES: usize = 32;
pub const MAX_LOOP_ROUNDS: usize = 1_000;
pub const EDIT_LOOP_ROUNDS: usize = 10_000;
/// Of a loop with a test that holds, after each of which it may have been left.
pub const MAX_DOUBTFUL_ROUNDS: usize = 32;
pub const MAX_STRING_BYTES: usize = 1 << 20;
/// How many parts of a value tell it from another, when it is given to code that is not followed.
pub const SYMBOL_PARTS: usize = 200;
/// The same in a check of edits, which would miss an edit to a later part.
pub const EDIT_SYMBOL_PARTS: usize = 20_000;
const PARTS_PER_STEP: usize = 8;

pub struct Budget {
    task: usize,
    project: usize,
    /// What is left for the outermost side call in progress.
    side: Option<usize>,
    side_steps: usize,
    task_steps: usize,
    to_earn: usize,
    taken: usize,
    depth: usize,
    is_spent: bool,
    /// Steps that were taken where the budget could not be changed. The next spending pays for them.
    owed: Cell<usize>,
    has_skipped_code: bool,
}

/// What was left of a task when another began inside it.
pub struct OuterTask {
    steps: usize,
    side: Option<usize>,
    is_spent: bool,
}

impl Budget {
    pub fn new(side_steps: usize) -> Self {
        Self {
            task: TASK_STEPS,
            project: PROJECT_STEPS,
            side: None,
            side_steps,
            task_steps: TASK_STEPS,
            to_earn: 0,
            taken: 0,
            depth: 0,
            is_spent: false,
            owed: Cell::new(0),
            has_skipped_code: false,
        }
    }

    pub fn for_edits() -> Self {
        Self {
            task_steps: EDIT_TASK_STEPS,
            to_earn: EARNED_STEPS,
            ..Self::new(SIDE_STEPS)
        }
    }

    pub fn earn_for_resource(&mut self) {
        match self.to_earn.checked_sub(STEPS_PER_RESOURCE) {
            Some(left) => {
                self.to_earn = left;
                self.task += STEPS_PER_RESOURCE;
                self.project += STEPS_PER_RESOURCE;
            }
            // Resources take memory, so the steps that were earned must not pay for endlessly many.
            None if self.task_steps == EDIT_TASK_STEPS => {
                self.spend(STEPS_PER_RESOURCE);
            }
            None => {}
        }
    }

    /// False once the budget has run out.
    pub fn spend(&mut self, steps: usize) -> bool {
        let steps = steps.saturating_add(self.owed.take());
        self.is_spent |= steps
            > self
                .task
                .min(self.project)
                .min(self.side.unwrap_or(usize::MAX));
        if !self.is_spent {
            self.taken += steps;
            self.task -= steps;
            self.project -= steps;
            self.side = self.side.map(|side| side - steps);
        }
        !self.is_spent
    }

    /// False if there is no room. Otherwise [`Self::ascend`] must follow.
    pub fn descend(&mut self, steps: usize) -> bool {
        self.is_spent |= self.depth >= MAX_DEPTH;
        if !self.spend(steps) {
            return false;
        }
        self.depth += 1;
        true
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    pub fn begin_task(&mut self, file_bytes: usize) -> OuterTask {
        let steps = self.task_steps + file_bytes * TASK_STEPS_PER_BYTE;
        OuterTask {
            steps: std::mem::replace(&mut self.task, steps),
            side: self.side.take(),
            is_spent: std::mem::take(&mut self.is_spent),
        }
    }

    pub fn end_task(&mut self, outer: OuterTask) {
        self.task = outer.steps;
        self.side = outer.side;
        self.is_spent = outer.is_spent;
    }

    /// False if the call belongs to one that is in progress, or nothing is left for it.
    pub fn begin_side_call(&mut self) -> bool {
        if self.side.is_some() || self.is_spent {
            return false;
        }
        self.side = Some(self.side_steps);
        true
    }

    /// False if it outran its share, which leaves the budget around it whole.
    pub fn end_side_call(&mut self) -> bool {
        self.side.take().is_none() || !std::mem::take(&mut self.is_spent)
    }

    /// Code that really runs was skipped, so whatever is evaluated later may have missed a change.
    pub fn has_skipped_code(&self) -> bool {
        self.has_skipped_code
    }

    pub fn note_skipped_code(&mut self) {
        self.has_skipped_code = true;
    }

    /// By all tasks so far.
    pub fn steps_taken(&self) -> usize {
        self.taken
    }

    pub fn is_spent(&self) -> bool {
        self.is_spent
    }

    pub fn owe_for_parts(&self, parts: usize) {
        self.owed.set(self.owed.get() + parts / PARTS_PER_STEP);
    }

    /// The calls in progress have led to an option, so none of them is a side call.
    pub fn promote_side_call(&mut self) {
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
