//! Works out the text of each fix, and drops a fix that cannot be made where the finding is.

use std::cell::LazyCell;

use super::literal::respell;
use crate::lang;
use crate::model::finding::{Change, Finding, TextEdit};
use crate::source::{Range, SourceFile, Span};
use crate::syntax::layout::{ListEntry, Lists};

/// `findings` are sorted by file.
pub fn resolve(findings: &mut [Finding]) {
    for group in findings.chunk_by_mut(|a, b| a.span.is_in_file_of(&b.span)) {
        let file = group[0].span.file.clone();
        let lists = LazyCell::new(|| Lists::of(&file, lang::grammar_of(&file.path)));
        for finding in group {
            let Some(mut fix) = finding.fix.take() else {
                continue;
            };
            let span = &finding.span;
            let edit = match &fix.change {
                Change::SetString(new) => set_string(finding, new),
                Change::SetKey(key) => set_key(span, key),
                Change::RemoveEntry => remove_entry(span, &lists),
                Change::Edit(edit) => Some(edit.clone()),
            };
            if let Some(edit) = edit {
                fix.change = Change::Edit(edit);
                finding.fix = Some(fix);
            }
        }
    }
}

fn set_string(finding: &Finding, new: &str) -> Option<TextEdit> {
    let span = &finding.span;
    let quoting = lang::language_of(span.path())?.quoting;
    Some(TextEdit {
        range: span.range,
        text: respell(span.text(), finding.path.as_deref()?, new, quoting)?,
    })
}

fn set_key(span: &Span, key: &str) -> Option<TextEdit> {
    let old = span.text().trim_matches(['"', '\'']);
    if !old
        .chars()
        .all(|c| c.is_alphanumeric() || "_- ".contains(c))
    {
        return None;
    }
    let after = span.file.text.get(span.range.end as usize..)?.trim_start();
    let text = match after.chars().next()? {
        ':' | '=' => span.text().replace(old, key),
        // The short form of `{ name: name }`.
        ',' | '}' if old == span.text() => format!("{key}: {old}"),
        _ => return None,
    };
    Some(TextEdit {
        range: span.range,
        text,
    })
}

fn remove_entry(span: &Span, lists: &Lists) -> Option<TextEdit> {
    let (file, own) = (&*span.file, span.range);
    let between = |start: u32, end: u32| file.slice(Range { start, end });
    let removed = match lists.entry_at(own)? {
        ListEntry::Inline {
            comma_after: Some(comma),
            ..
        } if between(own.end, comma.start).trim().is_empty() => with_room(
            file,
            Range {
                end: comma.end,
                ..own
            },
        ),
        ListEntry::Inline {
            comma_after: Some(_),
            ..
        } => return None,
        ListEntry::Inline {
            comma_before: Some(comma),
            ..
        } if between(comma.end, own.start).trim().is_empty() => Range {
            start: comma.start,
            ..own
        },
        // JSON allows no comma before the bracket, but has no comment that could stand between them either.
        ListEntry::Inline { .. } => with_room(file, own),
        ListEntry::Dashed {
            item,
            is_alone: false,
        } => with_room(file, item),
        ListEntry::Dashed {
            item,
            is_alone: true,
        } => {
            let key = between(0, item.start).trim_end().strip_suffix(':')?;
            // The colon may end a comment.
            if key.rsplit('\n').next()?.contains('#') {
                return None;
            }
            return Some(TextEdit {
                range: Range {
                    start: key.len() as u32 + 1,
                    ..item
                },
                text: " []".into(),
            });
        }
    };
    Some(TextEdit {
        range: removed,
        text: String::new(),
    })
}

/// The whole line if nothing else is on it, and otherwise the blanks that follow too.
fn with_room(file: &SourceFile, range: Range) -> Range {
    let rest = file.slice(Range {
        start: range.end,
        end: file.line_range(file.line_of(range.end)).end,
    });
    match rest.trim_start().len() {
        0 => file.with_blanks_before(range),
        kept => Range {
            end: range.end + (rest.len() - kept) as u32,
            ..range
        },
    }
}
