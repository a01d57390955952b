//! Translates Python's versions and ranges into npm's syntax, in which providers number their releases.

use std::cmp::Ordering;

use pep440_rs::{Operator, PrereleaseKind, Version, VersionSpecifier};

/// One version, such as a lock file states.
pub(super) fn version(text: &str) -> Option<String> {
    pin(&text.parse().ok()?)
}

/// Specifiers as PEP 440 writes them. Exclusions are dropped, which only widens the range.
pub(super) fn range(text: &str) -> Option<String> {
    let mut comparators = Vec::new();
    for specifier in text.split(',') {
        if !specifier.trim().is_empty() {
            comparators.extend(translate(specifier)?);
        }
    }
    joined(comparators)
}

/// Poetry adds `^`, `~`, `=` and bare versions, and lets spaces stand for commas.
pub(super) fn poetry_range(text: &str) -> Option<String> {
    let mut comparators = Vec::new();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (operator, after) = rest.split_at(rest.find(|c: char| c.is_ascii_digit())?);
        let (version, after) = after.split_once([',', ' ', '\t']).unwrap_or((after, ""));
        rest = after.trim_start_matches([',', ' ', '\t']);
        match operator.trim_matches([' ', '\t', 'v']) {
            // These two mean what they do to npm.
            sign @ ("^" | "~") => {
                comparators.push(format!("{sign}{}", written(&version.parse().ok()?)))
            }
            "" | "=" => comparators.extend(translate(&format!("=={version}"))?),
            sign => comparators.extend(translate(&format!("{sign}{version}"))?),
        }
    }
    joined(comparators)
}

/// A pin alone, or else the lower bounds first.
fn joined(mut comparators: Vec<String>) -> Option<String> {
    let is_pin = |comparator: &&String| comparator.starts_with(|c: char| c.is_ascii_digit());
    if let Some(pin) = comparators.iter().find(is_pin) {
        return Some(pin.clone());
    }
    if comparators.is_empty() {
        return None;
    }
    comparators.sort_by_key(|comparator| comparator.starts_with('<'));
    Some(comparators.join(" "))
}

/// The comparators for one specifier.
fn translate(specifier: &str) -> Option<Vec<String>> {
    let (operator, version) = specifier.parse::<VersionSpecifier>().ok()?.into_parts();
    let numbers = numbers(&version)?;
    let release = dotted(&numbers);
    // `6.1.0rc1` lies just below its release, and `6.1.0.post1` just above.
    let side = version.cmp(&Version::new(numbers));
    let comparator = match (operator, side) {
        (Operator::NotEqual | Operator::NotEqualStar, _) => return Some(Vec::new()),
        (Operator::Equal | Operator::ExactEqual, _) => pin(&version)?,
        (Operator::EqualStar, _) if version.release().len() < 3 => {
            format!("~{}", written(&version))
        }
        (Operator::EqualStar, _) => release,
        (Operator::TildeEqual, _) => match version.release() {
            [major, _] => {
                let next = major.saturating_add(1);
                return Some(vec![format!(">={release}"), format!("<{next}.0.0")]);
            }
            [_, _, _] => format!("~{release}"),
            _ => release,
        },
        (Operator::GreaterThan, Ordering::Less)
        | (Operator::GreaterThanEqual, Ordering::Less | Ordering::Equal) => format!(">={release}"),
        (Operator::GreaterThan | Operator::GreaterThanEqual, _) => format!(">{release}"),
        (Operator::LessThan, Ordering::Greater)
        | (Operator::LessThanEqual, Ordering::Greater | Ordering::Equal) => format!("<={release}"),
        (Operator::LessThan | Operator::LessThanEqual, _) => format!("<{release}"),
    };
    Some(vec![comparator])
}

/// A pre-release is not its release, but a post-release or a local build has the release's schema.
fn pin(version: &Version) -> Option<String> {
    let release = dotted(&numbers(version)?);
    let (kind, number) = match (version.pre(), version.dev()) {
        (Some(pre), _) => match pre.kind {
            PrereleaseKind::Alpha => ("alpha", pre.number),
            PrereleaseKind::Beta => ("beta", pre.number),
            PrereleaseKind::Rc => ("rc", pre.number),
        },
        (None, Some(number)) if !version.is_post() => ("dev", number),
        (None, _) => return Some(release),
    };
    Some(format!("{release}-{kind}.{number}"))
}

/// Major, minor and patch. `None` for a version with an epoch, which npm cannot order.
fn numbers(version: &Version) -> Option<[u64; 3]> {
    if version.epoch() != 0 {
        return None;
    }
    Some([0, 1, 2].map(|index| version.release().get(index).copied().unwrap_or(0)))
}

/// As many of those three as were written.
fn written(version: &Version) -> String {
    let release = version.release();
    dotted(release.get(..3).unwrap_or(release))
}

fn dotted(numbers: &[u64]) -> String {
    let numbers: Vec<String> = numbers.iter().map(u64::to_string).collect();
    numbers.join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_admits_the_releases_that_pip_does() {
        let releases = [
            "5.9.9", "6.0.0", "6.1.0", "6.1.2", "6.1.3", "6.2.0", "7.0.0",
        ];
        for operator in ["==", "~=", "<", "<=", ">", ">="] {
            for written in ["6.0", "6.1", "6.1.2", "6.1.2.0"] {
                for suffix in ["", "rc1", ".dev3", ".*"] {
                    let text = format!("{operator} {written}{suffix}");
                    let Ok(specifier) = text.parse::<VersionSpecifier>() else {
                        assert_eq!(range(&text), None, "{text}");
                        continue;
                    };
                    let wanted =
                        crate::schema::version::Wanted::new(&range(&text).unwrap()).unwrap();
                    for release in releases {
                        let expected = specifier.contains(&release.parse().unwrap());
                        assert_eq!(wanted.admits(release), expected, "{text} and {release}");
                    }
                }
            }
        }
    }

    #[test]
    fn versions_take_the_spelling_of_the_provider() {
        for (text, expected) in [
            ("6.5", Some("6.5.0")),
            ("7.0.0a1750000000", Some("7.0.0-alpha.1750000000")),
            ("6.5.0.post1", Some("6.5.0")),
            ("6.5.0+local", Some("6.5.0")),
            ("1!6.5.0", None),
            ("99999999999999999999", None),
            ("", None),
        ] {
            assert_eq!(version(text).as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn poetrys_operators_are_translated() {
        for (text, expected) in [
            ("^0.4", Some("^0.4")),
            ("~ 6.1.2", Some("~6.1.2")),
            ("6.1", Some("6.1.0")),
            ("6.1.*", Some("~6.1")),
            ("< 7, >= 6.1 != 6.2", Some(">=6.1.0 <7.0.0")),
            (">6.1.2.post1", Some(">6.1.2")),
            ("*", None),
            ("=>6", None),
        ] {
            assert_eq!(poetry_range(text).as_deref(), expected, "{text}");
        }
    }
}
