//! What can be wrong with a `pulint.toml`.

use std::fmt;

use super::config::CONFIG_VERSION;
use crate::model::NotAVersion;
use crate::model::finding::{Rule, UnknownRule, closest};
use crate::path::ParseError;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("this root already has a stack `{0}`: give one of them another `name`")]
    RepeatedStack(String),
    #[error("an override needs `paths`, `stacks` or `types`")]
    OverrideOfNothing,
    #[error("an override needs `rules` or `at-most`")]
    OverrideWithoutLevel,
    #[error(transparent)]
    Stacks(#[from] globset::Error),
    #[error("it is of version {0}, and this pulint reads version {CONFIG_VERSION}")]
    Version(i64),
    #[error("{}", .0.message().trim().replace('\n', ": "))]
    Toml(Box<toml::de::Error>),
    #[error(transparent)]
    UnknownName(UnknownName),
    #[error(transparent)]
    Rule(#[from] UnknownRule),
    #[error(transparent)]
    Pattern(#[from] ignore::Error),
    #[error(transparent)]
    Cli(#[from] NotAVersion),
    #[error("`{text}` is no property path: {cause}")]
    Path { text: String, cause: ParseError },
}

impl From<toml::de::Error> for ConfigError {
    fn from(error: toml::de::Error) -> Self {
        match UnknownName::in_message(error.message()) {
            Some(name) => Self::UnknownName(name),
            None => Self::Toml(Box::new(error)),
        }
    }
}

/// A key or a level that does not exist.
#[derive(Debug, thiserror::Error)]
pub struct UnknownName {
    kind: &'static str,
    name: String,
    known: Vec<String>,
}

impl UnknownName {
    /// serde gives these only as words: "unknown field `a`, expected one of `b`, `c`".
    fn in_message(message: &str) -> Option<Self> {
        let kind = if message.starts_with("unknown field") {
            "key"
        } else if message.starts_with("unknown variant") {
            "level"
        } else {
            return None;
        };
        let mut quoted = message.split('`').skip(1).step_by(2).map(str::to_owned);
        Some(Self {
            kind,
            name: quoted.next()?,
            known: quoted.collect(),
        })
    }

    fn meant(&self) -> Option<&str> {
        let mut known = self.known.iter().map(String::as_str);
        closest(&self.name, known.clone())
            .or_else(|| known.find(|known| self.name.len() > 3 && known.starts_with(&self.name)))
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kind, name, known } = self;
        write!(f, "unknown {kind} `{name}`; ")?;
        if let Some(near) = self.meant() {
            write!(f, "did you mean `{near}`?")
        } else if Rule::named(name).is_ok() {
            f.write_str("put it under `[rules]`")
        } else {
            write!(f, "the {kind}s here are `{}`", known.join("`, `"))
        }
    }
}
