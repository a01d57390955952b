//! What makes a finding the same one after its code has moved or been reformatted.

use std::path::Path;

use rustc_hash::FxHashMap;
use sha2::{Digest, Sha256};

use crate::model::finding::{Finding, ResourceName, Rule};
use crate::source::paths;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub file: String,
    pub rule: String,
    /// The property path, or what stands for one.
    pub subject: String,
    pub resource: Option<ResourceName>,
}

fn digest(parts: &[&str]) -> String {
    Sha256::digest(parts.join("\0"))
        .iter()
        .take(16)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// What stands for an edit in a fingerprint and in a version 1 baseline.
///
/// Stored files hold digests of the words that `tests/snapshots` pins. If a rule is reworded, this must go on hashing
/// the old words.
fn version_1_words(finding: &Finding) -> String {
    let mut words = match &finding.version_1_words {
        Some(kept) => vec![kept.message.as_str(), kept.label.as_str()],
        None => vec![finding.message.as_str(), finding.label.as_str()],
    };
    words.extend(finding.related.iter().map(|label| label.text.as_str()));
    digest(&words)
}

impl Identity {
    pub fn of(finding: &Finding, folder: &Path) -> Self {
        let subject = match &finding.path {
            _ if finding.rule.is_about_edits() => version_1_words(finding),
            Some(path) => path.clone(),
            None if finding.rule == Rule::UnreadableFile => String::new(),
            None => finding
                .span
                .text()
                .chars()
                .filter(|c| c.is_alphanumeric() || *c == '-')
                .collect(),
        };
        let file = paths::relative(finding.span.path(), folder);
        Self {
            file,
            rule: finding.rule.name().to_owned(),
            subject,
            resource: finding.resource.clone(),
        }
    }
}

/// One for each finding, all different.
pub fn fingerprints<'a>(
    findings: impl IntoIterator<Item = &'a Finding>,
    folder: &Path,
) -> Vec<String> {
    let mut seen: FxHashMap<Identity, usize> = FxHashMap::default();
    let fingerprint = |finding: &Finding| {
        let identity = Identity::of(finding, folder);
        let nth = seen
            .entry(identity.clone())
            .and_modify(|nth| *nth += 1)
            .or_default()
            .to_string();
        let resource = identity.resource.as_ref();
        let token = resource.map_or("", |resource| &resource.token);
        let name = resource
            .and_then(|resource| resource.name.as_deref())
            .unwrap_or_default();
        digest(&[
            &identity.file,
            &identity.rule,
            &identity.subject,
            token,
            name,
            &nth,
        ])
    };
    findings.into_iter().map(fingerprint).collect()
}
