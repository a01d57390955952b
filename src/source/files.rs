//! The trait through which programs are read, and its implementation for the disk.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{ReadError, SourceFile, paths};

/// A syntax tree takes up to 250 times the memory of its text.
pub const MAX_FILE_BYTES: u64 = 2 * 1024 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
}

/// One version of the file system. Paths are absolute and hold no `.` or `..`.
pub trait Files: Send + Sync {
    fn read_up_to(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError>;

    fn kind(&self, path: &Path) -> Option<EntryKind>;

    /// The entries of a folder, sorted.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// Where a symbolic link leads, as with the links that package managers make to workspace packages.
    fn follow_links(&self, path: &Path) -> Option<PathBuf>;

    /// The target of a symbolic link, as it is written.
    fn read_link(&self, path: &Path) -> Option<PathBuf>;

    /// Tells that these files are about to be read, which is cheaper for many at once.
    fn prefetch(&self, _paths: &[&Path]) {}

    /// The files at or below `path` that may differ from the disk's, or be missing from either.
    fn changed_below(&self, _path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, ReadError> {
        self.read_up_to(path, MAX_FILE_BYTES)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(EntryKind::File)
    }

    fn source(&self, path: &Path) -> Result<Arc<SourceFile>, ReadError> {
        Ok(SourceFile::decode(path, &self.read(path)?))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Disk {
    /// A folder, free of links, outside which nothing exists.
    confined_to: Option<PathBuf>,
}

#[expect(clippy::disallowed_methods, reason = "this is the disk's version")]
impl Disk {
    pub fn new(confined_to: Option<PathBuf>) -> Self {
        Self { confined_to }
    }

    fn may_open(&self, path: &Path) -> bool {
        let is_inside = |root| {
            path.starts_with(root)
                && fs::canonicalize(path).is_ok_and(|real| real.starts_with(root))
        };
        self.confined_to.as_ref().is_none_or(is_inside)
    }

    /// For a path that may not be opened. A link to a missing file of the repository is just missing.
    fn links_outside(&self, path: &Path) -> bool {
        let Some(root) = &self.confined_to else {
            return false;
        };
        path.starts_with(root)
            && fs::read_link(path).is_ok_and(|target| {
                !paths::join(paths::parent(path), target).starts_with(root) || path.exists()
            })
    }
}

#[expect(clippy::disallowed_methods, reason = "this is the disk's version")]
impl Files for Disk {
    fn read_up_to(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        if !self.may_open(path) {
            return Err(if self.links_outside(path) {
                ReadError::LinksOutside
            } else {
                ReadError::Missing
            });
        }
        // Opening a named pipe would block, so look before opening.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(ReadError::NotAFile);
        }
        if metadata.len() > limit {
            return Err(ReadError::TooLarge);
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        fs::File::open(path)?.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        if !self.may_open(path) {
            return None;
        }
        let metadata = fs::metadata(path).ok()?;
        Some(if metadata.is_dir() {
            EntryKind::Folder
        } else {
            EntryKind::File
        })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        if !self.may_open(folder) {
            return Vec::new();
        }
        let Ok(entries) = fs::read_dir(folder) else {
            return Vec::new();
        };
        let mut paths: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths
    }

    fn follow_links(&self, path: &Path) -> Option<PathBuf> {
        if !self.may_open(path) {
            return None;
        }
        fs::canonicalize(path).ok()
    }

    fn read_link(&self, path: &Path) -> Option<PathBuf> {
        if !self.may_open(path) {
            return None;
        }
        fs::read_link(path).ok()
    }
}
