//! The two versions that a check compares.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::units::Unit;
use super::{Error, Targets, walk};
use crate::catalog;
use crate::ir::Loader;
use crate::model::Program;
use crate::plan::State;
use crate::source::git::{Blob, Content, GitError, Repository};
use crate::source::{Disk, Files, MAX_FILE_BYTES, Memo, Overlay, paths};

/// What edits are measured against.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Base {
    /// The work tree against HEAD, if there is one.
    #[default]
    Head,
    /// The work tree against the merge base of this revision and HEAD.
    Revision(String),
    /// The index against HEAD, whatever the work tree holds.
    Staged,
    /// A folder that holds the earlier version of the folder that is checked.
    Folder(PathBuf),
    /// The output of `pulumi stack export`, or a checkpoint file.
    State(PathBuf),
    /// No edit checks.
    None,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BaseError {
    #[error("the base folder {} does not exist", .0.display())]
    NoSuchFolder(PathBuf),
    #[error("--base-dir stands for one folder, so the paths to check must lie in one")]
    SeveralFolders,
    #[error("not a git repository")]
    NoRepository,
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("the base `{0}` does not exist in this repository")]
    NoSuchRevision(String),
    #[error("the base `{0}` shares no history with HEAD")]
    Unrelated(String),
    #[error(
        "this shallow clone lacks the history that it shares with `{0}`: \
         run `git fetch --unshallow{refspec}` (in GitHub Actions, set `fetch-depth: 0`)",
        refspec = refspec(.0)
    )]
    Shallow(String),
}

/// A shallow clone fetches one branch only, unless another is named.
fn refspec(revision: &str) -> String {
    match revision.strip_prefix("origin/") {
        Some(branch) if !branch.contains(['~', '^']) => {
            format!(" origin +{branch}:refs/remotes/origin/{branch}")
        }
        _ => String::new(),
    }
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
    /// Comparing with HEAD takes `git status`, which runs the filters that a checkout's own configuration names.
    #[error("an audit has no base")]
    Audit,
    #[error(transparent)]
    NoHead(BaseError),
}

pub struct Revision {
    pub files: Arc<dyn Files>,
    /// The programs, and the files that they may read, that may differ from the current ones.
    pub changed: BTreeSet<PathBuf>,
    /// The roots of the git repositories that it was read from.
    pub repositories: Vec<PathBuf>,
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
}

impl Revision {
    fn new(files: Overlay, repositories: Vec<PathBuf>) -> Self {
        let changed = files
            .changed_paths()
            .filter(|path| may_be_evaluated(path))
            .cloned()
            .collect();
        Self {
            changed,
            files: Arc::new(files),
            repositories,
            loader: OnceLock::new(),
            programs: None,
        }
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

/// Whether each version has its own copy of the file.
pub fn may_matter(path: &Path) -> bool {
    may_be_evaluated(path)
        || catalog::is_manifest(path)
        || paths::file_name(path) == ".tool-versions"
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

    pub fn load(base: &Base, targets: &Targets, disk: Arc<dyn Files>) -> Result<Self, Error> {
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
            Base::Folder(folder) => Ok(Self::from_folder(folder, targets, disk)?),
            Base::Head | Base::Revision(_) | Base::Staged => {
                Ok(Self::from_git(base, targets, disk)?)
            }
        }
    }

    #[expect(clippy::disallowed_methods, reason = "makes a version from a folder")]
    fn from_folder(
        written: &Path,
        targets: &Targets,
        disk: Arc<dyn Files>,
    ) -> Result<Self, BaseError> {
        let earlier = match fs::canonicalize(written) {
            Ok(folder) if folder.is_dir() => folder,
            _ => return Err(BaseError::NoSuchFolder(written.to_owned())),
        };
        let current = only_folder(targets).ok_or(BaseError::SeveralFolders)?;
        let mut names = files_below(&earlier, current);
        names.append(&mut files_below(current, &earlier));
        let mut overlay = Overlay::new(Arc::clone(&disk));
        for name in names {
            let limit = size_limit(&name);
            let content = Disk::default().read_up_to(&earlier.join(&name), limit);
            if content != disk.read_up_to(&current.join(&name), limit) {
                overlay.set(current.join(name), content);
            }
        }
        Ok(Self {
            revision: Some(Revision::new(overlay, Vec::new())),
            ..Self::without_base(disk, EditCheck::Against(written.display().to_string()))
        })
    }

    fn from_git(base: &Base, targets: &Targets, disk: Arc<dyn Files>) -> Result<Self, BaseError> {
        let mut roots = BTreeSet::new();
        for scope in &targets.scopes {
            roots.insert(Repository::containing(scope).map(|repository| repository.root));
        }
        let repositories = roots.iter().flatten().cloned().collect();
        let (mut index, mut earlier) = (Vec::new(), Vec::new());
        let mut skipped = None;
        for root in roots {
            let read = match root {
                Some(root) => read_repository(&Repository { root }, base),
                None => Err(BaseError::NoRepository),
            };
            match read {
                Ok(read) => {
                    if read.is_unborn {
                        skipped.get_or_insert(Skip::NoCommit);
                    }
                    index.extend(read.index);
                    earlier.extend(read.earlier);
                }
                // HEAD is only the default, so the other checks run without it.
                Err(cause) if *base == Base::Head => skipped = Some(Skip::NoHead(cause)),
                Err(cause) => return Err(cause),
            }
        }
        let not_on_disk = index
            .iter()
            .map(|(path, _)| path)
            .filter(|path| walk::is_wanted(path))
            .cloned()
            .collect();
        let current: Arc<dyn Files> = if index.is_empty() {
            disk
        } else {
            Arc::new(overlaid(disk, index))
        };
        let earlier = overlaid(Arc::clone(&current), earlier);
        let edit_check = match (skipped, base) {
            (Some(skip), _) => EditCheck::Skipped(skip),
            (None, Base::Revision(name)) => EditCheck::Against(name.clone()),
            (None, _) => EditCheck::Against("HEAD".into()),
        };
        Ok(Self {
            not_on_disk,
            revision: Some(Revision::new(earlier, repositories)),
            ..Self::without_base(current, edit_check)
        })
    }
}

/// The target's folder that holds all the others.
fn only_folder(targets: &Targets) -> Option<&Path> {
    let mut folders: BTreeSet<&Path> = targets.folders.iter().map(PathBuf::as_path).collect();
    folders.extend(targets.files.iter().map(|file| paths::parent(file)));
    let first = *folders.first()?;
    folders
        .iter()
        .all(|folder| folder.starts_with(first))
        .then_some(first)
}

/// Named from `root`. One version's folder may lie inside the other's, and is then left out.
#[expect(clippy::disallowed_methods, reason = "makes a version from a folder")]
fn files_below(root: &Path, other_version: &Path) -> BTreeSet<PathBuf> {
    let is_entered = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || (entry.path() != other_version
                && !walk::is_in_skipped_folder(Path::new(entry.file_name())))
    };
    let mut names = BTreeSet::new();
    for entry in walkdir::WalkDir::new(root)
        .into_iter()
        .filter_entry(is_entered)
        .flatten()
    {
        if !entry.file_type().is_dir()
            && may_matter(entry.path())
            && let Ok(name) = entry.path().strip_prefix(root)
        {
            names.insert(name.to_owned());
        }
    }
    names
}

type Contents = Vec<(PathBuf, Content)>;

fn overlaid(under: Arc<dyn Files>, contents: Contents) -> Overlay {
    let mut overlay = Overlay::new(under);
    for (path, content) in contents {
        overlay.set(path, content);
    }
    overlay
}

struct Read {
    /// For a staged check, where the index differs from the work tree.
    index: Contents,
    /// Where the base differs from what is checked.
    earlier: Contents,
    is_unborn: bool,
}

fn read_repository(repository: &Repository, base: &Base) -> Result<Read, BaseError> {
    let (status, is_unborn) = repository.status()?;
    let is_staged = *base == Base::Staged;
    let mut index: Vec<(PathBuf, Blob)> = Vec::new();
    let mut earlier: BTreeMap<PathBuf, Blob> = BTreeMap::new();
    for (path, file) in status {
        if !may_matter(&path) {
            continue;
        }
        if is_staged && file.differs_from_index {
            index.push((path.clone(), file.index));
        }
        if !is_unborn && (!is_staged || file.is_staged) {
            earlier.insert(path, file.head);
        }
    }
    if let Base::Revision(name) = base {
        for (path, blob) in repository.differences(&merge_base(repository, name)?, "HEAD")? {
            if may_matter(&path) {
                earlier.insert(path, blob);
            }
        }
    }
    // One git process reads both.
    let count = index.len();
    let mut index =
        repository.read_blobs(index.into_iter().chain(earlier).collect(), size_limit)?;
    Ok(Read {
        earlier: index.split_off(count),
        index,
        is_unborn,
    })
}

fn merge_base(repository: &Repository, name: &str) -> Result<String, BaseError> {
    let commit = repository.commit(name)?;
    if let Some(commit) = &commit
        && let Some(shared) = repository.merge_base(commit, "HEAD")
    {
        return Ok(shared);
    }
    let name = name.to_owned();
    if repository.is_shallow() {
        Err(BaseError::Shallow(name))
    } else if commit.is_none() {
        Err(BaseError::NoSuchRevision(name))
    } else {
        Err(BaseError::Unrelated(name))
    }
}
