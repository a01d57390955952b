//! Reads a repository that is not trusted. `git status` would run the filters that its own configuration names, so the
//! work tree is compared here.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use sha1::{Digest, Sha1};
use sha2::Sha256;

use super::{Blob, GitError, Object, Repository, blob, line, run};
use crate::source::{Disk, EntryKind, Files, paths};

/// A larger file is taken to differ, and is read only if a program asks for it.
const MAX_HASHED_BYTES: u64 = 64 << 20;

fn hash<Hasher: Digest>(content: &[u8]) -> String {
    let hasher = Hasher::new().chain_update(format!("blob {}\0", content.len()));
    let digest = hasher.chain_update(content).finalize();
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn is_on_disk(object: &Object, path: &Path, disk: &Disk) -> bool {
    let content = match Disk::default().read_link(path) {
        Some(target) if object.is_link => target.into_os_string().into_encoded_bytes(),
        Some(_) => return false,
        None => match disk.read_up_to(path, MAX_HASHED_BYTES) {
            Ok(content) => content,
            Err(_) => return false,
        },
    };
    let is_sha1 = object.id.len() == 40;
    object.id
        == if is_sha1 {
            hash::<Sha1>(&content)
        } else {
            hash::<Sha256>(&content)
        }
}

impl Repository {
    /// False if `.git` leads to a folder that does not name this one as its work tree.
    pub fn owns_history(&self) -> bool {
        let (disk, own) = (Disk::default(), self.root.join(".git"));
        if disk.read_link(&own).is_some() {
            return false;
        }
        let folder = self.own_folder();
        match disk.source(&folder.join("gitdir")) {
            Ok(back) if folder != own => paths::join(&folder, back.text.trim()) == own,
            _ => folder == own && disk.kind(&folder.join("commondir")).is_none(),
        }
    }

    /// The last commit that HEAD's own line had made by then.
    pub fn commit_before(&self, seconds: i64) -> Result<Option<String>, GitError> {
        let limit = format!("--min-age={seconds}");
        let found = line(
            &self.root,
            &[
                "rev-list",
                "--max-count=1",
                "--first-parent",
                &limit,
                "HEAD",
                "--",
            ],
        )?;
        Ok((!found.is_empty()).then_some(found))
    }

    /// What the commit holds of each file below the folder that the disk has otherwise. `None` if it has no such folder.
    pub fn differences_from_disk(
        &self,
        commit: &str,
        folder: &Path,
    ) -> Result<Option<BTreeMap<PathBuf, Blob>>, GitError> {
        let inside = |name: &str| {
            Some(paths::join(&self.root, name)).filter(|path| path.starts_with(folder))
        };
        let tree = run(&self.root, &["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let mut files: BTreeMap<PathBuf, Blob> = BTreeMap::new();
        for record in String::from_utf8_lossy(&tree).split('\0') {
            if let [mode, _, id, name] = record.splitn(4, [' ', '\t']).collect::<Vec<_>>()[..] {
                files.extend(inside(name).map(|path| (path, blob(mode, id))));
            }
        }
        if files.is_empty() && folder != self.root {
            return Ok(None);
        }
        let disk = Disk::new(Some(folder.to_owned()));
        let differs = |(path, blob): &(&PathBuf, &Blob)| {
            blob.as_ref()
                .is_some_and(|object| !is_on_disk(object, path, &disk))
        };
        let changed = files.par_iter().filter(differs);
        let mut changed: BTreeMap<PathBuf, Blob> = changed
            .map(|(path, blob)| (path.clone(), blob.clone()))
            .collect();

        let listing = [
            "--work-tree=.",
            "-c",
            "core.excludesFile=",
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ];
        for name in String::from_utf8_lossy(&run(&self.root, &listing)?).split_terminator('\0') {
            if let Some(path) = inside(name).filter(|path| !files.contains_key(path)) {
                changed.insert(path, None);
            }
        }
        for (path, blob) in self.differences(commit, "HEAD")? {
            let is_submodule = blob.is_none() && disk.kind(&path) == Some(EntryKind::Folder);
            if is_submodule && files.contains_key(&path) {
                changed.insert(path, None);
            }
        }
        Ok(Some(changed))
    }
}
