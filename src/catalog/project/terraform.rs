//! Reads a provider's version from Terraform's lock file.

use std::path::Path;

use super::{Projects, admits};
use crate::catalog::read::terraform::source_of;
use crate::schema::version::terraform::as_npm_range;

pub(super) const LOCK_FILE: &str = ".terraform.lock.hcl";

impl Projects {
    /// What a root's own lock file says of a provider. Nothing runs with a version that the constraint rules out.
    pub fn terraform_version(
        &self,
        source: &str,
        root: &Path,
        constraint: Option<&str>,
    ) -> Option<String> {
        let locked = locked_version(&self.text(&root.join(LOCK_FILE))?, source)?;
        admits(constraint.map(as_npm_range).as_deref(), &locked).then_some(locked)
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
