//! Versions and ranges as npm and Pulumi write them, and which table suits one best.

pub mod terraform;

use std::cmp::Reverse;

use semver::{Version, VersionReq};

/// A single version, not a range.
pub fn parse(text: &str) -> Option<Version> {
    Version::parse(text.trim().trim_start_matches(['=', 'v'])).ok()
}

pub fn same(a: &str, b: &str) -> bool {
    matches!((parse(a), parse(b)), (Some(a), Some(b)) if a.cmp_precedence(&b).is_eq())
}

/// A version or a range that a project asks for.
pub struct Wanted {
    lowest: Version,
    /// Alternatives; none for a single version.
    ranges: Vec<VersionReq>,
}

impl Wanted {
    /// `None` for `latest`, `*`, a path, or anything else that names no version.
    pub fn new(text: &str) -> Option<Self> {
        if let Some(lowest) = parse(text) {
            return Some(Self {
                lowest,
                ranges: Vec::new(),
            });
        }
        let ranges: Vec<VersionReq> = text.split("||").map(range).collect::<Option<_>>()?;
        let first = ranges.first()?.comparators.first()?;
        Some(Self {
            lowest: Version::new(
                first.major,
                first.minor.unwrap_or(0),
                first.patch.unwrap_or(0),
            ),
            ranges,
        })
    }

    pub fn admits(&self, version: &str) -> bool {
        parse(version).is_some_and(|version| {
            self.ranges.iter().any(|range| range.matches(&version))
                || (self.ranges.is_empty() && version.cmp_precedence(&self.lowest).is_eq())
        })
    }

    /// Smaller is better: the newest admitted version, then the nearest major. Within a major, properties are
    /// added and not removed, so a later table beats an earlier one.
    pub fn distance(&self, text: &str) -> impl Ord + use<> {
        let version = parse(text).unwrap_or(Version::new(0, 0, 0));
        let gap = (!self.admits(text)).then(|| {
            let earlier = version < self.lowest;
            let ascending = (!earlier).then(|| version.clone());
            (
                version.major.abs_diff(self.lowest.major),
                earlier,
                ascending,
            )
        });
        (gap, Reverse(version))
    }
}

/// npm separates comparators with spaces and takes a bare `1.2` as `=1.2`; Cargo's syntax does neither.
fn range(text: &str) -> Option<VersionReq> {
    let mut comparators = Vec::new();
    let mut operator = "";
    for word in text.split_whitespace() {
        let (sign, number) =
            word.split_at(word.find(|c| !"<>=^~".contains(c)).unwrap_or(word.len()));
        operator = if sign.is_empty() { operator } else { sign };
        if !number.is_empty() {
            let sign = Some(std::mem::take(&mut operator))
                .filter(|sign| !sign.is_empty())
                .unwrap_or("=");
            comparators.push(format!("{sign}{}", number.trim_start_matches('v')));
        }
    }
    VersionReq::parse(&comparators.join(",")).ok()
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
    fn tags_and_paths_name_no_version() {
        for text in [
            "latest",
            "*",
            "",
            "file:sdks/acme",
            "workspace:*",
            "catalog:",
        ] {
            assert!(Wanted::new(text).is_none(), "{text}");
        }
    }
}
