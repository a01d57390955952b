//! The version that a deployment starts from, in one form for a revision and for a state.

use rustc_hash::FxHashMap;

use super::{Earlier, State, is_deployed};
use crate::model::{Address, Program, Value};

pub struct Before<'a> {
    /// For a revision, in the order of the program's, so that references hold.
    pub resources: Vec<Earlier<'a>>,
    /// Set for a revision.
    pub(super) program: Option<&'a Program>,
    pub(super) state: Option<&'a State>,
    /// The new version's inputs as they are if every reference has the value in a Terraform state.
    pub(super) settled: FxHashMap<&'a Address, &'a Value>,
}

impl<'a> Before<'a> {
    pub fn revision(program: &'a Program) -> Self {
        Self {
            resources: program.resources.iter().map(Earlier::of).collect(),
            program: Some(program),
            state: None,
            settled: FxHashMap::default(),
        }
    }

    pub fn state(state: &'a State) -> Self {
        Self {
            resources: state.resources(),
            program: None,
            state: Some(state),
            settled: FxHashMap::default(),
        }
    }

    /// `program` is the new version, evaluated with [`StoredValues`](super::StoredValues).
    pub fn settle(&mut self, program: &'a Program) {
        for resource in &program.resources {
            if resource.address.is_known() && is_deployed(resource) && !resource.is_incomplete {
                self.settled.insert(&resource.address, &resource.inputs);
            }
        }
    }
}
