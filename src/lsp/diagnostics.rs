//! Findings as diagnostics.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Message, Range,
};

use super::documents::{Document, uri_of};
use super::positions::Encoding;
use crate::engine::{Error, Outcome};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Reason, Unchecked};
use crate::source::{self, Disk, Files, SourceFile, Span};

pub struct Converter<'a> {
    pub encoding: Encoding,
    /// Never empty.
    pub documents: &'a [&'a Document],
}

impl Converter<'_> {
    fn uri(&self, path: &Path) -> String {
        let own = self
            .documents
            .iter()
            .find(|document| document.file.path == path);
        let near = own.or(self.documents.first());
        near.and_then(|near| uri_of(path, near)).unwrap_or_default()
    }

    fn range(&self, span: &Span) -> Range {
        self.encoding.range(&span.file, span.range)
    }

    /// A finding about something that is gone goes where its text was taken out. If its whole file is gone, it goes
    /// to the top of the first document.
    fn place(&self, finding: &Finding) -> Span {
        let span = &finding.span;
        if !finding.is_in_base {
            return span.clone();
        }
        let open = self
            .documents
            .iter()
            .find(|document| document.file.path == span.path());
        let now = match open {
            Some(document) => Arc::clone(&document.file),
            None => match (Disk::default().source(span.path()), self.documents.first()) {
                (Ok(saved), _) => saved,
                (Err(_), Some(first)) => return first.file.start(),
                (Err(_), None) => return span.clone(),
            },
        };
        // What follows the edit has moved up by as many lines as were taken out.
        let (old, new) = (span.file.text.lines(), now.text.lines());
        let kept = old.zip(new).take_while(|(old, new)| old == new).count();
        let shift = span.file.line_count().saturating_sub(now.line_count());
        let line = span
            .line()
            .saturating_sub(shift)
            .max(span.line().min(kept + 1));
        now.span(now.line_range(line.min(now.line_count())))
    }

    pub fn finding(&self, finding: &Finding) -> Diagnostic {
        let place = self.place(finding);
        let mut related = Vec::new();
        for label in &finding.related {
            // The editor has no document for the earlier version, so its label goes on the finding itself.
            let span = if label.is_in_base {
                &place
            } else {
                &label.span
            };
            related.push(DiagnosticRelatedInformation {
                location: Location {
                    uri: self.uri(span.path()).into(),
                    range: self.range(span),
                },
                message: label.text.clone(),
            });
        }
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Info => DiagnosticSeverity::Information,
        };
        let message = format!("{}\nhelp: {}", finding.message, finding.help);
        Diagnostic {
            code: Some(Code::String(finding.rule.name().into())),
            related_information: Some(related),
            ..diagnostic(self.range(&place), severity, message)
        }
    }

    fn hint(&self, entry: &Unchecked) -> Diagnostic {
        let message = format!("not checked: {}", entry.reason);
        Diagnostic {
            code: Some(Code::String("unchecked".into())),
            ..diagnostic(self.range(&entry.span), DiagnosticSeverity::Hint, message)
        }
    }

    pub fn by_file(&self, outcome: &Outcome) -> BTreeMap<String, Vec<Diagnostic>> {
        let mut files: BTreeMap<PathBuf, Vec<Diagnostic>> = BTreeMap::new();
        for finding in &outcome.findings {
            let diagnostics = files
                .entry(self.place(finding).path().to_owned())
                .or_default();
            diagnostics.push(self.finding(finding));
        }
        for entry in &outcome.unchecked {
            let diagnostics = files.entry(entry.span.path().to_owned()).or_default();
            diagnostics.push(self.hint(entry));
        }
        files
            .into_iter()
            .map(|(path, diagnostics)| (self.uri(&path), diagnostics))
            .collect()
    }
}

fn diagnostic(range: Range, severity: DiagnosticSeverity, message: String) -> Diagnostic {
    Diagnostic {
        range,
        severity: Some(severity),
        source: Some("pulint".into()),
        message: Message::String(message),
        ..Diagnostic::default()
    }
}

pub fn failure(cause: &Error) -> Diagnostic {
    let message = format!("pulint cannot check this file: {cause}");
    diagnostic(Range::default(), DiagnosticSeverity::Error, message)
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
    for finding in earlier.iter().filter(|finding| {
        is_here(finding) && finding.rule != Rule::UnreadableFile && !finding.is_in_base
    }) {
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
