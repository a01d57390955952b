//! What a check finds.

use super::{EditCheck, PlannedStack};
use crate::model::Unchecked;
use crate::model::finding::{Finding, Suppressed};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub suppressed: Vec<Suppressed>,
    pub unchecked: Vec<Unchecked>,
    pub files: usize,
    /// Program files that the configuration leaves out.
    pub excluded: usize,
    /// The strings that got a verdict.
    pub checked: Vec<Span>,
    pub edits: EditCheck,
    /// Those that were planned, in the order of their folders and names.
    pub stacks: Vec<PlannedStack>,
    /// Those of `unchecked` that fail the run.
    pub blocking_unchecked: Vec<Unchecked>,
    /// Git gave no base, and what is unchecked fails the run.
    pub is_blocked_without_base: bool,
}

impl Outcome {
    pub fn is_blocked(&self) -> bool {
        self.findings.iter().any(|finding| finding.blocks) || self.is_blocked_by_unchecked()
    }

    pub fn is_blocked_by_unchecked(&self) -> bool {
        !self.blocking_unchecked.is_empty() || self.is_blocked_without_base
    }

    pub fn resource_count(&self) -> usize {
        self.stacks.iter().map(|stack| stack.steps.len()).sum()
    }
}
