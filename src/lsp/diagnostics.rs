//! Findings as diagnostics.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::documents::{Document, uri_of};
use super::positions::{Encoding, Range};
use crate::engine::Outcome;
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Reason, Unchecked};
use crate::source::{self, SourceFile, Span};

const HINT: u8 = 4;

pub struct Converter<'a> {
    pub encoding: Encoding,
    /// Never empty.
    pub documents: &'a [&'a Document],
}

impl Converter<'_> {
    pub fn uri(&self, path: &Path) -> String {
        let near = self
            .documents
            .iter()
            .find(|document| document.file.path == path)
            .or(self.documents.first());
        near.map(|near| uri_of(path, near)).unwrap_or_default()
    }

    fn range(&self, span: &Span) -> Range {
        self.encoding.range(&span.file, span.range)
    }

    pub fn finding(&self, finding: &Finding) -> Value {
        // The editor has no document for the earlier version, so its label goes on the finding itself.
        let related = finding.related.iter().map(|label| {
            let span = if label.is_in_base { &finding.span } else { &label.span };
            json!({"message": label.text, "location": {"uri": self.uri(span.path()), "range": self.range(span)}})
        });
        json!({
            "range": self.range(&finding.span),
            "severity": match finding.severity {
                Severity::Error => 1,
                Severity::Warning => 2,
                Severity::Info => 3,
            },
            "code": finding.rule.name(),
            "source": "pulint",
            "message": format!("{}\nhelp: {}", finding.message, finding.help),
            "relatedInformation": related.collect::<Vec<_>>(),
        })
    }

    pub fn by_file(&self, outcome: &Outcome) -> BTreeMap<PathBuf, Vec<Value>> {
        let hint = |entry: &Unchecked| {
            let message = format!("not checked: {}", entry.reason);
            json!({"range": self.range(&entry.span), "severity": HINT, "code": "unchecked", "source": "pulint", "message": message})
        };
        let findings = outcome
            .findings
            .iter()
            .map(|finding| (&finding.span, self.finding(finding)));
        let mut files: BTreeMap<PathBuf, Vec<Value>> = BTreeMap::new();
        for (span, diagnostic) in findings.chain(
            outcome
                .unchecked
                .iter()
                .map(|entry| (&entry.span, hint(entry))),
        ) {
            files
                .entry(span.path().to_owned())
                .or_default()
                .push(diagnostic);
        }
        files
    }
}

pub fn failure(cause: &str) -> Value {
    json!({"range": Range::default(), "severity": 1, "source": "pulint", "message": format!("pulint cannot check this file: {cause}")})
}

/// A syntax error in text that is being typed is only a hint, and the findings from before it stay where they were.
pub fn excuse_half_typed(outcome: &mut Outcome, document: &Document, earlier: &[Finding]) {
    let is_here = |finding: &Finding| finding.span.path() == document.file.path;
    // An editor that closes quotes by itself makes an empty path of every one that is started.
    outcome
        .findings
        .retain(|finding| !is_here(finding) || finding.path.as_deref() != Some(""));
    let broken = outcome.findings.extract_if(.., |finding| {
        finding.rule == Rule::UnreadableFile && is_here(finding)
    });
    let hints: Vec<Unchecked> = broken
        .map(|finding| Unchecked {
            span: finding.span,
            reason: Reason::HiddenFinding(finding.message),
        })
        .collect();
    if hints.is_empty() {
        return;
    }
    outcome.unchecked.extend(hints);
    for finding in earlier
        .iter()
        .filter(|finding| is_here(finding) && finding.rule != Rule::UnreadableFile)
    {
        let Some(span) = moved(&finding.span, &document.file) else {
            continue;
        };
        if outcome.findings.iter().all(|found| found.span != span) {
            outcome.findings.push(Finding {
                span,
                related: Vec::new(),
                fix: None,
                ..finding.clone()
            });
        }
    }
}

/// Where the span's text now is, unless the edit touched it.
fn moved(span: &Span, now: &Arc<SourceFile>) -> Option<Span> {
    let (old, new, source::Range { start, end }) = (&span.file.text, &now.text, span.range);
    if new.starts_with(old.get(..end as usize)?) {
        return Some(now.span(span.range));
    }
    let moved_start = new.strip_suffix(old.get(start as usize..)?)?.len();
    Some(now.span(source::Range::new(
        moved_start,
        moved_start + (end - start) as usize,
    )))
}
