//! What the command that deploys a Terraform root gives it.

use std::collections::BTreeSet;
use std::path::PathBuf;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Deployment {
    /// As for `-var-file`, weakest first.
    pub variable_files: Vec<PathBuf>,
    pub workspace: Option<String>,
    /// Something that is not seen may set these variables.
    pub unseen_variables: BTreeSet<String>,
    /// Something that is not seen may set any variable.
    pub is_open: bool,
    /// It is a module for callers that are not seen.
    pub is_library: bool,
    /// Those that a library's earlier version lacks, which no caller can have set yet.
    pub new_variables: BTreeSet<String>,
    /// Something that is not planned with it reads its outputs.
    pub has_read_outputs: bool,
    /// The folder in which `init` has run, if that is not the root's.
    pub initialised_in: Option<PathBuf>,
    /// Evaluate a Terragrunt file only to learn which files and folders it uses.
    pub is_survey: bool,
}
