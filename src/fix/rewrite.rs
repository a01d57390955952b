//! One file with fixes applied.

use std::fs;
use std::io;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::ir::Insertion;
use crate::model::finding::TextEdit;
use crate::source::{SourceFile, Span, write_atomically};

#[derive(Debug, thiserror::Error)]
pub enum SaveError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it changed while it was being checked")]
    Changed,
    #[error("it holds bytes that are not valid {0}, and writing it back would change them")]
    Undecoded(&'static str),
}

#[derive(Clone)]
pub struct Rewrite {
    pub original: Arc<SourceFile>,
    pub text: String,
    pub fixes: usize,
    /// Text of the original that a diff must not show.
    pub secrets: Vec<Span>,
}

impl Rewrite {
    pub fn new(original: &Arc<SourceFile>) -> Self {
        Self {
            text: original.text.clone(),
            original: Arc::clone(original),
            fixes: 0,
            secrets: Vec::new(),
        }
    }

    /// Applies edits of the present text. One that touches another is left for the next round.
    pub fn apply(&mut self, mut edits: Vec<&TextEdit>) {
        edits.sort_by_key(|edit| edit.range);
        let (mut text, mut done) = (String::new(), None);
        for edit in edits {
            let (start, end) = (edit.range.start as usize, edit.range.end as usize);
            if done != Some(start)
                && let Some(kept) = self.text.get(done.unwrap_or(0)..start)
            {
                text.extend([kept, &edit.text]);
                done = Some(end);
                self.fixes += 1;
            }
        }
        self.text = text + self.text.get(done.unwrap_or(0)..).unwrap_or_default();
    }

    /// Adds text to the present text, with the file's own line ends. The insertions are in order.
    pub fn insert<'i>(&mut self, insertions: impl DoubleEndedIterator<Item = &'i Insertion>) {
        let line_end = if self.text.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        for Insertion { at, text } in insertions.rev() {
            if self.text.is_char_boundary(*at) {
                self.text.insert_str(*at, &text.replace('\n', line_end));
            }
        }
    }

    /// Keeps the file's encoding and mode, and leaves it whole if anything goes wrong.
    #[expect(clippy::disallowed_methods, reason = "a fix is written to the disk")]
    pub fn save(&self) -> Result<(), SaveError> {
        let stored = fs::read(&self.original.path)?;
        let (text, encoding, had_errors) = UTF_8.decode(&stored);
        if had_errors {
            return Err(SaveError::Undecoded(encoding.name()));
        }
        if text != self.original.text {
            return Err(SaveError::Changed);
        }
        let mark = if Encoding::for_bom(&stored).is_some() {
            "\u{feff}"
        } else {
            ""
        };
        let bytes = encode(format!("{mark}{}", self.text), encoding);
        Ok(write_atomically(&self.original.path, &bytes)?)
    }
}

/// encoding_rs reads UTF-16 but does not write it.
fn encode(text: String, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_16LE {
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else if encoding == UTF_16BE {
        text.encode_utf16().flat_map(u16::to_be_bytes).collect()
    } else {
        text.into_bytes()
    }
}
