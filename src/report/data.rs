//! The report as the JSON format and the library give it. Fields may be added, never changed.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::engine::{EditCheck, Outcome};
use crate::model::finding::{self, ResourceName, Severity, SuppressedBy};
use crate::policy::fingerprints;
use crate::source::{Span, paths};

const REPORT_VERSION: u32 = 1;

/// The result of a check.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The version of this format.
    pub version: u32,
    /// In the order of their files and positions.
    pub findings: Vec<Finding>,
    /// Findings that a comment, the configuration, an approval or a baseline accepts.
    #[serde(default)]
    pub suppressed: Vec<Suppressed>,
    /// What could not be established.
    pub unchecked: Vec<Unchecked>,
    /// What was checked.
    pub summary: Summary,
}

/// A stretch of a file. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// Relative to the current folder, with forward slashes.
    pub file: String,
    /// The first line.
    pub line: usize,
    /// The first column.
    pub column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column after the last character.
    pub end_column: usize,
}

/// One mistake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule's name.
    pub rule: String,
    /// How bad it is.
    pub severity: Severity,
    /// What will happen at deployment.
    pub message: String,
    /// What to do about it.
    pub help: String,
    /// Where it is.
    #[serde(flatten)]
    pub location: Location,
    /// The place is in the earlier version of the file, which may be gone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_base: bool,
    /// The property path, for rules about one.
    pub path: Option<String>,
    /// The resource, for rules about one.
    pub resource: Option<ResourceName>,
    /// The stacks that are affected, when not all of several are.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stacks: Vec<String>,
    /// Other places that bear on it.
    #[serde(default)]
    pub related: Vec<Related>,
    /// A correction, if one can be made.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
    /// Stays the same when the code moves within its file, or is reformatted.
    #[serde(default)]
    pub fingerprint: String,
}

/// Puts text in place of a stretch of a file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fix {
    /// What it does.
    pub title: String,
    /// It does not change what gets deployed.
    pub safe: bool,
    /// What it replaces.
    #[serde(flatten)]
    pub location: Location,
    /// The new text.
    pub text: String,
}

/// A finding that does not count.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Suppressed {
    /// What would have been reported.
    #[serde(flatten)]
    pub finding: Finding,
    /// What accepts it.
    pub by: SuppressedBy,
    /// The reason that the comment or the approval gives, or nothing.
    pub reason: String,
}

/// A further label of a finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Related {
    /// What is there.
    pub message: String,
    /// Where it is.
    #[serde(flatten)]
    pub location: Location,
    /// The place is in the earlier version of the file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_base: bool,
}

/// Something that could not be established.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Unchecked {
    /// Relative to the current folder, with forward slashes.
    pub file: String,
    /// Counts from 1.
    pub line: usize,
    /// Why it was not checked.
    pub reason: String,
}

/// What a run covered.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Summary {
    /// Program files that were looked through.
    pub files: usize,
    /// Program files that the configuration leaves out.
    #[serde(default)]
    pub excluded: usize,
    /// Strings that got a verdict.
    pub paths_checked: usize,
    /// Stacks that were planned, because an edit may reach them.
    #[serde(default)]
    pub stacks: usize,
    /// The resources of those stacks, in either version.
    #[serde(default)]
    pub resources: usize,
    /// What edits were measured against, if they were checked.
    pub base: Option<String>,
    /// Why edits were not checked, if they were not.
    pub edits_skipped: Option<String>,
}

impl Location {
    pub(crate) fn new(span: &Span, folder: &Path) -> Self {
        let (start, end) = (span.start(), span.end());
        Self {
            file: paths::relative(span.path(), folder),
            line: start.line,
            column: start.column,
            end_line: end.line,
            end_column: end.column,
        }
    }
}

impl Unchecked {
    pub(super) fn new(entry: &crate::model::Unchecked, folder: &Path) -> Self {
        Self {
            file: paths::relative(entry.span.path(), folder),
            line: entry.span.line(),
            reason: entry.reason.to_string(),
        }
    }
}

impl Finding {
    /// For a viewer that has only the current files: the place and the message.
    pub(super) fn in_current_version(&self) -> (Location, String) {
        if !self.in_base {
            return (self.location.clone(), self.message.clone());
        }
        let start = Location {
            file: self.location.file.clone(),
            line: 1,
            column: 1,
            end_line: 1,
            end_column: 1,
        };
        let line = self.location.line;
        (
            start,
            format!("{} (line {line} before the edit)", self.message),
        )
    }
    fn new(finding: &finding::Finding, fingerprint: String, folder: &Path) -> Self {
        let fix = |fix: &finding::Fix| {
            let edit = fix.edit()?;
            let location = Location::new(&finding.span.file.span(edit.range), folder);
            Some(Fix {
                title: fix.title.clone(),
                safe: fix.is_safe,
                location,
                text: edit.text.clone(),
            })
        };
        let related = |label: &finding::Label| Related {
            message: label.text.clone(),
            location: Location::new(&label.span, folder),
            in_base: label.is_in_base,
        };
        Self {
            rule: finding.rule.name().to_owned(),
            severity: finding.severity,
            message: finding.message.clone(),
            help: finding.help.clone(),
            location: Location::new(&finding.span, folder),
            in_base: finding.is_in_base,
            path: finding.path.clone(),
            resource: finding.resource.clone(),
            stacks: finding.stacks.clone(),
            related: finding.related.iter().map(related).collect(),
            fix: finding.fix.as_ref().and_then(fix),
            fingerprint,
        }
    }
}

impl Report {
    pub(crate) fn new(outcome: &Outcome, folder: &Path) -> Self {
        let (base, edits_skipped) = match &outcome.edits {
            EditCheck::Against(base) => (Some(base.clone()), None),
            EditCheck::Skipped(why) => (None, Some(why.to_string())),
        };
        let unchecked = outcome
            .unchecked
            .iter()
            .map(|entry| Unchecked::new(entry, folder));
        let hidden = outcome.suppressed.iter().map(|entry| &entry.finding);
        let mut fingerprints =
            fingerprints(outcome.findings.iter().chain(hidden), folder).into_iter();
        let mut convert =
            |finding| Finding::new(finding, fingerprints.next().unwrap_or_default(), folder);
        let findings = outcome.findings.iter().map(&mut convert).collect();
        let suppressed = outcome.suppressed.iter().map(|entry| Suppressed {
            finding: convert(&entry.finding),
            by: entry.by,
            reason: entry.reason.clone(),
        });
        let (files, excluded, paths_checked) =
            (outcome.files, outcome.excluded, outcome.checked.len());
        Self {
            version: REPORT_VERSION,
            findings,
            suppressed: suppressed.collect(),
            unchecked: unchecked.collect(),
            summary: Summary {
                files,
                excluded,
                paths_checked,
                stacks: outcome.stacks.len(),
                resources: outcome.resource_count(),
                base,
                edits_skipped,
            },
        }
    }
}
