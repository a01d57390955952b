//! Property paths, read and applied exactly as Pulumi's engine does.

mod parse;
#[cfg(test)]
mod tests;
mod traversal;

use std::fmt;

pub use parse::ParseError;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Step {
    Key(String),
    Index(i64),
    Wildcard,
}

impl Step {
    /// The engine takes `*` as the wildcard however it was spelt.
    pub fn key(name: &str) -> Self {
        if name == "*" {
            Self::Wildcard
        } else {
            Self::Key(name.to_owned())
        }
    }

    pub fn as_key(&self) -> Option<&str> {
        match self {
            Self::Key(key) => Some(key),
            _ => None,
        }
    }

    fn covers(&self, other: &Self) -> bool {
        *self == Self::Wildcard || self == other
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PropertyPath(pub Vec<Step>);

impl PropertyPath {
    pub fn parse(text: &str) -> Result<Self, ParseError> {
        parse::parse(text).map(Self)
    }

    /// Also says of each step whether it is a key in quotes.
    pub fn parse_traversal(text: &str) -> Result<(Self, Vec<bool>), ParseError> {
        let (steps, are_quoted) = traversal::parse(text)?.into_iter().unzip();
        Ok((Self(steps), are_quoted))
    }

    /// In Terraform's grammar. `map_keys` are the positions of the steps that need quotes.
    pub fn as_traversal(&self, map_keys: &[usize]) -> String {
        traversal::spell(&self.0, map_keys)
    }

    /// Whether `other` is this location or lies below it: how the engine matches `replaceOnChanges`.
    pub fn contains(&self, other: &Self) -> bool {
        self.0.len() <= other.0.len()
            && self
                .0
                .iter()
                .zip(&other.0)
                .all(|(own, step)| own.covers(step))
    }

    /// Whether one of the two can lie at or below the other.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(&other.0)
            .all(|(a, b)| a.covers(b) || b.covers(a))
    }

    pub fn prefix(&self, length: usize) -> Self {
        Self(self.0.iter().take(length).cloned().collect())
    }

    pub fn child(&self, step: Step) -> Self {
        Self(self.0.iter().cloned().chain([step]).collect())
    }
}

/// Prints the dotted spelling wherever it parses, because bridged providers match only that one.
impl fmt::Display for PropertyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Key(key) if key.is_empty() || key.contains(['.', '[', ']', '"']) => {
                    write!(f, "[\"{}\"]", key.replace('"', "\\\""))?;
                }
                Step::Key(key) if position == 0 => f.write_str(key)?,
                Step::Key(key) => write!(f, ".{key}")?,
                Step::Index(index) => write!(f, "[{index}]")?,
                Step::Wildcard => f.write_str(if position == 0 { "*" } else { "[*]" })?,
            }
        }
        Ok(())
    }
}
