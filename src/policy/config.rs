//! One `pulint.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use toml::Spanned;

use super::config_error::ConfigError;
use super::overrides::{
    Levels, Override, Subject, WrittenLevels, WrittenOverride, levels, lists_type, names_type,
};
use crate::model::CliVersion;
use crate::model::finding::{Finding, Rule, Severity};
use crate::path::PropertyPath;
use crate::source::{SourceFile, paths};

pub const CONFIG_FILE: &str = "pulint.toml";
pub(super) const CONFIG_VERSION: i64 = 1;

/// What fails a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Info,
    #[default]
    Warning,
    Error,
    /// Warnings, errors, and whatever could not be checked
    Unchecked,
}

impl FailOn {
    pub fn lowest_level(self) -> Severity {
        match self {
            Self::Info => Severity::Info,
            Self::Warning | Self::Unchecked => Severity::Warning,
            Self::Error => Severity::Error,
        }
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    exclude: Vec<Spanned<String>>,
    schemas: Vec<PathBuf>,
    pulumi_version: Option<Spanned<String>>,
    fail_on: Option<FailOn>,
    baseline: Option<PathBuf>,
    precious: Vec<String>,
    rules: WrittenLevels,
    overrides: Vec<Spanned<WrittenOverride>>,
    deliberate: BTreeMap<String, Vec<Spanned<String>>>,
    stacks: Vec<Spanned<WrittenStack>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct WrittenStack {
    #[serde(default)]
    root: PathBuf,
    name: Option<String>,
    #[serde(default)]
    var_files: Vec<PathBuf>,
    workspace: Option<String>,
}

/// One way in which a Terraform root is deployed.
#[derive(Debug)]
pub struct ListedStack {
    pub root: PathBuf,
    pub name: String,
    /// Weakest first.
    pub variable_files: Vec<PathBuf>,
    pub workspace: Option<String>,
}

#[derive(Debug)]
pub struct Config {
    /// Its patterns and file names start here.
    pub folder: PathBuf,
    pub schemas: Vec<PathBuf>,
    pub cli: Option<CliVersion>,
    pub fail_on: Option<FailOn>,
    pub baseline: Option<PathBuf>,
    pub stacks: Vec<ListedStack>,
    exclude: Gitignore,
    levels: Levels,
    overrides: Vec<Override>,
    precious: Vec<String>,
    deliberate: Vec<(String, PropertyPath)>,
}

/// What is wrong, and where.
pub struct Fault {
    pub offset: usize,
    pub cause: ConfigError,
}

impl Fault {
    pub(super) fn new(offset: usize, cause: impl Into<ConfigError>) -> Self {
        Self {
            offset,
            cause: cause.into(),
        }
    }

    pub(super) fn at(written: &Spanned<String>, cause: impl Into<ConfigError>) -> Self {
        Self::new(written.span().start, cause)
    }
}

pub(super) fn patterns(written: &[Spanned<String>]) -> Result<Gitignore, Fault> {
    let mut builder = GitignoreBuilder::new(".");
    for pattern in written {
        let text = pattern.get_ref().as_str();
        // `./a` would match nothing, and what it means is `/a`.
        let line = if text.starts_with("./") {
            &text[1..]
        } else {
            text
        };
        builder
            .add_line(None, line)
            .map_err(|cause| Fault::at(pattern, cause))?;
    }
    builder.build().map_err(|cause| Fault::new(0, cause))
}

fn deliberate(
    written: BTreeMap<String, Vec<Spanned<String>>>,
) -> Result<Vec<(String, PropertyPath)>, Fault> {
    let mut listed = Vec::new();
    for (token, paths) in written {
        for path in paths {
            let text = path.get_ref().clone();
            match PropertyPath::parse(&text) {
                Ok(parsed) => listed.push((token.clone(), parsed)),
                Err(cause) => return Err(Fault::at(&path, ConfigError::Path { text, cause })),
            }
        }
    }
    Ok(listed)
}

fn stacks(written: Vec<Spanned<WrittenStack>>, folder: &Path) -> Result<Vec<ListedStack>, Fault> {
    let mut listed: Vec<ListedStack> = Vec::new();
    for entry in written {
        let (offset, entry) = (entry.span().start, entry.into_inner());
        let root = paths::join(folder, entry.root);
        let files: Vec<PathBuf> = entry
            .var_files
            .iter()
            .map(|file| paths::join(folder, file))
            .collect();
        let name = (entry.name.or(entry.workspace.clone()))
            .or(files.last().map(|file| paths::relative(file, &root)))
            .unwrap_or_else(|| "default".to_owned());
        if listed
            .iter()
            .any(|other| other.root == root && other.name == name)
        {
            return Err(Fault::new(offset, ConfigError::RepeatedStack(name)));
        }
        listed.push(ListedStack {
            root,
            name,
            variable_files: files,
            workspace: entry.workspace,
        });
    }
    Ok(listed)
}

fn cli_version(written: &Spanned<String>) -> Result<CliVersion, Fault> {
    CliVersion::exact(written.get_ref()).map_err(|cause| Fault::at(written, cause))
}

impl Config {
    pub fn parse(file: &SourceFile) -> Result<Self, Fault> {
        // A later version may have other keys, so its number is looked at first.
        if let Ok(table) = file.text.parse::<toml::Table>()
            && let Some(version) = table.get("version").and_then(toml::Value::as_integer)
            && version != CONFIG_VERSION
        {
            return Err(Fault::new(0, ConfigError::Version(version)));
        }
        let written: Written = toml::from_str(&file.text)
            .map_err(|error| Fault::new(error.span().unwrap_or_default().start, error))?;
        let folder = file.folder();
        let absolute = |path: &PathBuf| paths::join(folder, path);
        Ok(Self {
            folder: folder.to_owned(),
            schemas: written.schemas.iter().map(absolute).collect(),
            cli: written
                .pulumi_version
                .as_ref()
                .map(cli_version)
                .transpose()?,
            fail_on: written.fail_on,
            baseline: written.baseline.as_ref().map(absolute),
            stacks: stacks(written.stacks, folder)?,
            exclude: patterns(&written.exclude)?,
            levels: levels(written.rules)?,
            overrides: (written.overrides.into_iter().map(Override::read))
                .collect::<Result<_, _>>()?,
            precious: written.precious,
            deliberate: deliberate(written.deliberate)?,
        })
    }

    fn matches(&self, patterns: &Gitignore, file: &Path) -> bool {
        if patterns.is_empty() {
            return false;
        }
        let Ok(inside) = file.strip_prefix(&self.folder) else {
            return false;
        };
        patterns
            .matched_path_or_any_parents(inside, false)
            .is_ignore()
    }

    pub fn has_excludes(&self) -> bool {
        !self.exclude.is_empty()
    }

    pub fn excludes(&self, file: &Path) -> bool {
        self.matches(&self.exclude, file)
    }

    fn overrides_of<'c>(&'c self, file: &'c Path) -> impl Iterator<Item = &'c Override> {
        let has_file = move |paths: &Gitignore| self.matches(paths, file);
        (self.overrides.iter()).filter(move |entry| entry.paths.as_ref().is_none_or(has_file))
    }

    /// By the file alone. `None` when the rule is off. The last override that names it wins.
    pub fn level(&self, rule: Rule, file: &Path, default: Severity) -> Option<Severity> {
        let mut level = self.levels.get(&rule).copied().unwrap_or(Some(default));
        for entry in self.overrides_of(file) {
            if entry.is_of_paths_alone() {
                level = entry.levels.get(&rule).copied().unwrap_or(level);
            }
        }
        level
    }

    /// What the overrides by stack and type, and every `at-most`, make of a level. They apply in their order.
    /// Without a rule, the level is that of something unchecked.
    pub fn level_for(
        &self,
        rule: Option<Rule>,
        file: &Path,
        subject: Subject<'_>,
        mut level: Option<Severity>,
    ) -> Option<Severity> {
        for entry in self.overrides_of(file) {
            if !entry.selects(subject) {
                continue;
            }
            if let Some(own) = rule.and_then(|rule| entry.levels.get(&rule))
                && !entry.is_of_paths_alone()
            {
                level = *own;
            }
            if let Some(limit) = entry.at_most {
                level = level.map(|level| level.min(limit));
            }
        }
        level
    }

    /// The patterns under `stacks` that match none of these names.
    pub fn idle_patterns(&self, names: &[String]) -> Vec<&str> {
        let globs = self
            .overrides
            .iter()
            .flat_map(|entry| entry.stacks.iter().flatten());
        let idle = globs.filter(|glob| !names.iter().any(|name| glob.is_match(name)));
        idle.map(|glob| glob.glob().glob()).collect()
    }

    pub fn is_precious(&self, token: &str) -> bool {
        lists_type(&self.precious, token)
    }

    pub fn is_deliberate(&self, finding: &Finding) -> bool {
        let path = finding
            .path
            .as_deref()
            .and_then(|path| PropertyPath::parse(path).ok());
        let (Some(path), Some(resource)) = (path, &finding.resource) else {
            return false;
        };
        matches!(finding.rule, Rule::UnsetIgnore | Rule::ComputedIgnore)
            && self
                .deliberate
                .iter()
                .any(|(token, listed)| names_type(token, &resource.token) && listed.contains(&path))
    }
}
