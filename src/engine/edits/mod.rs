//! Checks edits: finds what they reach, has each stack planned, and gathers what the rules say of the plans.

mod compare;
mod merge;
mod reach;
mod secrets;
mod stacks;
mod state;
mod unread;

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::compare::PlannedStep;
use super::project::Project;
use super::units::Unit;
use super::{Error, Run, Versions};
use crate::model::Unchecked;
use crate::model::finding::Finding;
use crate::rules::{EditFinding, History};
use crate::source::Span;

#[derive(Default)]
pub(super) struct Edits {
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    pub history: History,
    pub steps: Vec<PlannedStep>,
    /// What the rules say of plans. It joins `findings` once every stack and project has had its say.
    reported: Vec<EditFinding>,
    /// The declarations that a real call reaches.
    reached: FxHashSet<Span>,
}

impl Edits {
    fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.unchecked.extend(other.unchecked);
        for (span, pasts) in other.history {
            self.history.entry(span).or_default().extend(pasts);
        }
        self.steps.extend(other.steps);
        self.reported.extend(other.reported);
        self.reached.extend(other.reached);
        self
    }

    /// Keeps a speculative finding only where no project says what really happens.
    fn settle(&mut self) {
        let mut speculative = Vec::new();
        for found in std::mem::take(&mut self.reported) {
            match &found.uncalled {
                None => self.findings.push(found.finding),
                Some(declaration) if self.reached.contains(declaration) => {}
                Some(_) => speculative.push(found.finding),
            }
        }
        // Of two findings that read the same, the first is shown.
        self.findings.append(&mut speculative);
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
        let units: BTreeSet<Unit> = self
            .index
            .project_files()
            .map(Unit::of_project_file)
            .collect();
        units
            .into_par_iter()
            .map(|unit| Project::read(unit, self.loader))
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
