//! The report as CSV: one record for each finding, step, unprotected resource, unchecked place and repository.

use std::io::{self, Write};

use super::reports::{Totals, provider};
use super::resources::Resource;
use super::row::Row;
use super::table::coverage;
use crate::report::{Finding, printable_char};

const HEADING: &str = "repository,kind,file,line,column,severity,rule,provider,type,name,path,message,help,fingerprint";

#[derive(Default)]
struct Record<'a> {
    kind: &'a str,
    file: &'a str,
    line: String,
    column: String,
    severity: String,
    rule: &'a str,
    provider: &'a str,
    token: &'a str,
    name: &'a str,
    path: &'a str,
    message: &'a str,
    help: &'a str,
    fingerprint: &'a str,
}

impl<'a> Record<'a> {
    fn remark(kind: &'a str, message: &'a str) -> Self {
        Self {
            kind,
            message,
            ..Self::default()
        }
    }

    fn resource(kind: &'a str, resource: &'a Resource, message: &'a str) -> Self {
        Self {
            file: &resource.file,
            line: resource.line.to_string(),
            token: &resource.token,
            name: &resource.name,
            ..Self::remark(kind, message)
        }
    }

    fn finding(kind: &'a str, finding: &'a Finding) -> Self {
        let resource = finding.resource.as_ref();
        Self {
            kind,
            file: &finding.location.file,
            line: finding.location.line.to_string(),
            column: finding.location.column.to_string(),
            severity: finding.severity.to_string(),
            rule: &finding.rule,
            provider: provider(finding),
            token: resource.map_or("", |resource| &resource.token),
            name: resource
                .and_then(|resource| resource.name.as_deref())
                .unwrap_or_default(),
            path: finding.path.as_deref().unwrap_or_default(),
            message: &finding.message,
            help: &finding.help,
            fingerprint: &finding.fingerprint,
        }
    }

    fn cells(&self, repository: &str) -> [String; 14] {
        [
            repository,
            self.kind,
            self.file,
            &self.line,
            &self.column,
            &self.severity,
            self.rule,
            self.provider,
            self.token,
            self.name,
            self.path,
            self.message,
            self.help,
            self.fingerprint,
        ]
        .map(cell)
    }
}

/// A spreadsheet runs a cell that starts like a formula, even a quoted one.
fn cell(text: &str) -> String {
    let mut cell = String::new();
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        cell.push('\'');
    }
    cell.extend(text.chars().map(printable_char));
    cell
}

pub fn write(rows: &[Row], out: &mut dyn Write) -> io::Result<()> {
    // Quoted always, because some locales split at a semicolon, after which a formula could start.
    // Made in memory, because the writer would hide that a reader has gone behind an error of its own.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::new());
    writer.write_record(HEADING.split(','))?;
    for row in rows {
        let mut add =
            |record: Record<'_>| writer.write_record(record.cells(&row.identity.repository));
        let Some(report) = &row.report else {
            add(Record::remark("failed", row.failure().unwrap_or_default()))?;
            continue;
        };
        let totals = Totals::of(std::slice::from_ref(row));
        add(Record::remark("checked", &coverage(&totals)))?;
        if let Some(cause) = &row.no_base {
            add(Record::remark("no-base", cause))?;
        }
        for step in &row.steps {
            let message = format!("{} in {}; {}", step.action, step.stack, step.remark());
            add(Record::resource(
                "step",
                &step.resource,
                message.trim_end_matches("; "),
            ))?;
        }
        for listed in row.unguarded() {
            let message = format!(
                "protection in {}: {}",
                listed.stacks.join(", "),
                listed.protection()
            );
            add(Record::resource("unprotected", &listed.resource, &message))?;
        }
        for finding in &report.findings {
            add(Record::finding("finding", finding))?;
        }
        for entry in &report.suppressed {
            add(Record::finding("suppressed", &entry.finding))?;
        }
        for entry in &report.unchecked {
            add(Record {
                file: &entry.file,
                line: entry.line.to_string(),
                ..Record::remark("unchecked", &entry.reason)
            })?;
        }
    }
    out.write_all(&writer.into_inner().map_err(|error| error.into_error())?)
}
