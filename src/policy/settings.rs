//! The configuration files of a run. Each file is governed by the nearest one above it, and by that one alone.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::config::{CONFIG_FILE, Config};
use super::config_error::ConfigError;
use crate::model::Problem;
use crate::source::{Files, Range, ReadError, SourceFile, paths};

/// Where the configuration comes from.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum ConfigChoice {
    /// For each file, the nearest `pulint.toml` above it.
    #[default]
    Nearest,
    /// This file, for everything.
    File(PathBuf),
    /// No configuration.
    None,
}

#[derive(Debug, Default)]
pub struct Settings {
    /// Each with the folder that it governs, outer ones first.
    configs: Vec<(PathBuf, Config)>,
    /// Those that cannot be read, and lie below where the run starts.
    broken: Vec<Problem>,
}

/// A file is named from the current folder.
#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("cannot read {name}: {cause}")]
    Unreadable { name: String, cause: ReadError },
    #[error("{name}:{line}: {cause}")]
    Invalid {
        name: String,
        line: usize,
        cause: ConfigError,
    },
}

fn read(files: &dyn Files, path: &Path, current: &Path) -> Result<Config, SettingsError> {
    let name = paths::relative(path, current);
    let file = match files.source(path) {
        Ok(file) => file,
        Err(cause) => return Err(SettingsError::Unreadable { name, cause }),
    };
    Config::parse(&file).map_err(|fault| SettingsError::Invalid {
        name,
        line: file.line_of(fault.offset as u32),
        cause: fault.cause,
    })
}

fn read_below(files: &dyn Files, path: &Path) -> Result<Config, Problem> {
    let unreadable =
        |error: ReadError| Problem::new(SourceFile::new(path, "").start(), error.to_string());
    let file = files.source(path).map_err(unreadable)?;
    Config::parse(&file).map_err(|fault| {
        Problem::new(
            file.span(Range::new(fault.offset, fault.offset)),
            fault.cause.to_string(),
        )
    })
}

fn nearest_above(start: &Path, files: &dyn Files) -> Option<PathBuf> {
    start
        .ancestors()
        .map(|folder| folder.join(CONFIG_FILE))
        .find(|path| files.is_file(path))
}

impl Settings {
    /// Searches upward from `starts`. `below` are the configuration files inside them.
    /// Messages name files from `current`.
    pub fn load<'a>(
        choice: &ConfigChoice,
        files: &dyn Files,
        starts: impl Iterator<Item = &'a Path>,
        below: Vec<PathBuf>,
        current: &Path,
    ) -> Result<Self, SettingsError> {
        let mut settings = Self::default();
        match choice {
            ConfigChoice::None => {}
            ConfigChoice::File(path) => {
                settings.configs.push((
                    PathBuf::new(),
                    read(files, &paths::join(current, path), current)?,
                ));
            }
            ConfigChoice::Nearest => {
                let starts: BTreeSet<&Path> = starts.collect();
                let above: BTreeSet<PathBuf> = starts
                    .into_iter()
                    .filter_map(|start| nearest_above(start, files))
                    .collect();
                let folders: BTreeSet<&Path> = above
                    .iter()
                    .chain(&below)
                    .map(|path| paths::parent(path))
                    .collect();
                for folder in folders {
                    let path = folder.join(CONFIG_FILE);
                    if settings.excludes(&path) {
                        continue;
                    }
                    if above.contains(&path) {
                        settings
                            .configs
                            .push((folder.to_owned(), read(files, &path, current)?));
                        continue;
                    }
                    match read_below(files, &path) {
                        Ok(config) => settings.configs.push((folder.to_owned(), config)),
                        Err(problem) => settings.broken.push(problem),
                    }
                }
            }
        }
        Ok(settings)
    }

    pub fn broken(&self) -> &[Problem] {
        &self.broken
    }

    /// The configuration that would govern a file, if it cannot be read.
    pub fn broken_over(&self, path: &Path) -> Option<&Problem> {
        let nearest = self
            .broken
            .iter()
            .rev()
            .find(|problem| path.starts_with(problem.span.file.folder()))?;
        let has_own = |config: &Config| config.folder.starts_with(nearest.span.file.folder());
        (!self.governing(path).is_some_and(has_own)).then_some(nearest)
    }

    pub fn all(&self) -> impl Iterator<Item = (&Path, &Config)> {
        self.configs
            .iter()
            .map(|(governed, config)| (governed.as_path(), config))
    }

    pub fn governing(&self, path: &Path) -> Option<&Config> {
        self.configs
            .iter()
            .rev()
            .find(|(governed, _)| path.starts_with(governed))
            .map(|(_, config)| config)
    }

    pub fn has_excludes(&self) -> bool {
        self.configs.iter().any(|(_, config)| config.has_excludes())
    }

    pub fn excludes(&self, file: &Path) -> bool {
        self.governing(file)
            .is_some_and(|config| config.excludes(file))
    }
}
