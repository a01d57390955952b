//! Why a file cannot be read.

use std::io;
use std::sync::Arc;

use super::MAX_FILE_BYTES;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("it does not exist")]
    Missing,
    #[error("it is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("it links outside the repository")]
    LinksOutside,
    #[error("it is not a regular file")]
    NotAFile,
    #[error("this clone lacks its content")]
    NotInClone,
    #[error("git stores it through a filter")]
    Filtered,
    #[error(transparent)]
    Io(IoError),
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Io(error.into()),
        }
    }
}

/// An [`io::Error`] that can be remembered and compared, as the outcome of a read is.
#[derive(Clone, Debug, thiserror::Error)]
#[error(transparent)]
pub struct IoError(Arc<io::Error>);

impl From<io::Error> for IoError {
    fn from(error: io::Error) -> Self {
        Self(Arc::new(error))
    }
}

impl PartialEq for IoError {
    fn eq(&self, other: &Self) -> bool {
        self.0.kind() == other.0.kind() && self.0.raw_os_error() == other.0.raw_os_error()
    }
}

impl Eq for IoError {}
