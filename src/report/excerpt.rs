//! Source lines made fit to show: clipped, with secrets and control characters replaced.

use std::ops::Range;
use std::sync::Arc;

use super::secrets::secrets_on;
use super::words::printable_char;
use crate::source::{SourceFile, Span};

/// Characters kept on each side of the labels of a long line.
const MARGIN: usize = 80;
const MAX_LABEL_CHARACTERS: usize = 160;

pub struct Excerpt {
    pub text: String,
    /// Byte ranges of `text`, one for each span that was asked for.
    pub marks: Vec<Range<usize>>,
}

/// One line of a file. A span that goes on past the line is marked to its end.
pub fn excerpt(file: &Arc<SourceFile>, line: usize, spans: &[&Span], secrets: &[Span]) -> Excerpt {
    let whole = file.line_range(line);
    // The two versions of a file share a path, so the text itself must be the same.
    let hidden: Vec<_> = secrets
        .iter()
        .filter(|secret| Arc::ptr_eq(&secret.file, file) && secret.range.overlaps(whole))
        .map(|secret| secret.range)
        .chain(secrets_on(file, whole))
        .collect();
    let shown: Vec<Range<usize>> = spans.iter().map(|span| clipped(span)).collect();
    let is_near = |at: usize| {
        shown
            .iter()
            .any(|range| at + MARGIN >= range.start && at <= range.end + MARGIN)
    };
    let is_secret = |at: usize| {
        hidden
            .iter()
            .any(|secret| secret.start as usize <= at && at < secret.end as usize)
    };
    let mut excerpt = Excerpt {
        text: String::new(),
        marks: vec![0..0; spans.len()],
    };
    let mut last = None;
    for (offset, character) in file.slice(whole).char_indices() {
        let at = whole.start as usize + offset;
        let stand_in = if !is_near(at) {
            Some("…")
        } else if is_secret(at) {
            Some("[secret]")
        } else {
            None
        };
        match stand_in {
            Some(text) if last != stand_in => excerpt.text.push_str(text),
            Some(_) => {}
            None if character == '\t' => excerpt.text.push_str("    "),
            None => excerpt.text.push(printable_char(character)),
        }
        last = stand_in;
        for (mark, range) in excerpt.marks.iter_mut().zip(&shown) {
            if at < range.start {
                mark.start = excerpt.text.len();
            }
            if at < range.end.max(range.start) {
                mark.end = excerpt.text.len();
            }
        }
    }
    excerpt
}

fn clipped(span: &Span) -> Range<usize> {
    let (start, end) = (span.range.start as usize, span.range.end as usize);
    start..end.min(start + MAX_LABEL_CHARACTERS)
}
