//! `pulint check`.

use std::path::{Path, PathBuf};

use super::{Error, RuleName, Verdict, current_folder, fixes, has_color, note, print};
use crate::engine::{Base, Options, Outcome, Workspace};
use crate::model::finding::{Rule, Severity};
use crate::policy::{Baseline, ConfigChoice};
use crate::report::{self, Format, Style, count};
use crate::source::write_atomically;
use crate::source::{Disk, paths};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders to check [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List what could not be checked, with the reasons
    #[arg(long)]
    show_unchecked: bool,
    /// Print nothing when there is no finding and nothing is unchecked, as a hook should
    #[arg(long, short)]
    quiet: bool,
    /// Report only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = RuleName, hide_possible_values = true)]
    select: Vec<Rule>,
    /// Do not report these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = RuleName, hide_possible_values = true)]
    ignore: Vec<Rule>,
    /// The lowest level that fails the run [default: warning]
    #[arg(long, value_enum, value_name = "LEVEL")]
    fail_on: Option<Severity>,
    /// Use this Pulumi package schema or imported table before any other
    #[arg(long, value_name = "FILE")]
    schema: Vec<PathBuf>,
    /// The Pulumi CLI release that deploys the program
    #[arg(long, value_name = "X.Y.Z")]
    pulumi_version: Option<String>,
    /// Check edits for this stack alone
    #[arg(long, value_name = "NAME")]
    stack: Option<String>,
    /// Use this configuration, and not the nearest pulint.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Use no configuration file
    #[arg(long, conflicts_with = "config")]
    isolated: bool,
    /// Do not report the findings that this file lists
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Report the findings that the configuration's baseline lists too
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,
    /// List today's findings in this file, and exit 0
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fix", "diff"])]
    write_baseline: Option<PathBuf>,
    /// Parse every file, to test that skipping changes no finding
    #[arg(long, hide = true)]
    parse_all: bool,
    #[command(flatten)]
    fixes: fixes::Arguments,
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
    /// The output of `pulumi stack export`, or a checkpoint file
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
        // pre-commit sets this for `--from-ref`, and before a push.
        match std::env::var("PRE_COMMIT_FROM_REF") {
            Ok(revision) if !revision.is_empty() => Base::Revision(revision),
            _ => Base::Head,
        }
    }
}

impl Arguments {
    fn options(&self, folder: &Path) -> Options {
        let nearest = if self.isolated {
            ConfigChoice::None
        } else {
            ConfigChoice::Nearest
        };
        Options {
            paths: self.paths.clone(),
            base: self.base.chosen(),
            schemas: self.schema.clone(),
            pulumi_version: self.pulumi_version.clone(),
            stack: self.stack.clone(),
            select: self.select.clone(),
            ignore: self.ignore.clone(),
            config: self.config.clone().map_or(nearest, ConfigChoice::File),
            baseline: self.baseline.clone(),
            no_baseline: self.no_baseline || self.write_baseline.is_some(),
            parses_all: self.parse_all,
            ..Options::new(folder)
        }
    }
}

pub fn run(arguments: &Arguments) -> Verdict {
    let folder = current_folder()?;
    let options = arguments.options(&folder);
    // Whatever would stop the check must do so before a file is changed.
    let (mut workspace, mut outcome) = options.open()?;
    if arguments.fixes.diff {
        return fixes::show(&arguments.fixes, &options);
    }
    if arguments.fixes.fix && fixes::apply(&arguments.fixes, &options)? {
        (workspace, outcome) = options.open()?;
    }
    if let Some(written) = &arguments.write_baseline {
        return write_baseline(written, &workspace, &outcome).map(|()| true);
    }
    let style = Style {
        format: arguments.format,
        folder: &folder,
        has_color: has_color(),
        shows_unchecked: arguments.show_unchecked,
    };
    let is_silent = arguments.quiet && outcome.findings.is_empty() && outcome.unchecked.is_empty();
    if !is_silent || !matches!(style.format, Format::Full | Format::Concise) {
        print(|out| report::write(&outcome, &style, out))?;
    }
    // These formats have no place for what was not checked.
    if !is_silent && matches!(style.format, Format::Github | Format::Gitlab) {
        note(&report::summary(&outcome, &style));
    }
    let passed = !workspace.fails(&outcome, arguments.fail_on);
    // The process is about to end, and freeing a large index takes time.
    std::mem::forget((workspace, outcome));
    Ok(passed)
}

#[expect(
    clippy::disallowed_methods,
    reason = "the baseline is written to the disk"
)]
fn write_baseline(written: &Path, workspace: &Workspace, outcome: &Outcome) -> Result<(), Error> {
    let path = paths::join(&workspace.options.folder, written);
    let has_content = std::fs::metadata(&path).is_ok_and(|metadata| metadata.len() > 0);
    let mut baseline = if has_content {
        Baseline::read(&Disk::default(), &path).map_err(|cause| Error::OldBaseline {
            path: written.to_owned(),
            cause,
        })?
    } else {
        Baseline::empty(&path)
    };
    workspace.update_baseline(&mut baseline, outcome);
    write_atomically(&path, baseline.to_json().as_bytes()).map_err(|cause| {
        Error::UnwritableBaseline {
            path: written.to_owned(),
            cause,
        }
    })?;
    note(&format!(
        "Wrote {} to {}.",
        count(outcome.findings.len(), "finding"),
        written.display()
    ));
    Ok(())
}
