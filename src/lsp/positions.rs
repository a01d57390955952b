//! Byte offsets as the protocol's positions, and back.

use serde::{Deserialize, Serialize};

use crate::source::{self, SourceFile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
pub enum Encoding {
    #[serde(rename = "utf-8")]
    Utf8,
    #[default]
    #[serde(rename = "utf-16")]
    Utf16,
}

impl Encoding {
    fn width(self, character: char) -> usize {
        if self == Self::Utf8 {
            character.len_utf8()
        } else {
            character.len_utf16()
        }
    }

    fn position(self, file: &SourceFile, offset: u32) -> Position {
        let line = file.line_of(offset);
        let before = file.slice(source::Range {
            end: offset,
            ..file.line_range(line)
        });
        Position {
            line: line - 1,
            character: before.chars().map(|c| self.width(c)).sum(),
        }
    }

    pub fn range(self, file: &SourceFile, range: source::Range) -> Range {
        Range {
            start: self.position(file, range.start),
            end: self.position(file, range.end),
        }
    }

    /// A position past the end of its line, or of the file, means that end.
    pub fn offset(self, file: &SourceFile, position: Position) -> u32 {
        let line = file.line_range(position.line.saturating_add(1));
        let mut seen = 0;
        let found = file.slice(line).char_indices().find(|(_, character)| {
            seen += self.width(*character);
            seen > position.character
        });
        found.map_or(line.end, |(at, _)| line.start + at as u32)
    }
}
