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
}

impl Outcome {
    pub fn resource_count(&self) -> usize {
        self.stacks.iter().map(|stack| stack.steps.len()).sum()
    }
}
