//! Why a command exits with status 2, in one line.

use std::io;
use std::path::PathBuf;

use crate::audit::{self, without_credentials};
use crate::catalog::commands::CommandError;
use crate::engine;
use crate::fix::SaveError;
use crate::policy::BaselineError;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}", without_credentials(&one_line(.0)))]
    Usage(clap::Error),
    #[error("cannot read the current folder: {0}")]
    CurrentFolder(io::Error),
    #[error("cannot write the report: {0}")]
    Stdout(io::Error),
    #[error("cannot reach the editor: {0}")]
    Editor(io::Error),
    #[error(transparent)]
    Check(#[from] engine::Error),
    #[error(transparent)]
    Schema(#[from] CommandError),
    #[error(transparent)]
    Approving(#[from] engine::ApprovingError),
    #[error("there is no Pulumi project or Terraform root in this folder or below it")]
    NothingToInit,
    #[error("a hook or a workflow needs a git repository, and this is none")]
    InitWithoutRepository,
    #[error("cannot fix {name}: {cause}")]
    Fix { name: String, cause: SaveError },
    #[error("cannot write the baseline {}: {cause}", .path.display())]
    OldBaseline { path: PathBuf, cause: BaselineError },
    #[error("cannot write the baseline {}: {cause}", .path.display())]
    UnwritableBaseline { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Audit(#[from] audit::Error),
    #[error("no repository to audit; name folders, git URLs or a file that lists them")]
    NoRepositories,
    #[error("{failed} of {all} repositories could not be checked")]
    FailedRepositories { failed: usize, all: usize },
    #[error("{lacking} of {all} repositories lack the base, so their edits were not checked")]
    RepositoriesWithoutBase { lacking: usize, all: usize },
    #[error("the report would replace the results in {}", .0.display())]
    OutputIsResults(PathBuf),
    #[error("cannot write {}: it is a folder, or its folder does not exist", .0.display())]
    NoPlaceForOutput(PathBuf),
    #[error("cannot write {}: {cause}", .path.display())]
    UnwritableOutput { path: PathBuf, cause: io::Error },
    /// Its words may quote a URL that was given in place of a file.
    #[error("{}", without_credentials(&.0.to_string()))]
    MayQuoteUrl(Box<Error>),
}

impl Error {
    /// The lines that follow the message.
    pub fn choices(&self) -> &[String] {
        match self {
            Self::Approving(engine::ApprovingError::Unknown { valid, .. }) => valid,
            _ => &[],
        }
    }
}

/// clap's message and tip, without its usage text. It words them only as a whole.
fn one_line(error: &clap::Error) -> String {
    let rendered = error.render().to_string();
    let mut parts = Vec::new();
    for line in rendered.lines().map(str::trim) {
        if line.starts_with("Usage:") || line.starts_with("For more information") {
            break;
        }
        if !line.is_empty() && !line.contains("as a value, use") {
            parts.push(line);
        }
    }
    parts
        .join(" ")
        .trim_start_matches("error: ")
        .replace(" tip: ", "; ")
}
