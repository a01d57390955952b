//! Refuses input on which a grammar would abort the process or silently lose text.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Grammar;
use crate::model::Problem;
use crate::source::{Range, SourceFile};

/// The YAML grammar aborts at 254 block levels, and each level takes at least one column.
const MAX_YAML_INDENT: usize = 100;
/// After a syntax error the grammar opens blocks in the middle of a line too, one for each marker in a row.
const MAX_YAML_MARKERS: usize = 50;
/// The YAML grammar keeps the line number in 16 signed bits.
const MAX_YAML_LINES: usize = 32_767;

pub(super) fn check(file: &Arc<SourceFile>, grammar: Grammar) -> Result<(), Problem> {
    match grammar {
        Grammar::Yaml => check_yaml(file),
        Grammar::Python => check_python(file),
        Grammar::TypeScript
        | Grammar::Tsx
        | Grammar::Hcl
        | Grammar::Go
        | Grammar::CSharp
        | Grammar::Java => Ok(()),
    }
}

/// The grammar's state holds a byte for each open string and two for each open block, and it aborts past 1,024 bytes.
fn check_python(file: &Arc<SourceFile>) -> Result<(), Problem> {
    const MAX_INDENTS: usize = 200;
    let (mut widths, mut carried) = (BTreeSet::new(), 0);
    for line in (1..=file.line_count()).map(|line| file.line_range(line)) {
        let code = file.slice(line).trim_start_matches([' ', '\t', '\x0c']);
        let blanks = &file.slice(line)[..file.slice(line).len() - code.len()];
        let width = carried + blanks.len() + 7 * blanks.matches('\t').count();
        // The indentation goes on over a line that is only a backslash.
        carried = if code == "\\" { width } else { 0 };
        widths.insert(width);
        if widths.len() > MAX_INDENTS {
            let cause = format!(
                "it is nested too deep: its lines are indented in more than {MAX_INDENTS} ways"
            );
            return Err(Problem::new(
                file.span(Range {
                    end: line.start,
                    ..line
                }),
                cause,
            ));
        }
    }
    Ok(())
}

fn check_yaml(file: &Arc<SourceFile>) -> Result<(), Problem> {
    let refuse = |at: usize, cause: String| Err(Problem::new(file.span(Range::new(at, at)), cause));
    if let Some(at) = file.text.find('\0') {
        return refuse(at, "it holds a NUL character".into());
    }
    if file.line_count() > MAX_YAML_LINES {
        return refuse(
            0,
            format!("it has more than {MAX_YAML_LINES} lines, the limit of the YAML parser"),
        );
    }
    for line in (1..=file.line_count()).map(|line| file.line_range(line)) {
        let cause = if block_indent(file.slice(line)) > MAX_YAML_INDENT {
            format!("a line is indented past {MAX_YAML_INDENT} columns")
        } else if markers_in_a_row(file.slice(line)) > MAX_YAML_MARKERS {
            format!("a line opens more than {MAX_YAML_MARKERS} blocks")
        } else {
            continue;
        };
        return refuse(
            line.start as usize,
            format!("it is nested too deep: {cause}"),
        );
    }
    Ok(())
}

fn markers_in_a_row(line: &str) -> usize {
    // With a quote in it, the line could be the end of a string and no comment.
    if line.trim_start().starts_with('#') && !line.contains(['"', '\'']) {
        return 0;
    }
    let (mut run, mut longest) = (0, 0);
    for word in line.split_ascii_whitespace() {
        if matches!(word, "-" | "?" | ":") {
            run += 1;
            longest = longest.max(run);
        } else {
            run = 0;
        }
    }
    longest
}

/// The columns taken by leading blanks and by the markers that open a block.
fn block_indent(line: &str) -> usize {
    let bytes = line.as_bytes();
    let is_blank = |at: usize| matches!(bytes.get(at), Some(b' ' | b'\t'));
    let opens_block = |at: usize| {
        matches!(bytes[at], b'-' | b'?' | b':') && (is_blank(at + 1) || at + 1 == bytes.len())
    };
    if line.trim().is_empty() {
        return 0;
    }
    (0..bytes.len())
        .take_while(|&at| is_blank(at) || opens_block(at))
        .count()
}
