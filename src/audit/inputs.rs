//! Turns folders, URLs and list files into repositories.

#![expect(
    clippy::disallowed_methods,
    reason = "finds the checkouts on disk, before any is checked"
)]

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};

use super::Error;
use super::remote::{Remote, UrlError, is_url};
use crate::ir::project::PROJECT_FILES;
use crate::lang::{self, unread_language_of};
use crate::policy::CONFIG_FILE;
use crate::source::{IoError, paths};

fn root_markers() -> impl Iterator<Item = &'static str> {
    let of_languages = lang::languages()
        .flat_map(|language| language.files.import_settings)
        .copied();
    [".git", ".gitignore", CONFIG_FILE]
        .into_iter()
        .chain(of_languages)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// What reports call it.
    pub repository: String,
    /// The real path, or the URL without credentials. Two rows with one source are about the same repository.
    pub source: String,
}

pub enum Place {
    /// Free of links.
    Folder(PathBuf),
    Remote(Remote),
    Unusable(Unusable),
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Unusable {
    #[error(transparent)]
    Url(UrlError),
    #[error("it is a link; name it, or use --checkouts")]
    Link,
    #[error("it is not a folder")]
    NotAFolder,
    #[error("it is bare; give it as a file:// URL")]
    Bare,
    #[error("it does not exist")]
    Missing,
    #[error("cannot read it: {0}")]
    Unreadable(IoError),
}

pub struct Repository {
    pub identity: Identity,
    pub place: Place,
}

pub struct Inputs {
    current: PathBuf,
    by_source: BTreeMap<String, Repository>,
}

impl Inputs {
    pub fn new(current: &Path) -> Self {
        Self {
            current: current.to_owned(),
            by_source: BTreeMap::new(),
        }
    }

    /// Each once, however often and by whatever path it was named.
    pub fn into_repositories(self) -> Vec<Repository> {
        self.by_source.into_values().collect()
    }

    /// The argument at `position`: a folder, a URL or a list file.
    pub fn add(&mut self, written: &Path, position: usize) -> Result<(), Error> {
        if fs::metadata(written).is_ok_and(|metadata| !metadata.is_dir()) {
            return self.add_list(written);
        }
        self.add_entry(
            written,
            &self.current.clone(),
            &format!("argument {position}"),
        );
        Ok(())
    }

    /// Its relative paths start at its own folder. Those of a pipe start at the current one.
    pub fn add_list(&mut self, list: &Path) -> Result<(), Error> {
        let bytes = fs::read(list).map_err(|cause| Error::UnreadableList {
            path: list.to_owned(),
            cause,
        })?;
        let (text, ..) = UTF_8.decode(&bytes);
        if text.contains('\0') || text.starts_with('{') {
            return Err(Error::NotAList(list.to_owned()));
        }
        let real = fs::canonicalize(list).ok().filter(|real| real.is_file());
        let folder = real
            .as_deref()
            .map_or(self.current.as_path(), paths::parent)
            .to_owned();
        for (index, line) in text.lines().enumerate() {
            let entry = line.replace("\t#", " #");
            let entry = entry.split(" #").next().unwrap_or_default().trim();
            if !entry.is_empty() && !entry.starts_with('#') {
                self.add_entry(
                    Path::new(entry),
                    &folder,
                    &format!("{}:{}", list.display(), index + 1),
                );
            }
        }
        Ok(())
    }

    /// `origin` names a URL of which nothing is safe to show.
    fn add_entry(&mut self, written: &Path, from: &Path, origin: &str) {
        let path = from.join(written);
        if let Some(text) = written.to_str()
            && is_url(text)
            && !path.exists()
        {
            self.add_url(text, origin);
        } else if let Ok(entries) = entries(&path)
            && holds_checkouts(&path, &entries)
        {
            for entry in entries.iter().filter(|entry| entry.is_dir()) {
                self.add_found(entry);
            }
        } else {
            self.add_repository(&path);
        }
    }

    fn add_url(&mut self, url: &str, origin: &str) {
        let (name, place) = match Remote::parse(url) {
            Ok(remote) => (remote.name.clone(), Place::Remote(remote)),
            Err(cause) => (
                format!("the URL at {origin}"),
                Place::Unusable(Unusable::Url(cause)),
            ),
        };
        self.insert(name.clone(), name, place);
    }

    /// The folder around it may be a repository after all, whose links must not be followed.
    fn add_found(&mut self, folder: &Path) {
        if folder.is_symlink() {
            self.insert_path(folder, Place::Unusable(Unusable::Link));
        } else {
            self.add_repository(folder);
        }
    }

    pub fn add_checkouts(&mut self, folder: &Path) -> Result<(), Error> {
        let entries = entries(folder).map_err(|cause| Error::UnreadableFolder {
            path: folder.to_owned(),
            cause,
        })?;
        for entry in entries {
            if entry.is_dir() && !entry.ends_with(".git") {
                self.add_repository(&entry);
            }
        }
        Ok(())
    }

    pub fn add_repository(&mut self, folder: &Path) {
        let real = fs::canonicalize(folder);
        let path = real.as_deref().unwrap_or(folder).to_owned();
        let place = match real {
            Ok(real) if !real.is_dir() => Place::Unusable(Unusable::NotAFolder),
            Ok(real) if is_bare(&real) => Place::Unusable(Unusable::Bare),
            Ok(real) => Place::Folder(real),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Place::Unusable(Unusable::Missing)
            }
            Err(error) => Place::Unusable(Unusable::Unreadable(error.into())),
        };
        self.insert_path(&path, place);
    }

    fn insert_path(&mut self, path: &Path, place: Place) {
        let path = paths::join(&self.current, path);
        let source = path.display().to_string();
        let is_below = path.starts_with(&self.current) && path != self.current;
        self.insert(
            if is_below {
                paths::relative(&path, &self.current)
            } else {
                source.clone()
            },
            source,
            place,
        );
    }

    fn insert(&mut self, repository: String, source: String, place: Place) {
        let identity = Identity {
            repository,
            source: source.clone(),
        };
        self.by_source
            .entry(source)
            .or_insert(Repository { identity, place });
    }
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::read_dir(folder)?
        .map(|entry| Ok(entry?.path()))
        .collect()
}

fn is_bare(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir() && folder.join("refs").is_dir()
}

/// A folder with a program of its own is never split, or that program would go unchecked.
fn holds_checkouts(folder: &Path, entries: &[PathBuf]) -> bool {
    let (folders, files): (Vec<&PathBuf>, Vec<&PathBuf>) =
        entries.iter().partition(|entry| entry.is_dir());
    let is_program = |file: &&PathBuf| {
        lang::is_source(file)
            || unread_language_of(file).is_some()
            || PROJECT_FILES.contains(&paths::file_name(file))
    };
    let is_root = entries
        .iter()
        .any(|entry| root_markers().any(|name| name == paths::file_name(entry)));
    if is_root || is_bare(folder) || folders.is_empty() || files.iter().any(is_program) {
        return false;
    }
    let has_git = |folder: &Path| folder.join(".git").exists();
    let holds_only_folders = files
        .iter()
        .all(|file| paths::file_name(file).starts_with('.'));
    let is_in_checkout =
        || fs::canonicalize(folder).is_ok_and(|real| real.ancestors().any(has_git));
    folders.iter().any(|folder| has_git(folder)) || (holds_only_folders && !is_in_checkout())
}
