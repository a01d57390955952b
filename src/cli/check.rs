//! `pulint check`.

use std::path::{Path, PathBuf};

use super::inputs::Inputs;
use super::{Error, Verdict, current_folder, fixes, has_color, note, print};
use crate::engine::{Base, EditCheck, Options, Outcome, Skip, Workspace};
use crate::policy::Baseline;
use crate::report::{self, Format, Style, count};
use crate::source::write_atomically;
use crate::source::{Disk, paths};

#[derive(clap::Args)]
pub struct Arguments {
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List what could not be checked, with the reasons
    #[arg(long)]
    show_unchecked: bool,
    /// Put the suppressed findings in a SARIF report too
    #[arg(long)]
    show_suppressed: bool,
    /// Print nothing when there is no finding and nothing is unchecked, as a hook should
    #[arg(long, short)]
    quiet: bool,
    /// List today's findings in this file, and exit 0
    #[arg(long, value_name = "FILE", conflicts_with_all = ["fix", "diff"])]
    write_baseline: Option<PathBuf>,
    /// Parse every file, to test that skipping changes no finding
    #[arg(long, hide = true)]
    parse_all: bool,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    fixes: fixes::Arguments,
}

impl Arguments {
    fn options(&self, folder: &Path) -> Options {
        let mut options = self.inputs.options(folder);
        options.no_baseline |= self.write_baseline.is_some();
        options.parses_all = self.parse_all;
        // Fixes are made to the work tree, so that is what must be read.
        if let Base::Range { from, .. } = &options.base
            && (self.fixes.fix || self.fixes.diff)
        {
            options.base = Base::Revision(from.clone());
        }
        options
    }
}

pub fn run(arguments: &Arguments) -> Verdict {
    let folder = current_folder()?;
    let options = arguments.options(&folder);
    // Whatever would stop the check must do so before a file is changed.
    let (mut workspace, mut outcome) = options.open()?;
    if arguments.fixes.diff {
        return fixes::show(&arguments.fixes, &options, &outcome);
    }
    if arguments.fixes.fix && fixes::apply(&arguments.fixes, &options, &outcome)? {
        (workspace, outcome) = options.open()?;
    }
    if let Some(written) = &arguments.write_baseline {
        return write_baseline(written, &workspace, &outcome).map(|()| true);
    }
    let style = Style {
        format: arguments.format,
        folder: &folder,
        has_color: has_color(),
        shows_unchecked: arguments.show_unchecked || outcome.is_blocked_by_unchecked(),
        shows_suppressed: arguments.show_suppressed,
    };
    let has_lost_base = matches!(outcome.edits, EditCheck::Skipped(Skip::NoHead(_)));
    let is_silent = arguments.quiet
        && !has_lost_base
        && outcome.findings.is_empty()
        && outcome.unchecked.is_empty();
    if !is_silent || !matches!(style.format, Format::Full | Format::Concise) {
        print(|out| report::write(&outcome, &style, out))?;
    }
    // These formats have no place for what was not checked.
    if !is_silent && matches!(style.format, Format::Github | Format::Gitlab) {
        note(&report::summary(&outcome, &style));
    }
    let passed = !outcome.is_blocked();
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
