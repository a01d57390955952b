//! What the name of a file says about its part in a module.

use std::path::Path;

use crate::source::paths;

pub fn is_source(file_name: &str) -> bool {
    [".tf", ".tofu", ".tfvars"]
        .iter()
        .any(|extension| file_name.ends_with(extension))
        && !file_name.starts_with('.')
}

/// Terraform's other syntax, which is not read.
pub fn is_json(file_name: &str) -> bool {
    file_name.strip_suffix(".json").is_some_and(is_source)
}

pub fn is_override(path: &Path) -> bool {
    let stem = paths::file_name(path).split('.').next().unwrap_or_default();
    stem == "override" || stem.ends_with("_override")
}

/// Terraform reads these without being told to.
pub fn is_automatic(path: &Path) -> bool {
    paths::file_name(path) == "terraform.tfvars" || paths::file_name(path).ends_with(".auto.tfvars")
}

/// Starts the names under which a file gives variables values that may or may not be the ones that count.
pub fn optional_kind(path: &Path) -> String {
    format!("optional:{}", paths::file_name(path))
}
