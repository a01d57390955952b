//! `pulint check`.

use std::path::PathBuf;

use super::{Verdict, current_folder, has_color, print};
use crate::Options;
use crate::engine::Base;
use crate::finding::{Rule, Severity};
use crate::report::{self, Format, Style};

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
    /// Report only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    select: Vec<Rule>,
    /// Do not report these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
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
    fn chosen(&self) -> Option<Base> {
        let given = [
            self.base.clone().map(Base::Revision),
            self.base_dir.clone().map(Base::Folder),
            self.state.clone().map(Base::State),
            self.staged.then_some(Base::Staged),
            self.no_base.then_some(Base::None),
        ];
        given.into_iter().flatten().next()
    }
}

pub fn run(arguments: &Arguments) -> Verdict {
    let folder = current_folder()?;
    let options = Options {
        folder: folder.clone(),
        paths: arguments.paths.clone(),
        base: arguments.base.chosen().unwrap_or_default(),
        schemas: arguments.schema.clone(),
        pulumi_version: arguments.pulumi_version.clone(),
        stack: arguments.stack.clone(),
        select: arguments.select.clone(),
        ignore: arguments.ignore.clone(),
    };
    let outcome = options.run()?;
    let style = Style {
        format: arguments.format,
        folder: &folder,
        has_color: has_color(),
        shows_unchecked: arguments.show_unchecked,
    };
    print(|out| report::write(&outcome, &style, out))?;
    Ok(outcome.findings.iter().all(|finding| finding.severity < arguments.fail_on.unwrap_or(Severity::Warning)))
}
