//! Findings inside a Terraform module, which any number of roots may call.

use std::path::Path;

use indexmap::IndexMap;

use super::Edits;
use super::merge::Content;
use crate::engine::{Run, Targets};
use crate::lang::roots::DATA_FOLDER;
use crate::model::finding::Finding;
use crate::rules::EditFinding;
use crate::source::{Span, paths};

/// With the name of the root that calls the module.
pub(super) type InModule = (String, EditFinding);

impl Run<'_> {
    /// `roots` are where the root was, and where it is.
    pub(super) fn set_apart_findings_in_modules(&self, roots: [&Path; 2], edits: &mut Edits) {
        for found in &mut edits.reported {
            move_out_of_download(&mut found.finding);
        }
        let is_in_module =
            |found: &mut EditFinding| !roots.contains(&found.finding.span.file.folder());
        let in_modules: Vec<EditFinding> = edits.reported.extract_if(.., is_in_module).collect();
        for found in in_modules {
            let around = self.targets.surroundings.iter().chain(&self.targets.scopes);
            let top = around
                .map(|top| &**top)
                .find(|top| roots[1].starts_with(top));
            let top: &Path = Targets::top_of(roots[1], top.unwrap_or(roots[1]));
            edits
                .in_modules
                .push((paths::relative(roots[1], top), found));
        }
    }
}

/// Nobody edits a downloaded module, so the finding stands where the repository's own code leads to it.
fn move_out_of_download(finding: &mut Finding) {
    let is_downloaded = |span: &Span| span.path().iter().any(|step| step == DATA_FOLDER);
    let is_in_base = finding.is_in_base;
    let own = finding
        .related
        .iter()
        .position(|label| label.is_in_base == is_in_base && !is_downloaded(&label.span));
    if let Some(own) = own.filter(|_| is_downloaded(&finding.span)) {
        let label = &mut finding.related[own];
        std::mem::swap(&mut finding.span, &mut label.span);
        "in the downloaded module".clone_into(&mut label.text);
    }
}

/// Roots that agree share one finding. Each finding names its roots, unless the only one is the repository itself.
pub(super) fn merge_roots(mut in_modules: Vec<InModule>) -> Vec<EditFinding> {
    in_modules.sort_by(|a, b| a.0.cmp(&b.0));
    let mut shared: IndexMap<(Content, String), (Vec<String>, EditFinding)> = IndexMap::new();
    for (root, mut found) in in_modules {
        let mut edits = std::mem::take(&mut found.finding.edits);
        let mut steps = std::mem::take(&mut found.finding.steps);
        let key = (Content::of(&found), found.finding.message.clone());
        let (roots, first) = shared.entry(key).or_insert((Vec::new(), found));
        first.finding.edits.append(&mut edits);
        first.finding.steps.append(&mut steps);
        if !roots.contains(&root) {
            roots.push(root);
        }
    }
    let mut merged = Vec::new();
    for (roots, mut found) in shared.into_values() {
        let prefix = match &roots[..] {
            [only] if only == "." => String::new(),
            [only] => format!("in root {only}, "),
            _ => format!("in roots {}, ", roots.join(", ")),
        };
        found.finding.message.insert_str(0, &prefix);
        merged.push(found);
    }
    merged
}
