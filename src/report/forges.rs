//! The formats of GitHub Actions and GitLab.

use std::io::{self, Write};

use serde_json::{Value, json};

use super::data::{Finding, Report};
use super::text::printable;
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
    for Finding {
        rule,
        severity,
        message,
        help,
        location: at,
        ..
    } in &report.findings
    {
        let command = if *severity == Severity::Info {
            "notice".to_owned()
        } else {
            severity.to_string()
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
            data(message),
            data(help)
        )?;
    }
    for entry in report.unchecked.iter().filter(|_| shows_unchecked) {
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
        json!({
            "check_name": finding.rule,
            "description": format!("{}. Help: {}", finding.message, finding.help),
            "fingerprint": finding.fingerprint,
            "severity": match finding.severity {
                Severity::Info => "info",
                Severity::Warning => "minor",
                Severity::Error => "major",
            },
            "location": {"path": finding.location.file, "lines": {"begin": finding.location.line}},
        })
    };
    report.findings.iter().map(issue).collect()
}
