//! One report from many rows, and the formats for programs.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use serde_json::{Value, json};

use super::row::{FORMAT_VERSION, Row};
use super::{page, records, table};
use crate::engine::steps::Action;
use crate::lang;
use crate::model::finding::Severity;
use crate::report::{Finding, sarif, write_json};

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
    /// The repositories whose edits were planned, and those that lack the base.
    pub planned: usize,
    pub without_base: usize,
    pub by_action: BTreeMap<Action, usize>,
    pub lose_data: usize,
    pub unprotected: usize,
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
        for row in rows {
            let Some(report) = &row.report else {
                continue;
            };
            totals.settings.insert(row.settings.clone());
            totals.planned += usize::from(report.summary.base.is_some());
            totals.without_base += usize::from(row.no_base.is_some());
            for step in &row.steps {
                *totals.by_action.entry(step.action).or_default() += 1;
                totals.lose_data += usize::from(step.loses_data);
            }
            totals.unprotected += row
                .unguarded()
                .iter()
                .filter(|listed| listed.certain)
                .count();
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
        for row in &rows {
            *uses.entry(row.identity.repository.clone()).or_default() += 1;
        }
        for Row { identity, .. } in &mut rows {
            if uses.get(&identity.repository) != Some(&1) {
                identity.repository = identity.source.clone();
            }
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
            Format::Csv => records::write(&self.repositories, out),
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
    let mut run = match &row.report {
        Some(report) => sarif::run(report),
        None => json!({"tool": tool, "results": []}),
    };
    if let Some(cause) = row.failure() {
        let notification = json!({"level": "error", "message": sarif::text(cause)});
        run["invocations"] =
            json!([{"executionSuccessful": false, "toolExecutionNotifications": [notification]}]);
    }
    run["automationDetails"] = json!({"id": format!("pulint/{}/", row.identity.repository)});
    run["properties"] = json!({"repository": row.identity.repository, "commit": row.commit});
    run
}
