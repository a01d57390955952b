//! The two versions that a check compares.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::{EditCheck, Targets, walk};
use crate::change::State;
use crate::frontend::Loader;
use crate::model::Program;
use crate::source::git::{Blob, Content, Repository};
use crate::source::{Disk, Files, Memo, Overlay, paths};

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

pub struct Revision {
    pub files: Arc<dyn Files>,
    /// The files that may differ from the current ones.
    pub changed: BTreeSet<PathBuf>,
    /// The roots of the git repositories that it was read from.
    pub repositories: Vec<PathBuf>,
    pub loader: OnceLock<Loader>,
    /// For an editor, which compares with the same base at every keystroke.
    pub programs: Option<Memo<Evaluation, Arc<Program>>>,
}

/// A project's folder, a stack, and the files to evaluate.
pub type Evaluation = (PathBuf, Option<String>, BTreeSet<PathBuf>);

impl Revision {
    fn new(files: Overlay, repositories: Vec<PathBuf>) -> Self {
        let changed = files.changed_paths().cloned().collect();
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

/// Programs also read JSON, and are steered by manifests.
pub fn may_matter(path: &Path) -> bool {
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

    pub fn load(base: &Base, targets: &Targets, disk: Arc<dyn Files>) -> Result<Self, String> {
        match base {
            Base::None => Ok(Self::without_base(
                disk,
                EditCheck::Skipped("--no-base".into()),
            )),
            Base::State(path) => Ok(Self {
                state: Some(State::read(path)?),
                ..Self::without_base(disk, EditCheck::Against("the state".into()))
            }),
            Base::Folder(folder) => Self::from_folder(folder, targets, disk),
            Base::Head | Base::Revision(_) | Base::Staged => Self::from_git(base, targets, disk),
        }
    }

    fn from_folder(
        written: &Path,
        targets: &Targets,
        disk: Arc<dyn Files>,
    ) -> Result<Self, String> {
        let earlier = fs::canonicalize(written)
            .ok()
            .filter(|folder| folder.is_dir());
        let earlier = earlier
            .ok_or_else(|| format!("the base folder {} does not exist", written.display()))?;
        let folders: BTreeSet<&Path> = targets
            .folders
            .iter()
            .map(PathBuf::as_path)
            .chain(targets.files.iter().map(|file| paths::parent(file)))
            .collect();
        let current = match folders.first() {
            Some(first) if folders.iter().all(|folder| folder.starts_with(first)) => *first,
            _ => {
                return Err(
                    "--base-dir stands for one folder, so the paths to check must lie in one"
                        .into(),
                );
            }
        };
        let listed = |root: &Path, other: &Path| -> Vec<PathBuf> {
            let entries = walkdir::WalkDir::new(root)
                .into_iter()
                .filter_entry(|entry| {
                    entry.depth() == 0
                        || (entry.path() != other
                            && !walk::is_in_skipped_folder(Path::new(entry.file_name())))
                });
            entries
                .flatten()
                .filter(|entry| !entry.file_type().is_dir() && may_matter(entry.path()))
                .filter_map(|entry| Some(entry.path().strip_prefix(root).ok()?.to_owned()))
                .collect()
        };
        let mut overlay = Overlay::new(Arc::clone(&disk));
        for relative in listed(&earlier, current)
            .into_iter()
            .chain(listed(current, &earlier))
            .collect::<BTreeSet<_>>()
        {
            let content = Disk::default().read(&earlier.join(&relative));
            if content != disk.read(&current.join(&relative)) {
                overlay.set(current.join(relative), content);
            }
        }
        let revision = Revision::new(overlay, Vec::new());
        Ok(Self {
            revision: Some(revision),
            ..Self::without_base(disk, EditCheck::Against(written.display().to_string()))
        })
    }

    fn from_git(base: &Base, targets: &Targets, disk: Arc<dyn Files>) -> Result<Self, String> {
        let roots: BTreeSet<Option<PathBuf>> = targets
            .scopes
            .iter()
            .map(|scope| Repository::containing(scope).map(|repository| repository.root))
            .collect();
        let (mut index, mut earlier) = (Vec::new(), Vec::new());
        let mut skipped = None;
        let repositories = roots.iter().flatten().cloned().collect();
        for root in roots {
            match root
                .ok_or("not a git repository".to_owned())
                .and_then(|root| read_repository(&Repository { root }, base))
            {
                Ok(read) => {
                    skipped = skipped.or(read.is_unborn.then(|| "no commit yet".to_owned()));
                    index.extend(read.index);
                    earlier.extend(read.earlier);
                }
                Err(why) if *base == Base::Head => skipped = Some(why),
                Err(why) => return Err(why),
            }
        }
        let not_on_disk = index
            .iter()
            .map(|(path, _)| path)
            .filter(|path| walk::is_wanted(path))
            .cloned()
            .collect();
        let overlay = |under: Arc<dyn Files>, contents: Contents| {
            let mut overlay = Overlay::new(under);
            contents
                .into_iter()
                .for_each(|(path, content)| overlay.set(path, content));
            overlay
        };
        let current: Arc<dyn Files> = if index.is_empty() {
            disk
        } else {
            Arc::new(overlay(disk, index))
        };
        let earlier = overlay(Arc::clone(&current), earlier);
        let revision = Revision::new(earlier, repositories);
        let name = if let Base::Revision(name) = base {
            name
        } else {
            "HEAD"
        };
        let edit_check =
            skipped.map_or_else(|| EditCheck::Against(name.to_owned()), EditCheck::Skipped);
        Ok(Self {
            not_on_disk,
            revision: Some(revision),
            ..Self::without_base(current, edit_check)
        })
    }
}

type Contents = Vec<(PathBuf, Content)>;

struct Read {
    /// For a staged check, where the index differs from the work tree.
    index: Contents,
    /// Where the base differs from what is checked.
    earlier: Contents,
    is_unborn: bool,
}

fn read_repository(repository: &Repository, base: &Base) -> Result<Read, String> {
    let (mut status, is_unborn) = repository.status()?;
    status.retain(|path, _| may_matter(path));
    let is_staged = *base == Base::Staged;
    let index: Vec<(PathBuf, Blob)> = status
        .iter()
        .filter(|(_, file)| is_staged && file.differs_from_index)
        .map(|(path, file)| (path.clone(), file.index.clone()))
        .collect();
    let changed = status
        .into_iter()
        .filter(|(_, file)| !is_unborn && (!is_staged || file.is_staged));
    let mut earlier: BTreeMap<PathBuf, Blob> =
        changed.map(|(path, file)| (path, file.head)).collect();
    if let Base::Revision(name) = base {
        earlier.extend(
            repository
                .differences(&merge_base(repository, name)?, "HEAD")?
                .into_iter()
                .filter(|(path, _)| may_matter(path)),
        );
    }
    let count = index.len();
    let mut index = repository.read_blobs(index.into_iter().chain(earlier).collect())?;
    Ok(Read {
        earlier: index.split_off(count),
        index,
        is_unborn,
    })
}

fn merge_base(repository: &Repository, name: &str) -> Result<String, String> {
    let commit = repository.commit(name)?;
    if let Some(shared) = commit
        .as_ref()
        .and_then(|commit| repository.merge_base(commit, "HEAD"))
    {
        return Ok(shared);
    }
    let branch = name
        .strip_prefix("origin/")
        .filter(|branch| !branch.contains(['~', '^']));
    Err(match (repository.is_shallow(), commit) {
        (true, _) => {
            let refspec = branch
                .map(|branch| format!(" origin +{branch}:refs/remotes/origin/{branch}"))
                .unwrap_or_default();
            format!(
                "this shallow clone lacks the history that it shares with `{name}`: run `git fetch --unshallow{refspec}` (in GitHub Actions, set `fetch-depth: 0`)"
            )
        }
        (false, None) => format!("the base `{name}` does not exist in this repository"),
        (false, Some(_)) => format!("the base `{name}` shares no history with HEAD"),
    })
}
