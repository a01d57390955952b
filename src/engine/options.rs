//! What a check is asked to do, by the command line or by a user of the library.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Base, Error, Outcome, Workspace, on_workers};
use crate::model::finding::Rule;
use crate::policy::{ConfigChoice, FailOn};
use crate::source::{Disk, paths};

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
    /// Variable files for the Terraform roots that declare what they set, in place of the guessed stacks. A later one
    /// wins.
    pub var_files: Vec<PathBuf>,
    /// Report only these rules. None means all.
    pub select: Vec<Rule>,
    /// Do not report these rules.
    pub ignore: Vec<Rule>,
    /// Where the configuration comes from.
    pub config: ConfigChoice,
    /// Do not report the findings that this file lists. It replaces the configuration's baseline.
    pub baseline: Option<PathBuf>,
    /// Use no baseline.
    pub no_baseline: bool,
    /// Take the files that the edit removes as named too. No path then means only those.
    pub with_removed: bool,
    /// What fails the run, in place of what the configuration says.
    pub(crate) fail_on: Option<FailOn>,
    /// The files whose text a fix has changed in memory.
    pub(crate) rewritten: Vec<PathBuf>,
    /// Parse every program file, and not only those that the byte search picks. The findings are the same.
    pub(crate) parses_all: bool,
    /// Plan every unit, and check no paths.
    pub(crate) plans_all: bool,
    /// Evaluate both versions of every stack, and not only of those that an edit reaches. The findings are the same.
    pub(crate) compares_all: bool,
    /// For a repository that is not trusted: nothing outside this folder, which is free of links, is read.
    pub(crate) confined_to: Option<PathBuf>,
}

impl Options {
    /// Checks everything in a folder, against git's HEAD if there is one.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            ..Self::default()
        }
    }

    #[expect(clippy::disallowed_methods, reason = "no version is chosen yet")]
    pub(crate) fn real_folder(&self) -> Result<PathBuf, Error> {
        fs::canonicalize(PathBuf::from(".").join(&self.folder)).map_err(|cause| Error::Unreadable {
            path: self.folder.clone(),
            cause,
        })
    }

    pub(super) fn made_absolute(&self) -> Result<Self, Error> {
        let folder = self.real_folder()?;
        let absolute = |path: &PathBuf| paths::join(&folder, path);
        let base = match &self.base {
            Base::Folder(path) => Base::Folder(absolute(path)),
            Base::State(path) => Base::State(absolute(path)),
            other => other.clone(),
        };
        let schemas = self.schemas.iter().map(absolute).collect();
        Ok(Self {
            base,
            schemas,
            var_files: self.var_files.iter().map(absolute).collect(),
            baseline: self.baseline.as_ref().map(absolute),
            folder,
            ..self.clone()
        })
    }

    pub(super) fn reports(&self, rule: Rule) -> bool {
        // A plan leaves paths alone, so it cannot tell which comments are idle.
        if self.plans_all && rule == Rule::UnusedSuppression {
            return false;
        }
        (self.select.is_empty() || self.select.contains(&rule)) && !self.ignore.contains(&rule)
    }

    /// The command that approves steps, with the flags that make it see the same ones.
    pub(crate) fn approval_command(&self, ids: &[&str]) -> String {
        let named =
            |path: &PathBuf| paths::relative(&paths::join(&self.folder, path), &self.folder);
        let mut flags = Vec::new();
        match &self.base {
            Base::Revision(name) | Base::Range { from: name, .. } => {
                flags.push(("base", name.clone()))
            }
            Base::Folder(folder) => flags.push(("base-dir", named(folder))),
            Base::State(file) => flags.push(("state", named(file))),
            Base::Head | Base::Staged | Base::None => {}
        }
        let is_of_one_folder = matches!(self.base, Base::Folder(_) | Base::State(_));
        for path in self.paths.iter().map(named) {
            if path != "." && (is_of_one_folder || path.starts_with("..")) {
                flags.push(("path", path));
            }
        }
        flags.extend(
            self.stack
                .iter()
                .filter(|_| is_of_one_folder)
                .map(|name| ("stack", name.clone())),
        );
        flags.extend(self.var_files.iter().map(|file| ("var-file", named(file))));
        // An audit's report is shared, and its schemas lie on one machine.
        if self.confined_to.is_none() {
            flags.extend(self.schemas.iter().map(|file| ("schema", named(file))));
        }
        flags.extend(
            self.pulumi_version
                .clone()
                .map(|version| ("pulumi-version", version)),
        );
        if let ConfigChoice::File(file) = &self.config {
            flags.push(("config", named(file)));
        }
        let mut command = format!("pulint approve {}", ids.join(" "));
        for (flag, value) in flags {
            command += &format!(" --{flag} {}", shlex::try_quote(&value).unwrap_or_default());
        }
        command + " --reason \"...\""
    }

    pub(crate) fn open(&self) -> Result<(Workspace, Outcome), Error> {
        on_workers(|| {
            let workspace = Workspace::open(self, Arc::new(Disk::new(self.confined_to.clone())))?;
            let outcome = workspace.check(&workspace.targets)?;
            Ok((workspace, outcome))
        })?
    }

    pub(crate) fn run(&self) -> Result<Outcome, Error> {
        Ok(self.open()?.1)
    }
}
