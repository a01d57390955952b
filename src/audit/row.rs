//! What an audit keeps of one repository. Fields may be added, never changed.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::error::Failure;
use super::inputs::Identity;
use super::resources::{Harm, Unprotected};
use super::since::today;
use crate::engine::Outcome;
use crate::model::finding::Finding;
use crate::policy::FailOn;
use crate::report::{self, Report, printable};
use crate::source::{Span, paths};

pub const FORMAT_VERSION: u64 = 1;
const MAX_EXCERPTS: usize = 6;

#[derive(Serialize, Deserialize)]
pub struct Row {
    /// First, so that half a line can be told from a file of another kind.
    pub version: u64,
    #[serde(flatten)]
    pub identity: Identity,
    /// The release of pulint, and the flags that bear on findings.
    pub settings: String,
    /// Known for clones only.
    pub commit: Option<String>,
    /// Why there is no report.
    pub error: Option<String>,
    /// A finding reaches the level at which the repository's own configuration fails a check.
    pub fails: bool,
    pub report: Option<Report>,
    /// By the fingerprint of their finding.
    pub excerpts: BTreeMap<String, Vec<Excerpt>>,
    /// The day of the check, in UTC. Earlier releases wrote neither this nor what follows.
    #[serde(default)]
    pub date: Option<String>,
    /// Why the base that was asked for could not be used.
    #[serde(default)]
    pub no_base: Option<String>,
    /// The steps that fail, replace, delete or are unknown.
    #[serde(default)]
    pub steps: Vec<Harm>,
    #[serde(default)]
    pub unprotected: Option<Unprotected>,
}

/// One source line, in three parts.
#[derive(Serialize, Deserialize)]
pub struct Excerpt {
    file: String,
    line: usize,
    label: String,
    before: String,
    marked: String,
    after: String,
}

impl Row {
    fn empty(identity: &Identity, settings: &str) -> Self {
        Self {
            version: FORMAT_VERSION,
            identity: identity.clone(),
            settings: settings.to_owned(),
            commit: None,
            error: None,
            fails: false,
            report: None,
            excerpts: BTreeMap::new(),
            date: None,
            no_base: None,
            steps: Vec::new(),
            unprotected: None,
        }
    }

    pub fn failed(identity: &Identity, settings: &str, cause: &Failure) -> Self {
        Self {
            error: Some(printable(&cause.to_string())),
            ..Self::empty(identity, settings)
        }
    }

    pub fn checked(identity: &Identity, settings: &str, outcome: &Outcome, root: &Path) -> Self {
        let report = Report::new(outcome, root);
        let found = outcome
            .findings
            .iter()
            .chain(outcome.suppressed.iter().map(|entry| &entry.finding));
        let reported = report
            .findings
            .iter()
            .chain(report.suppressed.iter().map(|entry| &entry.finding));
        let excerpts = reported
            .zip(found)
            .map(|(data, finding)| (data.fingerprint.clone(), excerpts(finding, root)));
        Self {
            excerpts: excerpts.collect(),
            report: Some(report),
            date: Some(today()),
            steps: Harm::all(outcome, root),
            ..Self::empty(identity, settings)
        }
    }

    pub fn findings(&self) -> &[report::Finding] {
        self.report.as_ref().map_or(&[], |report| &report.findings)
    }

    pub fn unguarded(&self) -> &[super::resources::Unguarded] {
        self.unprotected
            .as_ref()
            .map_or(&[], |listed| &listed.resources)
    }

    pub fn fails_at(&self, level: Option<FailOn>) -> bool {
        let Some(level) = level else {
            return self.fails;
        };
        let has_unchecked =
            (self.report.as_ref()).is_some_and(|report| !report.unchecked.is_empty());
        let mut findings = self.findings().iter();
        findings.any(|finding| finding.severity >= level.lowest_level())
            || (level == FailOn::Unchecked && has_unchecked)
    }

    /// Why it was not checked, if it was not.
    pub fn failure(&self) -> Option<&str> {
        match (&self.error, &self.report) {
            (Some(cause), _) => Some(cause),
            (None, None) => Some("its row holds no report"),
            (None, Some(_)) => None,
        }
    }
}

fn excerpts(finding: &Finding, root: &Path) -> Vec<Excerpt> {
    let of = |(span, label): (&Span, &String)| {
        let report::Excerpt { text, marks } =
            report::excerpt(&span.file, span.line(), &[span], &finding.secrets);
        let mark = marks.first()?;
        Some(Excerpt {
            file: paths::relative(span.path(), root),
            line: span.line(),
            label: printable(label),
            before: text.get(..mark.start)?.trim_start().to_owned(),
            marked: text.get(mark.clone())?.to_owned(),
            after: text.get(mark.end..)?.to_owned(),
        })
    };
    let related = finding
        .related
        .iter()
        .map(|label| (&label.span, &label.text));
    let places = std::iter::once((&finding.span, &finding.label)).chain(related);
    places
        .filter(|(span, _)| !span.file.text.is_empty())
        .take(MAX_EXCERPTS)
        .filter_map(of)
        .collect()
}
