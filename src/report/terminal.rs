//! The only user of miette. It is given a few clipped lines for each file, because it panics on very long ones.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use super::excerpt::excerpt;
use super::words::printable;
use crate::model::finding::{Finding, Severity};
use crate::source::{Span, paths};

/// One source line, which knows its place in its file.
#[derive(Debug)]
struct Line {
    name: String,
    number: usize,
    column: usize,
    text: String,
}

impl SourceCode for Line {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let whole = (0, self.text.len()).into();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            self.text.as_bytes(),
            whole,
            self.number - 1,
            self.column - 1,
            1,
        )))
    }
}

#[derive(Debug)]
struct Snippet {
    line: Line,
    labels: Vec<LabeledSpan>,
}

impl fmt::Display for Snippet {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Snippet {}

impl Diagnostic for Snippet {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.line)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

pub(super) fn paint(text: &str, severity: Severity, has_color: bool) -> String {
    let code = match severity {
        Severity::Error => "1;31",
        Severity::Warning => "1;33",
        Severity::Info => "1;36",
    };
    if has_color {
        format!("\x1b[{code}m{text}\x1b[0m")
    } else {
        text.to_owned()
    }
}

/// The fields are in the order in which lines are shown.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Place<'a> {
    is_in_other_version: bool,
    is_in_base: bool,
    is_in_other_file: bool,
    path: &'a Path,
    line: usize,
}

fn labels_by_line(finding: &Finding) -> BTreeMap<Place<'_>, Vec<(&Span, &str)>> {
    let mut labels = vec![(&finding.span, &finding.label, finding.is_in_base)];
    for label in &finding.related {
        labels.push((&label.span, &label.text, label.is_in_base));
    }
    let mut lines: BTreeMap<_, Vec<(&Span, &str)>> = BTreeMap::new();
    for (span, text, is_in_base) in labels {
        // A state, or a file that could not be read, has no text to show.
        if span.file.text.is_empty() {
            continue;
        }
        let place = Place {
            is_in_other_version: is_in_base != finding.is_in_base,
            is_in_base,
            is_in_other_file: !span.is_in_file_of(&finding.span),
            path: span.path(),
            line: span.line(),
        };
        lines.entry(place).or_default().push((span, text));
    }
    lines
}

/// The labelled lines of a finding. No other line is shown, because it could hold a secret.
pub(super) fn snippets(finding: &Finding, folder: &Path, has_color: bool) -> String {
    let lines = labels_by_line(finding);
    let Some(width) = lines.keys().map(|place| place.line.to_string().len()).max() else {
        return String::new();
    };
    let theme = if has_color {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_context_lines(0)
        .with_links(false);
    let indent = " ".repeat(width + 2);
    let mut rows = String::new();
    let mut previous = None;
    for (place, labels) in lines {
        let spans: Vec<&Span> = labels.iter().map(|(span, _)| *span).collect();
        let at = if place.is_in_other_version || place.is_in_other_file {
            spans[0].start()
        } else {
            finding.span.start()
        };
        let name = printable(&paths::relative(place.path, folder));
        let file = Some((place.is_in_base, place.path));
        if file != previous {
            let corner = if previous.is_none() { '╭' } else { '├' };
            let version = if place.is_in_base {
                ", before the edit"
            } else {
                ""
            };
            rows += &format!(
                "{indent}{corner}─[{name}:{}:{}{version}]\n",
                at.line, at.column
            );
            previous = file;
        }

        let shown = excerpt(&spans[0].file, place.line, &spans, &finding.secrets);
        let mut snippet = Snippet {
            labels: Vec::new(),
            line: Line {
                name,
                number: place.line,
                column: at.column,
                text: shown.text + " ",
            },
        };
        for ((_, text), mark) in labels.iter().zip(shown.marks) {
            let text = if text.is_empty() {
                None
            } else {
                Some(printable(text))
            };
            snippet.labels.push(LabeledSpan::new_with_span(text, mark));
        }
        let padding = " ".repeat(width - place.line.to_string().len());
        for row in body(&handler, &snippet) {
            rows += &format!("{padding}{}\n", row.trim_end());
        }
    }
    format!("{rows}{indent}╰────\n")
}

/// miette's rows for one line, without the frame that it draws around each.
fn body(handler: &GraphicalReportHandler, snippet: &Snippet) -> Vec<String> {
    let mut rendered = String::new();
    if handler.render_report(&mut rendered, snippet).is_err() {
        return Vec::new();
    }
    let mut rows: Vec<String> = rendered
        .lines()
        .skip_while(|row| !row.contains("╭─"))
        .skip(1)
        .map(str::to_owned)
        .collect();
    rows.pop();
    rows
}
