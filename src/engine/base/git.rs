//! Makes the versions from commits and the index.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Base, BaseError, EditCheck, Revision, Skip, Versions, may_matter, size_limit};
use crate::engine::{Options, Targets, walk};
use crate::lang::roots;
use crate::source::git::{Blob, Repository, WorkTree};
use crate::source::{Change, Files, Overlay, ReadError, Stored};

type Contents = Vec<(PathBuf, Change)>;

#[derive(Default)]
struct Differences {
    /// For a staged check, where the index differs from the work tree.
    index: Contents,
    /// Where the base differs from what is checked.
    earlier: Contents,
    /// An edited file of the repository that lies outside what may be read.
    outside: Option<PathBuf>,
    is_unborn: bool,
}

pub(super) fn versions(
    options: &Options,
    targets: &Targets,
    disk: Arc<dyn Files>,
) -> Result<Versions, BaseError> {
    let base = &options.base;
    let mut roots = BTreeSet::new();
    for scope in &targets.scopes {
        roots.insert(Repository::containing(scope).map(|repository| repository.root));
    }
    let repositories = roots.iter().flatten().cloned().collect();
    let mut all = Differences::default();
    let mut skipped = None;
    for root in roots {
        let repository = root.map(|root| Arc::new(Repository { root }));
        let read = match (repository, &options.confined_to) {
            (Some(repository), Some(folder)) => untrusted_differences(&repository, base, folder),
            (Some(repository), None) => differences(&repository, base),
            (None, _) => Err(BaseError::NoRepository),
        };
        match read {
            Ok(read) => {
                if read.is_unborn {
                    skipped.get_or_insert(Skip::NoCommit);
                }
                all.index.extend(read.index);
                all.earlier.extend(read.earlier);
                all.outside = all.outside.or(read.outside);
            }
            // HEAD is only the default, so the other checks run without it.
            Err(cause) if *base == Base::Head => skipped = Some(Skip::NoHead(cause)),
            Err(cause) => return Err(cause),
        }
    }
    share_installed_modules(&mut all.earlier);
    share_installed_modules(&mut all.index);
    // Git lists a repository inside another as one entry, which has no content.
    let is_nested = |(path, _): &mut (PathBuf, Change)| disk.kind(&path.join(".git")).is_some();
    let submodules = all
        .earlier
        .extract_if(.., is_nested)
        .map(|(path, _)| path)
        .collect();
    all.index.retain_mut(|entry| !is_nested(entry));
    let mut not_on_disk = Vec::new();
    for (path, _) in &all.index {
        if walk::is_wanted(path) {
            not_on_disk.push(path.clone());
        }
    }
    let current: Arc<dyn Files> = if all.index.is_empty() {
        disk
    } else {
        Arc::new(overlaid(disk, all.index))
    };
    let earlier = overlaid(Arc::clone(&current), all.earlier);
    let edit_check = match (skipped, base) {
        (Some(skip), _) => EditCheck::Skipped(skip),
        (None, Base::Revision(name) | Base::Range { from: name, .. }) => {
            EditCheck::Against(name.clone())
        }
        (None, _) => EditCheck::Against("HEAD".into()),
    };
    Ok(Versions {
        not_on_disk,
        revision: Some(Revision {
            submodules,
            edited_outside: all.outside,
            ..Revision::new(earlier, repositories)
        }),
        ..Versions::without_base(current, edit_check)
    })
}

/// A version that has none of its own uses the modules that `init` has put on the disk.
fn share_installed_modules(contents: &mut Contents) {
    let mut shared = Vec::new();
    for (path, change) in contents.iter() {
        if change.is_removal() && path.ends_with(roots::INSTALLED_MODULES) {
            shared.extend(
                path.ancestors()
                    .find(|above| above.ends_with(roots::DATA_FOLDER))
                    .map(Path::to_owned),
            );
        }
    }
    contents.retain(|(path, _)| !shared.iter().any(|folder| path.starts_with(folder)));
}

fn overlaid(under: Arc<dyn Files>, contents: Contents) -> Overlay {
    let mut overlay = Overlay::new(under);
    for (path, content) in contents {
        overlay.set(path, content);
    }
    overlay
}

fn differences(repository: &Arc<Repository>, base: &Base) -> Result<Differences, BaseError> {
    let WorkTree {
        files: status,
        edited_submodules,
        is_unborn,
    } = repository.status()?;
    let is_staged = *base == Base::Staged;
    let mut index: BTreeMap<PathBuf, Blob> = BTreeMap::new();
    let mut earlier: BTreeMap<PathBuf, Blob> = BTreeMap::new();
    for (path, file) in status {
        if let Base::Range { .. } = base {
            index.insert(path, file.head);
            continue;
        }
        if is_staged && file.differs_from_index {
            index.insert(path.clone(), file.index);
        }
        if !is_unborn && (!is_staged || file.is_staged) {
            earlier.insert(path, file.head);
        }
    }
    match base {
        Base::Revision(name) => {
            earlier.extend(repository.differences(&merge_base(repository, name, "HEAD")?, "HEAD")?)
        }
        Base::Range { from, to } => {
            let commit = repository
                .commit(to)?
                .ok_or_else(|| BaseError::NoSuchRevision(to.clone()))?;
            index.extend(repository.differences(&commit, "HEAD")?);
            earlier
                .extend(repository.differences(&merge_base(repository, from, &commit)?, &commit)?);
        }
        _ => earlier.extend(super::merges::merged_files(repository)?),
    }

    let mut all = Differences {
        index: contents(repository, index)?,
        earlier: contents(repository, earlier)?,
        is_unborn,
        outside: None,
    };
    for submodule in edited_submodules {
        let committed = differences(&Arc::new(submodule), &Base::Head)?.earlier;
        match base {
            Base::Staged | Base::Range { .. } => all.index.extend(committed),
            _ => all.earlier.extend(committed),
        }
    }
    Ok(all)
}

fn untrusted_differences(
    repository: &Arc<Repository>,
    base: &Base,
    folder: &Path,
) -> Result<Differences, BaseError> {
    if repository.is_sparse() {
        return Err(BaseError::Sparse);
    }
    let name = if let Base::Revision(name) = base {
        name
    } else {
        "HEAD"
    };
    let commit = merge_base(repository, name, "HEAD")?;
    if folder != repository.root && !repository.has_file(&commit, folder) {
        return Err(BaseError::FolderIsNew);
    }
    let (earlier, outside): (BTreeMap<_, _>, BTreeMap<_, _>) = repository
        .differences_from_disk(&commit)?
        .into_iter()
        .partition(|(path, _)| path.starts_with(folder));
    Ok(Differences {
        earlier: contents(repository, earlier)?,
        outside: outside.into_keys().find(|path| may_matter(path)),
        ..Differences::default()
    })
}

/// Reads programs, manifests and links now, from one git process. Any other file waits until a program reads it.
fn contents(
    repository: &Arc<Repository>,
    files: BTreeMap<PathBuf, Blob>,
) -> Result<Contents, BaseError> {
    let mut contents = Contents::new();
    let (mut needed, mut are_links) = (Vec::new(), Vec::new());
    for (path, blob) in files {
        match blob {
            None => contents.push((path, Change::REMOVAL)),
            Some(object) if object.is_link || may_matter(&path) => {
                are_links.push(object.is_link);
                needed.push((path, Some(object)));
            }
            Some(object) => {
                contents.push((path, Change::Stored(Stored::in_git(repository, object))))
            }
        }
    }
    let filtered = repository.filtered(needed.iter().map(|(path, _)| &**path))?;
    for ((path, content), is_link) in repository
        .read_blobs(needed, size_limit)?
        .into_iter()
        .zip(are_links)
    {
        let change = match content {
            Ok(target) if is_link => {
                Change::Link(String::from_utf8_lossy(&target).into_owned().into())
            }
            Ok(_) if filtered.contains(&path) => Change::Content(Err(ReadError::Filtered)),
            content => Change::Content(content),
        };
        contents.push((path, change));
    }
    Ok(contents)
}

fn merge_base(repository: &Repository, name: &str, checked: &str) -> Result<String, BaseError> {
    let commit = repository.commit(name)?;
    if let Some(commit) = &commit
        && let Some(shared) = repository.merge_base(commit, checked)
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
