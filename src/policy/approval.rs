//! The file that accepts the steps of one edit in one stack.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::source::{Files, ReadError};

/// The folder of the files, from the root of the repository.
pub const APPROVALS: &str = ".pulint/approved";
const VERSION: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub struct Approval {
    version: u32,
    /// For whoever reviews the file, as `steps` is.
    #[serde(default)]
    pub stack: String,
    #[serde(default)]
    pub steps: Vec<String>,
    pub reason: String,
    /// The whole ID of each step. These alone decide what is accepted.
    pub ids: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ApprovalError {
    #[error(transparent)]
    Read(#[from] ReadError),
    #[error("{}", .0.message().trim().replace('\n', ": "))]
    Toml(#[from] toml::de::Error),
    #[error(transparent)]
    Unwritable(#[from] toml::ser::Error),
    #[error("it is of version {0}, and this pulint reads version {VERSION}")]
    Version(u32),
    #[error("its reason is empty")]
    NoReason,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

impl Approval {
    pub fn new(stack: String, steps: Vec<String>, reason: &str, ids: Vec<String>) -> Self {
        Self {
            version: VERSION,
            stack,
            steps,
            reason: reason.trim().to_owned(),
            ids,
        }
    }

    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, ApprovalError> {
        Self::parse(&files.source(path)?.text)
    }

    pub fn parse(text: &str) -> Result<Self, ApprovalError> {
        // A later version may have other keys, so its number is looked at first.
        let Header { version } = toml::from_str(text)?;
        if version != VERSION {
            return Err(ApprovalError::Version(version));
        }
        let approval: Self = toml::from_str(text)?;
        if approval.reason.trim().is_empty() {
            return Err(ApprovalError::NoReason);
        }
        Ok(approval)
    }

    pub fn to_toml(&self) -> Result<String, ApprovalError> {
        Ok(toml::to_string_pretty(self)?)
    }
}
