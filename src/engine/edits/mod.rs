//! Checks edits: finds what they reach, has each stack planned, and gathers what the rules say of the plans.

mod compare;
mod merge;
mod reach;
mod secrets;
mod stacks;
mod state;
mod unread;

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::project::Project;
use super::{Error, Run, Versions};
use crate::model::Unchecked;
use crate::model::finding::Finding;
use crate::rules::History;
use crate::source::{Span, paths};

#[derive(Default)]
pub(super) struct Edits {
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    pub history: History,
    speculative: Vec<Speculative>,
    /// The declarations that a real call reaches.
    reached: FxHashSet<Span>,
}

/// A finding on a resource of a function that nothing in its own project calls.
struct Speculative {
    declaration: Span,
    finding: Finding,
}

impl Edits {
    fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.unchecked.extend(other.unchecked);
        for (span, pasts) in other.history {
            self.history.entry(span).or_default().extend(pasts);
        }
        self.speculative.extend(other.speculative);
        self.reached.extend(other.reached);
        self
    }

    /// Keeps a speculative finding only where no project says what really happens.
    fn settle(&mut self) {
        for speculative in std::mem::take(&mut self.speculative) {
            if !self.reached.contains(&speculative.declaration) {
                self.findings.push(speculative.finding);
            }
        }
    }
}

impl Run<'_> {
    pub(super) fn check_edits(&self, versions: &Versions) -> Result<Edits, Error> {
        self.verify_stack()?;
        let mut edits = match (&versions.revision, &versions.state) {
            (Some(revision), _) => {
                let mut edits = self.against_revision(revision);
                edits.unchecked.extend(self.nested_projects(revision));
                edits.unchecked.extend(self.unread_edits(revision));
                edits
            }
            (None, Some(state)) => self.against_state(state)?,
            (None, None) => Edits::default(),
        };
        edits.settle();
        Ok(edits)
    }

    fn projects(&self) -> Vec<Project> {
        let folders: BTreeSet<&Path> = self.index.project_files().map(paths::parent).collect();
        folders
            .into_par_iter()
            .map(|folder| Project::read(folder, self.loader))
            .collect()
    }

    /// The stack that was asked for must be the state's, or else that of some project.
    fn verify_stack(&self) -> Result<(), Error> {
        let Some(wanted) = &self.session.stack else {
            return Ok(());
        };
        if let Some(stack) = self.state.and_then(|state| state.stack.as_ref()) {
            if stack == wanted {
                return Ok(());
            }
            return Err(Error::StateOfOtherStack {
                stack: stack.clone(),
                wanted: wanted.clone(),
            });
        }
        let has_it = |project: &Project| project.stack_names(self.loader).contains(wanted);
        if self.projects().iter().any(has_it) {
            return Ok(());
        }
        Err(Error::NoSuchStack(wanted.clone()))
    }
}
