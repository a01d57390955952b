//! Why a schema could not be read.

use std::io;
use std::path::PathBuf;

use crate::schema::TableError;
use crate::source::ReadError;

/// What is wrong with a schema, a table or an SDK.
#[derive(Debug, thiserror::Error)]
pub enum SchemaError {
    #[error("{0}")]
    File(ReadError),
    #[error("larger than {} MB", limit >> 20)]
    TooLarge { limit: u64 },
    #[error("damaged gzip data: {0}")]
    Gzip(io::Error),
    #[error(transparent)]
    Table(#[from] TableError),
    #[error("not a Pulumi package schema: {0}")]
    NotPulumi(serde_json::Error),
    #[error("not a Pulumi package schema: it has no \"{0}\"")]
    MissingKey(&'static str),
    #[error("not a Terraform provider schema: {0}")]
    NotTerraform(serde_json::Error),
    #[error("it declares no resources")]
    NoResources,
    #[error("the folder is not a Pulumi SDK for Node or Python")]
    NotAnSdk,
    #[error("the folder holds several SDKs; name one of them")]
    SeveralSdks,
    #[error("pulumi-plugin.json names no provider")]
    NoProvider,
    #[error(transparent)]
    Walk(#[from] walkdir::Error),
    #[error("it has more than {0} files")]
    TooManyFiles(usize),
    /// One of an SDK's files.
    #[error("{}: {cause}", path.display())]
    InFile { path: PathBuf, cause: Box<Self> },
}

impl SchemaError {
    pub(super) fn in_file(self, path: impl Into<PathBuf>) -> Self {
        Self::InFile {
            path: path.into(),
            cause: Box::new(self),
        }
    }
}

/// A schema that the user named cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read schema {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: SchemaError },
    #[error("{} describes {count} providers, and a table holds one", path.display())]
    SeveralProviders { path: PathBuf, count: usize },
}
