//! Finds the resources that change with no edit, which takes no base.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rayon::prelude::*;

use super::Run;
use super::layout::is_kept_as_module;
use super::project::{Project, Start};
use super::units::is_linked_by_folder;
use crate::eval::Purpose;
use crate::ir::Deployment;
use crate::lang::roots;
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
        let mut files = self.index.module_files();
        let has_stacks = files.any(|(file, _)| {
            roots::is_wrapper(file) || (roots::is_variable_file(file) && !roots::is_automatic(file))
        });
        let mut findings: Vec<(PathBuf, Finding)> = self
            .by_unit(self.loader, roots)
            .into_par_iter()
            .flat_map_iter(|(unit, roots)| {
                let project = Project::read(unit, self.loader);
                let root = &project.unit.root;
                let deployment = project.unit.is_module().then(|| Deployment {
                    is_open: has_stacks || !self.session.variable_files.is_empty(),
                    is_library: self.index.may_be_called(root) || is_kept_as_module(root),
                    ..Deployment::default()
                });
                let start = project.entry(self.loader).unwrap_or_else(|| Start {
                    is_entry: roots.len() > MAX_SWEPT_FILES,
                    deployment,
                    ..Start::sweep_deployed(roots, &project.unit.root)
                });
                let program =
                    project.evaluate(Purpose::FindingChance, self, self.loader, &start, None);
                let mut findings = rules::check_unstable(&program, &self.cli_version(&project));
                super::edits::hide_secrets(&mut findings, &[&program]);
                findings
                    .into_iter()
                    .map(move |finding| (project.unit.root.clone(), finding))
            })
            .collect();
        let is_target = |span: &Span| self.targets.contains(span.path());
        findings.retain(|(_, finding)| {
            is_target(&finding.span) || finding.related.iter().any(|label| is_target(&label.span))
        });
        // A module is evaluated by itself too, and what is said of it there holds for each of its calls.
        let is_own = |(root, finding): &(PathBuf, Finding)| root == finding.span.file.folder();
        let own = findings.iter().filter(|found| is_own(found));
        let mut said: BTreeSet<Span> = own.map(|(_, finding)| finding.span.clone()).collect();
        said.retain(|span| is_linked_by_folder(span.path()));
        findings.retain(|found| is_own(found) || !said.contains(&found.1.span));
        findings.into_iter().map(|(_, finding)| finding).collect()
    }
}
