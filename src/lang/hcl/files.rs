//! What the name of a file says about its part in a module.

use std::path::Path;

use crate::source::paths;

pub const WRAPPER_FILE: &str = "terragrunt.hcl";
/// Where `init` puts what it downloads.
pub const DATA_FOLDER: &str = ".terraform";

pub fn is_source(file_name: &str) -> bool {
    is_configuration(file_name) || holds_values(file_name) || file_name == WRAPPER_FILE
}

pub fn is_configuration(file_name: &str) -> bool {
    (file_name.ends_with(".tf") || file_name.ends_with(".tofu")) && !file_name.starts_with('.')
}

/// Terraform's other syntax, which is not read.
pub fn is_json(file_name: &str) -> bool {
    file_name
        .strip_suffix(".json")
        .is_some_and(is_configuration)
}

pub fn holds_values(file_name: &str) -> bool {
    without_json(file_name).ends_with(".tfvars")
}

fn without_json(file_name: &str) -> &str {
    file_name.strip_suffix(".json").unwrap_or(file_name)
}

pub fn is_override(path: &Path) -> bool {
    let stem = paths::stem(path);
    stem == "override" || stem.ends_with("_override")
}

/// Terraform reads these without being told to, if they lie in the root.
pub fn is_automatic(path: &Path) -> bool {
    let name = without_json(paths::file_name(path));
    name == "terraform.tfvars" || name.ends_with(".auto.tfvars")
}

/// Starts the names under which an override file defines what it changes.
pub fn override_kind(path: &Path) -> String {
    format!("override:{}", paths::file_name(path))
}
