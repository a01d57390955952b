//! What a check is asked to do, by the command line or by a user of the library.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Base, Outcome, Session, Targets};
use crate::finding::Rule;
use crate::model::{CliVersion, Unchecked};
use crate::schema::{Catalog, CatalogOptions};

/// What to check, and how. Each field is like the flag of the same name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Stands for the current folder: relative paths start here, and so do the report's file names.
    pub folder: PathBuf,
    /// Files and folders to check. None means `folder`.
    pub paths: Vec<PathBuf>,
    /// What edits are measured against.
    pub base: Base,
    /// Package schemas or imported tables, used before any other.
    pub schemas: Vec<PathBuf>,
    /// The Pulumi CLI release that deploys the program.
    pub pulumi_version: Option<String>,
    /// Check edits for this stack alone.
    pub stack: Option<String>,
    /// Report only these rules. None means all.
    pub select: Vec<Rule>,
    /// Do not report these rules.
    pub ignore: Vec<Rule>,
}

impl Options {
    /// Checks everything in a folder, against git's HEAD if there is one.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..Self::default() }
    }

    pub(crate) fn real_folder(&self) -> Result<PathBuf, String> {
        fs::canonicalize(PathBuf::from(".").join(&self.folder))
            .map_err(|error| format!("cannot read {}: {error}", self.folder.display()))
    }

    pub(crate) fn run(&self) -> Result<Outcome, String> {
        let folder = self.real_folder()?;
        let targets = Targets::new(&folder, &self.paths)?;
        let supplied = self.schemas.iter().map(|schema| folder.join(schema)).collect();
        let session = Session {
            catalog: Catalog::new(&CatalogOptions { supplied, confine_to: None })?,
            modules: Arc::default(),
            cli: self.pulumi_version.as_deref().map(CliVersion::exact).transpose()?,
            stack: self.stack.clone(),
            confined_to: None,
        };
        let base = match &self.base {
            Base::Folder(path) => Base::Folder(folder.join(path)),
            Base::State(path) => Base::State(folder.join(path)),
            other => other.clone(),
        };
        let mut outcome = session.check(&targets, &base)?;
        if let Base::Folder(written) = &self.base {
            outcome.edits = super::EditCheck::Against(written.display().to_string());
        }
        let is_reported =
            |rule: &Rule| (self.select.is_empty() || self.select.contains(rule)) && !self.ignore.contains(rule);
        // A file that was not read must not look clean just because its finding is turned off.
        let unread = outcome
            .findings
            .iter()
            .filter(|finding| finding.rule == Rule::UnreadableFile && !is_reported(&finding.rule));
        outcome
            .unchecked
            .extend(unread.map(|finding| Unchecked { span: finding.span.clone(), reason: finding.message.clone() }));
        outcome.findings.retain(|finding| is_reported(&finding.rule));
        Ok(outcome)
    }
}
