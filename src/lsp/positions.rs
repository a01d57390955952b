//! Byte offsets as the protocol's positions, and back.

use gen_lsp_types::{Position, PositionEncodingKind, Range};

use crate::source::{self, SourceFile};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

impl Encoding {
    pub fn of(kind: &PositionEncodingKind) -> Option<Self> {
        match kind {
            PositionEncodingKind::UTF8 => Some(Self::Utf8),
            PositionEncodingKind::UTF16 => Some(Self::Utf16),
            _ => None,
        }
    }

    pub fn kind(self) -> PositionEncodingKind {
        match self {
            Self::Utf8 => PositionEncodingKind::UTF8,
            Self::Utf16 => PositionEncodingKind::UTF16,
        }
    }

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
            line: line as u32 - 1,
            character: before.chars().map(|c| self.width(c)).sum::<usize>() as u32,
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
        let line = file.line_range((position.line as usize).saturating_add(1));
        let mut seen = 0;
        for (at, character) in file.slice(line).char_indices() {
            seen += self.width(character);
            if seen > position.character as usize {
                return line.start + at as u32;
            }
        }
        line.end
    }
}
