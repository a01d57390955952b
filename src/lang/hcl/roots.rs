//! What tells how a Terraform root is deployed, short of evaluating it: its state, its callers and its variables.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value as Json;

use super::files;
pub use super::files::{DATA_FOLDER, WRAPPER_FILE, is_automatic};
use super::lower::{ModuleFacts, lower_file};
use crate::ir::{Loader, Module};
use crate::model::Problem;
use crate::source::paths;

/// From a root.
pub const INSTALLED_MODULES: &str = ".terraform/modules/modules.json";

pub fn is_variable_file(path: &Path) -> bool {
    files::holds_values(paths::file_name(path))
}

/// The words of a variable file's name, without those that every such file may have.
pub fn words_of(name: &str) -> impl Iterator<Item = &str> {
    name.split(['.', '-', '_'])
        .filter(|word| !matches!(*word, "" | "tfvars" | "json" | "auto"))
}

/// In either syntax.
pub fn is_configuration(path: &Path) -> bool {
    let name = paths::file_name(path);
    files::is_configuration(name) || files::is_json(name)
}

pub fn is_json_configuration(path: &Path) -> bool {
    files::is_json(paths::file_name(path))
}

/// Of the `module` blocks in a file of Terraform's JSON syntax.
pub fn sources_in_json(text: &str) -> Vec<String> {
    let document: Json = serde_json::from_str(text).unwrap_or_default();
    let (mut sources, mut pending) = (Vec::new(), vec![&document["module"]]);
    while let Some(value) = pending.pop() {
        match (value, value["source"].as_str()) {
            (_, Some(source)) => sources.push(source.to_owned()),
            (Json::Object(members), _) => pending.extend(members.values()),
            (Json::Array(items), _) => pending.extend(items),
            _ => {}
        }
    }
    sources
}

/// Terragrunt's other syntax, which is not read.
pub fn is_json_wrapper(path: &Path) -> bool {
    paths::file_name(path).strip_suffix(".json") == Some(WRAPPER_FILE)
}

/// Going by its name, it is for `-backend-config`.
pub fn may_hold_backend_settings(path: &Path) -> bool {
    let (name, folder) = (
        paths::file_name(path),
        paths::file_name(paths::parent(path)),
    );
    let is_named = name.contains("backend") || folder.starts_with("backend");
    name.ends_with(".tfbackend") || (is_named && name.ends_with(".hcl"))
}

/// Whether it has a `backend`, `cloud` or `provider` block, which a module for others to call leaves to them.
pub fn sets_up_deployment(text: &str) -> bool {
    let starts = ["backend \"", "cloud {", "provider \""];
    text.lines().any(|line| {
        starts
            .iter()
            .any(|start| line.trim_start().starts_with(start))
    })
}

pub fn is_wrapper(path: &Path) -> bool {
    paths::file_name(path) == WRAPPER_FILE
}

/// Whether it bears on which roots and stacks there are.
pub fn is_of_layout(path: &Path) -> bool {
    is_configuration(path) || is_variable_file(path) || is_wrapper(path)
}

pub fn is_local_source(source: &str) -> bool {
    ["./", "../", ".\\", "..\\"]
        .iter()
        .any(|start| source.starts_with(start))
        || matches!(source, "." | "..")
}

fn facts(module: &Module) -> impl Iterator<Item = &ModuleFacts> {
    module.facts.iter().filter_map(|facts| facts.downcast_ref())
}

pub fn called_sources(module: &Module) -> impl Iterator<Item = &str> {
    let calls = facts(module).flat_map(|facts| &facts.calls);
    calls.filter_map(|call| call.source.as_ref()?.0.as_deref())
}

pub fn declared_variables(module: &Module) -> impl Iterator<Item = &str> {
    let variables = facts(module).flat_map(|facts| &facts.variables);
    variables.map(|(name, _)| name.as_str())
}

/// Whether it has a resource, a module call or an output.
pub fn does_something(module: &Module) -> bool {
    facts(module).any(|facts| !facts.blocks.is_empty() || !facts.outputs.is_empty())
}

pub fn required_variables(module: &Module) -> impl Iterator<Item = &str> {
    let variables = facts(module).flat_map(|facts| &facts.variables);
    variables
        .filter(|(_, has_default)| !has_default)
        .map(|(name, _)| name.as_str())
}

/// `-var-file` takes a file of any name.
pub fn read_variable_file(loader: &Loader, path: &Path) -> Result<Arc<Module>, Problem> {
    if is_variable_file(path) {
        return loader.module(path);
    }
    lower_file(&loader.source(path)?, true).map(Arc::new)
}

pub fn assigned_names(module: &Module) -> impl Iterator<Item = &str> {
    let values = facts(module).flat_map(|facts| &facts.values);
    values.map(|(name, _)| name.as_str())
}

/// Each name with its value as it is written.
pub fn assigned_texts(module: &Module) -> impl Iterator<Item = (&str, &str)> {
    let values = facts(module).flat_map(|facts| &facts.values);
    values.map(|(name, value)| (name.as_str(), module.file.slice(value.range)))
}

/// For a variable file that cannot be parsed. Keys of nested objects may be among them.
pub fn likely_names(text: &str) -> impl Iterator<Item = &str> {
    let is_json = text.trim_start().starts_with('{');
    let lines = text.split(['\n', '{', ',']);
    lines
        .filter(move |line| is_json || !line.starts_with([' ', '\t']))
        .filter_map(|line| Some(line.split_once(['=', ':'])?.0.trim().trim_matches('"')))
}

/// Whether the text reads `terraform.workspace`.
pub fn names_workspace(text: &str) -> bool {
    text.contains("terraform.workspace") || text.contains("tofu.workspace")
}

pub fn may_be_terragrunt(path: &Path) -> bool {
    let name = paths::file_name(path);
    // Other tools put their own name before the extension, as in `.pkr.hcl`.
    name.strip_suffix(".hcl")
        .is_some_and(|stem| stem.starts_with("terragrunt") || !stem.contains('.'))
}

/// For a file that [`may_be_terragrunt`].
pub fn is_terragrunt(text: &str) -> bool {
    const BLOCKS: [&str; 6] = [
        "inputs",
        "locals",
        "remote_state",
        "include",
        "terraform",
        "unit",
    ];
    text.lines().any(|line| {
        let word = line.split([' ', '=', '{']).next().unwrap_or_default();
        BLOCKS.contains(&word)
    })
}

/// Those of a backend's settings that say where the state is, without their blanks.
pub fn state_location<'t>(lines: impl IntoIterator<Item = &'t str>) -> String {
    const OF_ACCESS: [&str; 6] = [
        "encrypt",
        "dynamodb_table",
        "use_lockfile",
        "kms_key_id",
        "profile",
        "use_azuread_auth",
    ];
    let mut location = String::new();
    for line in lines {
        let key = line.split('=').next().unwrap_or_default().trim();
        if !key.starts_with('#') && !OF_ACCESS.contains(&key) {
            location.extend(line.split_whitespace());
        }
    }
    location
}

/// The [`state_location`] of the `backend` or `cloud` block. `None` also if it has no settings, since they are then
/// filled in elsewhere.
pub fn backend_in(text: &str) -> Option<String> {
    let is_start = |line: &&str| {
        let line = line.trim_start();
        line.starts_with("backend \"") || line.starts_with("cloud {")
    };
    let mut block = String::new();
    for line in text.lines().skip_while(|line| !is_start(line)) {
        block += &state_location([line]);
        if line.contains('}') && block.matches('}').count() >= block.matches('{').count() {
            return block.contains('=').then_some(block);
        }
        if block.len() > 10_000 {
            break;
        }
    }
    None
}
