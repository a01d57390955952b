//! Picks a version from the packages that a .NET or JVM build lists.

use crate::schema::COMPILED_SDK;

pub(super) struct Package {
    pub name: String,
    /// As the registry spells it, if it is a provider's SDK.
    pub provider: Option<String>,
    pub version: String,
}

/// NuGet and Maven write a range as an interval, such as `[6.0,7.0)`, and Gradle a wildcard as `+`.
fn as_range(version: &str) -> String {
    let inside = version.trim_matches(['[', '(', ']', ')']);
    let Some((low, high)) = inside.split_once(',') else {
        return inside.replace('+', "x");
    };
    let signs = [
        if version.starts_with('[') { ">=" } else { ">" },
        if version.ends_with(']') { "<=" } else { "<" },
    ];
    let bounds = signs
        .into_iter()
        .zip([low.trim(), high.trim()])
        .filter(|(_, bound)| !bound.is_empty());
    bounds
        .map(|(sign, bound)| format!("{sign}{bound}"))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The first that is listed counts. A namespace does not tell which other package has it, so all of those count.
pub(super) fn version_among(
    package: &str,
    listed: &[Package],
    properties: &[(String, String)],
) -> Option<String> {
    let version = |own: &Package| {
        let written = own.version.trim();
        properties
            .iter()
            .find(|(name, _)| name == written)
            .map_or(written, |(_, value)| value.trim())
            .to_owned()
    };
    let letters = |name: &str| name.replace('-', "").to_lowercase();
    if let Some(wanted) = package.strip_prefix(COMPILED_SDK) {
        let own = listed.iter().find(|own| {
            own.provider
                .as_deref()
                .is_some_and(|name| letters(name) == letters(wanted))
        })?;
        return Some(as_range(&version(own)));
    }
    let mut others: Vec<String> = listed
        .iter()
        .filter(|own| own.provider.is_none())
        .map(|own| format!("{} {}", own.name, version(own)))
        .collect();
    others.sort();
    Some(others.join(", "))
}
