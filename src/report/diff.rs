//! Fixes as a unified diff.

use std::path::Path;

use similar::TextDiff;

use crate::fix::Rewrite;
use crate::source::paths;

pub fn diff(rewrite: &Rewrite, folder: &Path) -> String {
    let name = paths::relative(&rewrite.original.path, folder);
    let old = &rewrite.original.text;
    let lower = old.to_ascii_lowercase();
    // The lines around a fix could hold a secret.
    let may_hold_secret = !rewrite.secrets.is_empty()
        || ["secret", "secure", "password"]
            .iter()
            .any(|word| lower.contains(word));
    let mut diff = TextDiff::from_lines(old, &rewrite.text)
        .unified_diff()
        .context_radius(if may_hold_secret { 0 } else { 3 })
        .header(&format!("a/{name}"), &format!("b/{name}"))
        .to_string();
    for secret in &rewrite.secrets {
        for line in secret.text().lines().map(str::trim) {
            if !line.is_empty() {
                diff = diff.replace(line, "[secret]");
            }
        }
    }
    diff
}
