//! The report for a terminal.

use std::io::{self, Write};

use super::reports::{Audit, Levels, Totals};
use super::runner::WHY_NO_EDITS;
use crate::report::{count, printable};

fn levels(levels: Levels) -> [usize; 3] {
    [levels.errors, levels.warnings, levels.infos]
}

/// Each line is a name, and its numbers or the reason that it has none.
fn grid(
    heading: &[&str],
    lines: &[(String, Result<Vec<usize>, String>)],
    out: &mut dyn Write,
) -> io::Result<()> {
    let Some((first, columns)) = heading.split_first() else {
        return Ok(());
    };
    let width = lines
        .iter()
        .map(|(name, _)| name.chars().count())
        .fold(first.len(), usize::max);
    writeln!(out, "{first:width$}  {}", columns.join("  "))?;
    for (name, numbers) in lines {
        let aligned = |(number, column): (&usize, &&str)| format!("{number:>0$}", column.len());
        match numbers {
            Ok(numbers) => writeln!(
                out,
                "{name:width$}  {}",
                numbers
                    .iter()
                    .zip(columns)
                    .map(aligned)
                    .collect::<Vec<_>>()
                    .join("  ")
            )?,
            Err(cause) => writeln!(out, "{name:width$}  failed: {cause}")?,
        }
    }
    writeln!(out)
}

pub fn write(audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    let repositories = audit.repositories.iter().map(|row| {
        let own = Totals::of(std::slice::from_ref(row));
        let numbers = [
            &levels(own.levels)[..],
            &[own.suppressed, own.unchecked, own.paths_checked, own.files],
        ]
        .concat();
        (
            printable(&row.identity.repository),
            row.failure()
                .map_or(Ok(numbers), |cause| Err(printable(cause))),
        )
    });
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
    grid(&heading, &repositories.collect::<Vec<_>>(), out)?;
    let totals = &audit.summary;
    for (name, groups) in [("Rule", &totals.by_rule), ("Provider", &totals.by_provider)] {
        let lines: Vec<_> = groups
            .iter()
            .map(|(name, found)| (printable(name), Ok(levels(*found).to_vec())))
            .collect();
        if !lines.is_empty() {
            grid(&[name, "Errors", "Warnings", "Infos"], &lines, out)?;
        }
    }
    writeln!(out, "{}", audit.summary_line())
}

/// What was checked, and what was not.
pub fn coverage(totals: &Totals) -> String {
    let mut skipped = vec![format!("edits ({WHY_NO_EDITS})")];
    for (number, noun) in [
        (totals.excluded, "excluded file"),
        (totals.unchecked, "place"),
    ] {
        skipped.extend((number > 0).then(|| count(number, noun)));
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
