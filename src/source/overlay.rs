//! A version of the file system told by how it differs from another: a revision, the index, or editor buffers.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EntryKind, Files, Memo, ReadError, Stored, paths};

/// As on Linux, a longer chain is taken for a loop.
const MAX_LINKS: usize = 40;

pub enum Change {
    /// `Err(ReadError::Missing)` removes the file.
    Content(Result<Vec<u8>, ReadError>),
    Stored(Stored),
    /// A symbolic link, with its target as it is written.
    Link(PathBuf),
}

pub struct Overlay {
    under: Arc<dyn Files>,
    changes: BTreeMap<PathBuf, Change>,
    real_folders: Memo<PathBuf, PathBuf>,
}

impl Change {
    pub const REMOVAL: Self = Self::Content(Err(ReadError::Missing));

    pub fn is_removal(&self) -> bool {
        matches!(self, Self::Content(Err(ReadError::Missing)))
    }
}

impl Overlay {
    pub fn new(under: Arc<dyn Files>) -> Self {
        Self {
            under,
            changes: BTreeMap::new(),
            real_folders: Memo::default(),
        }
    }

    pub fn set(&mut self, path: PathBuf, change: Change) {
        self.changes.insert(path, change);
        self.real_folders = Memo::default();
    }

    pub fn unset(&mut self, path: &Path) {
        self.changes.remove(path);
        self.real_folders = Memo::default();
    }

    pub fn changed_paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.changes.keys()
    }

    fn changes_below<'a>(
        &'a self,
        folder: &'a Path,
    ) -> impl Iterator<Item = (&'a PathBuf, &'a Change)> {
        self.changes
            .range(folder.to_path_buf()..)
            .take_while(move |(path, _)| path.starts_with(folder))
    }

    fn present_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.changes_below(folder)
            .filter(|(_, change)| !change.is_removal())
            .map(|(path, _)| path)
    }

    /// Follows this version's links. The disk alone would lead an unchanged link to its target's current text.
    fn real<'p>(&self, path: &'p Path) -> Cow<'p, Path> {
        let is_own = |change: &Change| !matches!(change, Change::Link(_));
        if self.changes.is_empty() || self.changes.get(path).is_some_and(is_own) {
            return Cow::Borrowed(path);
        }
        let mut links_left = MAX_LINKS;
        Cow::Owned(self.resolve(path, &mut links_left))
    }

    fn resolve(&self, path: &Path, links_left: &mut usize) -> PathBuf {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return path.to_owned();
        };
        let folder = self
            .real_folders
            .get(folder, || self.resolve(folder, links_left));
        let path = folder.join(name);
        match self.read_link(&path) {
            Some(target) if *links_left > 0 => {
                *links_left -= 1;
                self.resolve(&paths::join(&folder, target), links_left)
            }
            _ => path,
        }
    }
}

impl Files for Overlay {
    fn read_up_to(&self, path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
        let path = self.real(path);
        match self.changes.get(&*path) {
            Some(Change::Content(Ok(bytes))) if bytes.len() as u64 > limit => {
                Err(ReadError::TooLarge)
            }
            Some(Change::Content(content)) => content.clone(),
            Some(Change::Stored(stored)) => stored.read_up_to(limit),
            Some(Change::Link(_)) => Err(ReadError::NotAFile),
            None => self.under.read_up_to(&path, limit),
        }
    }

    fn kind(&self, path: &Path) -> Option<EntryKind> {
        let path = self.real(path);
        let own = match self.changes.get(&*path) {
            Some(Change::Link(_)) => return None,
            Some(change) if change.is_removal() => None,
            Some(_) => Some(EntryKind::File),
            None => self.under.kind(&path),
        };
        own.or_else(|| self.present_below(&path).next().map(|_| EntryKind::Folder))
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let real = self.real(folder);
        let mut entries = Vec::new();
        if !self.changes.contains_key(&*real) {
            entries = self.under.list(&real);
            entries.retain(|path| !self.changes.get(path).is_some_and(Change::is_removal));
        }
        let mut paths = Vec::new();
        for path in entries.iter().chain(self.present_below(&real)) {
            let name = path
                .strip_prefix(&real)
                .ok()
                .and_then(|inside| inside.iter().next());
            paths.extend(name.map(|name| folder.join(name)));
        }
        paths.sort();
        paths.dedup();
        paths
    }

    fn follow_links(&self, path: &Path) -> Option<PathBuf> {
        if self.changes.is_empty() {
            return self.under.follow_links(path);
        }
        self.kind(path).map(|_| self.real(path).into_owned())
    }

    fn read_link(&self, path: &Path) -> Option<PathBuf> {
        match self.changes.get(path) {
            Some(Change::Link(target)) => Some(target.clone()),
            Some(_) => None,
            None => self.under.read_link(path),
        }
    }

    fn changed_below(&self, path: &Path) -> Vec<PathBuf> {
        let mut changed = self.under.changed_below(path);
        let real = self.real(path);
        for (own, _) in self.changes_below(&real) {
            match own.strip_prefix(&real) {
                Ok(inside) if *real != *path => changed.push(paths::join(path, inside)),
                _ => changed.push(own.clone()),
            }
        }
        if *real != *path && self.changes.contains_key(path) {
            changed.push(path.to_owned());
        }
        changed
    }

    fn prefetch(&self, paths: &[&Path]) {
        let mut wanted = Vec::new();
        for path in paths {
            if let Some(Change::Stored(stored)) = self.changes.get(*path) {
                wanted.push(stored);
            }
        }
        Stored::load(&wanted);
        self.under.prefetch(paths);
    }
}
