//! Every file's scan, and who imports whom: enough to tell which few files need parsing.

mod roots;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scan::{Scan, scan};
use super::walk::{self, Found};
use super::{Targets, Versions};
use crate::frontend::{Loader, Target, hcl, language_of, unread_language_of, yaml};
use crate::model::{Problem, Reason, Unchecked};
use crate::source::{Memo, Range, paths};

#[derive(Default)]
pub struct Index {
    scans: FxHashMap<Arc<Path>, Scan>,
    /// By the last word of what they import. An entry may be stale, so each is resolved before it is believed.
    candidates: FxHashMap<Box<str>, Vec<Arc<Path>>>,
    package_folders: FxHashSet<PathBuf>,
    /// What a package name or an alias leads to from one package folder.
    bare_imports: Memo<(PathBuf, Box<str>), Option<PathBuf>>,
    /// Files that use Pulumi and import a file that is not there.
    with_missing_imports: FxHashSet<Arc<Path>>,
    /// The files of each Terraform module, which all see each other's names.
    modules: FxHashMap<PathBuf, BTreeSet<PathBuf>>,
    called_modules: FxHashSet<PathBuf>,
    with_moves: FxHashSet<Arc<Path>>,
    problems: Vec<Problem>,
    unchecked: FxHashMap<Arc<Path>, Unchecked>,
}

/// What one file imports: words for [`Index::candidates`], files that the walk did not find, and whether any
/// is missing.
type Links = (Vec<Box<str>>, Vec<PathBuf>, bool);

impl Index {
    pub fn build(found: Found, versions: &Versions, targets: &Targets, loader: &Loader) -> Self {
        let mut index = Self {
            package_folders: found.package_folders.into_iter().collect(),
            problems: found.problems,
            ..Self::default()
        };
        let is_in_scope = |path: &&PathBuf| {
            targets
                .scope_of(path)
                .and_then(|scope| path.strip_prefix(scope).ok())
                .is_some_and(|inside| !walk::is_in_skipped_folder(inside))
        };
        let mut files = found.files;
        files.extend(versions.not_on_disk.iter().filter(is_in_scope).cloned());
        index.add(files, targets, loader);
        index
    }

    /// Takes every program file to mention an option.
    pub fn skip_nothing(&mut self) {
        for (_, scan) in self
            .scans
            .iter_mut()
            .filter(|(file, _)| language_of(file).is_some())
        {
            (scan.mention, scan.may_declare) = (scan.mention.or(Some(0)), true);
        }
    }

    /// Scans files, again if they are known, and then the files outside the scope that they import.
    pub fn add(&mut self, mut files: Vec<PathBuf>, targets: &Targets, loader: &Loader) {
        while !files.is_empty() {
            let scanned: Vec<(Arc<Path>, Option<Scan>)> = files
                .into_par_iter()
                .map(|file| (file.as_path().into(), scan(&*loader.files, &file)))
                .collect();
            let mut added = Vec::new();
            for (file, scan) in scanned {
                self.unchecked.remove(&file);
                self.with_missing_imports.remove(&file);
                if let Some(scan) = scan.as_ref().filter(|_| is_terraform(&file)) {
                    let folder = paths::parent(&file);
                    self.modules
                        .entry(folder.to_owned())
                        .or_default()
                        .insert(file.to_path_buf());
                    self.with_moves
                        .extend((!scan.moves.is_empty()).then(|| Arc::clone(&file)));
                    self.called_modules.extend(
                        scan.imports
                            .iter()
                            .map(|source| paths::join(folder, &**source)),
                    );
                }
                let previous = match scan {
                    Some(scan) => self.scans.insert(Arc::clone(&file), scan),
                    None => self.scans.remove(&file),
                };
                added.extend(
                    self.scans
                        .contains_key(&file)
                        .then_some((file, previous.is_some())),
                );
            }
            let links: Vec<Links> = added
                .par_iter()
                .map(|(file, _)| self.links(file, targets, loader))
                .collect();
            let mut outside = BTreeSet::new();
            for ((file, was_known), (words, others, has_missing)) in added.into_iter().zip(links) {
                for word in words {
                    let importers = self.candidates.entry(word).or_default();
                    if !was_known || !importers.contains(&file) {
                        importers.push(Arc::clone(&file));
                    }
                }
                outside.extend(others);
                self.with_missing_imports
                    .extend(has_missing.then(|| Arc::clone(&file)));
                self.note_unread(file, targets, loader);
            }
            files = outside.into_iter().collect();
        }
    }

    fn bare_import(&self, file: &Path, specifier: &str, loader: &Loader) -> Option<PathBuf> {
        let folder = file
            .ancestors()
            .skip(1)
            .find(|folder| self.package_folders.contains(*folder))
            .unwrap_or(paths::parent(file));
        let resolve = || file_of(loader.resolve(file, specifier));
        self.bare_imports
            .get(&(folder.to_owned(), specifier.into()), resolve)
    }

    fn links(&self, file: &Path, targets: &Targets, loader: &Loader) -> Links {
        let (mut words, mut outside, mut has_missing) = (Vec::new(), Vec::new(), false);
        let Some(scan) = self.scans.get(file).filter(|_| !is_terraform(file)) else {
            return (words, outside, has_missing);
        };
        for specifier in &scan.imports {
            let target = if is_python(file) {
                file_of(loader.resolve(file, specifier))
            } else if specifier.starts_with('.') {
                let named = paths::join(paths::parent(file), &**specifier);
                words.push(paths::import_word(&named).into());
                let is_listed = || {
                    [named.with_extension("ts"), named.join("index.ts")]
                        .iter()
                        .any(|guess| self.scans.contains_key(guess.as_path()))
                };
                let needs_look =
                    targets.scope_of(&named).is_none() || (scan.may_declare && !is_listed());
                match needs_look.then(|| loader.resolve(file, specifier)) {
                    Some(Target::File(target)) => Some(target),
                    other => {
                        has_missing |= scan.may_declare && other == Some(Target::Missing);
                        None
                    }
                }
            } else {
                self.bare_import(file, specifier, loader)
            };
            words.extend(
                target
                    .as_deref()
                    .map(|target| paths::import_word(target).into()),
            );
            outside.extend(target.filter(|target| !self.scans.contains_key(target.as_path())));
        }
        words.sort();
        words.dedup();
        (words, outside, has_missing)
    }

    /// An option in a file that is not read as a program must not pass for checked.
    fn note_unread(&mut self, file: Arc<Path>, targets: &Targets, loader: &Loader) {
        let Some(at) = self.scans.get(&file).and_then(|scan| scan.mention) else {
            return;
        };
        let reason = match unread_language_of(&file) {
            Some(language) => Reason::UnreadLanguage(language),
            None if yaml::is_yaml(&file) && !self.is_yaml_root(&file, targets) => {
                Reason::NotAProgramFile { language: "YAML" }
            }
            None => return,
        };
        let span = loader.source(&file).map_or_else(
            |problem| problem.span,
            |source| source.span(Range::new(at, at)),
        );
        self.unchecked.insert(file, Unchecked { span, reason });
    }

    fn is_yaml_root(&self, file: &Path, targets: &Targets) -> bool {
        let Some(scan) = self
            .scans
            .get(file)
            .filter(|_| yaml::stack_name(file).is_none())
        else {
            return false;
        };
        let is_component_plugin = || {
            self.scans
                .contains_key(file.with_file_name("PulumiPlugin.yaml").as_path())
        };
        scan.may_be_yaml_program
            || (scan.mention.is_some()
                && yaml::is_yaml(file)
                && (targets.files.contains(file) || is_component_plugin()))
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.problems.iter().chain(
            self.scans
                .values()
                .filter_map(|scan| scan.problem.as_deref()),
        )
    }

    pub fn unchecked(&self) -> impl Iterator<Item = &Unchecked> {
        self.unchecked.values()
    }

    pub fn files_with_comments(&self) -> Vec<&Path> {
        self.scans
            .iter()
            .filter(|(_, scan)| scan.may_suppress)
            .map(|(file, _)| &**file)
            .collect()
    }

    /// The scanned files that were asked for, excluded or not.
    fn named<'a>(&'a self, targets: &'a Targets) -> impl Iterator<Item = &'a Path> {
        let scanned = self
            .scans
            .keys()
            .map(|file| &**file)
            .take_while(|_| !targets.folders.is_empty());
        let listed = targets
            .files
            .iter()
            .map(PathBuf::as_path)
            .filter(|file| targets.folders.is_empty() && self.scans.contains_key(*file));
        scanned.filter(|file| targets.names(file)).chain(listed)
    }

    /// The program files that are checked, and those that the configuration excludes.
    pub fn count_in(&self, targets: &Targets) -> (usize, usize) {
        let is_program = |file: &Path| {
            language_of(file).is_some() || (yaml::is_yaml(file) && self.is_yaml_root(file, targets))
        };
        let asked = self.named(targets).filter(|file| is_program(file));
        let (excluded, checked): (Vec<_>, Vec<_>) =
            asked.partition(|file| targets.settings.excludes(file));
        (checked.len(), excluded.len())
    }

    pub fn files_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = PathBuf> {
        self.scans
            .keys()
            .filter(move |file| file.starts_with(folder))
            .map(|file| file.to_path_buf())
    }

    pub fn project_files(&self) -> impl Iterator<Item = &Path> {
        self.scans
            .iter()
            .filter(|(_, scan)| scan.is_project_file)
            .map(|(file, _)| &**file)
    }

    pub fn transform_files(&self) -> BTreeSet<PathBuf> {
        self.scans
            .iter()
            .filter(|(_, scan)| scan.registers_transform)
            .map(|(file, _)| file.to_path_buf())
            .collect()
    }

    fn module_of(&self, file: &Path) -> impl Iterator<Item = PathBuf> {
        is_terraform(file)
            .then(|| self.modules.get(paths::parent(file)))
            .flatten()
            .into_iter()
            .flatten()
            .cloned()
    }

    /// Also for one in a `modules` folder, whose callers may be in another repository.
    pub fn is_called_module(&self, folder: &Path) -> bool {
        self.called_modules.contains(folder) || paths::file_name(paths::parent(folder)) == "modules"
    }

    /// Of every Terraform file, since a caller's caller can move a resource too.
    pub fn moves_by_callers(&self, folder: &Path) -> Vec<&str> {
        if !self.called_modules.contains(folder) {
            return Vec::new();
        }
        let scans = self
            .with_moves
            .iter()
            .filter_map(|file| self.scans.get(file));
        scans
            .flat_map(|scan| &scan.moves)
            .map(|target| &**target)
            .collect()
    }

    fn imports_of(
        &self,
        file: &Path,
        loader: &Loader,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<PathBuf> {
        if is_terraform(file) {
            return self.module_of(file).collect();
        }
        let specifiers = self
            .scans
            .get(file)
            .into_iter()
            .flat_map(|scan| &scan.imports)
            .filter(|specifier| is_wanted(specifier));
        let resolve = |specifier: &str| match (specifier.starts_with('.') || is_python(file))
            .then(|| loader.resolve(file, specifier))
        {
            Some(Target::File(target)) => Some(target),
            Some(_) => None,
            None => self.bare_import(file, specifier, loader),
        };
        specifiers
            .filter_map(|specifier| resolve(specifier))
            .collect()
    }

    fn importers_of<'a>(
        &'a self,
        file: &'a Path,
        loader: &'a Loader,
    ) -> impl Iterator<Item = PathBuf> {
        let word = paths::import_word(file);
        let may_name_it = move |specifier: &str| {
            !specifier.starts_with('.')
                || specifier.contains(word)
                || specifier.ends_with('.')
                || matches!(word_of(specifier), "" | "index")
        };
        let candidates = self.candidates.get(word).into_iter().flatten();
        candidates
            .filter(move |importer| {
                self.imports_of(importer, loader, may_name_it)
                    .iter()
                    .any(|target| target == file)
            })
            .map(|importer| importer.to_path_buf())
            .chain(self.module_of(file))
    }

    /// The files, and every file that imports one of them at any remove.
    pub fn with_importers(
        &self,
        files: impl IntoIterator<Item = PathBuf>,
        loader: &Loader,
    ) -> BTreeSet<PathBuf> {
        let mut found: BTreeSet<PathBuf> = files.into_iter().collect();
        let mut frontier: Vec<PathBuf> = found.iter().cloned().collect();
        while !frontier.is_empty() {
            frontier = frontier
                .par_iter()
                .flat_map_iter(|file| self.importers_of(file, loader))
                .collect();
            frontier.retain(|importer| found.insert(importer.clone()));
        }
        found
    }

    /// The files, and every file that one of them imports at any remove.
    fn with_imports(
        &self,
        files: &BTreeSet<PathBuf>,
        loader: &Loader,
        is_followed: impl Fn(&Path) -> bool,
    ) -> BTreeSet<PathBuf> {
        let mut found = files.clone();
        let mut pending: Vec<PathBuf> = files.iter().cloned().collect();
        while let Some(file) = pending.pop() {
            let imports = if is_followed(&file) {
                self.imports_of(&file, loader, |_| true)
            } else {
                Vec::new()
            };
            pending.extend(
                imports
                    .into_iter()
                    .filter(|import| found.insert(import.clone())),
            );
        }
        found
    }
}

fn word_of(specifier: &str) -> &str {
    specifier
        .rsplit('/')
        .next()
        .and_then(|name| name.split('.').next())
        .unwrap_or_default()
}

fn is_terraform(file: &Path) -> bool {
    hcl::is_source(paths::file_name(file))
}

fn is_python(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "py")
}

fn file_of(target: Target) -> Option<PathBuf> {
    if let Target::File(file) = target {
        Some(file)
    } else {
        None
    }
}
