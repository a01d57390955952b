//! Why a check cannot run as asked.

use std::io;
use std::path::PathBuf;

use super::base::BaseError;
use crate::catalog::LoadError;
use crate::model::NotAVersion;
use crate::plan::StateError;
use crate::policy::{ApprovalError, BaselineError, SettingsError};

/// A `name` is a file's, from the current folder.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("cannot start threads: {0}")]
    Threads(&'static rayon::ThreadPoolBuildError),
    #[error("{} does not exist", .0.display())]
    Missing(PathBuf),
    #[error("cannot read {}: {cause}", .path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    CliVersion(#[from] NotAVersion),
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Catalog(#[from] LoadError),
    #[error("the schema {name} is no file of this repository")]
    SchemaOutside { name: String },
    #[error("cannot use the baseline {name}: {cause}")]
    Baseline { name: String, cause: BaselineError },
    #[error("cannot use the approval {name}: {cause}")]
    Approval { name: String, cause: ApprovalError },
    /// One that an open workspace keeps.
    #[error(transparent)]
    Earlier(std::sync::Arc<Error>),
    #[error(transparent)]
    Base(#[from] BaseError),
    #[error("cannot use the state file {}: {cause}", .path.display())]
    State { path: PathBuf, cause: StateError },
    #[error("the state is of stack `{stack}`, not `{wanted}`")]
    StateOfOtherStack { stack: String, wanted: String },
    #[error("the state is of project `{project}`, not of `{}`", .found.join("` or `"))]
    StateOfOtherProject { project: String, found: Vec<String> },
    #[error("the state is of project `{project}`, there is no readable Pulumi project here")]
    StateWithoutProject { project: String },
    #[error("the state is of Terraform, and there is no Terraform root here")]
    StateWithoutRoot,
    #[error("the state names no root, and may be of any of {count}, such as {}; name its folder", .first.join(", "))]
    StateOfSeveralRoots { count: usize, first: Vec<String> },
    #[error("the state names no stack, and may be of any of {count}, such as {}; choose with --stack or --var-file", .first.join(", "))]
    StateOfSeveralStacks { count: usize, first: Vec<String> },
    #[error(
        "no project here has a stack `{0}`: there is no Pulumi.{0}.yaml, and no Terraform stack of that name"
    )]
    NoSuchStack(String),
    #[error("no Terraform root here declares a variable that {} sets", .0.display())]
    UnusedVariableFile(PathBuf),
    #[error("the stack `{name}` in pulint.toml has the root {}, which holds no Terraform files", .root.display())]
    NoSuchRoot { name: String, root: PathBuf },
    #[error("a fix would break the syntax of {}, so none was made", .0.display())]
    FixBreaksSyntax(PathBuf),
}
