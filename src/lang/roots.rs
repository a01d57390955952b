//! What a byte search tells about how a Terraform root is deployed: its state, and who gives it variables.

use std::path::Path;

use crate::source::paths;

pub fn is_variable_file(path: &Path) -> bool {
    let name = paths::file_name(path);
    name.strip_suffix(".json")
        .unwrap_or(name)
        .ends_with(".tfvars")
}

/// The names that a variable file may set. Keys of nested objects are among them.
pub fn assigned_names(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '{', ',']).filter_map(|line| {
        let (name, _) = line.split_once(['=', ':'])?;
        Some(name.trim().trim_matches('"'))
    })
}

pub fn declared_variables(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(|line| {
        let rest = line.trim_start().strip_prefix("variable ")?;
        rest.split(['"', ' ', '{']).find(|word| !word.is_empty())
    })
}

pub const TERRAGRUNT_FILES: [&str; 2] = ["terragrunt.hcl", "root.hcl"];

/// Whether Terragrunt could decode a file of this name.
pub fn may_hold_inputs(name: &str) -> bool {
    [".yaml", ".yml", ".json"]
        .iter()
        .any(|ending| name.ends_with(ending))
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

/// The lines of the `backend` or `cloud` block that say where the state is, without their blanks. `None` also if there
/// are none, since they are then filled in elsewhere.
pub fn backend_in(text: &str) -> Option<String> {
    const OF_ACCESS: [&str; 6] = [
        "encrypt",
        "dynamodb_table",
        "use_lockfile",
        "kms_key_id",
        "profile",
        "use_azuread_auth",
    ];
    let is_start = |line: &&str| {
        let line = line.trim_start();
        line.starts_with("backend \"") || line.starts_with("cloud {")
    };
    let mut block = String::new();
    for line in text.lines().skip_while(|line| !is_start(line)) {
        let key = line.split('=').next().unwrap_or_default().trim();
        if key.starts_with('#') || OF_ACCESS.contains(&key) {
            continue;
        }
        block.extend(line.split_whitespace());
        if line.contains('}') && block.matches('}').count() >= block.matches('{').count() {
            return block.contains('=').then_some(block);
        }
        if block.len() > 10_000 {
            break;
        }
    }
    None
}
