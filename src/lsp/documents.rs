//! Open documents, and the names by which the client knows files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use percent_encoding::percent_decode_str;
use serde::Deserialize;

use super::positions::{Encoding, Range};
use crate::source::{SourceFile, paths};

#[derive(Deserialize)]
pub struct Change {
    range: Option<Range>,
    text: String,
}

pub struct Document {
    pub uri: String,
    pub version: i64,
    pub file: Arc<SourceFile>,
    /// The workspace that checks it.
    pub scope: PathBuf,
    /// Changed since it was opened or saved, so that a syntax error may be half-typed code.
    pub is_being_typed: bool,
}

impl Document {
    pub fn apply(&mut self, change: Change, encoding: Encoding) {
        let mut text = self.file.text.clone();
        let offset = |position| encoding.offset(&self.file, position) as usize;
        let replaced = change.range.map_or(0..text.len(), |range| {
            offset(range.start.min(range.end))..offset(range.end)
        });
        text.replace_range(replaced, &change.text);
        self.file = SourceFile::new(&self.file.path, text);
        self.is_being_typed = true;
    }
}

/// As the client spells it. `None` for what is no local file.
fn written_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let rest = rest
        .strip_prefix("//localhost")
        .or_else(|| rest.strip_prefix("//"))
        .unwrap_or(rest);
    let decoded = percent_decode_str(rest).decode_utf8().ok()?;
    let path = PathBuf::from(if cfg!(windows) {
        decoded.trim_start_matches('/')
    } else {
        &decoded
    });
    path.is_absolute().then(|| paths::join(&path, ""))
}

/// With the links among its folders followed, as the engine names files.
#[expect(clippy::disallowed_methods, reason = "maps URIs to real paths")]
pub fn path_of(uri: &str) -> Option<PathBuf> {
    let path = written_path(uri)?;
    let start = if path.is_dir() {
        &path
    } else {
        paths::parent(&path)
    };
    start.ancestors().find_map(|folder| {
        Some(paths::join(
            &fs::canonicalize(folder).ok()?,
            path.strip_prefix(folder).ok()?,
        ))
    })
}

/// Names a file by the way to it from an open document, so that the client's links are kept.
#[expect(clippy::disallowed_methods, reason = "maps real paths to URIs")]
pub fn uri_of(path: &Path, near: &Document) -> String {
    if near.file.path == path {
        return near.uri.clone();
    }
    let by_way_of = written_path(&near.uri)
        .map(|written| {
            paths::join(
                paths::parent(&written),
                paths::relative(path, near.file.folder()),
            )
        })
        .filter(|written| fs::canonicalize(written).is_ok_and(|real| real == path));
    let text = by_way_of
        .as_deref()
        .unwrap_or(path)
        .to_string_lossy()
        .into_owned();
    let text = if cfg!(windows) {
        format!("/{}", text.trim_start_matches(r"\\?\").replace('\\', "/"))
    } else {
        text
    };
    format!("file://{}", paths::percent_encoded(&text))
}
