//! Tells roots from the modules that they call.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Layout, real_folder};
use crate::lang::roots;
use crate::source::paths;

/// Its callers may be in another repository, or be tests.
pub(in crate::engine) fn is_kept_as_module(folder: &Path) -> bool {
    ["modules", "tests"].contains(&paths::file_name(paths::parent(folder)))
}

impl Layout<'_> {
    /// The folders with a `module` block for this one. The search also finds a call that is commented out.
    fn callers_of<'l>(&'l self, folder: &'l Path) -> impl Iterator<Item = &'l Path> {
        let is_call = move |caller: &&(PathBuf, usize)| {
            let called = self.called_by_file.get(*caller, || {
                let (file, loader) = (&caller.0, self.versions[caller.1]);
                let module = loader.module(file).ok()?;
                let sources = roots::called_sources(&module);
                let folders =
                    sources.map(|source| real_folder(loader, paths::parent(file), source));
                Some(Arc::new(folders.collect()))
            });
            called.is_none_or(|called| called.contains(folder))
        };
        let files = self.calls.get(folder).into_iter().flatten();
        files.filter(is_call).map(|(file, _)| paths::parent(file))
    }

    /// Whether it is deployed by itself, whatever calls it.
    fn is_surely_root(&self, folder: &Path) -> bool {
        if self.wrappers.is_unit(folder) || self.is_listed(folder) {
            return true;
        }
        let Some(own) = self.folders.get(folder) else {
            return false;
        };
        if self.wrappers.units_deploying(folder).next().is_some() {
            return false;
        }
        let callers: Vec<&Path> = self.callers_of(folder).collect();
        let has = |test: fn(&str) -> bool| {
            let mut sources = own
                .files
                .iter()
                .filter_map(|file| self.run.loader.source(file).ok());
            sources.any(|file| test(&file.text))
        };
        // A root's own tests and examples may call it.
        let is_called_from_within = callers.iter().all(|caller| caller.starts_with(folder));
        callers.is_empty()
            || has(|text| roots::backend_in(text).is_some())
            || (is_called_from_within && has(roots::sets_up_deployment))
    }

    pub fn is_root(&self, folder: &Path) -> bool {
        if self.is_surely_root(folder) {
            return true;
        }
        // Folders that only call each other would otherwise all be passed over.
        let (mut seen, mut pending) = (BTreeSet::new(), vec![folder]);
        while let Some(called) = pending.pop() {
            if self.wrappers.units_deploying(called).next().is_some() {
                return false;
            }
            for caller in self.callers_of(called) {
                if self.is_surely_root(caller) {
                    return false;
                }
                if seen.insert(caller) {
                    pending.push(caller);
                }
            }
        }
        seen.first() == Some(&folder)
    }

    /// The folder if it is a root, and every root that calls it at any remove.
    pub fn roots_of(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let (mut seen, mut pending) = (BTreeSet::from([folder]), vec![folder]);
        while let Some(called) = pending.pop() {
            for caller in self
                .callers_of(called)
                .chain(self.wrappers.units_deploying(called))
            {
                if seen.insert(caller) {
                    pending.push(caller);
                }
            }
        }
        let found = seen.into_iter().filter(|folder| self.is_root(folder));
        found.map(Path::to_owned).collect()
    }

    /// The configuration files of a root, and of every folder that it may call.
    pub fn files_used_by(&self, root: &Path) -> Vec<&Path> {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![root]);
        let mut files = Vec::new();
        while let Some(folder) = pending.pop() {
            if let Some(own) = self.folders.get(folder).filter(|_| seen.insert(folder)) {
                files.extend(own.files.iter().map(PathBuf::as_path));
                pending.extend(own.called.iter().map(PathBuf::as_path));
            }
        }
        files
    }
}
