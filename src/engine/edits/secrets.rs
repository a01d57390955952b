//! Marks the secrets on the lines that a finding shows.

use std::cell::LazyCell;
use std::sync::Arc;

use super::Edits;
use super::reach::steers_project;
use crate::ir::project::ProjectFile;
use crate::model::finding::Finding;
use crate::model::secrets::KnownSecrets;
use crate::model::{Program, Resource};
use crate::source::{Range, Span};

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
    let known = LazyCell::new(|| KnownSecrets::of(programs.iter().copied(), &[]));
    for finding in findings {
        let shown = finding
            .related
            .iter()
            .map(|label| &label.span)
            .chain([&finding.span]);
        let secrets: Vec<Span> = shown
            .flat_map(|span| secrets_beside(span, &inputs, &known))
            .collect();
        finding.secrets.extend(secrets);
    }
}

fn secrets_beside(shown: &Span, inputs: &[Span], known: &KnownSecrets) -> Vec<Span> {
    let line = shown.file.line_range(shown.line());
    let mut secrets = Vec::new();
    for input in inputs {
        if Arc::ptr_eq(&input.file, &shown.file) && input.range.overlaps(line) {
            secrets.push(input.clone());
        }
    }
    let text = shown.file.slice(line);
    for copy in known.places_in(text) {
        let start = line.start as usize;
        secrets.push(
            shown
                .file
                .span(Range::new(start + copy.start, start + copy.end)),
        );
    }
    if (text.contains("secure") || text.contains("secret")) && steers_project(shown.path()) {
        secrets.extend(ProjectFile::secrets_in(&shown.file));
    }
    secrets
}
