//! The report as the JSON format and the library give it. Fields may be added, never changed.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::engine::{EditCheck, Outcome};
use crate::finding::{self, ResourceName, Severity};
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
    /// Strings that got a verdict.
    pub paths_checked: usize,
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

impl Finding {
    pub(crate) fn new(finding: &finding::Finding, folder: &Path) -> Self {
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
            path: finding.path.clone(),
            resource: finding.resource.clone(),
            stacks: finding.stacks.clone(),
            related: finding.related.iter().map(related).collect(),
        }
    }
}

impl Report {
    pub(crate) fn new(outcome: &Outcome, folder: &Path) -> Self {
        let (base, edits_skipped) = match &outcome.edits {
            EditCheck::Against(base) => (Some(base.clone()), None),
            EditCheck::Skipped(why) => (None, Some(why.clone())),
        };
        let unchecked = outcome.unchecked.iter().map(|entry| Unchecked {
            file: paths::relative(entry.span.path(), folder),
            line: entry.span.line(),
            reason: entry.reason.clone(),
        });
        Self {
            version: REPORT_VERSION,
            findings: outcome.findings.iter().map(|finding| Finding::new(finding, folder)).collect(),
            unchecked: unchecked.collect(),
            summary: Summary { files: outcome.files, paths_checked: outcome.paths_checked, base, edits_skipped },
        }
    }
}
