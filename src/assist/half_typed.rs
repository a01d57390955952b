//! Finds the string that is being typed, and mends the code around it so that it can be evaluated.

use std::sync::Arc;

use crate::lang;
use crate::model::{Language, Quoting};
use crate::source::{Range, SourceFile};
use crate::syntax::layout::first_syntax_error;

/// Stands in for the string, so that the resources which it reaches can be found.
pub const PROBE: &str = "pulintProbe";
const MAX_CLOSERS: usize = 6;
const MAX_BLANKED_LINES: usize = 4;

pub struct Typed {
    /// `None` for a plain YAML scalar, or a Terraform path.
    pub quote: Option<char>,
    /// Between the quotes. It ends at the cursor if the string is not closed.
    pub content: Range,
    pub is_closed: bool,
}

/// The offset after the string that opens at `start`, if it closes on its line.
fn string_end(text: &str, start: usize, has_escapes: bool) -> Option<usize> {
    let (bytes, mut at) = (text.as_bytes(), start + 1);
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'\n' if bytes[start] != b'`' => return None,
            b'\\' if has_escapes => at += 1,
            _ if byte == bytes[start] => return Some(at + 1),
            _ => {}
        }
        at += 1;
    }
    None
}

impl Typed {
    pub fn at(file: &SourceFile, cursor: u32, language: &Language) -> Option<Self> {
        let line = file.line_range(file.line_of(cursor));
        let (text, column) = (file.slice(line), cursor.checked_sub(line.start)? as usize);
        let place = |start: usize, end: usize| {
            Range::new(line.start as usize + start, line.start as usize + end)
        };
        let has_plain_scalars = language.quoting == Quoting::Optional;
        let has_bare_paths = language.quoting == Quoting::Bare;
        if has_bare_paths
            && !closers(
                file.slice(Range {
                    start: 0,
                    end: cursor,
                }),
                language,
            )
            .starts_with(']')
        {
            return None;
        }
        let allows_plain = has_plain_scalars || has_bare_paths;
        // Where the present YAML entry starts, and the brackets that are open inside it.
        let (mut entry, mut depth, mut at) = (has_bare_paths.then_some(0), 0, 0);
        while at < column {
            let rest = text.get(at..)?;
            let next = rest.chars().next()?;
            let is_in_plain =
                allows_plain && entry.is_some_and(|entry| !text[entry..at].trim().is_empty());
            match next {
                '"' | '\'' | '`' if !is_in_plain => {
                    match string_end(text, at, !has_plain_scalars || next == '"') {
                        Some(end) if end <= column => at = end - 1,
                        end => {
                            // A quote further on may open the next entry, and not close this one.
                            let end =
                                end.filter(|end| !text[column..*end].contains([',', ')', '}']));
                            let content = place(at + 1, end.map_or(column, |end| end - 1));
                            return Some(Self {
                                quote: Some(next),
                                content,
                                is_closed: end.is_some(),
                            });
                        }
                    }
                }
                _ if opens_comment(rest.as_bytes(), language) => return None,
                '=' if has_bare_paths && depth == 0 => entry = None,
                '[' if is_in_plain => depth += 1,
                ']' if depth > 0 => depth -= 1,
                '[' | ',' => entry = Some(at + 1),
                '-' if rest.starts_with("- ") && !is_in_plain => entry = Some(at + 1),
                ']' | '{' => entry = None,
                ':' if rest.starts_with(": ") => entry = None,
                _ => {}
            }
            at += next.len_utf8();
        }
        if !allows_plain {
            return None;
        }
        let before = text.get(entry?..column)?.trim_start();
        let after = text.get(column..)?;
        let is_flow = has_bare_paths
            || text[..column - before.len()]
                .trim_end()
                .ends_with(['[', ',']);
        let end = after.find(|c: char| {
            c.is_whitespace() || (is_flow && depth == 0 && ",]".contains(c)) || c == ','
        });
        Some(Self {
            quote: None,
            content: place(column - before.len(), column + end.unwrap_or(after.len())),
            is_closed: true,
        })
    }

    /// The file with the probe for this string, in a form that parses if one is found.
    pub fn mended(&self, file: &Arc<SourceFile>, language: &Language) -> String {
        let quotes = u32::from(self.quote.is_some());
        let before = file.slice(Range {
            start: 0,
            end: self.content.start - quotes,
        });
        let after = file
            .text
            .get((self.content.end + quotes * u32::from(self.is_closed)) as usize..)
            .unwrap_or_default();
        // Where plain scalars stand, indentation closes blocks, and brackets seldom pass the end of a line.
        let is_indented = language.quoting == Quoting::Optional;
        let head = format!("{before}\"{PROBE}\"");
        let counted = if is_indented {
            before.rsplit('\n').next().unwrap_or(before)
        } else {
            before
        };
        let closers = closers(counted, language);
        let error_in = |text: &str| {
            first_syntax_error(
                &SourceFile::new(&file.path, text),
                lang::grammar_of(&file.path),
            )
        };
        let rest = after.find('\n').map_or("", |end| &after[end..]);
        let closing = |tail: &str, count: usize| format!("{head}{}{tail}", &closers[..count]);
        for tail in [after, &format!(",{after}"), rest] {
            for count in 0..=closers.len().min(MAX_CLOSERS) {
                let text = closing(tail, count);
                if error_in(&text).is_none() {
                    return text;
                }
            }
        }
        // Another line is broken too. What follows is dropped, but for YAML, whose `type` may come later.
        let mut text = closing(if is_indented { rest } else { "" }, closers.len());
        for _ in 0..MAX_BLANKED_LINES {
            let Some(error) = error_in(&text) else { break };
            let line = error.file.line_range(error.line());
            if error.file.slice(line).contains(PROBE) {
                break;
            }
            text.replace_range(line.start as usize..line.end as usize, "");
        }
        text
    }
}

/// What closes the brackets that are open at the end of the text, innermost first.
fn closers(text: &str, language: &Language) -> String {
    let (mut open, mut at) = (Vec::new(), 0);
    let skip_to = |at: usize, end: &str| {
        text[at..]
            .find(end)
            .map_or(text.len(), |found| at + found + end.len())
    };
    while let Some(&byte) = text.as_bytes().get(at) {
        let next = text.as_bytes().get(at + 1);
        at = match byte {
            b'"' | b'\'' | b'`' => string_end(text, at, true).unwrap_or_else(|| skip_to(at, "\n")),
            b'/' if next == Some(&b'*') => skip_to(at, "*/"),
            _ if opens_comment(&text.as_bytes()[at..], language) => skip_to(at, "\n"),
            _ => {
                note_bracket(byte, &mut open);
                at + 1
            }
        };
    }
    open.into_iter().rev().collect()
}

fn note_bracket(byte: u8, open: &mut Vec<char>) {
    match char::from(byte) {
        '(' => open.push(')'),
        '[' => open.push(']'),
        '{' => open.push('}'),
        closer @ (')' | ']' | '}') => {
            if let Some(depth) = open.iter().rposition(|wanted| *wanted == closer) {
                open.truncate(depth);
            }
        }
        _ => {}
    }
}

fn opens_comment(text: &[u8], language: &Language) -> bool {
    language
        .comments
        .iter()
        .any(|opener| text.starts_with(opener.as_bytes()))
}
