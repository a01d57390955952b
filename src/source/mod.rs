//! Spans, decoding, and one trait for reading files.

mod buffers;
mod error;
mod file;
mod files;
pub mod git;
mod memo;
mod overlay;
pub mod paths;
mod printable;
mod remembered;
mod stored;
mod write;

pub use buffers::Buffers;
pub use error::{IoError, ReadError};
pub use file::{Position, Range, SourceFile, Span};
pub use files::{Disk, EntryKind, Files, MAX_FILE_BYTES};
pub use memo::Memo;
pub use overlay::{Change, Overlay};
pub use printable::{printable, printable_char};
pub use remembered::Remembered;
pub use stored::Stored;
pub use write::write_atomically;
