//! What stops an audit, and what keeps one repository from being checked.

use std::io;
use std::path::PathBuf;

use super::clone::CloneError;
use super::inputs::Unusable;
use super::results::LineError;
use crate::engine;

/// Stops the whole audit.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Flags(#[from] engine::Error),
    #[error("cannot start threads: {0}")]
    Threads(io::Error),
    #[error("cannot read the list {}: {cause}", .path.display())]
    UnreadableList { path: PathBuf, cause: io::Error },
    #[error("{} is not a list of repositories; --merge reads results", .0.display())]
    NotAList(PathBuf),
    #[error("cannot list {}: {cause}", .path.display())]
    UnreadableFolder { path: PathBuf, cause: io::Error },
    #[error("cannot read {}: {cause}", .path.display())]
    UnreadableResults { path: PathBuf, cause: io::Error },
    #[error("{}:{line}: {cause}", .path.display())]
    InvalidResults {
        path: PathBuf,
        line: usize,
        cause: LineError,
    },
    #[error("{} holds no results", .0.display())]
    NoResults(PathBuf),
    #[error("cannot write {}: {cause}", .path.display())]
    UnwritableResults { path: PathBuf, cause: io::Error },
    #[error("cannot write {}: it is not a regular file", .0.display())]
    ResultsNotAFile(PathBuf),
    #[error("another audit is writing {}", .0.display())]
    ResultsLocked(PathBuf),
}

/// Becomes the row of one repository, and the audit goes on.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Unusable(#[from] Unusable),
    #[error(transparent)]
    Clone(#[from] CloneError),
    #[error(transparent)]
    Check(#[from] engine::Error),
    #[error("pulint has a bug: {}", .said.as_deref().unwrap_or("it gave no message"))]
    Panic { said: Option<String> },
    #[error("the audit stopped before it was checked")]
    NotReached,
}
