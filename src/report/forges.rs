//! The formats of GitHub Actions and GitLab.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::data::{Finding, Report};
use super::words::printable;
use crate::model::finding::Severity;

/// A line end would start another workflow command.
fn data(text: &str) -> String {
    printable(
        &text
            .replace('%', "%25")
            .replace('\r', "%0D")
            .replace('\n', "%0A"),
    )
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}

pub(super) fn write_github(
    report: &Report,
    shows_unchecked: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    for finding in &report.findings {
        let rule = &finding.rule;
        let (at, message) = finding.in_current_version();
        let command = match finding.severity {
            Severity::Info => "notice",
            Severity::Warning => "warning",
            Severity::Error => "error",
        };
        write!(
            out,
            "::{command} file={},line={},endLine={}",
            property(&at.file),
            at.line,
            at.end_line
        )?;
        // GitHub rejects columns on an annotation of several lines.
        if at.line == at.end_line {
            write!(out, ",col={},endColumn={}", at.column, at.end_column)?;
        }
        writeln!(
            out,
            ",title=pulint ({rule})::{}%0Ahelp: {}",
            data(&message),
            data(&finding.help)
        )?;
    }
    if !shows_unchecked {
        return Ok(());
    }
    for entry in &report.unchecked {
        let (file, line) = (property(&entry.file), entry.line);
        writeln!(
            out,
            "::notice file={file},line={line},title=pulint (unchecked)::{}",
            data(&entry.reason)
        )?;
    }
    Ok(())
}

/// A Code Quality report.
pub(super) fn gitlab(report: &Report) -> Value {
    let issue = |finding: &Finding| {
        let (at, message) = finding.in_current_version();
        json!({
            "check_name": finding.rule,
            "description": format!("{message}. Help: {}", finding.help),
            "fingerprint": finding.fingerprint,
            "severity": match finding.severity {
                Severity::Info => "info",
                Severity::Warning => "minor",
                Severity::Error => "major",
            },
            "location": {"path": at.file, "lines": {"begin": at.line}},
        })
    };
    report.findings.iter().map(issue).collect()
}
