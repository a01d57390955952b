//! Open documents, and the names by which the client knows files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use gen_lsp_types::Range;
use serde::Deserialize;
use url::Url;

use super::positions::Encoding;
use crate::source::{SourceFile, paths};

/// The protocol's own type takes a change whose range it cannot read for the whole new text.
#[derive(Deserialize)]
pub struct Change {
    range: Option<Range>,
    text: String,
}

pub struct Document {
    pub uri: String,
    pub version: i32,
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
    let url = Url::parse(uri).ok()?;
    if url.scheme() != "file" {
        return None;
    }
    Some(paths::join(&url.to_file_path().ok()?, ""))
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
pub fn uri_of(path: &Path, near: &Document) -> Option<String> {
    if near.file.path == path {
        return Some(near.uri.clone());
    }
    let way = paths::relative(path, near.file.folder());
    let written = paths::join(paths::parent(&written_path(&near.uri)?), way);
    let is_same_file = fs::canonicalize(&written).is_ok_and(|real| real == path);
    let url = Url::from_file_path(if is_same_file { &written } else { path }).ok()?;
    Some(url.into())
}
