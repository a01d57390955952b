//! What the user asked to check, and the folders that must be looked through to check it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Error;
use crate::ir::project::PROJECT_FILES;
use crate::lang;
use crate::policy::Settings;
use crate::source::paths;

#[derive(Clone, Debug, Default)]
pub struct Targets {
    pub folders: Vec<PathBuf>,
    pub files: FxHashSet<PathBuf>,
    /// Holds the targets and whatever may import them. None lies inside another.
    pub scopes: Vec<PathBuf>,
    /// Folders around the scopes, of which only the Terraform files are looked through.
    pub surroundings: Vec<PathBuf>,
    /// An excluded file is no target, but is still read for what it tells about the others.
    pub settings: Arc<Settings>,
}

#[expect(clippy::disallowed_methods, reason = "no version is chosen yet")]
fn nearest<'a>(folder: &'a Path, markers: &[&str]) -> Option<&'a Path> {
    folder
        .ancestors()
        .find(|ancestor| markers.iter().any(|marker| ancestor.join(marker).exists()))
}

impl Targets {
    /// `folder` is the current one, free of links. No path means that folder.
    #[expect(clippy::disallowed_methods, reason = "no version is chosen yet")]
    pub fn new(
        folder: &Path,
        written: &[PathBuf],
        confined_to: Option<&Path>,
    ) -> Result<Self, Error> {
        let mut targets = Self::default();
        let current = [PathBuf::from(".")];
        let written = if written.is_empty() {
            &current
        } else {
            written
        };
        for path in written {
            let absolute = paths::join(folder, path);
            let failed = |cause: io::Error| match cause.kind() {
                io::ErrorKind::NotFound => Error::Missing(path.clone()),
                _ => Error::Unreadable {
                    path: path.clone(),
                    cause,
                },
            };
            // A hook also names a link that leads nowhere.
            let metadata = fs::metadata(&absolute).or_else(|_| fs::symlink_metadata(&absolute));
            if metadata.map_err(failed)?.is_dir() {
                targets.add_folder(fs::canonicalize(&absolute).map_err(failed)?);
            } else {
                let folder = fs::canonicalize(paths::parent(&absolute)).map_err(failed)?;
                targets.add_file(folder.join(absolute.file_name().unwrap_or_default()));
            }
        }
        if let Some(root) = confined_to {
            targets.scopes = vec![root.to_owned()];
        }
        Ok(targets)
    }

    fn add_folder(&mut self, folder: PathBuf) {
        let repository = nearest(&folder, &[".git"]);
        let project = nearest(&folder, &PROJECT_FILES)
            .filter(|project| repository.is_none_or(|root| project.starts_with(root)));
        self.add_scope(project.unwrap_or(&folder).to_owned());
        self.folders.push(folder);
    }

    /// The folder that holds whatever may import a file: its repository, or else its project or package.
    pub fn scope_around(file: &Path) -> Option<&Path> {
        let package_files: Vec<&str> = lang::package_files().collect();
        let markers = [&[".git"][..], &PROJECT_FILES, &package_files];
        markers
            .into_iter()
            .find_map(|markers| nearest(paths::parent(file), markers))
    }

    fn add_file(&mut self, file: PathBuf) {
        if !self
            .scopes
            .iter()
            .any(|scope| paths::parent(&file).starts_with(scope))
        {
            self.add_scope(Self::scope_around(&file).unwrap_or(&file).to_owned());
        }
        self.files.insert(file);
    }

    /// The repository that holds a folder, or without one the current folder if that does.
    pub fn top_of<'p>(folder: &'p Path, current: &'p Path) -> &'p Path {
        let fallback = if folder.starts_with(current) {
            current
        } else {
            folder
        };
        nearest(folder, &[".git"]).unwrap_or(fallback)
    }

    /// Makes room for files that are named later. They may be all that is asked for.
    pub fn look_through(&mut self, folder: &Path, has_no_paths: bool) {
        if has_no_paths {
            self.folders.clear();
        }
        self.add_scope(nearest(folder, &[".git"]).unwrap_or(folder).to_owned());
    }

    fn add_scope(&mut self, scope: PathBuf) {
        if !self.scopes.iter().any(|other| scope.starts_with(other)) {
            self.scopes.retain(|other| !other.starts_with(&scope));
            self.scopes.push(scope);
        }
    }

    /// Whether it was asked for, even if the configuration excludes it.
    pub fn names(&self, file: &Path) -> bool {
        self.folders.iter().any(|folder| file.starts_with(folder)) || self.files.contains(file)
    }

    pub fn contains(&self, file: &Path) -> bool {
        self.names(file) && !self.settings.excludes(file)
    }

    /// The folders from which configuration is searched for.
    pub fn starts(&self) -> impl Iterator<Item = &Path> {
        let folders = self
            .folders
            .iter()
            .chain(&self.scopes)
            .map(PathBuf::as_path);
        folders.chain(self.files.iter().map(|file| paths::parent(file)))
    }

    pub fn scope_of(&self, file: &Path) -> Option<&Path> {
        self.scopes
            .iter()
            .map(PathBuf::as_path)
            .find(|scope| file.starts_with(scope))
    }

    /// Whether everything that is looked through is also asked for.
    pub fn is_whole(&self) -> bool {
        self.scopes.iter().all(|scope| self.folders.contains(scope))
            && !self.settings.has_excludes()
    }
}
