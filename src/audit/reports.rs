//! One report from many rows, and the formats for programs.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::row::{FORMAT_VERSION, Row};
use super::{page, table};
use crate::lang;
use crate::model::finding::Severity;
use crate::report::{Finding, printable_char, sarif, write_json};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Totals by repository and by rule
    #[default]
    Table,
    /// Everything, for programs
    Json,
    /// One record for each finding, unchecked place and repository
    Csv,
    /// SARIF 2.1.0, with one run for each repository
    Sarif,
    /// One self-contained page
    Html,
}

#[derive(Clone, Copy, Default, Serialize)]
pub struct Levels {
    pub errors: usize,
    pub warnings: usize,
    pub infos: usize,
}

impl Levels {
    pub fn add(&mut self, finding: &Finding) {
        match finding.severity {
            Severity::Error => self.errors += 1,
            Severity::Warning => self.warnings += 1,
            Severity::Info => self.infos += 1,
        }
    }
}

#[derive(Default, Serialize)]
pub struct Totals {
    pub repositories: usize,
    pub failed: usize,
    #[serde(flatten)]
    pub levels: Levels,
    pub suppressed: usize,
    pub unchecked: usize,
    pub files: usize,
    pub excluded: usize,
    pub paths_checked: usize,
    pub by_rule: BTreeMap<String, Levels>,
    pub by_provider: BTreeMap<String, Levels>,
    /// More than one when merged results were made in different ways.
    pub settings: BTreeSet<String>,
}

impl Totals {
    pub fn of(rows: &[Row]) -> Self {
        let failed = rows.iter().filter(|row| row.failure().is_some()).count();
        let mut totals = Self {
            repositories: rows.len(),
            failed,
            ..Self::default()
        };
        for (row, report) in rows
            .iter()
            .filter_map(|row| Some((row, row.report.as_ref()?)))
        {
            totals.settings.insert(row.settings.clone());
            totals.suppressed += report.suppressed.len();
            totals.unchecked += report.unchecked.len();
            totals.files = totals.files.saturating_add(report.summary.files);
            totals.excluded = totals.excluded.saturating_add(report.summary.excluded);
            totals.paths_checked = totals
                .paths_checked
                .saturating_add(report.summary.paths_checked);
            for finding in &report.findings {
                totals.levels.add(finding);
                totals
                    .by_rule
                    .entry(finding.rule.clone())
                    .or_default()
                    .add(finding);
                totals
                    .by_provider
                    .entry(provider(finding).to_owned())
                    .or_default()
                    .add(finding);
            }
        }
        totals
    }
}

pub fn provider(finding: &Finding) -> &str {
    let token = finding
        .resource
        .as_ref()
        .map_or("", |resource| &resource.token);
    let language = lang::language_of(Path::new(&finding.location.file));
    let separator = language.map_or(':', |language| language.tool.conventions().token_separator);
    let provider = token
        .strip_prefix("pulumi:providers:")
        .or_else(|| Some(token.split_once(separator)?.0));
    provider.unwrap_or("(none)")
}

#[derive(Serialize)]
pub struct Audit {
    version: u64,
    pub summary: Totals,
    pub repositories: Vec<Row>,
}

impl Audit {
    pub fn new(mut rows: Vec<Row>) -> Self {
        // Two machines may have given one relative name to different folders.
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        rows.iter()
            .for_each(|row| *uses.entry(row.identity.repository.clone()).or_default() += 1);
        for row in rows.iter_mut().filter(|row| {
            uses.get(&row.identity.repository)
                .is_some_and(|uses| *uses > 1)
        }) {
            row.identity.repository = row.identity.source.clone();
        }
        rows.sort_by(|a, b| a.identity.repository.cmp(&b.identity.repository));
        Self {
            version: FORMAT_VERSION,
            summary: Totals::of(&rows),
            repositories: rows,
        }
    }

    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Table => table::write(self, out),
            Format::Json => write_json(self, out),
            Format::Csv => out.write_all(&csv(&self.repositories)?),
            Format::Sarif => write_json(
                &sarif::log(self.repositories.iter().map(sarif_run).collect()),
                out,
            ),
            Format::Html => page::write(self, out),
        }
    }
}

fn sarif_run(row: &Row) -> Value {
    let tool = json!({"driver": {"name": "pulint", "version": env!("CARGO_PKG_VERSION")}});
    let mut run = row
        .report
        .as_ref()
        .map_or_else(|| json!({"tool": tool, "results": []}), sarif::run);
    if let Some(cause) = row.failure() {
        let notification = json!({"level": "error", "message": sarif::text(cause)});
        run["invocations"] =
            json!([{"executionSuccessful": false, "toolExecutionNotifications": [notification]}]);
    }
    run["automationDetails"] = json!({"id": format!("pulint/{}/", row.identity.repository)});
    run["properties"] = json!({"repository": row.identity.repository, "commit": row.commit});
    run
}

/// A spreadsheet runs a cell that starts like a formula, even a quoted one.
fn cell(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) {
        "'"
    } else {
        ""
    };
    guard
        .chars()
        .chain(text.chars().map(printable_char))
        .collect()
}

fn csv(rows: &[Row]) -> io::Result<Vec<u8>> {
    // Quoted always, because some locales split at a semicolon, after which a formula could start.
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::new());
    let heading = "repository,kind,file,line,column,severity,rule,provider,type,name,path,message,help,fingerprint";
    writer.write_record(heading.split(','))?;
    for row in rows {
        let mut record = |kind: &str, cells: [&str; 12]| {
            writer.write_record(
                [row.identity.repository.as_str(), kind]
                    .into_iter()
                    .chain(cells)
                    .map(cell),
            )
        };
        let remark =
            |file, line, message| [file, line, "", "", "", "", "", "", "", message, "", ""];
        let Some(report) = &row.report else {
            record("failed", remark("", "", row.failure().unwrap_or_default()))?;
            continue;
        };
        let coverage = table::coverage(&Totals::of(std::slice::from_ref(row)));
        record("checked", remark("", "", &coverage))?;
        let suppressed = report
            .suppressed
            .iter()
            .map(|entry| ("suppressed", &entry.finding));
        for (kind, finding) in report
            .findings
            .iter()
            .map(|finding| ("finding", finding))
            .chain(suppressed)
        {
            let (at, resource) = (&finding.location, finding.resource.as_ref());
            let cells: [&str; 12] = [
                &at.file,
                &at.line.to_string(),
                &at.column.to_string(),
                &finding.severity.to_string(),
                &finding.rule,
                provider(finding),
                resource.map_or("", |resource| resource.token.as_str()),
                resource
                    .and_then(|resource| resource.name.as_deref())
                    .unwrap_or_default(),
                finding.path.as_deref().unwrap_or_default(),
                &finding.message,
                &finding.help,
                &finding.fingerprint,
            ];
            record(kind, cells)?;
        }
        for entry in &report.unchecked {
            record(
                "unchecked",
                [
                    &entry.file,
                    &entry.line.to_string(),
                    "",
                    "",
                    "",
                    "",
                    "",
                    "",
                    "",
                    &entry.reason,
                    "",
                    "",
                ],
            )?;
        }
    }
    writer.into_inner().map_err(|error| error.into_error())
}
