//! The versions that Python's lock files, `requirements.txt` and `pyproject.toml` ask for, as npm ranges.

use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use toml::{Table, Value};

use super::specifiers;
use crate::source::paths;

const MAX_INCLUDED_FILES: usize = 64;

/// PyPI treats case, dots, hyphens and underscores alike.
pub(super) fn same_name(a: &str, b: &str) -> bool {
    let words = |name: &str| {
        name.split(['-', '_', '.'])
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect::<Vec<_>>()
    };
    words(a) == words(b)
}

/// From `uv.lock`, `poetry.lock` or `pdm.lock`, which can hold one version for each platform.
pub(super) fn locked(text: &str, package: &str) -> Vec<String> {
    let mut versions = Vec::new();
    // Nearly all of a lock file is the addresses of downloads, which are not worth parsing.
    for section in text.split("[[package]]").skip(1) {
        let own = section
            .lines()
            .map(str::trim_start)
            .take_while(|line| !line.starts_with('['));
        let wanted = own.filter(|line| line.starts_with("name") || line.starts_with("version"));
        let entry: Table = wanted
            .take(2)
            .collect::<Vec<_>>()
            .join("\n")
            .parse()
            .unwrap_or_default();
        let field = |key: &str| entry.get(key).and_then(Value::as_str);
        if let (Some(name), Some(version)) = (field("name"), field("version"))
            && same_name(name, package)
        {
            versions.extend(specifiers::version(version));
        }
    }
    versions
}

pub(super) fn in_pyproject(text: &str, package: &str) -> Vec<String> {
    let root = Value::Table(text.parse().unwrap_or_default());
    let mut ranges = in_standard_lists(&root, package);
    ranges.extend(in_poetry_tables(&root, package));
    ranges
}

fn in_standard_lists(root: &Value, package: &str) -> Vec<String> {
    let mut lists = vec![
        at(root, "project.dependencies"),
        at(root, "tool.uv.dev-dependencies"),
    ];
    for groups in ["project.optional-dependencies", "dependency-groups"] {
        for (_, list) in entries(at(root, groups)) {
            lists.push(Some(list));
        }
    }
    lists
        .into_iter()
        .flat_map(items)
        .filter_map(|item| range_of(item.as_str()?, package))
        .collect()
}

fn in_poetry_tables(root: &Value, package: &str) -> Vec<String> {
    let mut tables = vec![
        at(root, "tool.poetry.dependencies"),
        at(root, "tool.poetry.dev-dependencies"),
    ];
    for (_, group) in entries(at(root, "tool.poetry.group")) {
        tables.push(group.get("dependencies"));
    }
    let mut ranges = Vec::new();
    for (name, value) in tables.into_iter().flat_map(entries) {
        if !same_name(name, package) {
            continue;
        }
        // A list holds one constraint for each platform.
        let constraints = match value {
            Value::Array(list) => list.as_slice(),
            single => std::slice::from_ref(single),
        };
        for constraint in constraints {
            if let Some(text) = constraint.get("version").unwrap_or(constraint).as_str() {
                ranges.extend(text.split('|').filter_map(specifiers::poetry_range));
            }
        }
    }
    ranges
}

fn at<'a>(root: &'a Value, path: &str) -> Option<&'a Value> {
    path.split('.').try_fold(root, |value, key| value.get(key))
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

fn items(list: Option<&Value>) -> impl Iterator<Item = &Value> {
    list.and_then(Value::as_array).into_iter().flatten()
}

/// The lines of a requirements file, with continuations joined and comments dropped.
pub(super) fn lines(text: &str) -> Vec<String> {
    let joined = text
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace("\\\n", "");
    joined
        .lines()
        .map(|line| line.split('#').next().unwrap_or_default().trim().to_owned())
        .collect()
}

/// Adds to `files` all that they include, and gives their other lines. `locate` finds a name from a folder.
pub(super) fn follow_includes(
    files: &mut IndexSet<PathBuf>,
    lines_of: impl Fn(&Path) -> Vec<String>,
    locate: impl Fn(&Path, &str) -> Option<PathBuf>,
) -> Vec<String> {
    let mut requirements = Vec::new();
    for index in 0..MAX_INCLUDED_FILES {
        let Some(file) = files.get_index(index).cloned() else {
            break;
        };
        for line in lines_of(&file) {
            match included(&line) {
                Some(name) => files.extend(locate(paths::parent(&file), name)),
                None => requirements.push(line),
            }
        }
    }
    requirements
}

/// The file that a line includes, as requirements or as constraints.
fn included(line: &str) -> Option<&str> {
    let rest = ["--requirement", "--constraint", "-r", "-c"]
        .iter()
        .find_map(|flag| line.strip_prefix(flag))?;
    Some(rest.trim_matches([' ', '\t', '=', '"', '\'']))
}

/// What a requirement such as `name[extra] >=1,<2 ; marker --hash=…` asks of `package`.
pub(super) fn range_of(requirement: &str, package: &str) -> Option<String> {
    let requirement = requirement.split(';').next()?.split("--").next()?.trim();
    let name_end = requirement.find(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))?;
    let (name, rest) = requirement.split_at(name_end);
    if !same_name(name, package) {
        return None;
    }
    let without_extras = rest.split_once(']').map_or(rest, |(_, after)| after);
    specifiers::range(without_extras.trim().trim_matches(['(', ')']))
}
