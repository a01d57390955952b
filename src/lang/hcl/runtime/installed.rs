//! The registry and git modules that `init` has downloaded.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;

use crate::eval::Machine;
use crate::lang::hcl::roots::INSTALLED_MODULES;
use crate::schema::version::Wanted;
use crate::schema::version::terraform::as_npm_range;
use crate::source::paths;

#[derive(Default)]
pub struct Installed {
    root: PathBuf,
    records: Vec<Record>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    modules: Vec<Record>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Record {
    key: String,
    source: String,
    version: Option<String>,
    dir: String,
}

impl Installed {
    /// Without a list that can be read, nothing is installed.
    pub fn read(machine: &mut Machine<'_>) -> Self {
        let request = machine.request;
        let elsewhere = request
            .deployment
            .and_then(|own| own.initialised_in.as_deref());
        let root = elsewhere.unwrap_or(request.folder).to_owned();
        let list = root.join(INSTALLED_MODULES);
        machine.registry.note_data_file(&list);
        let file = request.loader.files.source(&list).ok();
        let manifest = file.and_then(|file| serde_json::from_str::<Manifest>(&file.text).ok());
        Self {
            root,
            records: manifest
                .map(|manifest| manifest.modules)
                .unwrap_or_default(),
        }
    }

    /// A copy for another call serves too, as when the call was renamed after `init`.
    pub fn folder_of(
        &self,
        labels: &[Arc<str>],
        source: &str,
        constraint: Option<&str>,
    ) -> Option<PathBuf> {
        let key = labels.join(".");
        let fits = |record: &&Record| {
            is_same_source(source, &record.source)
                && constraint.is_none_or(|constraint| {
                    let version = record.version.as_deref();
                    version.is_some_and(|version| allows(constraint, version))
                })
        };
        let fitting = self.records.iter().filter(fits);
        let record = fitting.min_by_key(|record| record.key != key)?;
        Some(paths::join(&self.root, record.dir.replace('\\', "/")))
    }
}

fn allows(constraint: &str, version: &str) -> bool {
    let mut excluded = constraint
        .split(',')
        .filter_map(|part| part.trim().strip_prefix("!="));
    !excluded.any(|other| other.trim() == version)
        && Wanted::new(&as_npm_range(constraint)).is_some_and(|wanted| wanted.admits(version))
}

/// `init` writes a source out in full: with the registry's host, or with the scheme of a git address.
fn is_same_source(written: &str, recorded: &str) -> bool {
    let (written, recorded) = (without_spelling(written), without_spelling(recorded));
    let has_host = written
        .split('/')
        .next()
        .is_some_and(|first| first.contains('.'));
    let is_from_default_registry = recorded
        .split_once('/')
        .is_some_and(|(host, rest)| host.starts_with("registry.") && rest == written);
    written == recorded || (!has_host && is_from_default_registry)
}

fn without_spelling(source: &str) -> String {
    let (address, query) = source.split_once('?').unwrap_or((source, ""));
    let address = address.rsplit("::").next().unwrap_or(address);
    let address = address.rsplit("://").next().unwrap_or(address);
    let steps = address.trim_start_matches("git@").split(['/', ':']);
    let steps = steps.filter(|step| !step.is_empty());
    let steps: Vec<&str> = steps.map(|step| step.trim_end_matches(".git")).collect();
    format!("{}?{query}", steps.join("/"))
}

#[cfg(test)]
mod tests {
    use super::is_same_source;

    #[test]
    fn a_source_matches_its_full_form_and_no_other_ref_folder_or_host() {
        let git = "git::https://example.com/org/repo.git//db?ref=v1";
        for (written, recorded, is_same) in [
            ("org/db/aws", "registry.example.org/org/db/aws", true),
            ("org/db/aws//sub", "registry.example.org/org/db/aws", false),
            ("org/db/aws", "private.example.org/org/db/aws", false),
            ("example.com/org/repo//db?ref=v1", git, true),
            ("example.com/org/repo//db?ref=v2", git, false),
            ("example.com/org/repo//queue?ref=v1", git, false),
            (
                "git@example.com:org/repo.git",
                "git::ssh://git@example.com/org/repo.git",
                true,
            ),
        ] {
            assert_eq!(is_same_source(written, recorded), is_same, "{written}");
        }
    }
}
