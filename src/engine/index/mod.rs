//! Every file's scan, and who imports whom: enough to tell which few files need parsing.

mod imports;
mod roots;

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::scan::{FileScan, scan};
use super::walk::{self, Found};
use super::{Targets, Versions};
use crate::ir::{Loader, Scan, Standing};
use crate::lang::{self, Reads};
use crate::model::{Linking, Problem, Reason, Unchecked};
use crate::source::{Memo, Range, paths};

#[derive(Default)]
pub struct Index {
    scans: FxHashMap<Arc<Path>, FileScan>,
    /// The keys of `scans`.
    sorted_files: OnceLock<Vec<Arc<Path>>>,
    /// By the last word of what they import. An entry may be stale, so each is resolved before it is believed.
    candidates: FxHashMap<Box<str>, Vec<Arc<Path>>>,
    package_folders: FxHashSet<PathBuf>,
    /// What a package name or an alias leads to from one package folder.
    package_imports: Memo<(PathBuf, Box<str>), Option<PathBuf>>,
    /// The importers of each file that was asked about since the last change.
    importers: Memo<OsString, Arc<[PathBuf]>>,
    /// The files that may declare a resource, with all that import them.
    leading_to_resources: Memo<(), Arc<BTreeSet<PathBuf>>>,
    /// By importer, what those of its imports lead to that take a search.
    searched: Memo<OsString, Arc<[PathBuf]>>,
    /// Files that use Pulumi and import a file that is not there.
    with_missing_imports: FxHashSet<Arc<Path>>,
    /// By folder, the files that all see each other's names.
    modules: FxHashMap<PathBuf, BTreeSet<PathBuf>>,
    called_modules: FxHashSet<PathBuf>,
    /// Only an edit makes it matter what programs read.
    finds_reads: bool,
    plain_data: Vec<PathBuf>,
    problems: Vec<Problem>,
    unchecked: FxHashMap<Arc<Path>, Unchecked>,
}

/// Of the program files that were asked for.
#[derive(Default)]
pub struct FileCount {
    pub checked: usize,
    /// Left out by the configuration.
    pub excluded: usize,
}

impl Index {
    pub fn build(found: Found, versions: &Versions, targets: &Targets, loader: &Loader) -> Self {
        let mut index = Self {
            package_folders: found.package_folders.into_iter().collect(),
            plain_data: found.plain_data,
            problems: found.problems,
            finds_reads: versions
                .revision
                .as_ref()
                .is_some_and(|revision| !revision.changed.is_empty()),
            ..Self::default()
        };
        let mut files = found.files;
        for path in &versions.not_on_disk {
            if let Some(scope) = targets.scope_of(path)
                && let Ok(inside) = path.strip_prefix(scope)
                && !walk::is_in_skipped_folder(inside)
            {
                files.push(path.clone());
            }
        }
        index.add(files, targets, loader);
        index
    }

    /// Takes every program file to mention an option.
    pub fn skip_nothing(&mut self) {
        for (file, scan) in &mut self.scans {
            if lang::is_source(file) {
                scan.mention.get_or_insert(0);
                scan.code.may_declare = true;
                scan.may_use_chance = true;
            }
        }
    }

    /// Scans files, again if they are known, and then the files outside the scope that they import.
    pub fn add(&mut self, mut files: Vec<PathBuf>, targets: &Targets, loader: &Loader) {
        while !files.is_empty() {
            let scanned: Vec<(Arc<Path>, Option<FileScan>)> = files
                .into_par_iter()
                .map(|file| {
                    let mut scan = scan(&*loader.files, &file, self.finds_reads);
                    if let Some(FileScan {
                        frontend: Some(frontend),
                        code,
                        ..
                    }) = &mut scan
                        && frontend.language().files.are_compiled_together
                    {
                        let implied = loader.implied_imports(frontend.language(), &file);
                        code.may_declare |= loader.brings_sdk(frontend.language(), &file);
                        code.imports = code.imports.iter().cloned().chain(implied).collect();
                    }
                    (file.as_path().into(), scan)
                })
                .collect();
            let mut added = Vec::new();
            for (file, scan) in scanned {
                // Most keystrokes change no link.
                let earlier = self.scans.get(&file);
                if !earlier
                    .zip(scan.as_ref())
                    .is_some_and(|(earlier, scan)| earlier.is_linked_like(scan))
                {
                    (self.importers, self.leading_to_resources) = Default::default();
                }
                self.unchecked.remove(&file);
                self.searched.forget(&file.as_os_str().to_owned());
                self.with_missing_imports.remove(&file);
                let Some(scan) = scan else {
                    self.scans.remove(&file);
                    self.sorted_files.take();
                    continue;
                };
                self.note_module(&file, &scan);
                let was_known = self.scans.insert(Arc::clone(&file), scan).is_some();
                if !was_known {
                    self.sorted_files.take();
                }
                added.push((file, was_known));
            }
            let links: Vec<_> = added
                .par_iter()
                .map(|(file, _)| self.links(file, targets, loader))
                .collect();
            let mut outside = BTreeSet::new();
            for ((file, was_known), links) in added.into_iter().zip(links) {
                for word in links.words {
                    let importers = self.candidates.entry(word).or_default();
                    if !was_known || !importers.contains(&file) {
                        importers.push(Arc::clone(&file));
                    }
                }
                outside.extend(links.outside);
                if links.has_missing {
                    self.with_missing_imports.insert(Arc::clone(&file));
                }
                self.note_unread(file, targets, loader);
            }
            files = outside.into_iter().collect();
        }
    }

    fn note_module(&mut self, file: &Arc<Path>, scan: &FileScan) {
        if scan.linking() != Some(Linking::ByFolder) {
            return;
        }
        let folder = paths::parent(file);
        self.modules
            .entry(folder.to_owned())
            .or_default()
            .insert(file.to_path_buf());
        for source in &scan.code.imports {
            self.called_modules.insert(paths::join(folder, &**source));
        }
    }

    fn has_file(&self, file: &Path) -> bool {
        self.scans.contains_key(file)
    }

    /// An option in a file that is not read as a program must not pass for checked.
    fn note_unread(&mut self, file: Arc<Path>, targets: &Targets, loader: &Loader) {
        let Some(at) = self.scans.get(&file).and_then(|scan| scan.mention) else {
            return;
        };
        let reason = match (
            lang::unread_language_of(&file),
            self.standing(&file, targets, loader),
        ) {
            (Some(unread), _) => Reason::UnreadLanguage(unread.name),
            (None, Some(Standing::NotLoaded(reason))) => reason,
            _ => return,
        };
        let span = loader.source(&file).map_or_else(
            |problem| problem.span,
            |source| source.span(Range::new(at, at)),
        );
        self.unchecked.insert(file, Unchecked { span, reason });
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
    pub fn named<'a>(&'a self, targets: &'a Targets) -> Vec<&'a Path> {
        if targets.folders.is_empty() {
            return targets
                .files
                .iter()
                .map(PathBuf::as_path)
                .filter(|file| self.has_file(file))
                .collect();
        }
        self.scans
            .keys()
            .map(|file| &**file)
            .filter(|file| targets.names(file))
            .collect()
    }

    pub fn count_in(&self, targets: &Targets, loader: &Loader) -> FileCount {
        let mut count = FileCount::default();
        for file in self.named(targets) {
            let is_program = lang::is_source(file)
                || self.standing(file, targets, loader) == Some(Standing::Program);
            if !is_program {
                continue;
            }
            if targets.settings.excludes(file) {
                count.excluded += 1;
            } else {
                count.checked += 1;
            }
        }
        count
    }

    pub fn files_below(&self, folder: &Path) -> Vec<PathBuf> {
        let sorted = self.sorted_files.get_or_init(|| {
            let mut files: Vec<Arc<Path>> = self.scans.keys().cloned().collect();
            files.sort_unstable();
            files
        });
        let first = sorted.partition_point(|file| **file < *folder);
        let below = sorted[first..]
            .iter()
            .take_while(|file| file.starts_with(folder));
        below.map(|file| file.to_path_buf()).collect()
    }

    pub fn project_files(&self) -> impl Iterator<Item = &Path> {
        self.scans
            .iter()
            .filter(|(_, scan)| scan.is_project_file)
            .map(|(file, _)| &**file)
    }

    /// Those that only parsing can show to have a program that is read.
    pub fn doubtful_project_files(&self) -> impl Iterator<Item = &Path> {
        self.scans
            .iter()
            .filter(|(_, scan)| scan.is_project_file && !scan.has_read_runtime)
            .map(|(file, _)| &**file)
    }

    /// Those that mention the tool, or may be a program by themselves.
    pub fn declaring_files(&self) -> impl Iterator<Item = &Path> {
        let declaring = self.scans.iter().filter(|(_, scan)| scan.code.may_declare);
        declaring.map(|(file, _)| &**file)
    }

    pub fn readers(&self) -> impl Iterator<Item = (&Path, Reads)> {
        self.scans.iter().map(|(file, scan)| (&**file, scan.reads))
    }

    /// The folders whose files share their names.
    pub fn module_folders(&self) -> impl Iterator<Item = &Path> {
        self.modules.keys().map(PathBuf::as_path)
    }

    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.scans.keys().map(|file| &**file)
    }

    /// Also the data that is not scanned.
    pub fn text_files(&self) -> impl Iterator<Item = &Path> {
        self.files()
            .chain(self.plain_data.iter().map(PathBuf::as_path))
    }

    /// The files of the folders that share their names.
    pub fn module_files(&self) -> impl Iterator<Item = (&Path, &Scan)> {
        let files = self.modules.values().flatten();
        files.filter_map(|file| Some((file.as_path(), &self.scans.get(file.as_path())?.code)))
    }

    pub fn transform_files(&self) -> BTreeSet<PathBuf> {
        self.scans
            .iter()
            .filter(|(_, scan)| scan.code.registers_transform)
            .map(|(file, _)| file.to_path_buf())
            .collect()
    }

    pub fn may_be_called(&self, folder: &Path) -> bool {
        self.called_modules.contains(folder)
    }
}
