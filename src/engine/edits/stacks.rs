//! Evaluates two versions of a project, once for each stack that can differ, and has them compared.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::Edits;
use super::merge::{StackEdits, merge_stacks};
use crate::engine::base::Evaluation;
use crate::engine::project::Project;
use crate::engine::{Revision, Run};
use crate::ir::Loader;
use crate::model::{CliVersion, Program, Reason, Unchecked};
use crate::plan::Before;

/// One version of a project, with the files to evaluate.
pub(super) struct Side<'a> {
    pub project: &'a Project,
    pub loader: &'a Loader,
    pub roots: BTreeSet<PathBuf>,
}

/// One stack in both versions.
struct Programs {
    old: Arc<Program>,
    new: Program,
}

impl Side<'_> {
    fn stack_names(&self) -> BTreeSet<String> {
        self.project.stack_names(self.loader)
    }

    fn evaluate(&self, run: &Run<'_>, stack: Option<&str>) -> Program {
        let stack = stack.and_then(|name| self.project.stack(name, self.loader));
        self.project
            .evaluate(run, self.loader, &self.roots, stack.as_ref())
    }
}

impl Run<'_> {
    pub(super) fn compare_project(
        &self,
        revision: &Revision,
        old: &Side<'_>,
        new: &Side<'_>,
    ) -> Edits {
        let mut stacks = &old.stack_names() & &new.stack_names();
        if let Some(wanted) = &self.session.stack
            && new.project.unit.has_stacks()
        {
            stacks.retain(|stack| stack == wanted);
            if stacks.is_empty() {
                return Edits::default();
            }
        }
        let cli = self.cli_version(new.project);
        let first = self.evaluate_both(revision, old, new, stacks.first().map(String::as_str));
        if stacks.is_empty() || !(first.old.depends_on_stack || first.new.depends_on_stack) {
            return self.compare_programs(&first, &cli);
        }
        let stacks: Vec<String> = stacks.into_iter().collect();
        let compare_stack = |(nth, stack): (usize, String)| {
            let edits = match nth {
                0 => self.compare_programs(&first, &cli),
                _ => self
                    .compare_programs(&self.evaluate_both(revision, old, new, Some(&stack)), &cli),
            };
            StackEdits { stack, edits }
        };
        merge_stacks(
            stacks
                .into_par_iter()
                .enumerate()
                .map(compare_stack)
                .collect(),
        )
    }

    fn evaluate_both(
        &self,
        revision: &Revision,
        old: &Side<'_>,
        new: &Side<'_>,
        stack: Option<&str>,
    ) -> Programs {
        let evaluate_old = || Arc::new(old.evaluate(self, stack));
        let recall_old = || match &revision.programs {
            Some(kept) => {
                let key = Evaluation {
                    unit: old.project.unit.clone(),
                    stack: stack.map(str::to_owned),
                    roots: old.roots.clone(),
                };
                kept.get(&key, evaluate_old)
            }
            None => evaluate_old(),
        };
        let (old, new) = rayon::join(recall_old, || new.evaluate(self, stack));
        Programs { old, new }
    }

    fn compare_programs(&self, Programs { old, new }: &Programs, cli: &CliVersion) -> Edits {
        let mut edits = self.compare(&Before::revision(old), new, cli);
        for problem in &old.problems {
            let reason = Reason::UnreadableBase(problem.cause.clone());
            edits
                .unchecked
                .push(Unchecked::new(problem.span.file.start(), reason));
        }
        edits.hide_secrets(&[old, new]);
        edits
    }
}
