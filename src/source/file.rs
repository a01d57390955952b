//! The text of one file, and places in it.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use encoding_rs::UTF_8;

/// Lines and columns count from 1, columns in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

pub struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    pub has_utf8_mark: bool,
    /// The stored bytes, when the text does not tell them all.
    undecoded: Option<Box<[u8]>>,
    line_starts: OnceLock<Vec<u32>>,
}

impl SourceFile {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self {
            path: path.into(),
            text: text.into(),
            has_utf8_mark: false,
            undecoded: None,
            line_starts: OnceLock::new(),
        })
    }

    /// Reads UTF-8, or what a byte order mark names.
    pub fn decode(path: impl Into<PathBuf>, bytes: &[u8]) -> Arc<Self> {
        let (text, _, had_errors) = UTF_8.decode(bytes);
        Arc::new(Self {
            path: path.into(),
            text: text.into_owned(),
            has_utf8_mark: bytes.starts_with("\u{feff}".as_bytes()),
            undecoded: had_errors.then(|| bytes.into()),
            line_starts: OnceLock::new(),
        })
    }

    /// Whether a U+FFFD in the text may stand for bytes that did not decode.
    pub fn has_undecoded_bytes(&self) -> bool {
        self.undecoded.is_some()
    }

    /// Whether a piece of the text may stand for bytes that did not decode.
    pub fn may_have_lost_bytes_in(&self, piece: &str) -> bool {
        self.has_undecoded_bytes() && piece.contains(char::REPLACEMENT_CHARACTER)
    }

    /// Different bytes that do not decode give the same text.
    pub fn has_content_of(&self, other: &Self) -> bool {
        self.text == other.text && self.undecoded == other.undecoded
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn span(self: &Arc<Self>, range: Range) -> Span {
        Span {
            file: Arc::clone(self),
            range,
        }
    }

    pub fn start(self: &Arc<Self>) -> Span {
        self.span(Range::default())
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
            let ends = ends.filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
            std::iter::once(0)
                .chain(ends.map(|at| at as u32 + 1))
                .collect()
        })
    }

    pub fn line_count(&self) -> usize {
        self.line_starts().len()
    }

    pub fn line_of(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// A line without its line end. Past the last line it is the empty range at the end of the file.
    pub fn line_range(&self, line: usize) -> Range {
        let start_of = |index: usize| {
            self.line_starts()
                .get(index)
                .map_or(self.text.len(), |&start| start as usize)
        };
        let start = start_of(line.saturating_sub(1));
        let content = self
            .text
            .get(start..start_of(line))
            .unwrap_or_default()
            .trim_end_matches(['\r', '\n']);
        Range::new(start, start + content.len())
    }

    /// What to delete with `range` so that no blanks are left behind: its whole line, if nothing else is on it.
    pub fn with_blanks_before(&self, range: Range) -> Range {
        let line = self.line_range(self.line_of(range.start));
        let last = self.line_of(range.end);
        let before = self
            .slice(Range {
                start: line.start,
                end: range.start,
            })
            .trim_end();
        let is_last = self
            .slice(Range {
                start: range.end,
                end: self.line_range(last).end,
            })
            .trim()
            .is_empty();
        match before {
            "" if is_last => Range {
                start: line.start,
                end: self.line_range(last + 1).start,
            },
            "" => range,
            _ => Range {
                start: line.start + before.len() as u32,
                ..range
            },
        }
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_of(offset);
        let before = Range {
            start: self.line_range(line).start,
            end: offset,
        };
        Position {
            line,
            column: self.slice(before).chars().count() + 1,
        }
    }

    pub fn slice(&self, range: Range) -> &str {
        self.text
            .get(range.start as usize..range.end as usize)
            .unwrap_or_default()
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}

/// Byte offsets into decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Range {
    pub start: u32,
    pub end: u32,
}

impl Range {
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub fn contains(self, other: Self) -> bool {
        self.start <= other.start && other.end <= self.end
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.start < other.end && other.start < self.end
    }
}

/// Two spans are equal when they cover the same bytes of the same path.
#[derive(Clone, Debug)]
pub struct Span {
    pub file: Arc<SourceFile>,
    pub range: Range,
}

impl Span {
    pub fn path(&self) -> &Path {
        &self.file.path
    }

    pub fn text(&self) -> &str {
        self.file.slice(self.range)
    }

    pub fn line(&self) -> usize {
        self.file.line_of(self.range.start)
    }

    pub fn start(&self) -> Position {
        self.file.position(self.range.start)
    }

    pub fn end(&self) -> Position {
        self.file.position(self.range.end)
    }

    pub fn is_in_file_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.file, &other.file) || self.path().as_os_str() == other.path().as_os_str()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.range.contains(other.range) && self.is_in_file_of(other)
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        self.range == other.range && self.is_in_file_of(other)
    }
}

impl Eq for Span {}

impl Hash for Span {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.path().as_os_str(), self.range).hash(state);
    }
}

impl Ord for Span {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.path().as_os_str(), self.range).cmp(&(other.path().as_os_str(), other.range))
    }
}

impl PartialOrd for Span {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_under_every_line_end() {
        let file = SourceFile::new("a.ts", "a\r\nb\ré😀x\n");
        assert_eq!(
            file.position(file.text.find('x').unwrap() as u32),
            Position { line: 3, column: 3 }
        );
        assert_eq!(file.slice(file.line_range(1)), "a");
        assert_eq!(file.slice(file.line_range(9)), "");
    }

    #[test]
    fn a_byte_order_mark_is_honoured() {
        let stored: [&[u8]; 4] = [
            b"\xc3\xa9",
            b"\xef\xbb\xbf\xc3\xa9",
            b"\xff\xfe\xe9\x00",
            b"\xfe\xff\x00\xe9",
        ];
        for bytes in stored {
            let file = SourceFile::decode("a.ts", bytes);
            assert_eq!(file.text, "é");
            assert!(!file.has_undecoded_bytes());
        }
    }

    #[test]
    fn a_stray_byte_changes_only_itself_and_is_not_forgotten() {
        let stray = SourceFile::decode("a.ts", b"\xc3\xa9\xe9");
        assert_eq!(stray.text, "é\u{fffd}");
        assert!(stray.has_undecoded_bytes());
        assert!(stray.has_content_of(&SourceFile::decode("a.ts", b"\xc3\xa9\xe9")));
        assert!(!stray.has_content_of(&SourceFile::decode("a.ts", b"\xc3\xa9\xe8")));

        let written = SourceFile::decode("a.ts", stray.text.as_bytes());
        assert!(!written.has_undecoded_bytes() && !written.has_content_of(&stray));
    }
}
