//! One `pulint.toml`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;
use toml::Spanned;

use crate::model::CliVersion;
use crate::model::finding::{Finding, Rule, Severity, closest};
use crate::path::PropertyPath;
use crate::source::{SourceFile, paths};

pub const CONFIG_FILE: &str = "pulint.toml";
const CONFIG_VERSION: u32 = 1;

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
    version: Option<u32>,
    exclude: Vec<Spanned<String>>,
    schemas: Vec<PathBuf>,
    pulumi_version: Option<Spanned<String>>,
    fail_on: Option<Severity>,
    baseline: Option<PathBuf>,
    rules: WrittenLevels,
    overrides: Vec<WrittenOverride>,
    deliberate: BTreeMap<String, Vec<Spanned<String>>>,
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
    exclude: Gitignore,
    levels: Levels,
    overrides: Vec<(Gitignore, Levels)>,
    deliberate: Vec<(String, PropertyPath)>,
}

/// A byte offset, and what is wrong there.
type Fault = (usize, String);

fn levels(written: WrittenLevels) -> Result<Levels, Fault> {
    let read = |(name, level): (Spanned<String>, Level)| {
        let severity = match level {
            Level::Off => None,
            Level::Info => Some(Severity::Info),
            Level::Warning => Some(Severity::Warning),
            Level::Error => Some(Severity::Error),
        };
        Ok((
            name.get_ref()
                .parse()
                .map_err(|cause| (name.span().start, cause))?,
            severity,
        ))
    };
    written.into_iter().map(read).collect()
}

fn patterns(written: &[Spanned<String>]) -> Result<Gitignore, Fault> {
    let mut builder = GitignoreBuilder::new(".");
    for pattern in written {
        let line = pattern
            .get_ref()
            .strip_prefix('.')
            .filter(|rest| rest.starts_with('/'));
        builder
            .add_line(None, line.unwrap_or(pattern.get_ref()))
            .map_err(|error| (pattern.span().start, error.to_string()))?;
    }
    builder.build().map_err(|error| (0, error.to_string()))
}

/// serde says "unknown field `a`, expected one of `b`, `c`".
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let what = [("unknown field", "key"), ("unknown variant", "level")];
    match (
        what.into_iter()
            .find(|(start, _)| message.starts_with(start)),
        quoted.next(),
    ) {
        (Some((_, what)), Some(name)) => {
            let known: Vec<&str> = quoted.collect();
            let by_start = || {
                known
                    .iter()
                    .copied()
                    .find(|known| name.len() > 3 && known.starts_with(name))
            };
            match closest(name, known.iter().copied()).or_else(by_start) {
                Some(near) => format!("unknown {what} `{name}`; did you mean `{near}`?"),
                None if name.parse::<Rule>().is_ok() => {
                    format!("unknown {what} `{name}`; put it under `[rules]`")
                }
                None => format!(
                    "unknown {what} `{name}`; the {what}s here are `{}`",
                    known.join("`, `")
                ),
            }
        }
        _ => message.trim().replace('\n', ": "),
    }
}

impl Config {
    /// Fails with the line and the cause.
    pub fn parse(file: &SourceFile) -> Result<Self, (usize, String)> {
        Self::read(file).map_err(|(at, cause)| (file.line_of(at as u32), cause))
    }

    fn read(file: &SourceFile) -> Result<Self, Fault> {
        // A later version may have other keys, so its number is looked at first.
        let version = file
            .text
            .parse::<toml::Table>()
            .ok()
            .and_then(|table| table.get("version")?.as_integer());
        if let Some(version) = version.filter(|version| *version != i64::from(CONFIG_VERSION)) {
            return Err((
                0,
                format!(
                    "it is of version {version}, and this pulint reads version {CONFIG_VERSION}"
                ),
            ));
        }
        let Written {
            version: _version,
            exclude,
            schemas,
            pulumi_version,
            fail_on,
            baseline,
            rules,
            overrides,
            deliberate,
        } = toml::from_str(&file.text).map_err(|error| {
            (
                error.span().unwrap_or_default().start,
                with_suggestion(error.message()),
            )
        })?;
        let folder = file.folder();
        let cli = |written: Spanned<String>| {
            CliVersion::exact(written.get_ref()).map_err(|cause| (written.span().start, cause))
        };
        let overridden =
            |written: WrittenOverride| Ok((patterns(&written.paths)?, levels(written.rules)?));
        let listed = deliberate
            .iter()
            .flat_map(|(token, paths)| paths.iter().map(move |path| (token, path)));
        let parsed = |(token, path): (&String, &Spanned<String>)| match PropertyPath::parse(
            path.get_ref(),
        ) {
            Ok(parsed) => Ok((token.clone(), parsed)),
            Err(error) => Err((
                path.span().start,
                format!("`{}` is no property path: {error}", path.get_ref()),
            )),
        };
        Ok(Self {
            folder: folder.to_owned(),
            schemas: schemas
                .iter()
                .map(|schema| paths::join(folder, schema))
                .collect(),
            cli: pulumi_version.map(cli).transpose()?,
            fail_on,
            baseline: baseline.map(|baseline| paths::join(folder, baseline)),
            exclude: patterns(&exclude)?,
            levels: levels(rules)?,
            overrides: overrides
                .into_iter()
                .map(overridden)
                .collect::<Result<_, Fault>>()?,
            deliberate: listed.map(parsed).collect::<Result<_, _>>()?,
        })
    }

    fn matches(&self, patterns: &Gitignore, file: &Path) -> bool {
        let inside = || file.strip_prefix(&self.folder).ok();
        !patterns.is_empty()
            && inside().is_some_and(|inside| {
                patterns
                    .matched_path_or_any_parents(inside, false)
                    .is_ignore()
            })
    }

    pub fn has_excludes(&self) -> bool {
        !self.exclude.is_empty()
    }

    pub fn excludes(&self, file: &Path) -> bool {
        self.matches(&self.exclude, file)
    }

    /// `None` when the rule is off. The last override that names it wins.
    pub fn level(&self, rule: Rule, file: &Path, default: Severity) -> Option<Severity> {
        let overrides = self
            .overrides
            .iter()
            .rev()
            .filter(|(patterns, _)| self.matches(patterns, file));
        let mut levels = overrides.map(|(_, levels)| levels).chain([&self.levels]);
        levels
            .find_map(|levels| levels.get(&rule).copied())
            .unwrap_or(Some(default))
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
