//! The levels that a configuration gives to rules, by file, by stack and by type.

use std::collections::BTreeMap;

use globset::{Glob, GlobMatcher};
use ignore::gitignore::Gitignore;
use serde::Deserialize;
use toml::Spanned;

use super::config::{Fault, patterns};
use super::config_error::ConfigError;
use crate::model::finding::{Rule, Severity};

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Level {
    Off,
    Info,
    Warning,
    Error,
}

pub(super) type WrittenLevels = BTreeMap<Spanned<String>, Level>;
/// `None` turns a rule off.
pub(super) type Levels = BTreeMap<Rule, Option<Severity>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct WrittenOverride {
    paths: Option<Vec<Spanned<String>>>,
    stacks: Option<Vec<Spanned<String>>>,
    types: Option<Vec<String>>,
    rules: Option<WrittenLevels>,
    at_most: Option<Severity>,
}

/// It applies where each selector that it has matches.
#[derive(Debug)]
pub(super) struct Override {
    pub paths: Option<Gitignore>,
    pub stacks: Option<Vec<GlobMatcher>>,
    types: Option<Vec<String>>,
    pub levels: Levels,
    pub at_most: Option<Severity>,
}

/// What a finding is about, besides its file.
#[derive(Clone, Copy, Default)]
pub struct Subject<'a> {
    /// Every name that its stack goes by.
    pub stack: &'a [String],
    pub token: Option<&'a str>,
}

pub(super) fn levels(written: WrittenLevels) -> Result<Levels, Fault> {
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

fn globs(written: &[Spanned<String>]) -> Result<Vec<GlobMatcher>, Fault> {
    let mut globs = Vec::new();
    for pattern in written {
        let text = pattern
            .get_ref()
            .trim_start_matches("./")
            .trim_end_matches('/');
        let glob = Glob::new(text).map_err(|cause| Fault::at(pattern, cause))?;
        globs.push(glob.compile_matcher());
    }
    Ok(globs)
}

impl Override {
    pub fn read(written: Spanned<WrittenOverride>) -> Result<Self, Fault> {
        let (offset, entry) = (written.span().start, written.into_inner());
        if entry.paths.is_none() && entry.stacks.is_none() && entry.types.is_none() {
            return Err(Fault::new(offset, ConfigError::OverrideOfNothing));
        }
        if entry.rules.is_none() && entry.at_most.is_none() {
            return Err(Fault::new(offset, ConfigError::OverrideWithoutLevel));
        }
        Ok(Self {
            paths: entry.paths.as_deref().map(patterns).transpose()?,
            stacks: entry.stacks.as_deref().map(globs).transpose()?,
            types: entry.types,
            levels: levels(entry.rules.unwrap_or_default())?,
            at_most: entry.at_most,
        })
    }

    pub fn is_of_paths_alone(&self) -> bool {
        self.stacks.is_none() && self.types.is_none()
    }

    pub fn selects(&self, subject: Subject<'_>) -> bool {
        let has_stack = |globs: &Vec<GlobMatcher>| {
            subject
                .stack
                .iter()
                .any(|name| globs.iter().any(|glob| glob.is_match(name)))
        };
        let has_type =
            |types: &Vec<String>| subject.token.is_some_and(|token| lists_type(types, token));
        self.stacks.as_ref().is_none_or(has_stack) && self.types.as_ref().is_none_or(has_type)
    }
}

pub(super) fn lists_type(listed: &[String], token: &str) -> bool {
    let token = token.to_lowercase();
    listed
        .iter()
        .any(|written| names_type(&written.to_lowercase(), &token))
}

/// `written` is a token, its YAML shorthand, or the start of either and a `*`.
pub(super) fn names_type(written: &str, token: &str) -> bool {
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
