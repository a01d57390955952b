//! The versions that Python's lock files, `requirements.txt` and `pyproject.toml` ask for, as npm ranges.

use toml::{Table, Value};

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
    let lock: Table = text.parse().unwrap_or_default();
    let version = |entry: &Value| {
        same_name(entry.get("name")?.as_str()?, package)
            .then(|| as_npm_range(entry.get("version")?.as_str()?))?
    };
    items(lock.get("package")).filter_map(version).collect()
}

pub(super) fn in_pyproject(text: &str, package: &str) -> Vec<String> {
    let root = Value::Table(text.parse().unwrap_or_default());
    let at = |path: &str| path.split('.').try_fold(&root, |value, key| value.get(key));
    let members = |path: &str| {
        at(path)
            .and_then(Value::as_table)
            .into_iter()
            .flat_map(Table::values)
    };

    let lists = (["project.dependencies", "tool.uv.dev-dependencies"]
        .into_iter()
        .filter_map(at))
    .chain(members("project.optional-dependencies"))
    .chain(members("dependency-groups"));
    let standard = lists
        .flat_map(|list| items(Some(list)))
        .filter_map(|item| range_of(item.as_str()?, package));

    let tables = (["tool.poetry.dependencies", "tool.poetry.dev-dependencies"]
        .into_iter()
        .filter_map(at))
    .chain(members("tool.poetry.group").filter_map(|group| group.get("dependencies")));
    let poetry = (tables.filter_map(Value::as_table).flatten())
        .filter(|(name, _)| same_name(name, package))
        .flat_map(|(_, value)| items(Some(value)).chain([value]))
        .filter_map(|value| value.get("version").unwrap_or(value).as_str())
        .flat_map(|constraint| constraint.split('|').filter_map(as_npm_range));
    standard.chain(poetry).collect()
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

/// The file that a line includes, as requirements or as constraints.
pub(super) fn included(line: &str) -> Option<&str> {
    let rest = ["--requirement", "--constraint", "-r", "-c"]
        .iter()
        .find_map(|flag| line.strip_prefix(flag))?;
    Some(rest.trim_matches([' ', '\t', '=', '"', '\'']))
}

/// What a requirement such as `name[extra] >=1,<2 ; marker --hash=…` asks of `package`.
pub(super) fn range_of(requirement: &str, package: &str) -> Option<String> {
    let requirement = requirement.split(';').next()?.split("--").next()?.trim();
    let (name, rest) = requirement
        .split_at(requirement.find(|c: char| !c.is_alphanumeric() && !"-_.".contains(c))?);
    let specifiers = rest.split_once(']').map_or(rest, |(_, after)| after);
    same_name(name, package).then(|| as_npm_range(specifiers.trim().trim_matches(['(', ')'])))?
}

/// One version for a pin, else lower bounds first. Exclusions, and suffixes such as `rc1`, are dropped.
pub(super) fn as_npm_range(specifiers: &str) -> Option<String> {
    let mut parts = Vec::new();
    let mut rest = specifiers.trim();
    while !rest.is_empty() {
        let (operator, after) = rest.split_at(rest.find(|c: char| c.is_ascii_digit())?);
        let (version, after) = after.split_at(after.find([',', ' ', '\t']).unwrap_or(after.len()));
        rest = after.trim_start_matches([',', ' ', '\t']);
        let digits = version
            .split(|c: char| !c.is_ascii_digit() && c != '.')
            .next()?;
        let numbers: Vec<u64> = digits
            .split('.')
            .map_while(|number| number.parse().ok())
            .take(3)
            .collect();
        let nth = |index: usize| numbers.get(index).copied().unwrap_or(0);
        let (full, short) = (
            format!("{}.{}.{}", nth(0), nth(1), nth(2)),
            digits.trim_end_matches('.'),
        );
        match operator.trim_matches([' ', '\t', 'v']) {
            "!=" => {}
            "" | "=" | "==" if version.ends_with('*') => parts.push(format!("~{short}")),
            "" | "=" | "==" | "===" => return Some(full),
            "~=" if numbers.len() > 2 => parts.push(format!("~{full}")),
            "~=" => parts.extend([
                format!(">={full}"),
                format!("<{}.0.0", nth(0).saturating_add(1)),
            ]),
            poetry @ ("^" | "~") => parts.push(format!("{poetry}{short}")),
            bound @ ("<" | "<=" | ">" | ">=") => parts.push(format!("{bound}{full}")),
            _ => return None,
        }
    }
    parts.sort_by_key(|part| part.starts_with('<'));
    (!parts.is_empty()).then(|| parts.join(" "))
}
