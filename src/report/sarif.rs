//! SARIF 2.1.0, for code scanning.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::data::{Finding, Location, Report, Suppressed};
use crate::model::finding::{Rule, Severity, SuppressedBy};

pub fn log(runs: Vec<Value>) -> Value {
    json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": runs})
}

/// Code scanning opens an alert for a suppressed result too, so those are left out.
pub fn run(report: &Report) -> Value {
    run_with(report, report.findings.iter().map(result).collect())
}

/// The format wants `suppressions` on every result or on none.
pub fn run_with_suppressed(report: &Report) -> Value {
    let mut results: Vec<Value> = report.findings.iter().map(result).collect();
    for result in &mut results {
        result["suppressions"] = json!([]);
    }
    results.extend(report.suppressed.iter().map(suppressed));
    run_with(report, results)
}

fn run_with(report: &Report, results: Vec<Value>) -> Value {
    let rule = |rule: &Rule| {
        json!({
            "id": rule.name(),
            "shortDescription": {"text": rule.summary()},
            "fullDescription": {"text": rule.summary()},
            "help": {"text": rule.page(), "markdown": rule.page()},
        })
    };
    let mut notifications = Vec::new();
    for entry in &report.unchecked {
        let place = json!({
            "artifactLocation": artifact(&entry.file),
            "region": {"startLine": entry.line},
        });
        notifications.push(json!({
            "level": "note",
            "message": text(&format!("unchecked: {}", entry.reason)),
            "locations": [{"physicalLocation": place}],
        }));
    }
    if let Some(why) = &report.summary.edits_skipped {
        let message = text(&format!("unchecked: edits ({why})"));
        notifications.push(json!({"level": "note", "message": message}));
    }
    let mut run = json!({
    "tool": {"driver": {
        "name": "pulint",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Rule::ALL.iter().map(rule).collect::<Vec<_>>(),
    }},
    "columnKind": "unicodeCodePoints",
    "invocations": [{"executionSuccessful": true, "toolExecutionNotifications": notifications}],
    });
    run["results"] = results.into();
    run
}

/// In a message, `[a](b)` is a link.
pub fn text(message: &str) -> Value {
    json!({"text": message.replace("](", "\\](")})
}

/// A relative reference, which the `url` crate cannot hold.
fn artifact(file: &str) -> Value {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
        .remove(b'/')
        .remove(b'.')
        .remove(b'-')
        .remove(b'_')
        .remove(b'~');
    json!({"uri": utf8_percent_encode(file, RESERVED).to_string()})
}

fn region(at: &Location) -> Value {
    json!({"startLine": at.line, "startColumn": at.column, "endLine": at.end_line, "endColumn": at.end_column})
}

fn place(at: &Location) -> Value {
    json!({"artifactLocation": artifact(&at.file), "region": region(at)})
}

fn result(finding: &Finding) -> Value {
    let (location, message) = finding.in_current_version();
    let mut related = Vec::new();
    // The earlier version is not among the files that a viewer has.
    for label in finding.related.iter().filter(|label| !label.in_base) {
        related.push(json!({
            "id": related.len(),
            "message": text(&label.message),
            "physicalLocation": place(&label.location),
        }));
    }
    let mut result = json!({
        "ruleId": finding.rule,
        "level": match finding.severity {
            Severity::Info => "note",
            Severity::Warning => "warning",
            Severity::Error => "error",
        },
        "message": text(&format!("{message}. Help: {}", finding.help)),
        "locations": [{"physicalLocation": place(&location)}],
        "relatedLocations": related,
        "partialFingerprints": {"pulint/v1": finding.fingerprint},
    });
    if let Some(index) = Rule::ALL
        .iter()
        .position(|rule| rule.name() == finding.rule)
    {
        result["ruleIndex"] = index.into();
    }
    if let Some(fix) = &finding.fix {
        let replacement =
            json!({"deletedRegion": region(&fix.location), "insertedContent": {"text": fix.text}});
        let change = json!({"artifactLocation": artifact(&fix.location.file), "replacements": [replacement]});
        result["fixes"] = json!([{"description": text(&fix.title), "artifactChanges": [change], "properties": {"safe": fix.safe}}]);
    }
    result
}

fn suppressed(entry: &Suppressed) -> Value {
    let kind = if entry.by == SuppressedBy::Comment {
        "inSource"
    } else {
        "external"
    };
    let mut result = result(&entry.finding);
    result["suppressions"] = json!([{"kind": kind, "justification": entry.reason}]);
    result
}
