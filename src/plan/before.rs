//! The version that a deployment starts from, in one form for a revision and for a state.

use super::{Earlier, State};
use crate::model::Program;

pub struct Before<'a> {
    /// For a revision, in the order of the program's, so that references hold.
    pub resources: Vec<Earlier<'a>>,
    /// Set for a revision.
    pub(super) program: Option<&'a Program>,
}

impl<'a> Before<'a> {
    pub fn revision(program: &'a Program) -> Self {
        Self {
            resources: program.resources.iter().map(Earlier::of).collect(),
            program: Some(program),
        }
    }

    pub fn state(state: &'a State) -> Self {
        Self {
            resources: state.resources(),
            program: None,
        }
    }
}
