//! Marks the secrets on the lines that a finding shows.

use std::cell::LazyCell;
use std::sync::Arc;

use super::Edits;
use super::reach::steers_project;
use crate::ir::project::ProjectFile;
use crate::model::finding::Finding;
use crate::model::{Program, Resource};
use crate::source::Span;

impl Edits {
    pub(super) fn hide_secrets(&mut self, programs: &[&Program]) {
        let reported = self.reported.iter_mut().map(|found| &mut found.finding);
        hide_secrets(self.findings.iter_mut().chain(reported), programs);
    }
}

/// A line that a finding shows may also hold a setting, or an input of another resource, that is secret.
pub fn hide_secrets<'f>(
    findings: impl IntoIterator<Item = &'f mut Finding>,
    programs: &[&Program],
) {
    let inputs = LazyCell::new(|| {
        let resources = programs.iter().flat_map(|program| &program.resources);
        resources
            .flat_map(Resource::secret_spans)
            .collect::<Vec<Span>>()
    });
    for finding in findings {
        for label in &finding.related {
            finding.secrets.extend(secrets_beside(&label.span, &inputs));
        }
        finding
            .secrets
            .extend(secrets_beside(&finding.span, &inputs));
    }
}

fn secrets_beside(shown: &Span, inputs: &[Span]) -> Vec<Span> {
    let line = shown.file.line_range(shown.line());
    let mut secrets = Vec::new();
    for input in inputs {
        if Arc::ptr_eq(&input.file, &shown.file) && input.range.overlaps(line) {
            secrets.push(input.clone());
        }
    }
    let text = shown.file.slice(line);
    if (text.contains("secure") || text.contains("secret")) && steers_project(shown.path()) {
        secrets.extend(ProjectFile::secrets_in(&shown.file));
    }
    secrets
}
