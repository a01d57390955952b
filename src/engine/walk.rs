//! Lists the files that may hold programs, honouring ignore files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::Targets;
use super::own_ignores::OwnIgnores;
use crate::ir::project::stack_name;
use crate::lang::{self, roots, unread_language_of};
use crate::model::Problem;
use crate::policy::CONFIG_FILE;
use crate::source::{SourceFile, paths};

/// Besides those of the languages. Other hidden folders are looked through: `.infra` is a common home for a program.
const SKIPPED_FOLDERS: [&str; 4] = [".git", ".hg", ".cache", ".pulumi"];

#[derive(Default)]
pub struct Found {
    pub files: Vec<PathBuf>,
    /// Folders below which imports may resolve in another way.
    pub package_folders: Vec<PathBuf>,
    pub configs: Vec<PathBuf>,
    /// Text in no language that is read. It may hold the names of other files.
    pub plain_data: Vec<PathBuf>,
    /// Symbolic links, to files or folders.
    pub links: Vec<PathBuf>,
    pub problems: Vec<Problem>,
}

pub fn is_wanted(path: &Path) -> bool {
    lang::frontend_of(path).is_some() || stack_name(path).is_some()
}

/// Also the files that are searched only to say that their options were not checked.
pub fn is_searched(path: &Path) -> bool {
    is_wanted(path) || unread_language_of(path).is_some()
}

pub fn is_in_skipped_folder(relative: &Path) -> bool {
    relative
        .iter()
        .filter_map(|step| step.to_str())
        .any(|step| {
            SKIPPED_FOLDERS.contains(&step)
                || lang::languages().any(|language| language.files.skipped_folders.contains(&step))
        })
}

pub fn steers_imports(path: &Path) -> bool {
    let name = paths::file_name(path);
    // Such as a base that another extends, which has a further word before its extension.
    let is_variant_of = |usual: &str| {
        name.split('.').next() == usual.split('.').next()
            && name.rsplit('.').next() == usual.rsplit('.').next()
    };
    lang::languages().any(|language| {
        language
            .files
            .import_settings
            .iter()
            .any(|usual| is_variant_of(usual))
    })
}

fn failed_path(error: &ignore::Error) -> Option<&Path> {
    match error {
        ignore::Error::WithPath { path, .. } => Some(path),
        ignore::Error::WithDepth { err, .. } => failed_path(err),
        _ => None,
    }
}

fn is_kept(entry: &Result<DirEntry, ignore::Error>) -> bool {
    let Ok(entry) = entry else {
        return true;
    };
    if entry.file_type().is_some_and(|kind| kind.is_dir()) {
        return false;
    }
    is_searched(entry.path())
        || steers_imports(entry.path())
        || entry.file_name() == CONFIG_FILE
        || entry.path_is_symlink()
        || is_plain_data(entry.path())
}

pub fn is_plain_data(path: &Path) -> bool {
    const ENDINGS: [&str; 9] = [
        "cfg",
        "conf",
        "csv",
        "env",
        "ini",
        "properties",
        "toml",
        "txt",
        "xml",
    ];
    path.extension()
        .is_some_and(|own| ENDINGS.iter().any(|ending| own == *ending))
}

fn entries(builder: &WalkBuilder) -> Vec<Result<DirEntry, ignore::Error>> {
    // The parallel walker's idle threads sleep a millisecond at a time, which a small project would notice.
    const SMALL: usize = 64;
    let first: Vec<_> = builder.build().take(SMALL).collect();
    if first.len() < SMALL {
        return first.into_iter().filter(is_kept).collect();
    }
    let (sender, receiver) = mpsc::channel();
    builder.build_parallel().run(|| {
        let sender = sender.clone();
        Box::new(move |entry| {
            if is_kept(&entry) && sender.send(entry).is_err() {
                WalkState::Quit
            } else {
                WalkState::Continue
            }
        })
    });
    drop(sender);
    receiver.into_iter().collect()
}

/// A Terraform root's variable files, and a module's callers, may lie anywhere in the repository.
pub fn add_surroundings<'p>(
    found: &mut Found,
    changed: impl Iterator<Item = &'p PathBuf>,
    targets: &mut Targets,
    current: &Path,
) {
    let changed: Vec<&PathBuf> = changed.filter(|file| roots::is_of_layout(file)).collect();
    let own = found.files.iter().filter(|file| roots::is_of_layout(file));
    let scopes: BTreeSet<&Path> = own
        .chain(changed)
        .filter_map(|file| targets.scope_of(file))
        .collect();
    let mut tops = BTreeSet::new();
    for scope in scopes {
        let is_file = targets.files.contains(scope);
        let top = Targets::top_of(if is_file { paths::parent(scope) } else { scope }, current);
        if targets.scope_of(top).is_none() {
            tops.insert(top.to_owned());
        }
    }
    if tops.is_empty() {
        return;
    }
    let around = Targets {
        scopes: tops.into_iter().collect(),
        ..Targets::default()
    };
    let outer = files_in(&around, None);
    let is_outside = |path: &PathBuf| targets.scope_of(path).is_none();
    let files = outer
        .files
        .into_iter()
        .filter(|file| roots::is_of_layout(file));
    found.files.extend(files.filter(is_outside));
    found
        .links
        .extend(outer.links.into_iter().filter(is_outside));
    targets.surroundings = around.scopes;
}

/// In a confined walk, only the ignore files that lie inside the repository count.
#[expect(
    clippy::disallowed_methods,
    reason = "a version adds the files that the disk lacks"
)]
pub fn files_in(targets: &Targets, confined_to: Option<&Path>) -> Found {
    let is_untrusted = confined_to.is_some();
    let mut found = Found {
        files: targets
            .files
            .iter()
            .filter(|file| is_searched(file))
            .cloned()
            .collect(),
        ..Found::default()
    };
    // A folder that is asked for by name is walked even if an ignore file covers it.
    let mut roots = targets.scopes.iter().chain(
        targets
            .folders
            .iter()
            .filter(|folder| !targets.scopes.contains(folder)),
    );
    let Some(first) = roots.next() else {
        return found;
    };
    let mut builder = WalkBuilder::new(first);
    for root in roots {
        builder.add(root);
    }
    let is_in_repository = first.ancestors().any(|folder| folder.join(".git").exists());
    builder
        .standard_filters(!is_untrusted)
        .hidden(false)
        .require_git(is_in_repository)
        .parents(is_in_repository && !is_untrusted);
    builder.threads(rayon::current_num_threads().min(12));
    let own_ignores = confined_to.map(OwnIgnores::new);
    builder.filter_entry(move |entry| {
        let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
        let is_ignored = || {
            own_ignores
                .as_ref()
                .is_some_and(|ignores| ignores.covers(entry.path(), is_folder))
        };
        entry.depth() == 0 || !(is_in_skipped_folder(Path::new(entry.file_name())) || is_ignored())
    });
    for entry in entries(&builder) {
        if let Ok(entry) = &entry
            && entry.path_is_symlink()
        {
            found.links.push(entry.path().to_owned());
        }
        match entry {
            Ok(entry) if entry.file_name() == CONFIG_FILE => found.configs.push(entry.into_path()),
            Ok(entry) if steers_imports(entry.path()) => found
                .package_folders
                .push(paths::parent(entry.path()).to_owned()),
            Ok(entry) if is_searched(entry.path()) => found.files.push(entry.into_path()),
            Ok(entry) if is_plain_data(entry.path()) => found.plain_data.push(entry.into_path()),
            Ok(_) => {}
            Err(error) => {
                if let Some(path) = failed_path(&error)
                    && let Some(cause) = error.io_error()
                {
                    let start = SourceFile::new(path, "").start();
                    let cause = format!("cannot list it: {}", cause.kind());
                    found.problems.push(Problem::new(start, cause));
                }
            }
        }
    }
    found
}
