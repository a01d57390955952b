//! What is known of the Pulumi CLI's release. Behaviour changed only between minor releases of version 3.

use std::ops::RangeBounds;

use nodejs_semver::{Range, Version};

use super::Answer;

/// Stands for every release to come.
const LAST_MINOR: u64 = 999;

#[derive(Debug, thiserror::Error)]
#[error("`{0}` is not a version such as 3.229.0")]
pub struct NotAVersion(String);

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CliVersion {
    /// The minor releases that it may be.
    minors: Vec<u64>,
    /// As the user or the project wrote it.
    pub label: Option<String>,
}

impl Default for CliVersion {
    fn default() -> Self {
        Self {
            minors: (0..=LAST_MINOR).collect(),
            label: None,
        }
    }
}

impl CliVersion {
    /// Wildcards in `ignoreChanges` start to work.
    pub const WILDCARDS: u64 = 73;
    /// A list that changes length under a wildcard starts to fail the update.
    pub const RESIZE_FAILS: u64 = 121;
    /// The same holds for a wildcard at the end of a path.
    pub const ANY_RESIZE_FAILS: u64 = 126;
    /// A switch between a default and an explicit provider no longer replaces a resource.
    pub const COMPARES_PROVIDERS: u64 = 151;
    /// A resource is replaced with its `deletedWith` target.
    pub const DELETED_WITH_REPLACES: u64 = 260;
    /// A path that cannot be applied no longer fails the update.
    pub const FAILURE_IS_A_MESSAGE: u64 = 190;
    /// Lists of unequal length pair their entries by position.
    pub const PAIRS_BY_POSITION: u64 = 194;

    /// Later than every change of behaviour.
    pub fn latest() -> Self {
        Self {
            minors: vec![LAST_MINOR],
            label: None,
        }
    }

    /// Such as `3.229.0`, `v3.229.0` or `3.229`.
    pub fn exact(text: &str) -> Result<Self, NotAVersion> {
        let plain = text.trim().trim_start_matches('v');
        let version = Version::parse(plain).or_else(|_| Version::parse(format!("{plain}.0")));
        let version = version.map_err(|_| NotAVersion(text.to_owned()))?;
        let minor = match version.major() {
            0..=2 => 0,
            3 => version.minor().min(LAST_MINOR),
            _ => LAST_MINOR,
        };
        Ok(Self {
            minors: vec![minor],
            label: Some(plain.to_owned()),
        })
    }

    /// A range as `requiredPulumiVersion` writes it: comparisons joined by spaces and by `||`.
    pub fn range(text: &str) -> Option<Self> {
        // Pulumi's syntax is npm's, with `==` and exclusions. The parser skips a word that starts with `!`.
        let as_npm = text
            .replace("==", "=")
            .replace("!= ", "!")
            .replace("! ", "!")
            .replace(',', " ");
        let mut ranges = Vec::new();
        let mut first_minors = Vec::new();
        for alternative in as_npm.split("||") {
            let range = Range::parse(alternative).ok()?;
            if let Some(first) = range.min_version()
                && first.major() == 3
            {
                first_minors.push(first.minor());
            }
            ranges.push(range);
        }
        // An alternative has no holes, so it either starts within a minor release or holds its first patch.
        let is_allowed = |minor: &u64| {
            let first = Version::from((3, *minor, 0));
            first_minors.contains(minor) || ranges.iter().any(|range| range.satisfies(&first))
        };
        let minors: Vec<u64> = (0..=LAST_MINOR).filter(is_allowed).collect();
        if minors.is_empty() {
            return None;
        }
        Some(Self {
            minors,
            label: Some(text.to_owned()),
        })
    }

    pub fn allows(&self, other: &Self) -> bool {
        other.minors.iter().all(|minor| self.minors.contains(minor))
    }

    pub fn is_within(&self, minors: impl RangeBounds<u64>) -> Answer {
        let mut answers = self.minors.iter().map(|minor| minors.contains(minor));
        match answers.next() {
            Some(first) if answers.all(|answer| answer == first) => first.into(),
            _ => Answer::Maybe,
        }
    }

    /// Such as "Pulumi CLI 3.175.0".
    pub fn describe(&self) -> String {
        self.label
            .as_ref()
            .map_or("the Pulumi CLI".into(), |label| {
                format!("Pulumi CLI {label}")
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_answers_only_when_all_its_releases_agree() {
        let is_recent = |range| CliVersion::range(range).unwrap().is_within(229..);
        assert_eq!(is_recent(">= 3.230.0 !3.233.0"), Answer::Yes);
        assert_eq!(is_recent(">=3.100.0 <3.200.0"), Answer::No);
        assert_eq!(is_recent(">=3.100.0"), Answer::Maybe);
        assert_eq!(is_recent("3.175.0"), Answer::No);
        assert_eq!(is_recent("3.175.0 || 3.240.1"), Answer::Maybe);
        assert_eq!(is_recent("== 3.175.12"), Answer::No);
        assert_eq!(is_recent(">=3.228.40, <3.230.0"), Answer::Maybe);
        assert_eq!(is_recent("3.240.x != 3.240.1"), Answer::Yes);
        assert_eq!(CliVersion::range("3.175.0 || !3.240.1"), None);
    }
}
