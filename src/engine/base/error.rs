//! Why a base cannot be read.

use std::path::PathBuf;

use crate::source::git::GitError;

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
    #[error("its history has no commit as old as {0}")]
    NothingSince(String),
    #[error("the base has no file of this folder")]
    FolderIsNew,
    #[error("it is a sparse checkout")]
    Sparse,
    #[error("its .git leads to another repository")]
    GitElsewhere,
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
