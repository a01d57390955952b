//! Source lines made fit to show: clipped, with secrets and control characters replaced.

use std::ops::Range;
use std::sync::Arc;

use super::text::printable_char;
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
        .collect();
    let shown = |span: &Span| {
        (
            span.range.start as usize,
            (span.range.end as usize).min(span.range.start as usize + MAX_LABEL_CHARACTERS),
        )
    };
    let is_near = |at: usize| {
        spans
            .iter()
            .map(|span| shown(span))
            .any(|(start, end)| at + MARGIN >= start && at <= end + MARGIN)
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
        } else {
            hidden
                .iter()
                .any(|secret| secret.start as usize <= at && at < secret.end as usize)
                .then_some("[secret]")
        };
        match stand_in {
            Some(text) if last != stand_in => excerpt.text.push_str(text),
            Some(_) => {}
            None if character == '\t' => excerpt.text.push_str("    "),
            None => excerpt.text.push(printable_char(character)),
        }
        last = stand_in;
        for (mark, (start, end)) in excerpt
            .marks
            .iter_mut()
            .zip(spans.iter().map(|span| shown(span)))
        {
            mark.start = if at < start {
                excerpt.text.len()
            } else {
                mark.start
            };
            mark.end = if at < end.max(start) {
                excerpt.text.len()
            } else {
                mark.end
            };
        }
    }
    excerpt
}
