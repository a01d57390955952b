//! Finds the resources that change with no edit, which takes no base.

use rayon::prelude::*;

use super::Run;
use super::project::{Project, Start};
use crate::model::finding::Finding;
use crate::rules;
use crate::source::Span;

/// Evaluating every function of a larger library takes seconds, so it is judged only as far as something calls it.
const MAX_SWEPT_FILES: usize = 10;

impl Run<'_> {
    pub(super) fn check_unstable(&self) -> Vec<Finding> {
        if !self.session.finds_unstable {
            return Vec::new();
        }
        let roots = self.index.chance_roots(self.targets, self.loader);
        let mut findings: Vec<Finding> = self
            .by_unit(self.loader, roots)
            .into_par_iter()
            .flat_map_iter(|(unit, roots)| {
                let project = Project::read(unit, self.loader);
                let start = project.entry(self.loader).unwrap_or_else(|| Start {
                    is_entry: roots.len() > MAX_SWEPT_FILES,
                    ..Start::sweep_deployed(roots, &project.unit.root)
                });
                let program = project.evaluate(self, self.loader, &start, None);
                let mut findings = rules::check_unstable(&program, &self.cli_version(&project));
                super::edits::hide_secrets(&mut findings, &[&program]);
                findings
            })
            .collect();
        let is_target = |span: &Span| self.targets.contains(span.path());
        findings.retain(|finding| {
            is_target(&finding.span) || finding.related.iter().any(|label| is_target(&label.span))
        });
        findings
    }
}
