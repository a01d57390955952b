//! The only user of miette. It is given a few clipped lines for each file, because it panics on very long ones.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use miette::{
    Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError,
    MietteSpanContents, SourceCode, SourceSpan, SpanContents,
};

use super::excerpt::excerpt;
use super::text::printable;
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

/// The labelled lines of a finding. No other line is shown, because it could hold a secret.
pub(super) fn snippets(finding: &Finding, folder: &Path, has_color: bool) -> String {
    let related = finding
        .related
        .iter()
        .map(|label| (&label.span, label.text.as_str(), label.is_in_base));
    let mut lines: BTreeMap<_, Vec<(&Span, &str)>> = BTreeMap::new();
    for (span, text, is_in_base) in std::iter::once((&finding.span, finding.label.as_str(), false))
        .chain(related)
        .filter(|(span, ..)| !span.file.text.is_empty())
    {
        lines
            .entry((
                is_in_base,
                !span.is_in_file_of(&finding.span),
                span.path(),
                span.line(),
            ))
            .or_default()
            .push((span, text));
    }
    let theme = if has_color {
        GraphicalTheme::unicode()
    } else {
        GraphicalTheme::unicode_nocolor()
    };
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_context_lines(0)
        .with_links(false);
    let width = lines
        .keys()
        .map(|(.., number)| number.to_string().len())
        .max()
        .unwrap_or(0);
    let mut rows: Vec<String> = Vec::new();
    let mut previous = None;
    for ((is_in_base, is_elsewhere, path, number), labels) in lines {
        let spans: Vec<&Span> = labels.iter().map(|(span, _)| *span).collect();
        let shown = excerpt(
            &Arc::clone(&spans[0].file),
            number,
            &spans,
            &finding.secrets,
        );
        let label = |((_, text), mark): (&(&Span, &str), std::ops::Range<usize>)| {
            LabeledSpan::new_with_span((!text.is_empty()).then(|| printable(text)), mark)
        };
        let at = if is_in_base || is_elsewhere {
            spans[0].start()
        } else {
            finding.span.start()
        };
        let name = printable(&paths::relative(path, folder));
        let heading = format!(
            "{name}:{}:{}{}",
            at.line,
            at.column,
            if is_in_base { ", before the edit" } else { "" }
        );
        let snippet = Snippet {
            labels: labels.iter().zip(shown.marks).map(label).collect(),
            line: Line {
                name,
                number,
                column: at.column,
                text: shown.text + " ",
            },
        };
        let indent = " ".repeat(width + 2);
        if previous.replace((is_in_base, path)) != Some((is_in_base, path)) {
            rows.push(format!(
                "{indent}{}─[{heading}]",
                if rows.is_empty() { '╭' } else { '├' }
            ));
        }
        let padding = " ".repeat(width - number.to_string().len());
        rows.extend(
            body(&handler, &snippet)
                .into_iter()
                .map(|row| format!("{padding}{}", row.trim_end())),
        );
    }
    rows.extend((!rows.is_empty()).then(|| format!("{}╰────", " ".repeat(width + 2))));
    rows.into_iter().map(|row| row + "\n").collect()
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
