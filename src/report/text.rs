//! The formats for people: full and concise.

use std::collections::BTreeSet;
use std::io::{self, Write};

use super::terminal::{paint, snippets};
use super::{Format, Style};
use crate::engine::{EditCheck, Outcome};
use crate::model::finding::{Finding, Rule, Severity};
use crate::source::paths;

/// Control characters and direction overrides could rewrite the terminal.
pub fn printable_char(character: char) -> char {
    let is_direction_mark = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}');
    if character.is_control() || is_direction_mark {
        char::REPLACEMENT_CHARACTER
    } else {
        character
    }
}

/// One line of limited length, safe to print.
pub fn printable(text: &str) -> String {
    const MAX_CHARACTERS: usize = 1_000;
    let mut characters = text.chars().map(printable_char);
    let line: String = characters.by_ref().take(MAX_CHARACTERS).collect();
    if characters.next().is_some() {
        line + "…"
    } else {
        line
    }
}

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
    for entry in outcome.unchecked.iter().filter(|_| style.shows_unchecked) {
        let file = printable(&paths::relative(entry.span.path(), style.folder));
        writeln!(
            out,
            "{file}:{}: unchecked: {}",
            entry.span.line(),
            printable(&entry.reason.to_string())
        )?;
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
    let (file, at) = (
        printable(&paths::relative(finding.span.path(), style.folder)),
        finding.span.start(),
    );
    format!(
        "{file}:{}:{}: {}: {}",
        at.line,
        at.column,
        heading(finding, style),
        printable(&finding.message)
    )
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn fixable(findings: &[Finding]) -> String {
    let fixes = findings.iter().filter_map(|finding| finding.fix.as_ref());
    match (
        fixes.clone().filter(|fix| fix.is_safe).count(),
        fixes.count(),
    ) {
        (_, 0) => String::new(),
        (0, all) => format!(" {all} fixable with --fix --unsafe-fixes."),
        (safe, all) if safe == all => format!(" {safe} fixable with --fix."),
        (safe, all) => format!(
            " {safe} fixable with --fix, {} more with --unsafe-fixes.",
            all - safe
        ),
    }
}

/// What was found, what was checked, and what was not.
pub fn summary(outcome: &Outcome, style: &Style<'_>) -> String {
    let tally = |severity: Severity| {
        Some(
            outcome
                .findings
                .iter()
                .filter(|finding| finding.severity == severity)
                .count(),
        )
        .filter(|number| *number > 0)
        .map(|number| count(number, &severity.to_string()))
    };
    let found: Vec<String> = [Severity::Error, Severity::Warning, Severity::Info]
        .into_iter()
        .filter_map(tally)
        .collect();
    let mut line = if found.is_empty() {
        "No findings.".to_owned()
    } else {
        format!("Found {}.", found.join(", "))
    };
    line += &fixable(&outcome.findings);
    if !outcome.suppressed.is_empty() {
        line += &format!(" {} suppressed.", outcome.suppressed.len());
    }
    line += &format!(
        " Checked {} in {}",
        count(outcome.checked.len(), "path"),
        count(outcome.files, "file")
    );
    let mut skipped = Vec::new();
    match &outcome.edits {
        EditCheck::Against(base) => line += &format!(", and edits against {}", printable(base)),
        EditCheck::Skipped(why) => skipped.push(format!("edits ({})", printable(&why.to_string()))),
    }
    let unreadable = outcome
        .findings
        .iter()
        .filter(|finding| finding.rule == Rule::UnreadableFile);
    let unreadable: BTreeSet<_> = unreadable.map(|finding| finding.span.path()).collect();
    if !unreadable.is_empty() {
        skipped.push(count(unreadable.len(), "unreadable file"));
    }
    if outcome.excluded > 0 {
        skipped.push(count(outcome.excluded, "excluded file"));
    }
    if !outcome.unchecked.is_empty() {
        skipped.push(
            count(outcome.unchecked.len(), "place")
                + if style.shows_unchecked {
                    ""
                } else {
                    " (see --show-unchecked)"
                },
        );
    }
    if skipped.is_empty() {
        line + ". Nothing was left unchecked."
    } else {
        format!("{line}. Not checked: {}.", skipped.join(" and "))
    }
}
