//! What makes a finding the same one after its code has moved or been reformatted.

use std::path::Path;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::finding::{Finding, ResourceName, Rule};
use crate::source::paths;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Identity {
    pub file: String,
    pub rule: String,
    /// The property path, or what stands for one.
    pub subject: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<ResourceName>,
}

fn digest(parts: &[&str]) -> String {
    Sha256::digest(parts.join("\0"))
        .iter()
        .take(16)
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

impl Identity {
    pub fn of(finding: &Finding, folder: &Path) -> Self {
        let letters = |text: &str| {
            text.chars()
                .filter(|c| c.is_alphanumeric() || *c == '-')
                .collect::<String>()
        };
        let subject = match &finding.path {
            // Accepting one edit must not accept the next edit of the same property.
            _ if finding.rule.is_about_edits() => {
                let labels = finding.related.iter().map(|label| label.text.as_str());
                digest(
                    &[&*finding.message, &finding.label]
                        .into_iter()
                        .chain(labels)
                        .collect::<Vec<_>>(),
                )
            }
            Some(path) => path.clone(),
            None if finding.rule == Rule::UnreadableFile => String::new(),
            None => letters(finding.span.text()),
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
