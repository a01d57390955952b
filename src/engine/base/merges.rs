//! The base of a merge that is not yet committed: what its two sides have committed, taken together.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::size_limit;
use crate::source::git::{Blob, GitError, Repository};

/// The files that the other side has changed, as they are without any edit of the merge's own. One with a conflict is
/// left out, and so is measured against HEAD.
pub(super) fn merged_files(repository: &Repository) -> Result<Vec<(PathBuf, Blob)>, GitError> {
    let Some(shared) = repository
        .is_merging()
        .then(|| repository.merge_base("MERGE_HEAD", "HEAD"))
        .flatten()
    else {
        return Ok(Vec::new());
    };
    let ours: BTreeSet<PathBuf> = repository
        .differences("HEAD", &shared)?
        .into_iter()
        .map(|(path, _)| path)
        .collect();
    let mut files = repository.differences("MERGE_HEAD", &shared)?;
    files.retain(|(path, _)| !ours.contains(path));
    // Git keeps its own result under this name, with the markers of any conflict.
    let mut of_both = repository
        .differences("AUTO_MERGE", "HEAD")
        .unwrap_or_default();
    of_both.retain(|(path, _)| ours.contains(path));
    let contents = repository.read_blobs(of_both.clone(), size_limit)?;
    for (file, (_, content)) in of_both.into_iter().zip(contents) {
        if content.is_ok_and(|bytes| memchr::memmem::find(&bytes, b"<<<<<<< ").is_none()) {
            files.push(file);
        }
    }
    Ok(files)
}
