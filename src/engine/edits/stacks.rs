//! Evaluates two versions of a unit, once for each stack, and has them compared.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::comparison::Comparison;
use super::merge::{StackEdits, merge_stacks};
use super::pairs::Side;
use super::unfollowed::{edited_engine_settings, edited_project_keys, moved_submodules};
use super::{Edits, roots};
use crate::engine::base::Evaluation;
use crate::engine::project::Start;
use crate::engine::{Revision, Run};
use crate::eval::Purpose;
use crate::ir::Deployment;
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
    pub(super) fn stack_names(&self) -> BTreeSet<String> {
        let mut names = self.project.stack_names(self.loader);
        names.extend(self.stacks.keys().cloned());
        names
    }

    fn deployment(&self, stack: Option<&str>) -> Option<&Deployment> {
        let own = stack.and_then(|name| self.stacks.get(name));
        own.or(self.start.deployment.as_ref())
    }

    /// Without the stack's file, its settings are unknown.
    pub(super) fn evaluate(&self, purpose: Purpose, run: &Run<'_>, stack: Option<&str>) -> Program {
        if let Some(deployment) = self.deployment(stack) {
            let start = Start::of_root(self.start.files.clone(), deployment.clone());
            return self
                .project
                .evaluate(purpose, run, self.loader, &start, None);
        }
        let stack = stack.and_then(|name| self.project.stack(name, self.loader));
        self.project
            .evaluate(purpose, run, self.loader, &self.start, stack.as_ref())
    }
}

impl Run<'_> {
    /// The stacks among `names` that were asked for. A unit that has none is planned once, without settings.
    pub(super) fn wanted_stacks(
        &self,
        side: &Side<'_>,
        mut names: BTreeSet<String>,
    ) -> Vec<Option<String>> {
        match &self.session.stack {
            Some(wanted) if !side.project.unit.is_module() => {
                return names.take(wanted).into_iter().map(Some).collect();
            }
            // The names of a root's stacks are a guess, so one that has none of this name may still be meant.
            Some(wanted) if names.iter().any(|name| roots::is_named(name, wanted)) => {
                names.retain(|name| roots::is_named(name, wanted));
            }
            _ => {}
        }
        if names.is_empty() {
            return vec![None];
        }
        names.into_iter().map(Some).collect()
    }

    pub(super) fn compare_unit(&self, comparison: &Comparison<'_>) -> Edits {
        let pair = comparison.pair;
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
            .map(|stack| self.compare_stack(comparison, stack.as_deref(), life_of(stack)))
            .collect();
        let (kept, others): (Vec<_>, Vec<_>) = compared
            .into_iter()
            .partition(|found| life_of(&found.stack) == Life::Kept);
        let others = others.into_iter().map(|found| found.edits);
        let mut edits = others.fold(merge_stacks(kept), Edits::merge);
        if pair.new.project.unit.is_module() {
            let roots = [&pair.old, &pair.new].map(|side| &*side.project.unit.root);
            self.set_apart_findings_in_modules(roots, &mut edits);
        }
        edits
    }

    fn compare_stack(
        &self,
        comparison: &Comparison<'_>,
        stack: Option<&str>,
        life: Life,
    ) -> StackEdits {
        let Comparison { revision, pair, .. } = *comparison;
        let (mut evaluated, mut twin) = (None, None);
        if comparison.may_skip
            && life == Life::Kept
            && !comparison.may_hide_edit()
            && !comparison.has_edited_settings(stack)
        {
            let new = pair.new.evaluate(Purpose::Comparing, self, stack);
            let is_unedited = !comparison.uses_changed_file(stack, &new, &new)
                && comparison.unaccounted_files(&new, &new).is_empty();
            if is_unedited && !self.session.plans_all {
                let mut edits = Edits::default();
                edits.deployed.add(&new, &new);
                return StackEdits {
                    stack: stack.map(str::to_owned),
                    reads_settings: new.depends_on_stack,
                    edits,
                };
            }
            // A project that has moved has other files in its earlier version.
            if is_unedited && pair.old.project.unit == pair.new.project.unit {
                twin = Some(Arc::new(new.clone()));
            }
            evaluated = Some(new);
        }
        let (mut old, mut new) = rayon::join(
            || match (life, twin) {
                (_, Some(twin)) => twin,
                (Life::Added, _) => Arc::default(),
                _ => self.evaluate_earlier(revision, &pair.old, stack),
            },
            || match life {
                Life::Removed => Program::default(),
                _ => {
                    evaluated.unwrap_or_else(|| pair.new.evaluate(Purpose::Comparing, self, stack))
                }
            },
        );
        comparison.deployed.set_aside_in(&mut old, &mut new);
        new.unchecked.extend(comparison.unread_parts(&new));
        new.is_beside_projects =
            !pair.shown().has_file() && self.index.project_files().next().is_some();
        let mut edits = self.compare(pair.shown(), stack, &Before::revision(&old), &new);
        edits.hide_secrets(&[&old, &new]);
        edits.deployed.add(&old, &new);
        self.finish_stack(comparison, &mut edits, (&old, &new), life);
        StackEdits {
            stack: stack.map(str::to_owned),
            reads_settings: old.depends_on_stack || new.depends_on_stack,
            edits,
        }
    }

    /// Adds what only the files can tell of a planned stack.
    fn finish_stack(
        &self,
        comparison: &Comparison<'_>,
        edits: &mut Edits,
        (old, new): (&Program, &Program),
        life: Life,
    ) {
        let Comparison { revision, pair, .. } = *comparison;
        let Some(mut planned) = edits.stacks.pop() else {
            return;
        };
        let stack = planned.stack.clone();
        let stack = stack.as_deref();
        comparison.explain_unreached(&mut planned, old, new);
        let is_edited = comparison.uses_changed_file(stack, old, new);
        // A gap may hide the very import or read that leads to the edit.
        planned.is_touched = is_edited || (!planned.gaps.is_empty() && comparison.may_hide_edit());
        if !is_edited {
            edits.findings.retain(|_| planned.is_touched);
            planned.unchecked.retain(|_| self.session.plans_all);
        }
        let mut unfollowed = edited_project_keys(pair, new);
        unfollowed.extend(self.edited_packages(comparison, &planned.unit.root, new));
        if comparison.has_edited_settings(stack) {
            unfollowed.extend(edited_engine_settings(pair, stack));
        }
        unfollowed.extend(moved_submodules(revision, new));
        unfollowed.extend(comparison.unaccounted_files(old, new));
        planned.is_touched |= !unfollowed.is_empty();
        planned.gaps.append(&mut unfollowed);
        if let Some(Unchecked { span, reason }) = comparison.lost_version(stack) {
            if life == Life::Removed || reason == Reason::RemovedModule {
                planned.doubt_all(span, reason);
                edits.reported.clear();
            } else {
                planned.gaps.push(Unchecked { span, reason });
            }
        }
        let is_stack = pair.shown().has_file() || (planned.unit.is_module() && pair.new.exists());
        if is_stack || !planned.steps.is_empty() || !planned.is_unchanged() {
            edits.stacks.push(planned);
        }
    }

    fn evaluate_earlier(
        &self,
        revision: &Revision,
        old: &Side<'_>,
        stack: Option<&str>,
    ) -> Arc<Program> {
        let evaluate = || Arc::new(old.evaluate(Purpose::Comparing, self, stack));
        let Some(kept) = &revision.programs else {
            return evaluate();
        };
        let key = Evaluation {
            unit: old.project.unit.clone(),
            stack: stack.map(str::to_owned),
            roots: old.start.files.clone(),
            edited: old.start.edited.clone(),
            deployment: old.deployment(stack).cloned(),
        };
        kept.get(&key, evaluate)
    }
}
