//! A stored list of the findings that a team has accepted for now.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};

use super::identity::Identity;
use crate::model::finding::Finding;
use crate::source::{Files, ReadError, paths};

const BASELINE_VERSION: u64 = 1;
const MAX_BYTES: u64 = 256 << 20;

/// Its words follow the file's name.
#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("it does not exist; `--write-baseline` makes one")]
    Missing,
    #[error("it is larger than {} MiB", MAX_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    Unreadable(ReadError),
    #[error("it is not a pulint baseline: {0}")]
    Invalid(#[from] serde_json::Error),
    #[error("it is of version {0}, and this pulint reads version {BASELINE_VERSION}")]
    Version(u64),
}

impl From<ReadError> for BaselineError {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Missing => Self::Missing,
            ReadError::TooLarge => Self::TooLarge,
            other => Self::Unreadable(other),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    findings: Vec<Identity>,
}

pub struct Baseline {
    /// The folder of the baseline's own file, from which it names the others.
    folder: PathBuf,
    counts: BTreeMap<Identity, usize>,
}

impl Baseline {
    pub fn empty(path: &Path) -> Self {
        Self {
            folder: paths::parent(path).to_owned(),
            counts: BTreeMap::new(),
        }
    }

    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, BaselineError> {
        let bytes = files.read_up_to(path, MAX_BYTES)?;
        let json: serde_json::Value = serde_json::from_str(&UTF_8.decode(&bytes).0)?;
        if let Some(version) = json["version"].as_u64()
            && version != BASELINE_VERSION
        {
            return Err(BaselineError::Version(version));
        }
        let mut baseline = Self::empty(path);
        for identity in Stored::deserialize(json)?.findings {
            *baseline.counts.entry(identity).or_default() += 1;
        }
        Ok(baseline)
    }

    /// Uses up the entry that covers the finding, if one is left.
    pub fn take(&mut self, finding: &Finding) -> bool {
        let own = Identity::of(finding, &self.folder);
        // A string that reaches several resources is reported on the first, which may become another.
        let others = finding.other_resources.iter().map(|other| Identity {
            resource: Some(other.clone()),
            ..own.clone()
        });
        std::iter::once(own.clone()).chain(others).any(|identity| {
            self.counts
                .get_mut(&identity)
                .filter(|count| **count > 0)
                .map(|count| *count -= 1)
                .is_some()
        })
    }

    /// Puts the findings in place of the entries for the files that were checked.
    pub fn replace(&mut self, findings: &[Finding], was_checked: impl Fn(&Path) -> bool) {
        let found: Vec<Identity> = findings
            .iter()
            .map(|finding| Identity::of(finding, &self.folder))
            .collect();
        self.counts
            .retain(|identity, _| !was_checked(&paths::join(&self.folder, &identity.file)));
        found
            .iter()
            .for_each(|identity| _ = self.counts.remove(identity));
        found
            .into_iter()
            .for_each(|identity| *self.counts.entry(identity).or_default() += 1);
    }

    pub fn to_json(&self) -> String {
        let entries = self
            .counts
            .iter()
            .flat_map(|(identity, count)| std::iter::repeat_n(identity.clone(), *count));
        let stored = Stored {
            version: BASELINE_VERSION,
            findings: entries.collect(),
        };
        serde_json::to_string_pretty(&stored).unwrap_or_default() + "\n"
    }
}
