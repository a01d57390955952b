//! Makes the versions from commits and the index.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::{
    Base, BaseError, EditCheck, Revision, Skip, Stored, Unopened, Versions, may_be_evaluated,
    may_matter, size_limit,
};
use crate::engine::{Targets, walk};
use crate::source::git::{Blob, Content, Repository};
use crate::source::{Files, Overlay};

type Contents = Vec<(PathBuf, Content)>;

#[derive(Default)]
struct Differences {
    /// For a staged check, where the index differs from the work tree.
    index: Contents,
    /// Where the base differs from what is checked.
    earlier: Contents,
    unopened: BTreeMap<PathBuf, Unopened>,
    is_unborn: bool,
}

pub(super) fn versions(
    base: &Base,
    targets: &Targets,
    disk: Arc<dyn Files>,
) -> Result<Versions, BaseError> {
    let mut roots = BTreeSet::new();
    for scope in &targets.scopes {
        roots.insert(Repository::containing(scope).map(|repository| repository.root));
    }
    let repositories = roots.iter().flatten().cloned().collect();
    let mut all = Differences::default();
    let mut skipped = None;
    for root in roots {
        let read = match root {
            Some(root) => differences(&Repository { root }, base),
            None => Err(BaseError::NoRepository),
        };
        match read {
            Ok(read) => {
                if read.is_unborn {
                    skipped.get_or_insert(Skip::NoCommit);
                }
                all.index.extend(read.index);
                all.earlier.extend(read.earlier);
                all.unopened.extend(read.unopened);
            }
            // HEAD is only the default, so the other checks run without it.
            Err(cause) if *base == Base::Head => skipped = Some(Skip::NoHead(cause)),
            Err(cause) => return Err(cause),
        }
    }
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
        (None, Base::Revision(name)) => EditCheck::Against(name.clone()),
        (None, _) => EditCheck::Against("HEAD".into()),
    };
    Ok(Versions {
        not_on_disk,
        revision: Some(Revision::new(earlier, all.unopened, repositories)),
        ..Versions::without_base(current, edit_check)
    })
}

fn overlaid(under: Arc<dyn Files>, contents: Contents) -> Overlay {
    let mut overlay = Overlay::new(under);
    for (path, content) in contents {
        overlay.set(path, content);
    }
    overlay
}

fn differences(repository: &Repository, base: &Base) -> Result<Differences, BaseError> {
    let (status, is_unborn) = repository.status()?;
    let is_staged = *base == Base::Staged;
    let mut index: BTreeMap<PathBuf, Blob> = BTreeMap::new();
    let mut earlier: BTreeMap<PathBuf, Blob> = BTreeMap::new();
    for (path, file) in status {
        if is_staged && file.differs_from_index {
            index.insert(path.clone(), file.index);
        }
        if !is_unborn && (!is_staged || file.is_staged) {
            earlier.insert(path, file.head);
        }
    }
    if let Base::Revision(name) = base {
        earlier.extend(repository.differences(&merge_base(repository, name)?, "HEAD")?);
    }

    let stored = |blob: &Blob| Stored::Git {
        repository: repository.root.clone(),
        blob: blob.clone(),
    };
    let mut unopened = BTreeMap::new();
    for (path, blob) in &earlier {
        if !may_be_evaluated(path) {
            let file = Unopened {
                earlier: stored(blob),
                staged: index.get(path).map(stored),
            };
            unopened.insert(path.clone(), file);
        }
    }

    index.retain(|path, _| may_matter(path));
    earlier.retain(|path, _| may_matter(path));
    // One git process reads both.
    let count = index.len();
    let mut index =
        repository.read_blobs(index.into_iter().chain(earlier).collect(), size_limit)?;
    Ok(Differences {
        earlier: index.split_off(count),
        index,
        unopened,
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
