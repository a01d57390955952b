//! Files that no evaluation needs, which are read only if their text decides whether to list them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::source::git::{Blob, Content, Repository};
use crate::source::{Disk, Files, MAX_FILE_BYTES, ReadError};

/// Where one version of a file lies.
pub enum Stored {
    Git { repository: PathBuf, blob: Blob },
    Disk(PathBuf),
}

pub struct Unopened {
    pub earlier: Stored,
    /// For a staged check, where the index differs from the work tree.
    pub staged: Option<Stored>,
}

impl Unopened {
    /// Git lists only what changed, but a base folder gives every file.
    pub fn differs(&self, path: &Path, current: &dyn Files) -> bool {
        const MAX_COMPARED_BYTES: u64 = 64 << 20;
        let Stored::Disk(earlier) = &self.earlier else {
            return true;
        };
        let earlier = Disk::default().read_up_to(earlier, MAX_COMPARED_BYTES);
        earlier == Err(ReadError::TooLarge)
            || earlier != current.read_up_to(path, MAX_COMPARED_BYTES)
    }
}

impl Stored {
    /// Gives each path with the content of a version of it. One git process serves each repository.
    pub fn read_all(wanted: &[(&Path, &Self)]) -> Vec<(PathBuf, Content)> {
        let mut contents = Vec::new();
        let mut by_repository: BTreeMap<&PathBuf, Vec<(PathBuf, Blob)>> = BTreeMap::new();
        for &(path, stored) in wanted {
            match stored {
                Self::Disk(copy) => contents.push((path.to_owned(), Disk::default().read(copy))),
                Self::Git { repository, blob } => {
                    let blobs = by_repository.entry(repository).or_default();
                    blobs.push((path.to_owned(), blob.clone()));
                }
            }
        }
        for (root, blobs) in by_repository {
            let repository = Repository { root: root.clone() };
            match repository.read_blobs(blobs.clone(), |_| MAX_FILE_BYTES) {
                Ok(read) => contents.extend(read),
                Err(_) => {
                    for (path, _) in blobs {
                        contents.push((path, Err(ReadError::NotInClone)));
                    }
                }
            }
        }
        contents
    }
}
