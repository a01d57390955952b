//! A stored list of the findings that a team has accepted for now.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};

use super::identity::Identity;
use crate::model::finding::{Finding, ResourceName, Rule};
use crate::source::{Files, ReadError, paths};

const BASELINE_VERSION: u64 = 2;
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
    #[error("it is of version {0}, and this pulint reads versions 1 to {BASELINE_VERSION}")]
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
    findings: Vec<Entry>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    /// The stack in which an edit was seen. It decides which runs may drop the entry, and not what the entry covers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stack: Option<String>,
}

/// What an entry covers.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    file: String,
    rule: String,
    #[serde(flatten)]
    about: About,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    resource: Option<ResourceName>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum About {
    /// That of an [`Identity`]. Version 1 has nothing else, so its entries mean the same in a file of version 2.
    Subject(String),
    /// The digest of an edit.
    Edit(String),
}

impl From<Identity> for Entry {
    fn from(identity: Identity) -> Self {
        let key = Key {
            file: identity.file,
            rule: identity.rule,
            about: About::Subject(identity.subject),
            resource: identity.resource,
        };
        Self { key, stack: None }
    }
}

/// What a run has checked, and so may drop from a baseline.
pub struct Checked<'a> {
    pub file: &'a dyn Fn(&Path) -> bool,
    pub rule: &'a dyn Fn(Rule, &Path) -> bool,
    pub edits: CheckedEdits<'a>,
}

pub enum CheckedEdits<'a> {
    All,
    OfStack(&'a str),
    None,
}

impl Checked<'_> {
    fn includes(&self, entry: &Entry, folder: &Path) -> bool {
        // A later release may have written it.
        let Ok(rule) = Rule::named(&entry.key.rule) else {
            return false;
        };
        let file = paths::join(folder, &entry.key.file);
        if !(self.rule)(rule, &file) || !(self.file)(&file) {
            return false;
        }
        if !rule.is_about_edits() {
            return true;
        }
        match self.edits {
            CheckedEdits::All => true,
            // An entry that names no stack may be of a project that lacks this one.
            CheckedEdits::OfStack(stack) => entry.stack.as_deref() == Some(stack),
            CheckedEdits::None => false,
        }
    }
}

pub struct Baseline {
    /// The folder of the baseline's own file, from which it names the others.
    folder: PathBuf,
    counts: BTreeMap<Entry, usize>,
    /// How many findings have been covered, by the entry that each would be given.
    taken: BTreeMap<Entry, usize>,
}

impl Baseline {
    pub fn empty(path: &Path) -> Self {
        Self {
            folder: paths::parent(path).to_owned(),
            counts: BTreeMap::new(),
            taken: BTreeMap::new(),
        }
    }

    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, BaselineError> {
        Self::parse(path, &files.read_up_to(path, MAX_BYTES)?)
    }

    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self, BaselineError> {
        let json: serde_json::Value = serde_json::from_str(&UTF_8.decode(bytes).0)?;
        if let Some(version) = json["version"].as_u64()
            && !(1..=BASELINE_VERSION).contains(&version)
        {
            return Err(BaselineError::Version(version));
        }
        let mut baseline = Self::empty(path);
        for entry in Stored::deserialize(json)?.findings {
            *baseline.counts.entry(entry).or_default() += 1;
        }
        Ok(baseline)
    }

    /// Uses up the entries that cover the finding, if they are left.
    pub fn take(&mut self, finding: &Finding) -> bool {
        if !finding.edits.is_empty() && self.take_all(self.entries_of(finding)) {
            return true;
        }
        let mut entry = Entry::from(Identity::of(finding, &self.folder));
        if self.take_all([entry.clone()].into()) {
            return true;
        }
        // A string that reaches several resources is reported on the first, which may become another.
        for other in &finding.other_resources {
            entry.key.resource = Some(other.clone());
            if self.take_all([entry.clone()].into()) {
                return true;
            }
        }
        false
    }

    /// Takes all or none: one accepted edit must not hide another that shares its finding.
    fn take_all(&mut self, entries: BTreeSet<Entry>) -> bool {
        let is_left =
            |entry: &Entry| self.taken.get(entry).copied().unwrap_or(0) < self.accepted(&entry.key);
        if !entries.iter().all(is_left) {
            return false;
        }
        for entry in entries {
            *self.taken.entry(entry).or_default() += 1;
        }
        true
    }

    /// How many findings of one stack the entries with this key cover.
    fn accepted(&self, key: &Key) -> usize {
        let first = Entry {
            key: key.clone(),
            stack: None,
        };
        let of_key = self
            .counts
            .range(first..)
            .take_while(|(entry, _)| entry.key == *key);
        of_key.map(|(_, count)| *count).max().unwrap_or(0)
    }

    /// What is written to accept the finding.
    fn entries_of(&self, finding: &Finding) -> BTreeSet<Entry> {
        let plain = Entry::from(Identity::of(finding, &self.folder));
        if finding.edits.is_empty() {
            return [plain].into();
        }
        let mut entries = BTreeSet::new();
        for edit in &finding.edits {
            let key = Key {
                about: About::Edit(edit.digest.clone()),
                ..plain.key.clone()
            };
            entries.insert(Entry {
                key,
                stack: edit.stack.clone(),
            });
        }
        entries
    }

    /// Puts the findings in place of the entries that the run has checked, and keeps the others.
    pub fn replace(&mut self, findings: &[Finding], checked: &Checked<'_>) {
        let mut found: BTreeMap<Entry, usize> = BTreeMap::new();
        for finding in findings {
            for entry in self.entries_of(finding) {
                *found.entry(entry).or_default() += 1;
            }
        }
        self.counts
            .retain(|entry, _| !checked.includes(entry, &self.folder));
        self.counts.append(&mut found);
    }

    pub fn to_json(&self) -> String {
        let mut findings = Vec::new();
        for (entry, count) in &self.counts {
            findings.extend(std::iter::repeat_n(entry.clone(), *count));
        }
        let stored = Stored {
            version: BASELINE_VERSION,
            findings,
        };
        serde_json::to_string_pretty(&stored).unwrap_or_default() + "\n"
    }
}
