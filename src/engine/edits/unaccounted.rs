//! Changed files that a program is not seen to read, but that its text names. Code that is not followed, or the
//! deployment tool, may then be reading them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::comparison::Comparison;
use super::reach::steers_project;
use super::unfollowed::{CODE_KEYS, value_of};
use crate::catalog::is_manifest;
use crate::engine::walk;
use crate::lang::{self, unread};
use crate::model::{Program, Reason, Unchecked};
use crate::policy::CONFIG_FILE;
use crate::source::{Files, paths};

/// Only so many files that the program reads as data are searched for the names of others.
const MAX_DATA_FILES: usize = 200;

/// The files and folders that some text names.
#[derive(Default)]
struct Named {
    /// With all that starts with one of them. A name may end where a pattern or a computed part begins.
    starts: BTreeSet<PathBuf>,
    /// In whatever folder of the unit.
    file_names: BTreeSet<String>,
    /// Given as the value of something like `sourceDir`, so that even source in them is data.
    folders: BTreeSet<PathBuf>,
}

impl Named {
    /// A name may count from the folder of the text, or from the unit's.
    fn add(&mut self, text: &str, folder: &Path, root: &Path) {
        let mut previous = "";
        for word in text.split(|c: char| c.is_whitespace() || "\"'`(),=[]".contains(c)) {
            if word.is_empty() {
                continue;
            }
            let key = std::mem::replace(&mut previous, word).trim_end_matches(':');
            if (key.ends_with("Dir") || key.ends_with("_dir"))
                && !root.starts_with(paths::join(root, word))
            {
                self.folders.insert(paths::join(root, word));
            }
            let word = word.strip_prefix("file:").unwrap_or(word);
            if !word.contains(['/', '.']) || word.contains(':') {
                continue;
            }
            let last = word.rsplit('/').next().unwrap_or(word);
            if last.contains('.') {
                self.file_names.insert(last.to_owned());
            }
            // A computed start is taken for one of the two folders.
            let written = word.split_once("}/").map_or(word, |(_, rest)| rest);
            let plain = match written.find(['*', '{', '$']) {
                Some(at) => written[..at]
                    .rsplit_once('/')
                    .map_or("", |(folder, _)| folder),
                None if word.contains('/') => written,
                None => continue,
            };
            for start in [folder, root] {
                let named = paths::join(start, plain);
                if !root.starts_with(&named) && !folder.starts_with(&named) {
                    self.starts.insert(named);
                }
            }
        }
    }

    fn has(&self, file: &Path, root: &Path) -> bool {
        file.ancestors().any(|above| self.starts.contains(above))
            || (file.starts_with(root) && self.file_names.contains(paths::file_name(file)))
    }
}

impl Comparison<'_> {
    pub(super) fn unaccounted_files(&self, old: &Program, new: &Program) -> Vec<Unchecked> {
        let (side, root) = (&self.pair.new, &self.pair.new.project.unit.root);
        // A module's arguments already stand for the files that they name.
        if side.project.unit.is_module() {
            return Vec::new();
        }
        let read: BTreeSet<&Path> = [old, new]
            .iter()
            .flat_map(|program| program.files.iter().chain(&program.data_files))
            .map(PathBuf::as_path)
            .collect();
        let is_unread = |file: &&PathBuf| {
            may_be_input(file) && !file.ancestors().any(|above| read.contains(above))
        };
        if !self.revision.changed.iter().any(|file| is_unread(&file))
            || !self.pair.old.exists()
            || !side.exists()
        {
            return Vec::new();
        }
        // Source that the program does not import counts only where the project file has it run as a plugin.
        let mut plugins = Named::default();
        if let Some(project) = &side.project.file {
            for value in CODE_KEYS
                .into_iter()
                .filter_map(|key| value_of(project, key))
            {
                plugins.add(value.text(), root, root);
            }
        }
        let data = named_by(new, root, &*side.loader.files);
        let places = plugins
            .starts
            .iter()
            .chain(&data.starts)
            .chain(&data.folders)
            .chain([root]);
        let mut changed: BTreeSet<&PathBuf> = places
            .flat_map(|place| self.revision.changed_below(place))
            .collect();
        if new.files.iter().any(|file| has_search_path(file)) && !new.unread_packages.is_empty() {
            changed.extend(
                self.revision
                    .changed
                    .iter()
                    .filter(|file| may_be_imported(file, new)),
            );
        }
        if !new.data_file_ends.is_empty() {
            changed.extend(
                self.revision
                    .changed
                    .iter()
                    .filter(|file| has_known_end(file, new)),
            );
        }
        let mut gaps = Vec::new();
        for file in changed.into_iter().filter(is_unread) {
            let is_named = plugins.has(file, root)
                || file.ancestors().any(|above| data.folders.contains(above))
                || has_known_end(file, new)
                || if lang::is_source(file) {
                    may_be_imported(file, new)
                } else {
                    data.has(file, root)
                };
            if is_named {
                gaps.push(Unchecked::of_file(file, Reason::UnaccountedFile));
            } else if is_in_reach(file, root, new) {
                gaps.push(Unchecked::of_file(file, Reason::FileInReach));
            }
        }
        gaps
    }
}

fn has_known_end(file: &Path, program: &Program) -> bool {
    let mut ends = program.data_file_ends.iter();
    ends.any(|end| !end.is_empty() && file.ends_with(end))
}

/// A command may open any file below its working folder. A package looks for its settings in that folder itself.
fn is_in_reach(file: &Path, root: &Path, program: &Program) -> bool {
    let Ok(inside) = file.strip_prefix(root) else {
        return false;
    };
    // Hidden ones belong to the tools of the repository.
    let is_environment = paths::file_name(file) == ".env";
    if unread::is_tool_settings(file)
        || (inside.to_string_lossy().starts_with('.') && !is_environment)
    {
        return false;
    }
    let is_data = !lang::is_source(file)
        && !is_manifest(file)
        && (is_environment || walk::is_plain_data(file) || walk::is_wanted(file));
    let is_settings = is_data && paths::parent(file) == root && !unread::is_command_settings(file);
    program.runs_command || (is_settings && !program.unread_packages.is_empty())
}

/// A package that no import path leads to may still be the repository's own, through the environment.
fn may_be_imported(file: &Path, program: &Program) -> bool {
    program
        .unread_packages
        .iter()
        .any(|package| is_of_package(file, &package.name))
}

pub(super) fn has_search_path(file: &Path) -> bool {
    lang::language_of(file).is_some_and(|language| language.files.has_search_path)
}

pub(super) fn is_of_package(file: &Path, package: &str) -> bool {
    has_search_path(file) && paths::parent(file).iter().any(|folder| folder == package)
}

/// Settings and manifests are compared in other ways. Any text file may be a manifest, and few are.
pub(super) fn may_be_input(file: &Path) -> bool {
    let is_text = file.extension().is_some_and(|ending| ending == "txt")
        && !paths::file_name(file).contains("requirements");
    unread::may_be_code(file)
        && (is_text || !is_manifest(file))
        && !steers_project(file)
        && !walk::steers_imports(file)
        && paths::file_name(file) != CONFIG_FILE
}

fn named_by(program: &Program, root: &Path, files: &dyn Files) -> Named {
    let mut named = Named::default();
    let mut texts: BTreeSet<PathBuf> = program.files.iter().cloned().collect();
    // Such as a kustomization, which lists its bases.
    let data = program.data_files.iter().flat_map(|path| {
        if files.is_file(path) {
            vec![path.clone()]
        } else {
            files.list(path)
        }
    });
    texts.extend(
        data.filter(|file| lang::frontend_of(file).is_some())
            .take(MAX_DATA_FILES),
    );
    for path in texts {
        if let Ok(file) = files.source(&path) {
            for line in file
                .text
                .split(['\n', ';'])
                .map(str::trim_start)
                .filter(|line| !is_import_or_comment(line))
            {
                named.add(line, paths::parent(&path), root);
            }
        }
    }
    for manifest in files
        .list(root)
        .into_iter()
        .filter(|path| is_manifest(path))
    {
        if let Ok(file) = files.source(&manifest) {
            for line in file.text.lines().filter(|line| line.contains("\"file:")) {
                named.add(line, root, root);
            }
        }
    }
    // A package may by convention read the folder of its own name, as npm's `config` does.
    for package in &program.unread_packages {
        named.starts.insert(root.join(&*package.name));
    }
    named
}

pub(super) fn is_import_or_comment(line: &str) -> bool {
    ["import ", "from ", "} from ", "#", "//", "* "]
        .iter()
        .any(|start| line.starts_with(start))
}
