//! The disk, seen through an editor's unsaved text.

use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use super::{Change, Disk, EntryKind, Files, Overlay, ReadError};

pub struct Buffers(RwLock<Overlay>);

impl Default for Buffers {
    fn default() -> Self {
        Self(RwLock::new(Overlay::new(Arc::new(Disk::default()))))
    }
}

impl Buffers {
    /// `None` goes back to what the disk holds.
    pub fn set(&self, path: &Path, text: Option<&str>) {
        let mut overlay = self.0.write().unwrap_or_else(PoisonError::into_inner);
        match text {
            Some(text) => overlay.set(path.to_owned(), Change::Content(Ok(text.into()))),
            None => overlay.unset(path),
        }
    }

    fn overlay(&self) -> RwLockReadGuard<'_, Overlay> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Files for Buffers {
    fn read_up_to(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        self.overlay().read_up_to(path, limit)
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        self.overlay().kind(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.overlay().list(folder)
    }

    fn follow_links(&self, path: &Path) -> Option<PathBuf> {
        self.overlay().follow_links(path)
    }

    fn read_link(&self, path: &Path) -> Option<PathBuf> {
        self.overlay().read_link(path)
    }

    fn changed_below(&self, path: &Path) -> Vec<PathBuf> {
        self.overlay().changed_below(path)
    }
}
