//! The two versions that a check compares.

mod error;
mod folder;
mod git;
mod merges;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use self::error::BaseError;

use super::project::TOOL_VERSIONS;
use super::units::Unit;
use super::{Error, Options, Targets, walk};
use crate::catalog;
use crate::ir::{Deployment, Loader};
use crate::model::Program;
use crate::plan::State;
use crate::source::{Change, Disk, Files, MAX_FILE_BYTES, Memo, Overlay, Stored, paths};

/// What edits are measured against.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Base {
    /// The work tree against HEAD, if there is one.
    #[default]
    Head,
    /// The work tree against the merge base of this revision and HEAD.
    Revision(String),
    /// The commit `to` against its merge base with `from`, whatever the work tree holds.
    Range {
        /// The earlier revision.
        from: String,
        /// The revision that is checked.
        to: String,
    },
    /// The index against HEAD, whatever the work tree holds.
    Staged,
    /// A folder that holds the earlier version of the folder that is checked.
    Folder(PathBuf),
    /// The output of `pulumi stack export`, or a checkpoint file.
    State(PathBuf),
    /// No edit checks.
    None,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EditCheck {
    /// With what a report calls the base.
    Against(String),
    Skipped(Skip),
}

/// Why edits were not checked.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Skip {
    #[error("--no-base")]
    NotAsked,
    #[error("no commit yet")]
    NoCommit,
    #[error("the audit has no --base or --since")]
    Audit,
    #[error(transparent)]
    NoHead(BaseError),
}

pub struct Revision {
    pub files: Arc<dyn Files>,
    /// Every file that may differ from the current one, also by the names that links give it.
    pub changed: BTreeSet<PathBuf>,
    /// Those that the base has at another commit. `files` holds them as they are now.
    pub submodules: Vec<PathBuf>,
    /// For an audit of a part of a repository: a file of the rest that differs, and is not read.
    pub edited_outside: Option<PathBuf>,
    /// The roots of the git repositories that it was read from.
    pub repositories: Vec<PathBuf>,
    /// For a base that is a folder: the folder that is checked, and its earlier copy.
    copy: Option<[PathBuf; 2]>,
    pub loader: OnceLock<Loader>,
    /// For an editor, which compares with the same base at every keystroke.
    pub programs: Option<Memo<Evaluation, Arc<Program>>>,
}

/// What a program of the base is evaluated from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Evaluation {
    pub unit: Unit,
    pub stack: Option<String>,
    pub roots: BTreeSet<PathBuf>,
    pub edited: BTreeSet<PathBuf>,
    pub deployment: Option<Deployment>,
}

impl Revision {
    fn new(files: Overlay, repositories: Vec<PathBuf>) -> Self {
        Self {
            changed: files.changed_paths().cloned().collect(),
            files: Arc::new(files),
            submodules: Vec::new(),
            edited_outside: None,
            repositories,
            copy: None,
            loader: OnceLock::new(),
            programs: None,
        }
    }

    /// Unlike `files`, it does not take a file outside what is compared to be in both versions.
    pub fn has_own(&self, file: &Path) -> bool {
        match &self.copy {
            Some([root, earlier]) => file
                .strip_prefix(root)
                .is_ok_and(|inside| Disk::default().is_file(&earlier.join(inside))),
            None => self.files.is_file(file),
        }
    }

    /// For files whose current text is not saved. Those that had no change on the disk are the base's.
    pub(super) fn keep_saved(&mut self, unsaved: &[PathBuf]) {
        if unsaved.is_empty() {
            return;
        }
        let mut files = Overlay::new(Arc::clone(&self.files));
        for path in unsaved {
            if self.changed.insert(path.clone()) {
                files.set(path.clone(), Change::Stored(Stored::Disk(path.clone())));
            }
        }
        self.files = Arc::new(files);
    }

    pub fn changed_below<'a>(&'a self, path: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        self.changed
            .range(path.to_owned()..)
            .take_while(move |changed| changed.starts_with(path))
    }

    /// Whether anything at or below the path may differ, also behind a link.
    pub fn has_changed(&self, path: &Path) -> bool {
        let is_changed = |path: &Path| self.changed_below(path).next().is_some();
        is_changed(path)
            || path.ancestors().any(|above| self.changed.contains(above))
            || self
                .files
                .follow_links(path)
                .is_some_and(|real| is_changed(&real))
    }

    /// A file that changes behind a link changes under the link's name too.
    pub(super) fn add_aliases(&mut self, links: &[PathBuf], current: &dyn Files) {
        if self.changed.is_empty() {
            return;
        }
        let mut aliases = Vec::new();
        for link in links {
            let targets = [current.follow_links(link), self.files.follow_links(link)];
            for real in targets.iter().flatten() {
                for changed in self.changed_below(real) {
                    aliases.extend(
                        changed
                            .strip_prefix(real)
                            .map(|inside| paths::join(link, inside)),
                    );
                }
            }
        }
        self.changed.extend(aliases);
    }
}

pub struct Versions {
    pub current: Arc<dyn Files>,
    /// Files of the current version that a walk of the disk may not find.
    pub not_on_disk: Vec<PathBuf>,
    pub revision: Option<Revision>,
    pub state: Option<State>,
    pub edit_check: EditCheck,
}

/// Whether the file is a program, its settings or a manifest. Any other matters only if a program reads it.
pub fn may_matter(path: &Path) -> bool {
    may_be_evaluated(path) || catalog::is_manifest(path) || paths::file_name(path) == TOOL_VERSIONS
}

fn size_limit(path: &Path) -> u64 {
    catalog::size_limit(path).unwrap_or(MAX_FILE_BYTES)
}

/// Programs also read JSON. An edit to any other file only changes the schema or CLI that they are checked against.
fn may_be_evaluated(path: &Path) -> bool {
    walk::is_wanted(path)
        || (paths::file_name(path).ends_with(".json")
            && !paths::file_name(path).ends_with("lock.json"))
}

impl Versions {
    fn without_base(current: Arc<dyn Files>, edit_check: EditCheck) -> Self {
        Self {
            current,
            not_on_disk: Vec::new(),
            revision: None,
            state: None,
            edit_check,
        }
    }

    pub fn load(options: &Options, targets: &Targets, disk: Arc<dyn Files>) -> Result<Self, Error> {
        let base = &options.base;
        match base {
            Base::None => Ok(Self::without_base(disk, EditCheck::Skipped(Skip::NotAsked))),
            Base::State(path) => {
                let state = State::read(path).map_err(|cause| Error::State {
                    path: path.clone(),
                    cause,
                })?;
                Ok(Self {
                    state: Some(state),
                    ..Self::without_base(disk, EditCheck::Against("the state".into()))
                })
            }
            Base::Folder(path) => Ok(folder::versions(path, targets, disk)?),
            Base::Head | Base::Revision(_) | Base::Range { .. } | Base::Staged => {
                Ok(git::versions(options, targets, disk)?)
            }
        }
    }
}
