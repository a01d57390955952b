//! The formats for people: full and concise.

use std::io::{self, Write};

use super::summary::summary;
use super::terminal::{paint, snippets};
use super::words::printable;
use super::{Format, Style};
use crate::engine::Outcome;
use crate::model::finding::{Finding, Severity};
use crate::source::paths;

pub(super) fn write(outcome: &Outcome, style: &Style<'_>, out: &mut dyn Write) -> io::Result<()> {
    let is_brief =
        |finding: &&Finding| style.format == Format::Concise || finding.severity == Severity::Info;
    for finding in outcome.findings.iter().filter(|finding| !is_brief(finding)) {
        let excerpts = snippets(finding, style.folder, style.has_color);
        if excerpts.is_empty() {
            writeln!(out, "{}", one_line(finding, style))?;
        } else {
            write!(
                out,
                "{}: {}\n{excerpts}",
                heading(finding, style),
                printable(&finding.message)
            )?;
        }
        writeln!(out, "  help: {}\n", printable(&finding.help))?;
    }
    for finding in outcome.findings.iter().filter(is_brief) {
        writeln!(out, "{}", one_line(finding, style))?;
    }
    if style.shows_unchecked {
        for entry in &outcome.unchecked {
            let file = printable(&paths::relative(entry.span.path(), style.folder));
            let reason = printable(&entry.reason.to_string());
            writeln!(out, "{file}:{}: unchecked: {reason}", entry.span.line())?;
        }
    }
    writeln!(out, "{}", summary(outcome, style))
}

fn heading(finding: &Finding, style: &Style<'_>) -> String {
    paint(
        &format!("{}[{}]", finding.severity, finding.rule),
        finding.severity,
        style.has_color,
    )
}

fn one_line(finding: &Finding, style: &Style<'_>) -> String {
    let file = printable(&paths::relative(finding.span.path(), style.folder));
    let at = finding.span.start();
    format!(
        "{file}:{}:{}: {}: {}",
        at.line,
        at.column,
        heading(finding, style),
        printable(&finding.message)
    )
}
