//! What a check finds.

use super::{EditCheck, PlannedStep};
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
    /// Empty unless the session keeps them.
    pub steps: Vec<PlannedStep>,
}
