//! Reads a provider's version from Terraform's lock file.

use crate::catalog::read::terraform::source_of;

/// The version of `source` in the text of a `.terraform.lock.hcl`, which Terraform writes in one layout.
pub(super) fn locked_version(lock_file: &str, source: &str) -> Option<String> {
    let mut is_inside = false;
    lock_file.lines().find_map(|line| {
        let mut parts = line.split('"');
        match (parts.next()?.trim_matches([' ', '\t', '=']), parts.next()?) {
            ("provider", address) => is_inside = source_of(address) == source,
            ("version", version) if is_inside => return Some(version.to_owned()),
            _ => {}
        }
        None
    })
}
