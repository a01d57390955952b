//! Evaluates two versions of a unit, once for each stack, and has them compared.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::Edits;
use super::merge::{StackEdits, merge_stacks};
use super::pairs::{Pair, Side};
use crate::engine::base::Evaluation;
use crate::engine::{Revision, Run};
use crate::model::{Program, Reason, Unchecked};
use crate::plan::Before;

/// Which versions of a project have a stack's file.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Life {
    Kept,
    Added,
    Removed,
}

impl Side<'_> {
    fn stack_names(&self) -> BTreeSet<String> {
        self.project.stack_names(self.loader)
    }

    /// Without the stack's file, its settings are unknown.
    pub(super) fn evaluate(&self, run: &Run<'_>, stack: Option<&str>) -> Program {
        let stack = stack.and_then(|name| self.project.stack(name, self.loader));
        self.project
            .evaluate(run, self.loader, &self.start, stack.as_ref())
    }
}

impl Run<'_> {
    /// The stacks among `names` that were asked for. A unit that has none is planned once, without settings.
    pub(super) fn wanted_stacks(
        &self,
        side: &Side<'_>,
        names: BTreeSet<String>,
    ) -> Vec<Option<String>> {
        if let Some(wanted) = &self.session.stack
            && side.project.unit.has_stacks()
        {
            return names
                .into_iter()
                .filter(|name| name == wanted)
                .map(Some)
                .collect();
        }
        if names.is_empty() {
            return vec![None];
        }
        names.into_iter().map(Some).collect()
    }

    pub(super) fn compare_unit(&self, revision: &Revision, pair: &Pair<'_>) -> Edits {
        if !pair.old.exists() && !pair.new.exists() {
            return Edits::default();
        }
        let (old_names, new_names) = (pair.old.stack_names(), pair.new.stack_names());
        // A project with no stack file at all keeps its settings elsewhere, so it may have any stack.
        let life_of = |stack: &Option<String>| match stack {
            Some(name) if !old_names.is_empty() && !old_names.contains(name) => Life::Added,
            Some(name) if !new_names.is_empty() && !new_names.contains(name) => Life::Removed,
            _ => Life::Kept,
        };
        let stacks = self.wanted_stacks(&pair.new, &old_names | &new_names);
        let compared: Vec<StackEdits> = stacks
            .par_iter()
            .map(|stack| self.compare_stack(revision, pair, stack.as_deref(), life_of(stack)))
            .collect();
        let (kept, others): (Vec<_>, Vec<_>) = compared
            .into_iter()
            .partition(|found| life_of(&found.stack) == Life::Kept);
        let others = others.into_iter().map(|found| found.edits);
        others.fold(merge_stacks(kept), Edits::merge)
    }

    fn compare_stack(
        &self,
        revision: &Revision,
        pair: &Pair<'_>,
        stack: Option<&str>,
        life: Life,
    ) -> StackEdits {
        let (old, new) = rayon::join(
            || match life {
                Life::Added => Arc::default(),
                _ => self.evaluate_earlier(revision, &pair.old, stack),
            },
            || match life {
                Life::Removed => Program::default(),
                _ => pair.new.evaluate(self, stack),
            },
        );
        let mut edits = self.compare(pair.shown(), stack, &Before::revision(&old), &new);
        edits.hide_secrets(&[&old, &new]);
        let file_in = |side: &Side<'_>| side.project.stack_file(stack?, side.loader);
        if let Some(file) = file_in(&pair.old)
            && file_in(&pair.new).is_none()
            && pair.new.project.file.is_some()
        {
            let gone = Unchecked::of_file(&file, Reason::RemovedStackFile);
            for planned in &mut edits.stacks {
                match life {
                    Life::Removed => planned.doubt_all(gone.span.clone(), gone.reason.clone()),
                    _ => planned.gaps.push(gone.clone()),
                }
            }
        }
        if life == Life::Removed {
            edits.reported.clear();
        }
        StackEdits {
            stack: stack.map(str::to_owned),
            reads_settings: old.depends_on_stack || new.depends_on_stack,
            edits,
        }
    }

    fn evaluate_earlier(
        &self,
        revision: &Revision,
        old: &Side<'_>,
        stack: Option<&str>,
    ) -> Arc<Program> {
        let evaluate = || Arc::new(old.evaluate(self, stack));
        let Some(kept) = &revision.programs else {
            return evaluate();
        };
        let key = Evaluation {
            unit: old.project.unit.clone(),
            stack: stack.map(str::to_owned),
            roots: old.start.files.clone(),
        };
        kept.get(&key, evaluate)
    }
}
