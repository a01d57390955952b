//! Fixes as a unified diff.

use std::path::Path;

use similar::TextDiff;

use super::secrets::secrets_on;
use crate::fix::Rewrite;
use crate::source::{Range, paths};

pub fn diff(rewrite: &Rewrite, folder: &Path) -> String {
    let name = paths::relative(&rewrite.original.path, folder);
    let original = &rewrite.original;
    let mark = if original.has_utf8_mark {
        "\u{feff}"
    } else {
        ""
    };
    let (old, new) = (
        format!("{mark}{}", original.text),
        format!("{mark}{}", rewrite.text),
    );
    let lines = (1..=original.line_count()).map(|line| original.line_range(line));
    let named: Vec<Range> = lines.flat_map(|line| secrets_on(original, line)).collect();
    let lower = old.to_ascii_lowercase();
    // The lines around a fix could hold a secret.
    let may_hold_secret = !rewrite.secrets.is_empty()
        || !named.is_empty()
        || ["secret", "secure", "sensitive", "password"]
            .iter()
            .any(|word| lower.contains(word));
    let mut diff = TextDiff::from_lines(&old, &new)
        .unified_diff()
        .context_radius(if may_hold_secret { 0 } else { 3 })
        .header(&format!("a/{name}"), &format!("b/{name}"))
        .to_string();
    let marked = rewrite.secrets.iter().map(|secret| secret.text());
    // An empty or a tiny value, such as `""`, would be found all over the patch.
    let named = named
        .into_iter()
        .map(|range| original.slice(range))
        .filter(|text| text.len() > 5);
    for secret in marked.chain(named) {
        for line in secret.lines().map(str::trim) {
            if !line.is_empty() {
                diff = diff.replace(line, "[secret]");
            }
        }
    }
    diff
}
