//! A version of the file system told by how it differs from another: a revision, the index, or editor buffers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EntryKind, Files, ReadError};

pub struct Overlay {
    under: Arc<dyn Files>,
    changes: BTreeMap<PathBuf, Result<Vec<u8>, ReadError>>,
}

impl Overlay {
    pub fn new(under: Arc<dyn Files>) -> Self {
        Self {
            under,
            changes: BTreeMap::new(),
        }
    }

    /// `Err(ReadError::Missing)` removes the file.
    pub fn set(&mut self, path: PathBuf, content: Result<Vec<u8>, ReadError>) {
        self.changes.insert(path, content);
    }

    pub fn unset(&mut self, path: &Path) {
        self.changes.remove(path);
    }

    pub fn changed_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.changes.keys()
    }

    fn present_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let below = self
            .changes
            .range(folder.to_path_buf()..)
            .take_while(move |(path, _)| path.starts_with(folder));
        below
            .filter(|(_, content)| **content != Err(ReadError::Missing))
            .map(|(path, _)| path)
    }
}

impl Files for Overlay {
    fn read_up_to(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        match self.changes.get(path) {
            Some(Ok(bytes)) if bytes.len() as u64 > limit => Err(ReadError::TooLarge),
            Some(content) => content.clone(),
            None => self.under.read_up_to(path, limit),
        }
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        match self.changes.get(path) {
            Some(Err(ReadError::Missing)) => None,
            Some(_) => Some(EntryKind::File),
            None => self
                .under
                .kind(path)
                .or_else(|| self.present_below(path).next().map(|_| EntryKind::Folder)),
        }
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut paths = self.under.list(folder);
        paths.retain(|path| self.changes.get(path) != Some(&Err(ReadError::Missing)));
        let names = self
            .present_below(folder)
            .filter_map(|path| path.strip_prefix(folder).ok()?.iter().next());
        paths.extend(names.map(|name| folder.join(name)));
        paths.sort();
        paths.dedup();
        paths
    }

    fn follow_links(&self, path: &Path) -> Option<PathBuf> {
        self.under.follow_links(path)
    }

    fn changed_below(&self, path: &Path) -> Vec<PathBuf> {
        let mut changed = self.under.changed_below(path);
        let own = self.changes.range(path.to_owned()..).map(|(own, _)| own);
        changed.extend(own.take_while(|own| own.starts_with(path)).cloned());
        changed
    }
}
