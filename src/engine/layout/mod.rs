//! Which Terraform folders are roots, what they call, and how each is deployed. It covers both versions at once.

mod calls;
mod stacks;
mod variable_files;
mod wrappers;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(super) use self::calls::is_kept_as_module;
pub(super) use self::stacks::Stacks;
use self::variable_files::Assignment;
use self::wrappers::Wrappers;
use super::{Revision, Run, scan};
use crate::ir::{Loader, Scan};
use crate::lang::{self, roots};
use crate::source::{Memo, paths};

pub(super) struct Layout<'a> {
    run: &'a Run<'a>,
    /// The current version, and then the earlier one.
    versions: Vec<&'a Loader>,
    folders: BTreeMap<PathBuf, Configuration>,
    /// By the module's folder, the files that may call it, each with the index of its version.
    calls: FxHashMap<PathBuf, Vec<(PathBuf, usize)>>,
    /// By file and version, the folders that it really calls. `None` if it cannot be read.
    called_by_file: Memo<(PathBuf, usize), Option<Arc<BTreeSet<PathBuf>>>>,
    wrappers: Wrappers,
    assignment: Assignment,
}

/// What a byte search tells of a folder.
#[derive(Default)]
struct Configuration {
    files: BTreeSet<PathBuf>,
    variables: BTreeSet<Box<str>>,
    called: BTreeSet<PathBuf>,
}

impl<'a> Layout<'a> {
    pub fn new(run: &'a Run<'a>, earlier: Option<(&Revision, &'a Loader)>) -> Self {
        let mut layout = Self {
            run,
            versions: [run.loader]
                .into_iter()
                .chain(earlier.map(|(_, loader)| loader))
                .collect(),
            folders: BTreeMap::new(),
            calls: FxHashMap::default(),
            called_by_file: Memo::default(),
            wrappers: Wrappers::default(),
            assignment: Assignment::default(),
        };
        let mut others = BTreeSet::new();
        for (file, scan) in run.index.module_files() {
            if !run.targets.settings.excludes(file) {
                layout.add(file, 0, scan);
                others.insert(file.to_owned());
            }
        }
        for file in earlier.iter().flat_map(|(revision, _)| &revision.changed) {
            if roots::is_of_layout(file)
                && run.is_looked_at(file)
                && !run.targets.settings.excludes(file)
            {
                layout.scan(file);
                others.insert(file.clone());
            }
        }
        layout.add_called_folders();
        layout.wrappers = Wrappers::survey(&layout, &others, earlier.map(|(revision, _)| revision));
        layout.assignment = Assignment::guess(&layout, &others);
        layout
    }

    fn scan(&mut self, file: &Path) {
        for version in 0..self.versions.len() {
            if let Some(scan) = scan::scan(&*self.versions[version].files, file, false) {
                self.add(file, version, &scan.code);
            }
        }
    }

    fn add(&mut self, file: &Path, version: usize, scan: &Scan) {
        if !roots::is_configuration(file) {
            return;
        }
        let folder = paths::parent(file);
        let own = self.folders.entry(folder.to_owned()).or_default();
        own.files.insert(file.to_owned());
        own.variables.extend(scan.variables.iter().cloned());
        for source in &scan.imports {
            let called = real_folder(self.versions[version], folder, source);
            own.called.insert(called.clone());
            self.calls
                .entry(called)
                .or_default()
                .push((file.to_owned(), version));
        }
    }

    /// A module may lie where the walk does not go, and call others from there.
    fn add_called_folders(&mut self) {
        let mut seen = BTreeSet::new();
        loop {
            let is_new =
                |folder: &&PathBuf| !self.folders.contains_key(*folder) && !seen.contains(*folder);
            let unseen: Vec<PathBuf> = self.calls.keys().filter(is_new).cloned().collect();
            if unseen.is_empty() {
                return;
            }
            for folder in unseen {
                for file in configuration_files(self.run.loader, &folder) {
                    self.scan(&file);
                }
                seen.insert(folder);
            }
        }
    }

    /// The roots that read a file as configuration, for their variables, or through Terragrunt.
    pub fn users_of(&self, file: &Path) -> BTreeSet<PathBuf> {
        let mut users = self.wrappers.users_of(file, self.run.loader);
        if roots::is_configuration(file) || roots::is_wrapper(file) || roots::is_automatic(file) {
            users.append(&mut self.roots_of(paths::parent(file)));
        }
        users.append(&mut self.roots_given(file));
        users
    }
}

fn real_folder(loader: &Loader, from: &Path, source: &str) -> PathBuf {
    let folder = paths::join(from, source);
    loader.files.follow_links(&folder).unwrap_or(folder)
}

/// Those of a folder from which its evaluation starts.
pub(super) fn configuration_files(loader: &Loader, folder: &Path) -> BTreeSet<PathBuf> {
    let is_read = |file: &PathBuf| {
        roots::is_wrapper(file) || (roots::is_configuration(file) && lang::is_source(file))
    };
    loader
        .files
        .list(folder)
        .into_iter()
        .filter(is_read)
        .collect()
}
