//! `pulint: ignore[rule] reason` comments.

use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::lang;
use crate::model::finding::{Finding, Rule, TextEdit, UnknownRule};
use crate::source::{Range, SourceFile, Span, paths};
use crate::syntax::layout::{comments, long_texts};

pub const MARKER: &str = "pulint:";

/// Why a comment names no rule.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoRule {
    #[error("it is not of the form `ignore[rule]` or `ignore-file[rule]`")]
    Malformed,
    #[error(transparent)]
    Unknown(UnknownRule),
}

/// One rule of one comment.
pub struct Suppression {
    pub rule: Result<Rule, NoRule>,
    /// The rule's name, or the comment where it has no name.
    pub span: Span,
    /// What to delete to be rid of it.
    pub removal: Range,
    pub reason: String,
    pub lines: RangeInclusive<usize>,
}

impl Suppression {
    pub fn covers(&self, span: &Span) -> bool {
        self.span.is_in_file_of(span) && self.lines.contains(&span.line())
    }
}

/// The comment that suppresses a finding, on a line of its own above it. JSON has no comments.
pub fn comment_above(finding: &Finding) -> Option<TextEdit> {
    let file = &finding.span.file;
    if paths::file_name(&file.path).ends_with(".json") {
        return None;
    }
    let line = file.line_range(finding.span.line());
    let indent = file
        .slice(line)
        .split(|c: char| !c.is_whitespace())
        .next()
        .unwrap_or_default();
    let opener = lang::language_of(&file.path)?.comments.first()?;
    let end = if file.text.contains("\r\n") {
        "\r\n"
    } else {
        "\n"
    };
    let text = format!("{indent}{opener} {MARKER} ignore[{}]{end}", finding.rule);
    Some(TextEdit {
        range: Range {
            end: line.start,
            ..line
        },
        text,
    })
}

pub fn suppressions_in(file: &Arc<SourceFile>) -> Vec<Suppression> {
    if !file.text.contains(MARKER) {
        return Vec::new();
    }
    let grammar = lang::grammar_of(&file.path);
    let layout = Layout {
        comments: comments(file, grammar),
        texts: long_texts(file, grammar),
    };
    let comments = layout.comments.iter();
    comments
        .flat_map(|comment| read(file, *comment, &layout))
        .collect()
}

/// What is not code, in source order.
struct Layout {
    comments: Vec<Range>,
    texts: Vec<Range>,
}

impl Layout {
    fn is_inside_text(&self, at: u32) -> bool {
        let first = self.texts.partition_point(|text| text.end <= at);
        self.texts.get(first).is_some_and(|text| text.start < at)
    }
}

fn read(file: &Arc<SourceFile>, comment: Range, layout: &Layout) -> Vec<Suppression> {
    let text = file.slice(comment).trim_end_matches("*/").trim_end();
    let range_of = |part: &str| {
        let start = part.as_ptr().addr() - file.text.as_ptr().addr();
        Range::new(start, start + part.len())
    };
    // It opens the comment, or follows another tool's directive in it. Prose that speaks of one does neither.
    let starts_directive = |at: &usize| {
        let before = text[..*at].trim_end();
        before.ends_with(['#', '/', '*'])
            && text[at + MARKER.len()..].trim_start().starts_with("ignore")
    };
    let Some(at) = text
        .match_indices(MARKER)
        .map(|(at, _)| at)
        .find(starts_directive)
    else {
        return Vec::new();
    };
    let directive = text[at + MARKER.len()..].trim_start();
    let (verb, rest) = directive.split_once('[').unwrap_or((directive, ""));
    let lines = if verb.trim_end() == "ignore-file" {
        1..=usize::MAX
    } else {
        lines_under(file, comment, layout)
    };
    let opener = text[..at]
        .trim_end_matches([' ', '#', '/', '*', '\t'])
        .len();
    let is_whole = opener == 0 && !text.contains('\n');
    let whole = if is_whole {
        file.with_blanks_before(comment)
    } else {
        range_of(text[opener..].lines().next().unwrap_or_default())
    };
    let listed = rest.split_once(']').filter(|(names, _)| {
        matches!(verb.trim_end(), "ignore" | "ignore-file") && !names.trim().is_empty()
    });
    let Some((names, reason)) = listed else {
        let span = file.span(range_of(text[at..].lines().next().unwrap_or_default()));
        return vec![Suppression {
            rule: Err(NoRule::Malformed),
            span,
            removal: whole,
            reason: String::new(),
            lines,
        }];
    };
    let names: Vec<&str> = names
        .split(',')
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .collect();
    let reason = reason
        .lines()
        .next()
        .unwrap_or_default()
        .trim_start_matches([' ', ':', '-'])
        .trim();
    let suppression = |(nth, name): (usize, &&str)| {
        let own = range_of(name);
        let removal = match (names.get(nth + 1), nth.checked_sub(1)) {
            (Some(next), _) => Range {
                end: range_of(next).start,
                ..own
            },
            (None, Some(previous)) => Range {
                start: range_of(names[previous]).end,
                ..own
            },
            (None, None) => whole,
        };
        Suppression {
            rule: Rule::named(name).map_err(NoRule::Unknown),
            span: file.span(own),
            removal,
            reason: reason.to_owned(),
            lines: lines.clone(),
        }
    };
    names.iter().enumerate().map(suppression).collect()
}

/// A line without its comments.
struct Code {
    line: usize,
    indent: usize,
    text: String,
}

impl Code {
    fn on_line(file: &SourceFile, line: usize, comments: &[Range]) -> Option<Self> {
        let range = file.line_range(line);
        let first = comments.partition_point(|comment| comment.end <= range.start);
        let (mut code, mut from) = (String::new(), range.start);
        for comment in &comments[first..] {
            if comment.start >= range.end {
                break;
            }
            code += file.slice(Range {
                start: from,
                end: comment.start.max(from),
            });
            from = comment.end.min(range.end);
        }
        code += file.slice(Range {
            start: from,
            end: range.end,
        });
        if code.trim().is_empty() {
            return None;
        }
        Some(Self {
            line,
            indent: code.len() - code.trim_start().len(),
            text: code.trim().to_owned(),
        })
    }
}

/// The comment's own line of code, or else the next one, and the block that this line opens.
fn lines_under(file: &SourceFile, comment: Range, layout: &Layout) -> RangeInclusive<usize> {
    let comments = &layout.comments;
    let own = file.line_of(comment.start);
    let mut following =
        (own..=file.line_count()).filter_map(|line| Code::on_line(file, line, comments));
    let Some(Code {
        line: first,
        indent,
        text: opener,
    }) = following.next()
    else {
        return own..=own;
    };
    let mut last = first;
    for Code {
        line,
        indent: depth,
        text,
    } in following
    {
        let continues = || {
            // Such as `}, { ignoreChanges: […] });`, or a YAML list that is level with its key.
            (last > first && text.starts_with([')', ']', '}']))
                || (opener.ends_with(':') && !opener.starts_with('-') && text.starts_with("- "))
        };
        let has_ended = depth < indent || (depth == indent && !continues());
        if has_ended && !layout.is_inside_text(file.line_range(line).start) {
            break;
        }
        last = line;
    }
    first..=last
}
