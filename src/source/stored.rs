//! Where the content of a file lies that is read only if something asks for it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::git::{Blob, Content, Object, Repository};
use super::{Disk, Files, ReadError};

/// No reader asks for more.
const MAX_STORED_BYTES: u64 = 64 << 20;

pub enum Stored {
    Git {
        repository: Arc<Repository>,
        object: Object,
        content: OnceLock<Content>,
    },
    Disk(PathBuf),
}

impl Stored {
    pub fn in_git(repository: &Arc<Repository>, object: Object) -> Self {
        Self::Git {
            repository: Arc::clone(repository),
            object,
            content: OnceLock::new(),
        }
    }

    pub fn read_up_to(&self, limit: u64) -> Content {
        match self {
            Self::Disk(copy) => Disk::default().read_up_to(copy, limit),
            Self::Git { content, .. } => {
                Self::load(&[self]);
                match content.get() {
                    Some(Ok(bytes)) if bytes.len() as u64 > limit => Err(ReadError::TooLarge),
                    Some(content) => content.clone(),
                    None => Err(ReadError::NotInClone),
                }
            }
        }
    }

    /// One git process serves each repository.
    pub fn load(wanted: &[&Self]) {
        let mut by_repository: BTreeMap<&Path, Vec<(&Object, &OnceLock<Content>)>> =
            BTreeMap::new();
        for stored in wanted {
            if let Self::Git {
                repository,
                object,
                content,
            } = stored
                && content.get().is_none()
            {
                let objects = by_repository.entry(&repository.root).or_default();
                objects.push((object, content));
            }
        }
        for (root, objects) in by_repository {
            let unnamed = |(object, _): &(&Object, _)| (PathBuf::new(), Some((*object).clone()));
            let blobs: Vec<(PathBuf, Blob)> = objects.iter().map(unnamed).collect();
            let repository = Repository {
                root: root.to_owned(),
            };
            let read = repository.read_blobs(blobs, |_| MAX_STORED_BYTES);
            for ((_, cell), (_, content)) in objects.into_iter().zip(read.unwrap_or_default()) {
                cell.get_or_init(|| content);
            }
        }
    }
}
