//! Makes the earlier version from a copy of the checked folder.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::WalkBuilder;
use rayon::prelude::*;

use super::{BaseError, EditCheck, Revision, Versions};
use crate::engine::{Targets, walk};
use crate::source::{Change, Disk, EntryKind, Files, Overlay, Stored, paths};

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
    let (root, earlier_root) = outer_roots(current, &earlier);
    let mut names = BTreeSet::new();
    for (own, folder, other) in [
        (root, current, earlier_root),
        (earlier_root, &earlier, root),
    ] {
        names.append(&mut files_below(folder, own, other, false));
        if own != folder {
            for entry in Disk::default().list(own) {
                if is_copied(entry.file_name().unwrap_or_default(), root, earlier_root) {
                    names.append(&mut files_below(&entry, own, other, true));
                }
            }
        }
    }
    let changes: Vec<(PathBuf, Change)> = names
        .into_par_iter()
        .filter_map(|name| {
            let path = root.join(&name);
            let change = change(&path, earlier_root.join(&name))?;
            Some((path, change))
        })
        .collect();
    let mut overlay = Overlay::new(Arc::clone(&disk));
    for (path, change) in changes {
        overlay.set(path, change);
    }
    Ok(Versions {
        revision: Some(Revision {
            copy: Some([root.to_owned(), earlier_root.to_owned()]),
            ..Revision::new(overlay, Vec::new())
        }),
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

/// `old/infra` for `infra` makes `old` the earlier version of the tree around it, where libraries may lie.
fn outer_roots<'p>(mut current: &'p Path, mut earlier: &'p Path) -> (&'p Path, &'p Path) {
    while current.file_name().is_some()
        && current.file_name() == earlier.file_name()
        && !is_checkout(current)
        && !is_checkout(earlier)
    {
        (current, earlier) = (paths::parent(current), paths::parent(earlier));
    }
    (current, earlier)
}

fn is_checkout(folder: &Path) -> bool {
    Disk::default().kind(&folder.join(".git")).is_some()
}

/// What only one outer root has may just not have been copied, unless the earlier one is a whole checkout.
fn is_copied(name: &OsStr, root: &Path, earlier_root: &Path) -> bool {
    let is_in = |folder: &Path| Disk::default().kind(&folder.join(name)).is_some();
    !walk::is_in_skipped_folder(Path::new(name))
        && (is_checkout(earlier_root) || (is_in(root) && is_in(earlier_root)))
}

/// Named from `root`. One version's folder may lie inside the other's, and is then left out.
#[expect(clippy::disallowed_methods, reason = "makes a version from a folder")]
fn files_below(
    start: &Path,
    root: &Path,
    other_version: &Path,
    honours_ignores: bool,
) -> BTreeSet<PathBuf> {
    let mut names = BTreeSet::new();
    let disk = Disk::default();
    if start == other_version && start != root {
        return names;
    }
    if disk.read_link(start).is_some() || disk.kind(start) != Some(EntryKind::Folder) {
        names.extend(start.strip_prefix(root).map(Path::to_owned));
        return names;
    }
    let other_version = other_version.to_owned();
    let walk = WalkBuilder::new(start)
        .standard_filters(honours_ignores)
        .hidden(false)
        .filter_entry(move |entry| {
            entry.depth() == 0
                || (entry.path() != other_version
                    && !walk::is_in_skipped_folder(Path::new(entry.file_name())))
        })
        .build();
    for entry in walk.flatten() {
        if entry.file_type().is_some_and(|kind| !kind.is_dir())
            && let Ok(name) = entry.path().strip_prefix(root)
        {
            names.insert(name.to_owned());
        }
    }
    names
}

/// `None` if the copy is the same.
fn change(path: &Path, copy: PathBuf) -> Option<Change> {
    let disk = Disk::default();
    match disk.kind(&copy) {
        Some(EntryKind::File) if have_same_bytes(path, &copy).unwrap_or(false) => None,
        Some(EntryKind::File) => Some(Change::Stored(Stored::Disk(copy))),
        kind => match (disk.read_link(&copy), disk.read_link(path)) {
            (Some(old), Some(new)) if old == new => None,
            (Some(old), _) => Some(Change::Link(old)),
            (None, _) if kind == disk.kind(path) && disk.read_link(path).is_none() => None,
            (None, _) => Some(Change::REMOVAL),
        },
    }
}

#[expect(clippy::disallowed_methods, reason = "makes a version from a folder")]
fn have_same_bytes(one: &Path, other: &Path) -> io::Result<bool> {
    let (first, second) = (fs::metadata(one)?, fs::metadata(other)?);
    // Opening a named pipe would block.
    if !first.is_file() || !second.is_file() || first.len() != second.len() {
        return Ok(false);
    }
    let mut first = BufReader::new(File::open(one)?);
    let mut second = BufReader::new(File::open(other)?);
    loop {
        let (left, right) = (first.fill_buf()?, second.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        first.consume(length);
        second.consume(length);
    }
}
