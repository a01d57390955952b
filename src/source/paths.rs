//! File paths, worked on as text: they may name files of a revision that are not on disk.

use std::path::{Component, Path, PathBuf};

/// Joins, and removes `.` and `..`.
pub fn join(folder: &Path, relative: impl AsRef<Path>) -> PathBuf {
    let mut joined = PathBuf::new();
    for component in folder.join(relative).components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => {
                joined.pop();
            }
            other => joined.push(other),
        }
    }
    joined
}

/// A name with forward slashes, without `.`, doubled or outer slashes, and each `..` that follows a folder.
pub fn cleaned(name: &str) -> String {
    let mut steps = Vec::new();
    for step in name.split('/') {
        match step {
            "" | "." => {}
            ".." if steps.last().is_some_and(|last| *last != "..") => {
                steps.pop();
            }
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

/// The way from `folder` to `path`, with forward slashes on every system.
pub fn relative(path: &Path, folder: &Path) -> String {
    let shared = path.iter().zip(folder).take_while(|(a, b)| a == b).count();
    let up = folder.iter().skip(shared).map(|_| "..".into());
    let steps: Vec<_> = up
        .chain(path.iter().skip(shared).map(|name| name.to_string_lossy()))
        .collect();
    if steps.is_empty() {
        ".".into()
    } else {
        steps.join("/")
    }
}

pub fn file_name(path: &Path) -> &str {
    // Paths here are normal, and splitting them into components costs more than a byte search of a small file.
    let bytes = path.as_os_str().as_encoded_bytes();
    let start = bytes
        .iter()
        .rposition(|byte| std::path::is_separator(char::from(*byte)))
        .map_or(0, |at| at + 1);
    std::str::from_utf8(&bytes[start..]).unwrap_or_default()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

/// The file's name up to its first dot.
pub fn stem(path: &Path) -> &str {
    file_name(path).split('.').next().unwrap_or_default()
}
