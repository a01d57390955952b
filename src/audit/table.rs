//! The report for a terminal.

use std::io::{self, Write};

use super::reports::{Audit, Levels, Totals};
use super::resources::Resource;
use super::row::Row;
use crate::engine::Skip;
use crate::engine::steps::Action;
use crate::report::{count, printable, short_type};

fn levels(levels: Levels) -> [usize; 3] {
    [levels.errors, levels.warnings, levels.infos]
}

/// What follows the name on a line.
enum Cells {
    Numbers {
        numbers: Vec<usize>,
        remark: Option<String>,
    },
    Failed {
        cause: String,
    },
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
            Cells::Numbers { numbers, remark } => {
                for (number, column) in numbers.iter().zip(columns) {
                    write!(out, "  {number:>0$}", column.len())?;
                }
                if let Some(remark) = remark {
                    write!(out, "  {remark}")?;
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
            let remark = row
                .no_base
                .as_ref()
                .map(|cause| format!("no base: {}", printable(cause)));
            Cells::Numbers { numbers, remark }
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
            .map(|(name, found)| {
                (
                    printable(name),
                    Cells::Numbers {
                        numbers: levels(*found).to_vec(),
                        remark: None,
                    },
                )
            })
            .collect();
        if !lines.is_empty() {
            grid(&[name, "Errors", "Warnings", "Infos"], &lines, out)?;
        }
    }
    write_unprotected(audit, out)?;
    write_steps(audit, out)?;
    writeln!(out, "{}", audit.summary_line())
}

/// The first line is the heading, and alone it is not written.
fn columns(title: &str, lines: &[Vec<String>], out: &mut dyn Write) -> io::Result<()> {
    const MAX_WIDTH: usize = 60;
    let [heading, _, ..] = lines else {
        return Ok(());
    };
    writeln!(out, "{title}")?;
    let widest = |column: usize| lines.iter().map(|line| line[column].chars().count()).max();
    let widths: Vec<usize> = (0..heading.len()).filter_map(widest).collect();
    for line in lines {
        let mut text = String::new();
        for (cell, width) in line.iter().zip(&widths) {
            text += &format!("{:1$}  ", printable(cell), *width.min(&MAX_WIDTH));
        }
        writeln!(out, "{}", text.trim_end())?;
    }
    writeln!(out)
}

fn cells(row: &Row, stacks: &str, resource: &Resource, last: [&str; 2]) -> Vec<String> {
    let (token, place) = (
        short_type(&resource.token),
        format!("{}:{}", resource.file, resource.line),
    );
    let cells = [
        &row.identity.repository,
        stacks,
        &resource.name,
        &token,
        &place,
        last[0],
        last[1],
    ];
    cells.map(str::to_owned).into()
}

fn heading(last: [&str; 2]) -> Vec<Vec<String>> {
    let cells = [
        "Repository",
        "Stack",
        "Resource",
        "Type",
        "Place",
        last[0],
        last[1],
    ];
    vec![cells.map(str::to_owned).into()]
}

fn write_steps(audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    let mut steps: Vec<_> = (audit.repositories.iter())
        .flat_map(|row| row.steps.iter().map(move |step| (row, step)))
        .collect();
    steps.sort_by_key(|(_, step)| (step.action != Action::Fail, !step.loses_data, step.action));
    let mut lines = heading(["Action", "Outcome"]);
    for (row, step) in steps {
        lines.push(cells(
            row,
            &step.stack,
            &step.resource,
            [&step.action.to_string(), &step.remark()],
        ));
    }
    columns("At the next deployment:", &lines, out)
}

fn write_unprotected(audit: &Audit, out: &mut dyn Write) -> io::Result<()> {
    let mut lines = heading(["Protection", ""]);
    for row in &audit.repositories {
        for listed in row.unguarded() {
            lines.push(cells(
                row,
                &listed.stacks.join(", "),
                &listed.resource,
                [listed.protection(), ""],
            ));
        }
    }
    columns("Data without protection:", &lines, out)?;
    let mut incomplete = 0;
    for row in audit.repositories.iter().filter(|row| row.report.is_some()) {
        incomplete += (row.unprotected.as_ref()).map_or(1, |listed| listed.incomplete_stacks.len());
    }
    if incomplete > 0 {
        writeln!(
            out,
            "There may be more data without protection in {} not read in full.\n",
            count(incomplete, "stack")
        )?;
    }
    Ok(())
}

fn repositories(number: usize) -> String {
    format!(
        "{number} {}",
        if number == 1 {
            "repository"
        } else {
            "repositories"
        }
    )
}

/// What the planned edits do.
fn deployment(totals: &Totals) -> String {
    if totals.planned == 0 {
        return String::new();
    }
    let number = |action| totals.by_action.get(&action).copied().unwrap_or(0);
    let actions = [
        Action::Fail,
        Action::Replace,
        Action::Delete,
        Action::Unknown,
    ];
    let steps = actions.map(|action| format!("{} {action}", number(action)));
    let planned = repositories(totals.planned);
    format!(
        "Planned edits in {planned}: {}; {} with data lost. ",
        steps.join(", "),
        totals.lose_data
    )
}

/// What was checked, and what was not.
pub fn coverage(totals: &Totals) -> String {
    let mut skipped = Vec::new();
    let checked = totals.repositories - totals.failed;
    match checked - totals.planned {
        0 if checked > 0 => {}
        _ if totals.planned + totals.without_base == 0 => {
            skipped.push(format!("edits ({})", Skip::Audit))
        }
        others => skipped.push(format!(
            "the edits of {} with no base",
            repositories(others)
        )),
    }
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
    let mut line = format!("{}Checked {paths} in {files}.", deployment(totals));
    if !skipped.is_empty() {
        line += &format!(" Not checked: {}.", skipped.join(" and "));
    }
    line
}

impl Audit {
    pub fn summary_line(&self) -> String {
        let totals = &self.summary;
        let found = levels(totals.levels)
            .into_iter()
            .zip(["error", "warning", "info"]);
        let found: Vec<String> = found.map(|(number, noun)| count(number, noun)).collect();
        let checked = totals.repositories - totals.failed;
        let audited = format!("Audited {checked} of {}", repositories(totals.repositories));
        format!(
            "{audited}: {}, {} suppressed. {}",
            found.join(", "),
            totals.suppressed,
            coverage(totals)
        )
    }
}
