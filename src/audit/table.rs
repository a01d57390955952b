//! The report for a terminal.

use std::io::{self, Write};

use super::reports::{Audit, Levels, Totals};
use crate::engine::Skip;
use crate::report::{count, printable};

fn levels(levels: Levels) -> [usize; 3] {
    [levels.errors, levels.warnings, levels.infos]
}

/// What follows the name on a line.
enum Cells {
    Numbers(Vec<usize>),
    Failed { cause: String },
}

fn grid(heading: &[&str], lines: &[(String, Cells)], out: &mut dyn Write) -> io::Result<()> {
    let Some((first, columns)) = heading.split_first() else {
        return Ok(());
    };
    let width = lines
        .iter()
        .map(|(name, _)| name.chars().count())
        .fold(first.len(), usize::max);
    writeln!(out, "{first:width$}  {}", columns.join("  "))?;
    for (name, cells) in lines {
        write!(out, "{name:width$}")?;
        match cells {
            Cells::Numbers(numbers) => {
                for (number, column) in numbers.iter().zip(columns) {
                    write!(out, "  {number:>0$}", column.len())?;
                }
            }
            Cells::Failed { cause } => write!(out, "  failed: {cause}")?,
        }
        writeln!(out)?;
    }
    writeln!(out)
}

pub fn write(audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    let mut repositories = Vec::new();
    for row in &audit.repositories {
        let cells = if let Some(cause) = row.failure() {
            Cells::Failed {
                cause: printable(cause),
            }
        } else {
            let own = Totals::of(std::slice::from_ref(row));
            let mut numbers = levels(own.levels).to_vec();
            numbers.extend([own.suppressed, own.unchecked, own.paths_checked, own.files]);
            Cells::Numbers(numbers)
        };
        repositories.push((printable(&row.identity.repository), cells));
    }
    let heading = [
        "Repository",
        "Errors",
        "Warnings",
        "Infos",
        "Suppressed",
        "Unchecked",
        "Paths",
        "Files",
    ];
    grid(&heading, &repositories, out)?;
    let totals = &audit.summary;
    for (name, groups) in [("Rule", &totals.by_rule), ("Provider", &totals.by_provider)] {
        let lines: Vec<_> = groups
            .iter()
            .map(|(name, found)| (printable(name), Cells::Numbers(levels(*found).to_vec())))
            .collect();
        if !lines.is_empty() {
            grid(&[name, "Errors", "Warnings", "Infos"], &lines, out)?;
        }
    }
    writeln!(out, "{}", audit.summary_line())
}

/// What was checked, and what was not.
pub fn coverage(totals: &Totals) -> String {
    let mut skipped = vec![format!("edits ({})", Skip::Audit)];
    for (number, noun) in [
        (totals.excluded, "excluded file"),
        (totals.unchecked, "place"),
    ] {
        if number > 0 {
            skipped.push(count(number, noun));
        }
    }
    let (paths, files) = (
        count(totals.paths_checked, "path"),
        count(totals.files, "file"),
    );
    format!(
        "Checked {paths} in {files}. Not checked: {}.",
        skipped.join(" and ")
    )
}

impl Audit {
    pub fn summary_line(&self) -> String {
        let totals = &self.summary;
        let found = levels(totals.levels)
            .into_iter()
            .zip(["error", "warning", "info"]);
        let found: Vec<String> = found.map(|(number, noun)| count(number, noun)).collect();
        let noun = if totals.repositories == 1 {
            "repository"
        } else {
            "repositories"
        };
        let audited = format!(
            "Audited {} of {} {noun}",
            totals.repositories - totals.failed,
            totals.repositories
        );
        format!(
            "{audited}: {}, {} suppressed. {}",
            found.join(", "),
            totals.suppressed,
            coverage(totals)
        )
    }
}
