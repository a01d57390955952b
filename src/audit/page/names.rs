//! Keeps the paths of this machine off a page that will be shared.

use std::collections::BTreeMap;
use std::path::Path;

use regex::Regex;
use serde_json::Value;

use crate::audit::row::Row;

/// The folders of a name that is a local path. `None` for a URL, or for a name below where the audit ran.
fn local_steps(name: &str) -> Option<Vec<&str>> {
    let path = name.strip_prefix("file://").unwrap_or(name);
    let is_local = path != name
        || Path::new(path).has_root()
        || path.get(1..3) == Some(":\\")
        || path.starts_with('\\');
    is_local.then(|| {
        path.split(['/', '\\'])
            .filter(|step| !step.is_empty())
            .collect()
    })
}

/// For each row, as little of the end of its path as tells it from the others.
pub fn short_names(rows: &[Row]) -> Vec<String> {
    let mut lengths = vec![1; rows.len()];
    loop {
        let mut names = Vec::new();
        let mut uses: BTreeMap<String, usize> = BTreeMap::new();
        for (row, length) in rows.iter().zip(&lengths) {
            let whole = &row.identity.repository;
            let name = local_steps(whole).map_or(whole.clone(), |steps| {
                steps[steps.len().saturating_sub(*length)..].join("/")
            });
            *uses.entry(name.clone()).or_default() += 1;
            names.push(name);
        }
        let mut has_grown = false;
        for ((row, name), length) in rows.iter().zip(&names).zip(&mut lengths) {
            if uses[name] > 1
                && local_steps(&row.identity.repository).is_some_and(|steps| *length < steps.len())
            {
                *length += 1;
                has_grown = true;
            }
        }
        if !has_grown {
            return names;
        }
    }
}

/// Git and the system name files in full, so of each such path only the last part stays.
pub struct Scrubber(Option<Regex>);

impl Scrubber {
    pub fn new() -> Self {
        Self(Regex::new(r#"(^|[ '"`(]|file://)(?:[A-Z]:)?(?:[/\\][^ '"`/\\]+)+[/\\]"#).ok())
    }

    pub fn scrub(&self, text: Option<&mut Value>, row: &Row, name: &str) {
        let Some(Value::String(text)) = text else {
            return;
        };
        let source = &row.identity.source;
        if local_steps(source).is_some() {
            *text = text
                .replace(source, name)
                .replace(source.trim_start_matches("file://"), name);
        }
        if let Some(paths) = &self.0 {
            *text = paths.replace_all(text, "$1").into_owned();
        }
    }
}
