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

#[derive(PartialEq)]
enum Likeness {
    Same,
    SameButForLineEnds,
    Other,
}

fn compare(object: &Object, path: &Path, disk: &Disk) -> Likeness {
    let content = match Disk::default().read_link(path) {
        Some(target) if object.is_link => target.into_os_string().into_encoded_bytes(),
        Some(_) => return Likeness::Other,
        None => match disk.read_up_to(path, MAX_HASHED_BYTES) {
            Ok(content) => content,
            Err(_) => return Likeness::Other,
        },
    };
    let is_sha1 = object.id.len() == 40;
    let hash = if is_sha1 {
        hash::<Sha1>
    } else {
        hash::<Sha256>
    };
    if object.id == hash(&content) {
        return Likeness::Same;
    }
    match String::from_utf8(content) {
        Ok(text) if object.id == hash(text.replace("\r\n", "\n").as_bytes()) => {
            Likeness::SameButForLineEnds
        }
        _ => Likeness::Other,
    }
}

impl Repository {
    /// Those of the files whose line ends git changes when it stores them.
    fn with_converted_line_ends(&self, files: &[&Path]) -> Result<Vec<PathBuf>, GitError> {
        if files.is_empty() {
            return Ok(Vec::new());
        }
        let setting = line(&self.root, &["config", "--bool-or-str", "core.autocrlf"]);
        let is_automatic = setting.is_ok_and(|value| value != "false");
        let text = self.attribute("text", files.iter().copied())?;
        let eol = self.attribute("eol", files.iter().copied())?;
        let is_converted = |file: &&&Path| match text.get(**file) {
            Some(value) => value != "unset",
            None => is_automatic || eol.contains_key(**file),
        };
        Ok(files
            .iter()
            .filter(is_converted)
            .map(|file| file.to_path_buf())
            .collect())
    }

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

    /// What the commit holds of each file that the disk has otherwise.
    pub fn differences_from_disk(&self, commit: &str) -> Result<BTreeMap<PathBuf, Blob>, GitError> {
        let inside = |name: &str| {
            Some(paths::join(&self.root, name))
                .filter(|path| path.starts_with(&self.root) && *path != self.root)
        };
        let tree = run(&self.root, &["ls-tree", "-r", "-z", "--full-tree", commit])?;
        let mut files: BTreeMap<PathBuf, Blob> = BTreeMap::new();
        let mut submodules = Vec::new();
        for record in String::from_utf8_lossy(&tree).split('\0') {
            if let [mode, kind, id, name] = record.splitn(4, [' ', '\t']).collect::<Vec<_>>()[..]
                && let Some(path) = inside(name)
            {
                if kind == "commit" {
                    submodules.push((Self { root: path.clone() }, id.to_owned()));
                }
                files.insert(path, blob(mode, id));
            }
        }
        let disk = Disk::new(Some(self.root.clone()));
        let compared: Vec<(&PathBuf, &Blob, Likeness)> = files
            .par_iter()
            .filter_map(|(path, blob)| Some((path, blob, compare(blob.as_ref()?, path, &disk))))
            .collect();
        let (mut changed, mut in_line_ends) = (BTreeMap::new(), Vec::new());
        for (path, blob, likeness) in compared {
            if likeness == Likeness::SameButForLineEnds {
                in_line_ends.push(path.as_path());
            }
            if likeness != Likeness::Same {
                changed.insert(path.clone(), blob.clone());
            }
        }
        for path in self.with_converted_line_ends(&in_line_ends)? {
            changed.remove(&path);
        }
        // This repository lacks a submodule's objects, so what differs there is unchecked, and nothing of it is shown.
        for (submodule, commit) in submodules {
            if disk.kind(&submodule.root.join(".git")).is_some() {
                let inner = submodule.differences_from_disk(&commit);
                let inner =
                    inner.unwrap_or_else(|_| BTreeMap::from([(submodule.root.clone(), None)]));
                if !inner.is_empty() {
                    changed.insert(submodule.root, None);
                }
                changed.extend(inner.into_iter().filter(|(_, blob)| blob.is_some()));
            }
        }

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
        Ok(changed)
    }
}
