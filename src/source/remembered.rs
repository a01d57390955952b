//! Answers each question about what exists once. Resolving imports asks the same ones many times, mostly in vain.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EntryKind, Files, Memo, ReadError};

pub struct Remembered {
    files: Arc<dyn Files>,
    /// By text, which is quicker to hash than a path.
    kinds: Memo<OsString, Option<EntryKind>>,
}

impl Remembered {
    pub fn new(files: &Arc<dyn Files>) -> Self {
        Self {
            files: Arc::clone(files),
            kinds: Memo::default(),
        }
    }
}

impl Files for Remembered {
    fn read_up_to(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.files.read_up_to(path, limit)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.kinds.get(path.as_os_str(), || self.files.kind(path))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.files.list(folder)
    }

    fn follow_links(&self, path: &Path) -> Option<PathBuf> {
        self.files.follow_links(path)
    }

    fn read_link(&self, path: &Path) -> Option<PathBuf> {
        self.files.read_link(path)
    }

    fn prefetch(&self, paths: &[&Path]) {
        self.files.prefetch(paths);
    }

    fn changed_below(&self, path: &Path) -> Vec<PathBuf> {
        self.files.changed_below(path)
    }
}
