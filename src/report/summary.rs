//! The last line of a report: what was found, what was checked, and what was not.

use std::collections::BTreeSet;

use super::Style;
use super::words::{count, printable};
use crate::engine::{EditCheck, Outcome};
use crate::model::finding::{Finding, Rule, Severity, Suppressed, SuppressedBy};

pub fn summary(outcome: &Outcome, style: &Style<'_>) -> String {
    let mut line = found(&outcome.findings);
    line += &fixable(&outcome.findings);
    let is_approved = |entry: &&Suppressed| entry.by == SuppressedBy::Approval;
    let approved = outcome.suppressed.iter().filter(is_approved).count();
    for (number, word) in [
        (approved, "approved"),
        (outcome.suppressed.len() - approved, "suppressed"),
    ] {
        if number > 0 {
            line += &format!(" {number} {word}.");
        }
    }
    if !outcome.stacks.is_empty() {
        let resources = count(outcome.resource_count(), "resource");
        line += &format!(
            " Planned {resources} in {}.",
            count(outcome.stacks.len(), "stack")
        );
    }
    let paths = count(outcome.checked.len(), "path");
    line += &format!(" Checked {paths} in {}", count(outcome.files, "file"));
    if let EditCheck::Against(base) = &outcome.edits {
        line += &format!(", and edits against {}", printable(base));
    }
    let skipped = skipped(outcome, style);
    if outcome.is_blocked_by_unchecked() {
        format!(
            "{line}. Not checked, which fails the run: {}.",
            skipped.join(" and ")
        )
    } else if skipped.is_empty() {
        line + ". Nothing was left unchecked."
    } else {
        format!("{line}. Not checked: {}.", skipped.join(" and "))
    }
}

pub(super) fn found(findings: &[Finding]) -> String {
    if findings.is_empty() {
        return "No findings.".to_owned();
    }
    let mut counts = Vec::new();
    for severity in [Severity::Error, Severity::Warning, Severity::Info] {
        let number = findings
            .iter()
            .filter(|finding| finding.severity == severity)
            .count();
        if number > 0 {
            counts.push(count(number, &severity.to_string()));
        }
    }
    format!("Found {}.", counts.join(", "))
}

fn fixable(findings: &[Finding]) -> String {
    let fixes = findings.iter().filter_map(|finding| finding.fix.as_ref());
    let safe = fixes.clone().filter(|fix| fix.is_safe).count();
    match (safe, fixes.count() - safe) {
        (0, 0) => String::new(),
        (0, others) => format!(" {others} fixable with --fix --unsafe-fixes."),
        (_, 0) => format!(" {safe} fixable with --fix."),
        (_, others) => format!(" {safe} fixable with --fix, {others} more with --unsafe-fixes."),
    }
}

fn skipped(outcome: &Outcome, style: &Style<'_>) -> Vec<String> {
    let mut skipped = Vec::new();
    if let EditCheck::Skipped(why) = &outcome.edits {
        skipped.push(format!("edits ({})", printable(&why.to_string())));
    }
    let unreadable: BTreeSet<_> = outcome
        .findings
        .iter()
        .filter(|finding| finding.rule == Rule::UnreadableFile)
        .map(|finding| finding.span.path())
        .collect();
    if !unreadable.is_empty() {
        skipped.push(count(unreadable.len(), "unreadable file"));
    }
    if outcome.excluded > 0 {
        skipped.push(count(outcome.excluded, "excluded file"));
    }
    if !outcome.unchecked.is_empty() {
        let mut places = count(outcome.unchecked.len(), "place");
        if !style.shows_unchecked {
            places += " (see --show-unchecked)";
        }
        skipped.push(places);
    }
    skipped
}
