//! Findings as diagnostics, and the places of either version as places in the editor.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use gen_lsp_types::{
    Code, Diagnostic, DiagnosticRelatedInformation, DiagnosticSeverity, Location, Message, Range,
};

use rustc_hash::FxHashMap;

use super::documents::{Document, uri_of};
use super::positions::Encoding;
use crate::assist::{Effect, Place};
use crate::engine::{Error, Outcome};
use crate::model::finding::{Finding, Rule, Severity, StepRef};
use crate::model::{Reason, Unchecked};
use crate::source::{self, Disk, Files, SourceFile, Span};

const MAX_KNOCK_ONS: usize = 50;
/// Past it, lines are matched more roughly.
const MAX_DIFF_TIME: Duration = Duration::from_millis(50);

pub struct Converter<'a> {
    pub encoding: Encoding,
    documents: &'a [&'a Document],
    effects: &'a [Effect],
    by_step: FxHashMap<StepRef, usize>,
    /// For each file of the base, its present text and the line at which each of its own lines now stands.
    presents: RefCell<FxHashMap<PathBuf, Option<Present>>>,
}

type Present = (Arc<SourceFile>, Vec<usize>);

/// A line that was taken out stands at the one that follows.
fn present_lines(old: &str, new: &str) -> Vec<usize> {
    let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
    let deadline = Instant::now() + MAX_DIFF_TIME;
    let mut lines = Vec::new();
    for change in
        similar::capture_diff_slices_deadline(similar::Algorithm::Myers, &old, &new, Some(deadline))
    {
        let (_, before, after) = change.as_tag_tuple();
        let last = after.len().saturating_sub(1);
        lines.extend((0..before.len()).map(|offset| after.start + offset.min(last) + 1));
    }
    lines
}

impl<'a> Converter<'a> {
    pub fn new(encoding: Encoding, documents: &'a [&'a Document], effects: &'a [Effect]) -> Self {
        let mut by_step = FxHashMap::default();
        for (position, effect) in effects.iter().enumerate() {
            by_step.extend(effect.steps.iter().map(|step| (*step, position)));
        }
        Self {
            encoding,
            documents,
            effects,
            by_step,
            presents: RefCell::default(),
        }
    }

    fn document(&self, path: &Path) -> Option<&Document> {
        self.documents
            .iter()
            .copied()
            .find(|document| document.file.path == path)
    }

    pub fn uri(&self, path: &Path) -> String {
        let uri = match self.document(path).or(self.documents.first().copied()) {
            Some(near) => uri_of(path, near),
            None => url::Url::from_file_path(path).ok().map(String::from),
        };
        uri.unwrap_or_default()
    }

    pub fn range(&self, span: &Span) -> Range {
        self.encoding.range(&span.file, span.range)
    }

    pub fn location(&self, span: &Span) -> Location {
        Location {
            uri: self.uri(span.path()).into(),
            range: self.range(span),
        }
    }

    /// Something that is gone goes where its text was taken out. `None` if its whole file is gone.
    pub fn present(&self, Place { span, is_in_base }: &Place) -> Option<Span> {
        if !is_in_base {
            return Some(span.clone());
        }
        let mut presents = self.presents.borrow_mut();
        let present = presents.entry(span.path().to_owned()).or_insert_with(|| {
            let now = match self.document(span.path()) {
                Some(document) => Arc::clone(&document.file),
                None => Disk::default().source(span.path()).ok()?,
            };
            let lines = present_lines(&span.file.text, &now.text);
            Some((now, lines))
        });
        let (now, lines) = present.as_ref()?;
        let line = lines.get(span.line() - 1).copied().unwrap_or(1);
        Some(now.span(now.line_range(line.min(now.line_count()))))
    }

    /// If its whole file is gone, it goes to the top of the first document.
    fn place(&self, finding: &Finding) -> Span {
        let place = Place {
            span: finding.span.clone(),
            is_in_base: finding.is_in_base,
        };
        let first = || Some(self.documents.first()?.file.start());
        self.present(&place).or_else(first).unwrap_or(place.span)
    }

    /// Those of the edits that the finding reports itself, and not as their knock-on. Worst first.
    fn effects_of(&self, finding: &Finding) -> Vec<&Effect> {
        if !matches!(
            finding.rule,
            Rule::ReplacingEdit
                | Rule::CreateOnlyEdit
                | Rule::DeletedResource
                | Rule::RenamedResource
        ) {
            return Vec::new();
        }
        let positions: BTreeSet<&usize> = finding
            .steps
            .iter()
            .filter_map(|step| self.by_step.get(step))
            .collect();
        positions
            .into_iter()
            .map(|position| &self.effects[*position])
            .filter(|effect| !effect.is_approved)
            .collect()
    }

    /// Its own place, and the line of each edit that is made elsewhere, such as in a stack's settings.
    pub fn places(&self, finding: &Finding) -> Vec<(Span, Option<&Effect>)> {
        let effects = self.effects_of(finding);
        let mut places = vec![(self.place(finding), effects.first().copied())];
        for effect in effects {
            let is_new = |span: &Span| {
                !places
                    .iter()
                    .any(|(other, _)| other.is_in_file_of(span) && other.line() == span.line())
            };
            if let Some(span) = self.present(&effect.place).filter(is_new) {
                places.push((span, Some(effect)));
            }
        }
        places
    }

    pub fn finding(&self, finding: &Finding, place: &Span, effect: Option<&Effect>) -> Diagnostic {
        let mut related = Vec::new();
        for label in &finding.related {
            // The editor has no document for the earlier version, so its label goes on the finding itself.
            let span = if label.is_in_base { place } else { &label.span };
            related.push(DiagnosticRelatedInformation {
                location: self.location(span),
                message: label.text.clone(),
            });
        }
        for (other, words) in effect
            .iter()
            .flat_map(|effect| &effect.knock_ons)
            .take(MAX_KNOCK_ONS)
        {
            related.push(DiagnosticRelatedInformation {
                location: self.location(&self.present(other).unwrap_or(place.clone())),
                message: words.clone(),
            });
        }
        let severity = match finding.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Info => DiagnosticSeverity::Information,
        };
        let headline = effect
            .map(|effect| format!("{}\n", effect.headline))
            .unwrap_or_default();
        let message = format!("{headline}{}\nhelp: {}", finding.message, finding.help);
        Diagnostic {
            code: Some(Code::String(finding.rule.name().into())),
            related_information: Some(related),
            ..diagnostic(self.range(place), severity, message)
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
        // An edit that reaches many resources is marked once, by its gravest finding.
        let mut of_edits: BTreeMap<Span, (&Finding, Option<&Effect>)> = BTreeMap::new();
        let mut add = |finding, place: Span, effect| {
            let diagnostic = self.finding(finding, &place, effect);
            files
                .entry(place.path().to_owned())
                .or_default()
                .push(diagnostic);
        };
        for finding in &outcome.findings {
            let mut places = self.places(finding).into_iter();
            if let Some((own, effect)) = places.next() {
                add(finding, own, effect);
            }
            for (place, effect) in places {
                let known = of_edits.entry(place).or_insert((finding, effect));
                if finding.severity > known.0.severity {
                    *known = (finding, effect);
                }
            }
        }
        for (place, (finding, effect)) in of_edits {
            add(finding, place, effect);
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
                steps: Vec::new(),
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
