//! The formats for people: full and concise.

use std::io::{self, Write};

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::summary::summary;
use super::terminal::{paint, snippets};
use super::words::{count, printable, roll_call};
use super::{Format, Style};
use crate::engine::Outcome;
use crate::model::finding::{Finding, Severity};
use crate::source::paths;

/// More findings than this beside an edit's first are counted, and not listed.
const MAX_LISTED: usize = 3;

/// The findings of one edit, the gravest first.
fn entries(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut entries: Vec<Vec<&Finding>> = Vec::new();
    let mut positions = FxHashMap::default();
    for finding in findings {
        let position = match finding.root_edit {
            Some(edit) => *positions.entry(edit).or_insert(entries.len()),
            None => entries.len(),
        };
        match entries.get_mut(position) {
            Some(entry) => entry.push(finding),
            None => entries.push(vec![finding]),
        }
    }
    for entry in &mut entries {
        entry.sort_by_key(|finding| Reverse(finding.severity));
    }
    entries
}

fn write_others(others: &[&Finding], style: &Style<'_>, out: &mut dyn Write) -> io::Result<()> {
    if others.len() <= MAX_LISTED {
        let lead = if style.format == Format::Concise {
            ""
        } else {
            "  also: "
        };
        for finding in others {
            writeln!(out, "{lead}{}", one_line(finding, style))?;
        }
        return Ok(());
    }
    let mut kinds: Vec<_> = others
        .iter()
        .map(|finding| (Reverse(finding.severity), finding.rule))
        .collect();
    kinds.sort();
    kinds.dedup();
    for (Reverse(severity), rule) in kinds {
        let mut resources = Vec::new();
        let mut stacks = Vec::new();
        for finding in others
            .iter()
            .filter(|finding| (finding.severity, finding.rule) == (severity, rule))
        {
            let resource = finding.resource.as_ref();
            let token = resource.map_or("", |resource| &resource.token);
            resources.push((
                token,
                resource
                    .and_then(|resource| resource.name.as_deref())
                    .unwrap_or("…"),
            ));
            stacks.extend(finding.stacks.iter().map(String::as_str));
        }
        stacks.sort_unstable();
        stacks.dedup();
        let mut line = format!(
            "{} from the same edit",
            count(resources.len(), &format!("more {severity}"))
        );
        if !stacks.is_empty() {
            line += &format!(" (in {})", stacks.join(", "));
        }
        writeln!(
            out,
            "  also: {}",
            printable(&format!("{line}, {rule} on {}", roll_call(&resources)))
        )?;
    }
    Ok(())
}

pub(super) fn write(outcome: &Outcome, style: &Style<'_>, out: &mut dyn Write) -> io::Result<()> {
    let is_brief = |entry: &Vec<&Finding>| {
        style.format == Format::Concise || entry[0].severity == Severity::Info
    };
    let (brief, full): (Vec<_>, Vec<_>) =
        entries(&outcome.findings).into_iter().partition(is_brief);
    for entry in full {
        let finding = entry[0];
        let excerpts = snippets(finding, style.folder, style.has_color);
        if excerpts.is_empty() {
            writeln!(out, "{}", one_line(finding, style))?;
        } else {
            let message = printable(&finding.message);
            write!(out, "{}: {message}\n{excerpts}", heading(finding, style))?;
        }
        write_others(&entry[1..], style, out)?;
        writeln!(out, "  help: {}\n", printable(&finding.help))?;
    }
    for entry in brief {
        writeln!(out, "{}", one_line(entry[0], style))?;
        write_others(&entry[1..], style, out)?;
    }
    if style.shows_unchecked {
        for entry in &outcome.unchecked {
            let file = printable(&paths::relative(entry.span.path(), style.folder));
            let reason = printable(&entry.reason.to_string());
            writeln!(out, "{file}:{}: unchecked: {reason}", entry.span.line())?;
        }
    }
    writeln!(out, "{}", summary(outcome, style))
}

fn heading(finding: &Finding, style: &Style<'_>) -> String {
    paint(
        &format!("{}[{}]", finding.severity, finding.rule),
        finding.severity,
        style.has_color,
    )
}

fn one_line(finding: &Finding, style: &Style<'_>) -> String {
    let file = printable(&paths::relative(finding.span.path(), style.folder));
    let at = finding.span.start();
    format!(
        "{file}:{}:{}: {}: {}",
        at.line,
        at.column,
        heading(finding, style),
        printable(&finding.message)
    )
}
