//! Why a file cannot serve as a state.

use std::io;

/// Its words follow the file's name. None quotes serde's message, which may quote a secret.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it holds bytes that are not valid {0}")]
    Undecoded(&'static str),
    #[error("it is empty")]
    Empty,
    #[error("it is truncated")]
    Truncated,
    #[error("it is not valid JSON (line {line}, column {column})")]
    NotJson { line: usize, column: usize },
    #[error("its version is {0}, and pulint reads 3 and 4")]
    Version(u64),
    #[error("it is not a stack export (line {line})")]
    WrongShape { line: usize },
    #[error(
        "it is not the output of `pulumi stack export`, nor a checkpoint, a Terraform state or the output of `terraform show -json`"
    )]
    NoDeployment,
    #[error("a resource has no valid URN")]
    InvalidUrn,
    #[error(
        "it is a Terraform state of version {0}, and pulint reads version 4; give it the output of `terraform show -json`"
    )]
    TerraformVersion(u64),
    #[error("it is the output of `terraform show -json` in a format other than 0.x and 1.x")]
    ShownFormat,
    #[error("it is not a valid Terraform state (line {line})")]
    WrongTerraformShape { line: usize },
    #[error("a resource has no valid address")]
    InvalidAddress,
    #[error("it is encrypted; give pulint the output of `tofu show -json`")]
    Encrypted,
    #[error(
        "it only says where the state is kept; give pulint the output of `terraform state pull`"
    )]
    BackendSettings,
    #[error(
        "it is an archive; for a saved plan, give pulint the output of `terraform show -json PLAN`"
    )]
    Archive,
}
