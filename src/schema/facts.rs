//! The short, sourced lists under `rules/facts`, kept apart from generated facts.

use std::sync::LazyLock;

use super::TypeName;
use crate::path::PropertyPath;

type Rows = LazyLock<Vec<Vec<&'static str>>>;

fn rows(text: &'static str) -> Vec<Vec<&'static str>> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(|line| line.split('\t').collect())
        .collect()
}

static COMPONENTS: Rows = LazyLock::new(|| rows(include_str!("../../rules/facts/components.tsv")));
static DELIBERATE_OUTPUTS: Rows =
    LazyLock::new(|| rows(include_str!("../../rules/facts/deliberate-outputs.tsv")));
static HOLDS_DATA: Rows = LazyLock::new(|| rows(include_str!("../../rules/facts/holds-data.tsv")));
static KUBERNETES_IMMUTABLE: Rows =
    LazyLock::new(|| rows(include_str!("../../rules/facts/kubernetes-immutable.tsv")));
static OWNED_BY_OTHERS: Rows =
    LazyLock::new(|| rows(include_str!("../../rules/facts/owned-by-others.tsv")));
static REPLACED_ROUTINELY: Rows =
    LazyLock::new(|| rows(include_str!("../../rules/facts/replaced-routinely.tsv")));
static SWITCHES: Rows = LazyLock::new(|| rows(include_str!("../../rules/facts/switches.tsv")));

fn matches_token(pattern: &str, token: &str) -> bool {
    pattern
        .strip_suffix('*')
        .map_or(pattern == token, |start| token.starts_with(start))
}

fn paths_of<'a>(
    rows: &'a [Vec<&'static str>],
    token: &'a str,
) -> impl Iterator<Item = (PropertyPath, &'a [&'static str])> {
    rows.iter().filter_map(move |row| match row[..] {
        [pattern, path, ..] if matches_token(pattern, token) => {
            Some((PropertyPath::parse(path).ok()?, &row[..]))
        }
        _ => None,
    })
}

fn lists_type(rows: &[Vec<&'static str>], token: &str) -> bool {
    rows.iter()
        .any(|row| row.iter().take(2).any(|name| *name == token))
}

#[derive(Clone, Copy)]
pub struct Component {
    pub token: &'static str,
    pub runs_in_plugin: bool,
    /// For `ignoreChanges`, then `replaceOnChanges`. `None` where it is not known.
    pub forwards: [Option<bool>; 2],
}

/// `resolved` is the token that a schema gave the name.
pub fn component(name: &TypeName, resolved: Option<&str>) -> Option<Component> {
    let class_path = match name {
        TypeName::Node { package, class } => Some((package.clone(), class.join("."))),
        TypeName::Python { package, class } => {
            Some((package.replacen("pulumi_", "@pulumi/", 1), class.join(".")))
        }
        _ => None,
    };
    COMPONENTS.iter().find_map(|row| {
        let [token, package, class, runs, ignore, replace, ..] = row[..] else {
            return None;
        };
        // Some classic awsx components share a token with a remote one.
        let is_listed = class_path
            .as_ref()
            .is_some_and(|own| own.0 == package && own.1 == class)
            || (resolved == Some(token) && !class.starts_with("classic."));
        let forwards = [ignore, replace]
            .map(|verdict| (verdict != "unknown").then_some(verdict == "forwards"));
        is_listed.then_some(Component {
            token,
            runs_in_plugin: runs == "plugin",
            forwards,
        })
    })
}

/// An output that people ignore on purpose.
pub fn is_deliberate_output(token: &str, path: &PropertyPath) -> bool {
    paths_of(&DELIBERATE_OUTPUTS, token).any(|(listed, _)| listed.contains(path))
}

/// An input that something other than the program usually sets.
pub fn is_owned_by_others(token: &str, path: &PropertyPath) -> bool {
    paths_of(&OWNED_BY_OTHERS, token).any(|(listed, _)| listed.contains(path))
}

pub fn holds_data(token: &str) -> bool {
    lists_type(&HOLDS_DATA, token)
}

pub fn is_replaced_routinely(token: &str) -> bool {
    lists_type(&REPLACED_ROUTINELY, token)
}

/// The inputs that replace only while another input is true, each with that input's name.
pub fn switches(token: &str) -> impl Iterator<Item = (PropertyPath, &'static str)> {
    paths_of(&SWITCHES, token).filter_map(|(path, row)| Some((path, *row.get(2)?)))
}

/// The fields whose edit replaces a Kubernetes object, each with whether it always does.
pub fn kubernetes_immutable(token: &str) -> Vec<(PropertyPath, bool)> {
    let is_object = ![
        "kubernetes:helm.sh/",
        "kubernetes:yaml",
        "kubernetes:kustomize",
    ]
    .iter()
    .any(|start| token.starts_with(start));
    if !token.starts_with("kubernetes:") || !is_object || token.ends_with("List") {
        return Vec::new();
    }
    let mut fields: Vec<(PropertyPath, bool)> = Vec::new();
    for (path, row) in paths_of(&KUBERNETES_IMMUTABLE, token) {
        if fields.iter().all(|(known, _)| *known != path) {
            fields.push((path, row.get(2) == Some(&"always")));
        }
    }
    fields
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{Fit, ResourceSchema, embedded_tables, lookup};

    /// From the newest embedded table that has the type.
    fn find(token: &str) -> Option<ResourceSchema> {
        let provider = match token.split_once('_') {
            Some((provider, _)) if !token.contains(':') => format!("hashicorp/{provider}"),
            _ => lookup::provider_of_token(token).to_owned(),
        };
        embedded_tables()
            .iter()
            .rev()
            .filter(|table| table.info().name == provider)
            .find_map(|table| table.resource(&lookup::by_token(table, token)?))
    }

    #[test]
    fn every_listed_type_and_input_is_in_an_embedded_table() {
        let mut wrong = Vec::new();
        for row in HOLDS_DATA
            .iter()
            .chain(&*REPLACED_ROUTINELY)
            .filter(|row| row[0] != "-")
        {
            let is_embedded = row[0]
                .split(':')
                .next()
                .is_some_and(|provider| !["null", "time"].contains(&provider));
            if is_embedded && find(row[0]).is_none() {
                wrong.push(row[0].to_owned());
            }
        }
        let switches: Vec<_> = SWITCHES
            .iter()
            .flat_map(|row| [vec![row[0], row[1]], vec![row[0], row[2]]])
            .collect();
        for row in OWNED_BY_OTHERS
            .iter()
            .chain(&*KUBERNETES_IMMUTABLE)
            .chain(&switches)
            .filter(|row| !row[0].ends_with('*'))
        {
            let fit = find(row[0]).map(|schema| schema.fit(&PropertyPath::parse(row[1]).unwrap()));
            if !matches!(fit, Some(Fit::Input(_))) {
                wrong.push(format!("{} {}", row[0], row[1]));
            }
        }
        assert_eq!(wrong, Vec::<String>::new());
    }
}
