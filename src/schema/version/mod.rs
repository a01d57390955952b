//! Versions and ranges as npm and Pulumi write them, and which table suits one best.

pub mod terraform;

use std::cmp::Reverse;

use nodejs_semver::{Range, Version};

/// A single version, not a range.
pub fn parse(text: &str) -> Option<Version> {
    Version::parse(text.trim().trim_start_matches(['=', 'v'])).ok()
}

pub fn same(a: &str, b: &str) -> bool {
    matches!((parse(a), parse(b)), (Some(a), Some(b)) if a == b)
}

/// A version or a range that a project asks for.
pub struct Wanted {
    lowest: Version,
    range: Range,
}

impl Wanted {
    /// `None` for `latest`, `*`, a path, or anything else that names no version.
    pub fn new(text: &str) -> Option<Self> {
        // npm's parser skips the words that it does not know, and would find a range in `file:../my sdk 2`.
        if text.contains([':', '/']) || !text.contains(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let range = Range::parse(text).ok()?;
        Some(Self {
            lowest: range.min_version()?,
            range,
        })
    }

    pub fn lowest(&self) -> &Version {
        &self.lowest
    }

    pub fn admits(&self, version: &str) -> bool {
        parse(version).is_some_and(|version| self.range.satisfies(&version))
    }

    /// Whether it admits any release of this version's major.
    pub fn admits_major_of(&self, version: &str) -> bool {
        let Some(major) = parse(version).map(|version| version.major()) else {
            return false;
        };
        self.lowest.major() == major || self.admits(&format!("{major}.0.0")) || self.admits(version)
    }

    /// Smaller is better.
    pub fn distance(&self, text: &str) -> Distance {
        let version = parse(text).unwrap_or_else(|| Version::from((0, 0, 0)));
        if self.admits(text) {
            return Distance::Admitted(Reverse(version));
        }
        let majors = if self.admits_major_of(text) {
            0
        } else {
            version.major().abs_diff(self.lowest.major())
        };
        if version < self.lowest {
            Distance::Outside(majors, Side::Earlier(Reverse(version)))
        } else {
            Distance::Outside(majors, Side::Later(version))
        }
    }
}

/// The newest admitted version comes first, then the nearest major.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Distance {
    Admitted(Reverse<Version>),
    Outside(u64, Side),
}

/// Within a major, properties are added and not removed, so a later table beats an earlier one.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Later(Version),
    Earlier(Reverse<Version>),
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_table_is_chosen() {
        let tables = ["6.10.0", "6.83.4", "7.51.1"];
        for (wanted, expected) in [
            ("6.10.0", "6.10.0"),
            ("v6.11.0", "6.83.4"),
            ("6.99.0", "6.83.4"),
            ("^6.0.0", "6.83.4"),
            ("6.x", "6.83.4"),
            (">= 6.0.0", "7.51.1"),
            (">=5.0.0 <7", "6.83.4"),
            ("^5 || ^7", "7.51.1"),
            ("5.42.0", "6.10.0"),
            ("~9.1", "7.51.1"),
            ("6.0.0 - 6.20", "6.10.0"),
            ("<6.5 >=6.1", "6.10.0"),
            ("<6", "6.10.0"),
            ("=6.10.0+build", "6.10.0"),
        ] {
            let range = Wanted::new(wanted).unwrap();
            assert_eq!(
                tables.into_iter().min_by_key(|table| range.distance(table)),
                Some(expected),
                "{wanted}"
            );
        }
    }

    #[test]
    fn ranges_mean_what_they_do_to_npm() {
        for (range, inside, outside) in [
            ("6.1", "6.1.9", "6.2.0"),
            ("^0.4.1", "0.4.9", "0.5.0"),
            ("~6.1.2", "6.1.9", "6.2.0"),
            ("6.1.0 - 6.3", "6.3.9", "6.4.0"),
            ("6.*.*", "6.99.0", "7.0.0"),
            (">6", "7.0.0", "6.99.0"),
            ("^7.0.0-alpha.2", "7.0.0-beta.1", "7.1.0-beta.1"),
            ("6.1.0 || 7.1.0", "7.1.0", "7.1.1"),
        ] {
            let wanted = Wanted::new(range).unwrap();
            assert!(wanted.admits(inside) && !wanted.admits(outside), "{range}");
        }
    }

    #[test]
    fn tags_and_paths_name_no_version() {
        for text in [
            "latest",
            "*",
            "",
            "file:sdks/acme",
            "workspace:*",
            "catalog:",
            "file:../my sdk 2",
            "owner/repo#v1.2.3",
            ">=7 <6",
            "99999999999999999999.0.0",
        ] {
            assert!(Wanted::new(text).is_none(), "{text}");
        }
    }
}
