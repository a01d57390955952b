//! Makes the earlier version from a copy of the checked folder.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use super::{
    BaseError, EditCheck, Revision, Stored, Unopened, Versions, may_be_evaluated, may_matter,
    size_limit,
};
use crate::engine::{Targets, walk};
use crate::source::{Disk, Files, Overlay, paths};

#[expect(clippy::disallowed_methods, reason = "makes a version from a folder")]
pub(super) fn versions(
    written: &Path,
    targets: &Targets,
    disk: Arc<dyn Files>,
) -> Result<Versions, BaseError> {
    let earlier = match fs::canonicalize(written) {
        Ok(folder) if folder.is_dir() => folder,
        _ => return Err(BaseError::NoSuchFolder(written.to_owned())),
    };
    let current = only_folder(targets).ok_or(BaseError::SeveralFolders)?;
    let mut names = files_below(&earlier, current);
    names.append(&mut files_below(current, &earlier));
    let mut overlay = Overlay::new(Arc::clone(&disk));
    let mut unopened = BTreeMap::new();
    for name in names {
        let (path, copy) = (current.join(&name), earlier.join(&name));
        if may_matter(&path) {
            let limit = size_limit(&path);
            let content = Disk::default().read_up_to(&copy, limit);
            if content != disk.read_up_to(&path, limit) {
                overlay.set(path.clone(), content);
            }
        }
        if !may_be_evaluated(&path) {
            let file = Unopened {
                earlier: Stored::Disk(copy),
                staged: None,
            };
            unopened.insert(path, file);
        }
    }
    Ok(Versions {
        revision: Some(Revision::new(overlay, unopened, Vec::new())),
        ..Versions::without_base(disk, EditCheck::Against(written.display().to_string()))
    })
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
    let is_entered = |entry: &DirEntry| {
        entry.depth() == 0
            || (entry.path() != other_version
                && !walk::is_in_skipped_folder(Path::new(entry.file_name())))
    };
    let mut names = BTreeSet::new();
    for entry in WalkDir::new(root)
        .into_iter()
        .filter_entry(is_entered)
        .flatten()
    {
        if !entry.file_type().is_dir()
            && let Ok(name) = entry.path().strip_prefix(root)
        {
            names.insert(name.to_owned());
        }
    }
    names
}
