//! Checks edits: finds what they reach, has each stack planned, and gathers what the rules say of the plans.

mod around_roots;
mod baseless;
mod compare;
mod comparison;
mod exposure;
mod libraries;
mod merge;
mod modules;
mod moves;
mod pairs;
mod planned;
mod reach;
mod renames;
mod revision;
mod roots;
mod secrets;
mod sparing;
mod stacks;
mod state;
mod state_root;
mod unaccounted;
mod unfollowed;
mod unreached;
mod unread;
mod users;
mod uses;

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use self::exposure::Exposure;
use self::libraries::Deployed;
use self::pairs::Side;
pub use self::planned::{PlannedStack, PlannedStep};
pub(super) use self::secrets::hide_secrets;
use super::layout::{Layout, configuration_files};
use super::project::Project;
use super::units::Unit;
use super::{EditCheck, Error, Revision, Run, Versions};
use crate::ir::project::stack_name;
use crate::model::finding::Finding;
use crate::model::{Reason, Unchecked};
use crate::rules::{EditFinding, History};
use crate::source::Span;

#[derive(Default)]
pub(super) struct Edits {
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    pub history: History,
    pub stacks: Vec<PlannedStack>,
    /// What the rules say of plans. It joins `findings` once every stack and project has had its say.
    reported: Vec<EditFinding>,
    in_modules: Vec<modules::InModule>,
    /// The declarations that a real call reaches.
    reached: FxHashSet<Span>,
    deployed: Deployed,
}

impl Edits {
    fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.unchecked.extend(other.unchecked);
        for (span, pasts) in other.history {
            self.history.entry(span).or_default().extend(pasts);
        }
        self.stacks.extend(other.stacks);
        self.reported.extend(other.reported);
        self.in_modules.extend(other.in_modules);
        self.reached.extend(other.reached);
        self.deployed.extend(other.deployed);
        self
    }

    /// Keeps a speculative finding only where no project says what really happens.
    fn settle(&mut self) {
        let mut speculative = Vec::new();
        self.reported
            .extend(modules::merge_roots(std::mem::take(&mut self.in_modules)));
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
        self.verify_stack(versions.revision.as_ref())?;
        self.verify_roots(versions.revision.as_ref())?;
        let mut edits = match (&versions.revision, &versions.state) {
            (None, Some(state)) => self.against_state(state)?,
            _ if self.session.plans_all && matches!(versions.edit_check, EditCheck::Skipped(_)) => {
                let layout = Layout::new(self, None);
                self.named_units(&layout)
                    .into_par_iter()
                    .map(|unit| self.without_base(&layout, unit, &Reason::NoBase))
                    .reduce(Edits::default, Edits::merge)
            }
            (Some(revision), _) => self.against_revision(revision),
            (None, None) => Edits::default(),
        };
        edits.settle();
        edits
            .stacks
            .sort_by(|a, b| (&a.unit, &a.stack).cmp(&(&b.unit, &b.stack)));
        for planned in &mut edits.stacks {
            for entries in [&mut planned.gaps, &mut planned.unchecked] {
                Unchecked::sort(entries);
                Unchecked::dedup(entries);
            }
            // Against a revision, each edited file of a program that is not read has an entry of its own.
            let is_listed = |entry: &&Unchecked| {
                versions.state.is_some()
                    || !matches!(
                        entry.reason,
                        Reason::UnreadRuntime(_) | Reason::CompiledEdit
                    )
            };
            if planned.is_touched {
                edits
                    .unchecked
                    .extend(planned.all_unchecked().filter(is_listed).cloned());
            }
        }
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

    /// The stack that was asked for must be the state's, or else that of some project in either version.
    fn verify_stack(&self, revision: Option<&Revision>) -> Result<(), Error> {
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
        let mut changed = revision.iter().flat_map(|revision| &revision.changed);
        let had_it =
            changed.any(|file| stack_name(file) == Some(wanted) && self.is_looked_at(file));
        if had_it || self.projects().iter().any(has_it) {
            return Ok(());
        }
        let layout = Layout::new(self, None);
        let sides = self
            .named_roots(&layout)
            .into_iter()
            .map(|root| Side::of_root(&layout, &root, self.loader));
        if sides
            .flat_map(|side| side.stack_names())
            .any(|name| roots::is_named(&name, wanted))
        {
            return Ok(());
        }
        Err(Error::NoSuchStack(wanted.clone()))
    }

    /// A slip in a flag or in `[[stacks]]` would otherwise leave the guess in force.
    fn verify_roots(&self, revision: Option<&Revision>) -> Result<(), Error> {
        for stack in self
            .targets
            .settings
            .all()
            .flat_map(|(_, config)| &config.stacks)
        {
            let was_there = revision
                .is_some_and(|revision| revision.changed_below(&stack.root).next().is_some());
            if !was_there && configuration_files(self.loader, &stack.root).is_empty() {
                let (name, root) = (stack.name.clone(), stack.root.clone());
                return Err(Error::NoSuchRoot { name, root });
            }
        }
        let Some(last) = self.session.variable_files.last() else {
            return Ok(());
        };
        let layout = Layout::new(self, None);
        let is_taken = self
            .named_roots(&layout)
            .iter()
            .any(|root| layout.takes_flags(&root.root));
        if is_taken {
            Ok(())
        } else {
            Err(Error::UnusedVariableFile(last.clone()))
        }
    }
}
