//! Reads a provider's version from Terraform's lock file.

use std::path::Path;

use super::{Projects, within_repository};
use crate::catalog::read::terraform::source_of;

pub(super) const LOCK_FILE: &str = ".terraform.lock.hcl";

impl Projects {
    /// What the nearest lock file says of a provider.
    pub fn terraform_version(&self, source: &str, folder: &Path) -> Option<String> {
        let text = within_repository(folder).find_map(|above| self.text(&above.join(LOCK_FILE)))?;
        locked_version(&text, source)
    }
}

/// Terraform writes its lock files in one layout, so lines are enough.
fn locked_version(lock_file: &str, source: &str) -> Option<String> {
    let mut is_inside = false;
    for line in lock_file.lines() {
        let mut parts = line.split('"');
        let (Some(key), Some(value)) = (parts.next(), parts.next()) else {
            continue;
        };
        match key.trim_matches([' ', '\t', '=']) {
            "provider" => is_inside = source_of(value) == source,
            "version" if is_inside => return Some(value.to_owned()),
            _ => {}
        }
    }
    None
}
