//! The ignore files of a repository that is not trusted. The walker's own reader would follow links and open pipes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use crate::source::{Disk, Files};

/// In the walker's order of precedence.
const NAMES: [&str; 3] = [".ignore", ".gitignore", ".git/info/exclude"];

/// What holds in one folder.
struct Level {
    patterns: [Option<Gitignore>; NAMES.len()],
    is_checkout: bool,
    above: Option<Arc<Level>>,
}

pub struct OwnIgnores {
    root: PathBuf,
    disk: Disk,
    levels: Mutex<FxHashMap<PathBuf, Arc<Level>>>,
}

impl OwnIgnores {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            disk: Disk::new(Some(root.to_owned())),
            levels: Mutex::default(),
        }
    }

    #[expect(
        clippy::disallowed_methods,
        reason = "ignore files steer the walk of the disk"
    )]
    fn read(&self, folder: &Path, name: &str) -> Option<Gitignore> {
        let path = folder.join(name);
        // Most folders have none, and this is cheaper than the confined read.
        path.symlink_metadata().ok()?;
        let mut builder = GitignoreBuilder::new(folder);
        for line in self.disk.source(&path).ok()?.text.lines() {
            // Like git, go on after a pattern that is wrong.
            let _ = builder.add_line(None, line);
        }
        builder.build().ok()
    }

    #[expect(
        clippy::disallowed_methods,
        reason = "ignore files steer the walk of the disk"
    )]
    fn level(&self, folder: &Path) -> Option<Arc<Level>> {
        let levels = || self.levels.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = levels().get(folder) {
            return Some(Arc::clone(known));
        }
        if !folder.starts_with(&self.root) {
            return None;
        }
        let level = Arc::new(Level {
            patterns: NAMES.map(|name| self.read(folder, name)),
            is_checkout: folder.join(".git").symlink_metadata().is_ok(),
            above: folder.parent().and_then(|above| self.level(above)),
        });
        levels().insert(folder.to_owned(), Arc::clone(&level));
        Some(level)
    }

    pub fn covers(&self, path: &Path, is_folder: bool) -> bool {
        let nearest = path.parent().and_then(|folder| self.level(folder));
        for (kind, name) in NAMES.into_iter().enumerate() {
            let mut next = nearest.as_deref();
            while let Some(level) = next {
                if let Some(patterns) = &level.patterns[kind] {
                    let matched = patterns.matched(path, is_folder);
                    if !matched.is_none() {
                        return matched.is_ignore();
                    }
                }
                // Git's files do not reach into a checkout that lies within another.
                if level.is_checkout && name != ".ignore" {
                    break;
                }
                next = level.above.as_deref();
            }
        }
        false
    }
}
