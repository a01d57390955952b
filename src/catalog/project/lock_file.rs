//! Finds one package's version in a lock file, by search and not by parsing: they run to megabytes.

use serde::Deserialize;

use super::admits;
use crate::schema::version;

pub(super) struct Request<'a> {
    pub package: &'a str,
    /// The range in the `package.json` that declares the package, if one does.
    pub range: Option<&'a str>,
    /// That file's folder below the lock file's, with forward slashes. Empty for the same folder.
    pub workspace: &'a str,
    pub workspace_name: Option<&'a str>,
}

type Reader = fn(&str, &Request<'_>) -> Option<String>;

pub(super) const FORMATS: [(&str, Reader); 5] = [
    ("npm-shrinkwrap.json", npm),
    ("package-lock.json", npm),
    ("yarn.lock", yarn),
    ("pnpm-lock.yaml", pnpm),
    ("bun.lock", bun),
];

/// The text after each occurrence of `marker`.
fn after<'a>(text: &'a str, marker: &str) -> Vec<&'a str> {
    memchr::memmem::find_iter(text.as_bytes(), marker)
        .map(|at| &text[at + marker.len()..])
        .collect()
}

/// The version that `text` starts with, without the peer suffixes of pnpm.
fn leading_version(text: &str) -> Option<String> {
    let text = text.trim_start_matches([' ', '"', '\'']);
    let end = text
        .find(|c: char| !c.is_ascii_alphanumeric() && !".-+".contains(c))
        .unwrap_or(text.len());
    version::parse(&text[..end]).map(|version| version.to_string())
}

/// Several versions and no way to choose leave the version unknown.
fn only(mut versions: impl Iterator<Item = String>) -> Option<String> {
    let first = versions.next()?;
    versions.all(|other| other == first).then_some(first)
}

fn npm(text: &str, request: &Request<'_>) -> Option<String> {
    #[derive(Deserialize)]
    struct Entry {
        version: String,
    }
    let versions = |key: String| {
        after(text, &format!("\"{key}\""))
            .into_iter()
            .take(1000)
            .filter_map(|rest| {
                let value = rest.trim_start().strip_prefix(':')?;
                leading_version(
                    &Entry::deserialize(&mut serde_json::Deserializer::from_str(value))
                        .ok()?
                        .version,
                )
            })
    };
    // As Node resolves it: the workspace's own copy, then each folder above.
    let mut folder = request.workspace;
    while !folder.is_empty() {
        if let Some(version) = versions(format!("{folder}/node_modules/{}", request.package)).next()
        {
            return Some(version);
        }
        folder = folder.rsplit_once('/').map_or("", |(above, _)| above);
    }
    if let Some(version) = versions(format!("node_modules/{}", request.package)).next() {
        return Some(version);
    }
    // Format 1 nests its entries under bare names.
    only(versions(request.package.to_owned()).filter(|version| admits(request.range, version)))
}

fn yarn(text: &str, request: &Request<'_>) -> Option<String> {
    let prefix = format!("{}@", request.package);
    let mut lines = text.lines();
    let mut others = Vec::new();
    while let Some(header) = lines.find(|line| !line.starts_with(' ') && line.contains(&prefix)) {
        let ranges: Vec<&str> = header
            .trim_end_matches(':')
            .split(',')
            .filter_map(|descriptor| descriptor.trim_matches([' ', '"']).strip_prefix(&prefix))
            .map(|range| range.trim_start_matches("npm:"))
            .collect();
        let mut fields = lines.clone().take_while(|line| line.starts_with(' '));
        let version = fields.find_map(|line| {
            leading_version(line.strip_prefix("  version")?.trim_start_matches(':'))
        });
        if request.range.is_some_and(|range| ranges.contains(&range)) {
            return version;
        }
        if let Some(version) = version
            && !ranges.is_empty()
            && admits(request.range, &version)
        {
            others.push(version);
        }
    }
    only(others.into_iter())
}

fn pnpm(text: &str, request: &Request<'_>) -> Option<String> {
    let workspace = if request.workspace.is_empty() {
        "."
    } else {
        request.workspace
    };
    // The keys that lead to the current line, each with its indentation.
    let mut parents: Vec<(usize, &str)> = Vec::new();
    let mut others = Vec::new();
    for line in text.lines() {
        let content = line.trim_start();
        let Some((key, value)) = content.split_once(':') else {
            continue;
        };
        let (indentation, key) = (line.len() - content.len(), key.trim_matches(['\'', '"']));
        while parents
            .last()
            .is_some_and(|(outer, _)| *outer >= indentation)
        {
            parents.pop();
        }
        parents.push((indentation, key));
        let dependency = match parents[..] {
            [(_, "packages"), (_, key)] => {
                if let Some(rest) = key.trim_start_matches('/').strip_prefix(request.package)
                    && let Some(rest) = rest.strip_prefix(['@', '/'])
                    && let Some(version) = leading_version(rest)
                    && admits(request.range, &version)
                {
                    others.push(version);
                }
                continue;
            }
            [(_, "importers"), (_, importer), ..] if importer == workspace => &parents[2..],
            _ if workspace == "." => &parents[..],
            _ => continue,
        };
        if let [(_, group), (_, name)] | [(_, group), (_, name), (_, "version")] = dependency
            && group.ends_with("ependencies")
            && *name == request.package
            && let Some(version) = leading_version(value)
        {
            return Some(version);
        }
    }
    only(others.into_iter())
}

fn bun(text: &str, request: &Request<'_>) -> Option<String> {
    let package = request.package;
    let version =
        |key: &str| leading_version(after(text, &format!("\"{key}\": [\"{package}@")).first()?);
    request
        .workspace_name
        .and_then(|name| version(&format!("{name}/{package}")))
        .or_else(|| version(package))
}
