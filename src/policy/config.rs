//! One `pulint.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use toml::Spanned;

use super::config_error::ConfigError;
use crate::model::CliVersion;
use crate::model::finding::{Finding, Rule, Severity};
use crate::path::PropertyPath;
use crate::source::{SourceFile, paths};

pub const CONFIG_FILE: &str = "pulint.toml";
pub(super) const CONFIG_VERSION: i64 = 1;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    Off,
    Info,
    Warning,
    Error,
}

type WrittenLevels = BTreeMap<Spanned<String>, Level>;
/// `None` turns a rule off.
type Levels = BTreeMap<Rule, Option<Severity>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    exclude: Vec<Spanned<String>>,
    schemas: Vec<PathBuf>,
    pulumi_version: Option<Spanned<String>>,
    fail_on: Option<Severity>,
    baseline: Option<PathBuf>,
    rules: WrittenLevels,
    overrides: Vec<WrittenOverride>,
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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenOverride {
    paths: Vec<Spanned<String>>,
    rules: WrittenLevels,
}

#[derive(Debug)]
pub struct Config {
    /// Its patterns and file names start here.
    pub folder: PathBuf,
    pub schemas: Vec<PathBuf>,
    pub cli: Option<CliVersion>,
    pub fail_on: Option<Severity>,
    pub baseline: Option<PathBuf>,
    pub stacks: Vec<ListedStack>,
    exclude: Gitignore,
    levels: Levels,
    overrides: Vec<(Gitignore, Levels)>,
    deliberate: Vec<(String, PropertyPath)>,
}

/// What is wrong, and where.
pub struct Fault {
    pub offset: usize,
    pub cause: ConfigError,
}

impl Fault {
    fn new(offset: usize, cause: impl Into<ConfigError>) -> Self {
        Self {
            offset,
            cause: cause.into(),
        }
    }

    fn at(written: &Spanned<String>, cause: impl Into<ConfigError>) -> Self {
        Self::new(written.span().start, cause)
    }
}

fn levels(written: WrittenLevels) -> Result<Levels, Fault> {
    let mut levels = Levels::new();
    for (name, level) in written {
        let rule = Rule::named(name.get_ref()).map_err(|cause| Fault::at(&name, cause))?;
        let severity = match level {
            Level::Off => None,
            Level::Info => Some(Severity::Info),
            Level::Warning => Some(Severity::Warning),
            Level::Error => Some(Severity::Error),
        };
        levels.insert(rule, severity);
    }
    Ok(levels)
}

fn patterns(written: &[Spanned<String>]) -> Result<Gitignore, Fault> {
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

fn overrides(written: Vec<WrittenOverride>) -> Result<Vec<(Gitignore, Levels)>, Fault> {
    let mut overrides = Vec::new();
    for entry in written {
        overrides.push((patterns(&entry.paths)?, levels(entry.rules)?));
    }
    Ok(overrides)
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
            overrides: overrides(written.overrides)?,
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

    /// `None` when the rule is off. The last override that names it wins.
    pub fn level(&self, rule: Rule, file: &Path, default: Severity) -> Option<Severity> {
        for (patterns, levels) in self.overrides.iter().rev() {
            if let Some(level) = levels.get(&rule)
                && self.matches(patterns, file)
            {
                return *level;
            }
        }
        self.levels.get(&rule).copied().unwrap_or(Some(default))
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

/// `written` is a token, its YAML shorthand, or the start of either and a `*`.
fn names_type(written: &str, token: &str) -> bool {
    let short = match token.split(':').collect::<Vec<_>>()[..] {
        [provider, module, name] => format!(
            "{provider}:{}:{name}",
            module.split('/').next().unwrap_or(module)
        ),
        _ => token.to_owned(),
    };
    let fits = |token: &str| {
        written
            .strip_suffix('*')
            .map_or(written == token, |start| token.starts_with(start))
    };
    fits(token) || fits(&short) || fits(&short.replace(":index:", ":"))
}
