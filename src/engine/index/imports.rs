//! Who imports whom, as far as the scans tell.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::Index;
use crate::engine::Targets;
use crate::engine::units::is_linked_by_folder;
use crate::ir::{Frontend, ImportKind, Loader, Scan, Target};
use crate::lang;
use crate::model::{Language, Linking};
use crate::source::paths;

/// What one file imports.
#[derive(Default)]
pub(super) struct Links {
    /// For [`Index::candidates`].
    pub words: Vec<Box<str>>,
    /// Files that the walk did not find.
    pub outside: Vec<PathBuf>,
    pub has_missing: bool,
}

impl Index {
    fn resolve(
        &self,
        frontend: &dyn Frontend,
        file: &Path,
        specifier: &str,
        loader: &Loader,
    ) -> Option<PathBuf> {
        let resolve = || {
            loader
                .resolve(frontend.language(), file, specifier)
                .into_file()
        };
        if frontend.import_kind(specifier) != ImportKind::Package {
            return resolve();
        }
        let mut above = file.ancestors().skip(1);
        let package = above
            .find(|folder| self.package_folders.contains(*folder))
            .unwrap_or(paths::parent(file));
        self.package_imports
            .get(&(package.to_owned(), specifier.into()), resolve)
    }

    pub(super) fn links(&self, file: &Path, targets: &Targets, loader: &Loader) -> Links {
        let mut links = Links::default();
        let Some((frontend, scan)) = self.importer(file) else {
            return links;
        };
        let language = frontend.language();
        for specifier in &scan.imports {
            let target = if frontend.import_kind(specifier) == ImportKind::Relative {
                let named = paths::join(paths::parent(file), &**specifier);
                links.words.push(language.import_word(&named).into());
                let is_listed = || {
                    frontend
                        .likely_files(&named)
                        .iter()
                        .any(|guess| self.has_file(guess))
                };
                let needs_look =
                    targets.scope_of(&named).is_none() || (scan.may_declare && !is_listed());
                if !needs_look {
                    continue;
                }
                let target = loader.resolve(language, file, specifier);
                links.has_missing |= scan.may_declare && target == Target::Missing;
                target.into_file()
            } else {
                self.resolve(frontend, file, specifier, loader)
            };
            let Some(target) = target else { continue };
            links.words.push(candidate_key(language, &target).into());
            if !self.has_file(&target) {
                links.outside.push(target);
            }
        }
        links.words.sort();
        links.words.dedup();
        links
    }

    /// For a file of a language whose files import each other.
    fn importer(&self, file: &Path) -> Option<(&'static dyn Frontend, &Scan)> {
        let scan = self.scans.get(file)?;
        if scan.linking()? != Linking::ByFile {
            return None;
        }
        Some((scan.frontend?, &scan.code))
    }

    /// The files whose names it shares. It may itself be gone.
    fn siblings_of(&self, file: &Path) -> Vec<PathBuf> {
        let Some(siblings) = self.modules.get(paths::parent(file)) else {
            return Vec::new();
        };
        if lang::language_of(file).is_none_or(|language| language.linking != Linking::ByFolder) {
            return Vec::new();
        }
        siblings.iter().cloned().collect()
    }

    fn imports_of(&self, file: &Path, loader: &Loader) -> Vec<PathBuf> {
        let Some((frontend, scan)) = self.importer(file) else {
            return self.siblings_of(file);
        };
        scan.imports
            .iter()
            .filter_map(|specifier| self.resolve(frontend, file, specifier, loader))
            .collect()
    }

    fn does_import(&self, importer: &Path, file: &Path, word: &str, loader: &Loader) -> bool {
        let Some((frontend, scan)) = self.importer(importer) else {
            return false;
        };
        let is_relative = |specifier: &str| frontend.import_kind(specifier) == ImportKind::Relative;
        let searched = self.searched.get(importer.as_os_str(), || {
            let others = scan
                .imports
                .iter()
                .filter(|specifier| !is_relative(specifier));
            let mut targets: Vec<PathBuf> = others
                .filter_map(|specifier| self.resolve(frontend, importer, specifier, loader))
                .collect();
            targets.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
            targets.into()
        });
        if searched
            .binary_search_by(|target| target.as_os_str().cmp(file.as_os_str()))
            .is_ok()
        {
            return true;
        }
        scan.imports.iter().any(|specifier| {
            is_relative(specifier)
                && may_name(frontend, specifier, word)
                && self
                    .resolve(frontend, importer, specifier, loader)
                    .is_some_and(|target| target == file)
        })
    }

    fn importers_of(&self, file: &Path, loader: &Loader) -> Vec<PathBuf> {
        let mut importers = Vec::new();
        let Some(frontend) = loader.frontend_of(file) else {
            return importers;
        };
        let word = frontend.language().import_word(file);
        let key = candidate_key(frontend.language(), file);
        for candidate in self.candidates.get(&*key).into_iter().flatten() {
            if self.does_import(candidate, file, word, loader) {
                importers.push(candidate.to_path_buf());
            }
        }
        importers
    }

    pub fn direct_importers(&self, file: &Path, loader: &Loader) -> Arc<[PathBuf]> {
        let find = || self.importers_of(file, loader).into();
        self.importers.get(file.as_os_str(), find)
    }

    /// The files whose imports led to one of `gone` in the version of `earlier`.
    pub fn former_importers(&self, gone: &[PathBuf], earlier: &Loader) -> Vec<PathBuf> {
        let mut words = BTreeSet::new();
        for file in gone {
            words.extend(lang::language_of(file).map(|language| language.import_word(file)));
        }
        if words.is_empty() {
            return Vec::new();
        }
        let is_gone_from = |language| {
            gone.iter()
                .any(|file| lang::language_of(file) == Some(language))
        };
        let compiled: Vec<_> = lang::languages()
            .filter(|language| language.files.are_compiled_together && is_gone_from(language))
            .collect();
        let gone: BTreeSet<&PathBuf> = gone.iter().collect();
        let did_import = |file: &&Path| {
            let Some((frontend, scan)) = self.importer(file) else {
                return false;
            };
            scan.imports.iter().any(|specifier| {
                let resolve = || {
                    earlier
                        .resolve(frontend.language(), file, specifier)
                        .into_file()
                };
                (compiled.contains(&frontend.language())
                    || specifier.split(['/', '.']).any(|word| words.contains(word)))
                    && resolve().is_some_and(|target| gone.contains(&target))
            })
        };
        let files = self.scans.par_iter().map(|(file, _)| &**file);
        files.filter(did_import).map(Path::to_owned).collect()
    }

    pub fn specifiers_in(&self, file: &Path) -> &[Box<str>] {
        self.importer(file).map_or(&[], |(_, scan)| &scan.imports)
    }

    /// The files, and every file that imports one of them at any remove.
    pub fn with_importers(
        &self,
        files: impl IntoIterator<Item = PathBuf>,
        loader: &Loader,
    ) -> BTreeSet<PathBuf> {
        let mut found: BTreeSet<PathBuf> = files.into_iter().collect();
        let mut frontier: Vec<PathBuf> = found.iter().cloned().collect();
        let mut modules = BTreeSet::new();
        while !frontier.is_empty() {
            let mut siblings = Vec::new();
            for file in frontier.iter().filter(|file| is_linked_by_folder(file)) {
                if modules.insert(paths::parent(file).to_owned()) {
                    siblings.extend(self.siblings_of(file));
                }
            }
            let importers = |file: &PathBuf| self.direct_importers(file, loader).to_vec();
            frontier = frontier.par_iter().flat_map_iter(importers).collect();
            frontier.append(&mut siblings);
            frontier.retain(|importer| found.insert(importer.clone()));
        }
        found
    }

    /// The files, and every file that one of them imports at any remove.
    pub fn with_imports(
        &self,
        files: &BTreeSet<PathBuf>,
        loader: &Loader,
        is_followed: impl Fn(&Path) -> bool,
    ) -> BTreeSet<PathBuf> {
        let mut found = files.clone();
        let mut pending: Vec<PathBuf> = files.iter().cloned().collect();
        let mut modules = BTreeSet::new();
        while let Some(file) = pending.pop() {
            if !is_followed(&file)
                || (is_linked_by_folder(&file) && !modules.insert(paths::parent(&file).to_owned()))
            {
                continue;
            }
            for import in self.imports_of(&file, loader) {
                if found.insert(import.clone()) {
                    pending.push(import);
                }
            }
        }
        found
    }
}

/// The imports of a compiled language are always resolved, and many of its files share a name such as `main`.
fn candidate_key<'p>(language: &Language, file: &'p Path) -> Cow<'p, str> {
    if language.files.are_compiled_together {
        file.to_string_lossy()
    } else {
        language.import_word(file).into()
    }
}

/// Spares resolving a relative import that cannot lead to a file which goes by `word`.
fn may_name(frontend: &dyn Frontend, specifier: &str, word: &str) -> bool {
    let last = specifier
        .rsplit('/')
        .next()
        .and_then(|name| name.split('.').next())
        .unwrap_or_default();
    specifier.contains(word)
        || specifier.ends_with('.')
        || last.is_empty()
        || frontend.language().files.index_stem == Some(last)
}
