//! The arguments that `check`, `plan` and `approve` share.

use std::path::{Path, PathBuf};

use super::RuleName;
use crate::engine::{Base, Options};
use crate::model::finding::Rule;
use crate::policy::{ConfigChoice, FailOn};

#[derive(clap::Args)]
pub struct Inputs {
    /// Files and folders to read [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Take the files that the edit removes as named too; no PATH then means only those
    #[arg(long)]
    with_removed: bool,
    /// Report only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = RuleName, hide_possible_values = true)]
    select: Vec<Rule>,
    /// Do not report these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = RuleName, hide_possible_values = true)]
    ignore: Vec<Rule>,
    /// The lowest level that fails the run [default: warning]
    #[arg(long, value_enum, value_name = "LEVEL")]
    fail_on: Option<FailOn>,
    /// Do not report the findings that this file lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Report the findings that the configuration's baseline lists too
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
    #[command(flatten)]
    reading: Reading,
}

// Those that decide which steps a plan has.
#[derive(clap::Args)]
pub struct Reading {
    /// Use this Pulumi package schema or imported table before any other
    #[arg(long, value_name = "FILE")]
    schema: Vec<PathBuf>,
    /// The Pulumi CLI release that deploys the program
    #[arg(long, value_name = "X.Y.Z")]
    pulumi_version: Option<String>,
    /// Look at edits to this stack alone
    #[arg(long, value_name = "NAME")]
    stack: Option<String>,
    /// Plan Terraform roots with this variable file; repeat it to add more
    #[arg(long, value_name = "FILE")]
    var_file: Vec<PathBuf>,
    /// Use this configuration, and not the nearest pulint.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no configuration file
    #[arg(long, conflicts_with = "config")]
    isolated: bool,
    #[command(flatten)]
    base: BaseArguments,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "What edits are measured against [default: HEAD, if there is one]")]
struct BaseArguments {
    /// The merge base of this revision and HEAD
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// A folder that holds the earlier version
    #[arg(long, value_name = "FOLDER")]
    base_dir: Option<PathBuf>,
    /// HEAD, checking the index in place of the work tree
    #[arg(long)]
    staged: bool,
    /// The output of `pulumi stack export` or `terraform show -json`, a checkpoint, or a Terraform state
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Nothing: do not check edits
    #[arg(long)]
    no_base: bool,
}

impl BaseArguments {
    fn chosen(&self) -> Base {
        if let Some(revision) = &self.base {
            return Base::Revision(revision.clone());
        }
        if let Some(folder) = &self.base_dir {
            return Base::Folder(folder.clone());
        }
        if let Some(file) = &self.state {
            return Base::State(file.clone());
        }
        if self.staged {
            return Base::Staged;
        }
        if self.no_base {
            return Base::None;
        }
        // pre-commit sets these for `--from-ref` and `--to-ref`, and before a push.
        let given = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        match (given("PRE_COMMIT_FROM_REF"), given("PRE_COMMIT_TO_REF")) {
            (Some(from), Some(to)) => Base::Range { from, to },
            (Some(from), None) => Base::Revision(from),
            (None, _) => Base::Head,
        }
    }
}

impl Inputs {
    pub fn options(&self, folder: &Path) -> Options {
        Options {
            paths: self.paths.clone(),
            with_removed: self.with_removed,
            select: self.select.clone(),
            ignore: self.ignore.clone(),
            fail_on: self.fail_on,
            baseline: self.baseline.clone(),
            no_baseline: self.no_baseline,
            ..self.reading.options(folder)
        }
    }
}

impl Reading {
    pub fn options(&self, folder: &Path) -> Options {
        let nearest = if self.isolated {
            ConfigChoice::None
        } else {
            ConfigChoice::Nearest
        };
        Options {
            base: self.base.chosen(),
            schemas: self.schema.clone(),
            pulumi_version: self.pulumi_version.clone(),
            stack: self.stack.clone(),
            var_files: self.var_file.clone(),
            config: self.config.clone().map_or(nearest, ConfigChoice::File),
            ..Options::new(folder)
        }
    }
}
