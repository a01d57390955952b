//! Has the rules judge the options of evaluated programs, and keeps what bears on the targets.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;

use super::{EditCheck, Evaluated, Outcome, Run, Skip};
use crate::model::finding::Finding;
use crate::model::{Problem, Reason, Unchecked};
use crate::rules::{self, Checked, History, PathReport};
use crate::source::Span;

impl Run<'_> {
    pub(super) fn check_options(&self, evaluated: &[Evaluated], history: &History) -> Outcome {
        let programs: Vec<Checked<'_>> = evaluated
            .iter()
            .map(|Evaluated { program, cli }| Checked {
                program,
                cli,
                history,
            })
            .collect();
        let PathReport {
            mut findings,
            mut unchecked,
            checked: judged,
        } = rules::check_paths(&programs);
        let is_target = |span: &Span| self.targets.contains(span.path());

        for Evaluated { program, .. } in evaluated {
            for misplaced in &program.misplaced {
                findings.extend(rules::check_misplaced(program, misplaced));
            }
        }
        findings.retain(|finding| {
            is_target(&finding.span) || finding.related.iter().any(|label| is_target(&label.span))
        });
        findings.extend(self.unreadable_files(evaluated));

        unchecked.extend(stray_options(evaluated));
        for Evaluated { program, .. } in evaluated {
            unchecked.extend_from_slice(&program.unchecked);
        }
        unchecked.extend(self.index.unchecked().cloned());
        unchecked.retain(|entry| self.concerns(entry.span.path()));
        let declaring = self
            .index
            .declaring_files()
            .filter(|file| self.targets.contains(file));
        unchecked.extend(self.loader.broken_settings(declaring));

        let mut checked = Vec::new();
        for places in judged {
            if places.iter().any(is_target) {
                checked.extend(places.into_iter().next());
            }
        }
        let count = self.index.count_in(self.targets, self.loader);
        Outcome {
            findings,
            suppressed: Vec::new(),
            stacks: Vec::new(),
            blocking_unchecked: Vec::new(),
            is_blocked_without_base: false,
            unchecked,
            files: count.checked,
            excluded: count.excluded,
            checked,
            edits: EditCheck::Skipped(Skip::NotAsked),
        }
    }

    fn unreadable_files(&self, evaluated: &[Evaluated]) -> Vec<Finding> {
        let mut problems: BTreeSet<&Problem> = BTreeSet::new();
        for Evaluated { program, .. } in evaluated {
            problems.extend(&program.problems);
        }
        problems.extend(self.index.problems());
        problems
            .into_iter()
            .filter(|problem| self.concerns(problem.span.path()))
            .map(rules::check_problem)
            .collect()
    }
}

/// The options that reach a resource in no unit.
fn stray_options(evaluated: &[Evaluated]) -> Vec<Unchecked> {
    let mut read: FxHashSet<&Span> = FxHashSet::default();
    for Evaluated { program, .. } in evaluated {
        read.extend(&program.read_options);
    }
    let mut stray = Vec::new();
    for Evaluated { program, .. } in evaluated {
        for span in &program.stray_options {
            if !read.contains(span) {
                let reason = Reason::StrayOption(span.text().into());
                stray.push(Unchecked::new(span.clone(), reason));
            }
        }
    }
    stray
}
