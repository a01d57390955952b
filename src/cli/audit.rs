//! `pulint audit`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::{Error, RuleName, Verdict, current_folder, note, print};
use crate::audit::{Audit, AuditBase, Format, Inputs, Repository, ResultsFile, Runner, merge};
use crate::engine::Options;
use crate::model::finding::Rule;
use crate::policy::FailOn;
use crate::report::printable;
use crate::source::paths;
use crate::source::write_atomically;

/// More repositories at once take more memory, and one alone already uses every core for most of its time.
const MAX_DEFAULT_JOBS: usize = 4;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    checks: Checks,
    /// Check nothing, and report what these results files hold
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "Checks")]
    merge: Vec<PathBuf>,
    /// How to print the report
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write the report to this file
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The lowest level that fails the run [default: each repository's own, or warning]
    #[arg(long, value_enum, value_name = "LEVEL")]
    fail_on: Option<FailOn>,
}

#[derive(clap::Args)]
struct Checks {
    /// Repositories, folders of checkouts, git URLs, and files that list them
    #[arg(value_name = "REPO")]
    inputs: Vec<PathBuf>,
    /// A file with a folder or URL on each line
    #[arg(long, value_name = "FILE")]
    list: Vec<PathBuf>,
    /// Take each folder in this one as a repository
    #[arg(long, value_name = "FOLDER")]
    checkouts: Vec<PathBuf>,
    /// Take this folder as one repository, whatever it holds
    #[arg(long, value_name = "FOLDER")]
    repository: Vec<PathBuf>,
    /// Add each repository's result to this JSON Lines file, and skip those that it already has
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Also plan the edits since the merge base of this revision and HEAD, in each repository
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// Also plan the edits since this date, such as 2025-03-31 or "2 weeks ago"
    #[arg(long, value_name = "DATE", conflicts_with = "base", value_parser = AuditBase::since)]
    since: Option<AuditBase>,
    /// Report only these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = RuleName, hide_possible_values = true)]
    select: Vec<Rule>,
    /// Do not report these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = RuleName, hide_possible_values = true)]
    ignore: Vec<Rule>,
    /// Use this Pulumi package schema or imported table before any other
    #[arg(long, value_name = "FILE")]
    schema: Vec<PathBuf>,
    /// The Pulumi CLI release that deploys the programs
    #[arg(long, value_name = "X.Y.Z")]
    pulumi_version: Option<String>,
    /// Repositories to work on at once [default: one for each core, up to 4]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Give up on a clone after this long
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..))]
    clone_timeout: u64,
}

pub fn run(arguments: &Arguments) -> Verdict {
    audit(arguments).map_err(|cause| Error::MayQuoteUrl(Box::new(cause)))
}

fn audit(arguments: &Arguments) -> Verdict {
    let folder = current_folder()?;
    if let Some(output) = &arguments.output {
        check_output(output, arguments, &folder)?;
    }
    let audit = if arguments.merge.is_empty() {
        check(&arguments.checks, &folder)?
    } else {
        Audit::new(merge(&arguments.merge)?)
    };
    match &arguments.output {
        Some(output) => {
            let mut bytes = Vec::new();
            let written = audit.write(arguments.format, &mut bytes);
            written
                .and_then(|()| write_atomically(&folder.join(output), &bytes))
                .map_err(|cause| Error::UnwritableOutput {
                    path: output.clone(),
                    cause,
                })?;
            note(&audit.summary_line());
        }
        None => print(|out| audit.write(arguments.format, out))?,
    }
    if audit.summary.settings.len() > 1 {
        let settings: Vec<&str> = audit.summary.settings.iter().map(String::as_str).collect();
        note(&format!(
            "These results were made in different ways: {}",
            settings.join("; ")
        ));
    }
    let (failed, all) = (audit.summary.failed, audit.summary.repositories);
    if failed > 0 {
        return Err(Error::FailedRepositories { failed, all });
    }
    if audit.summary.without_base > 0 {
        return Err(Error::RepositoriesWithoutBase {
            lacking: audit.summary.without_base,
            all,
        });
    }
    Ok(!audit
        .repositories
        .iter()
        .any(|row| row.fails_at(arguments.fail_on)))
}

/// Before the work, which may take long.
#[expect(
    clippy::disallowed_methods,
    reason = "the output is written to the disk"
)]
fn check_output(output: &Path, arguments: &Arguments, folder: &Path) -> Result<(), Error> {
    let real =
        |path: &Path| std::fs::canonicalize(path).unwrap_or_else(|_| paths::join(folder, path));
    let path = real(output);
    if arguments
        .merge
        .iter()
        .chain(&arguments.checks.results)
        .any(|results| real(results) == path)
    {
        return Err(Error::OutputIsResults(output.to_owned()));
    }
    if path.is_dir() || !paths::parent(&path).is_dir() {
        return Err(Error::NoPlaceForOutput(output.to_owned()));
    }
    Ok(())
}

fn repositories(checks: &Checks, folder: &Path) -> Result<Vec<Repository>, Error> {
    let mut inputs = Inputs::new(folder);
    for (index, input) in checks.inputs.iter().enumerate() {
        inputs.add(input, index + 1)?;
    }
    for list in &checks.list {
        inputs.add_list(list)?;
    }
    for checkouts in &checks.checkouts {
        inputs.add_checkouts(checkouts)?;
    }
    for repository in &checks.repository {
        inputs.add_repository(repository);
    }
    let repositories = inputs.into_repositories();
    if repositories.is_empty() {
        return Err(Error::NoRepositories);
    }
    Ok(repositories)
}

fn check(checks: &Checks, folder: &Path) -> Result<Audit, Error> {
    let mut pending = repositories(checks, folder)?;
    let options = Options {
        schemas: checks.schema.clone(),
        pulumi_version: checks.pulumi_version.clone(),
        select: checks.select.clone(),
        ignore: checks.ignore.clone(),
        ..Options::new(folder)
    };
    let base = (checks.base.clone().map(AuditBase::Revision)).or(checks.since.clone());
    let runner = Runner::new(options, base, Duration::from_secs(checks.clone_timeout))?;

    let mut rows = Vec::new();
    let mut results = None;
    if let Some(path) = &checks.results {
        let (mut file, mut earlier) = ResultsFile::open(path)?;
        let all = pending.len();
        for repository in std::mem::take(&mut pending) {
            match earlier.remove(&repository.identity.source) {
                Some(row) if runner.accepts(&row) => rows.push(row),
                _ => pending.push(repository),
            }
        }
        if !rows.is_empty() {
            note(&format!(
                "Resuming: {} of {all} are in the results file.",
                rows.len()
            ));
        }
        file.plan(&pending)?;
        results = Some(file);
    }

    let progress = progress_bar(pending.len());
    // A panic becomes a row. The usual hook would also print its message, which may quote a repository, as it is.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let checked = runner.check_all(&pending, jobs(checks), |row| {
        if let Some(results) = &mut results {
            results.append(&row)?;
        }
        progress.set_message(printable(&row.identity.repository));
        progress.inc(1);
        rows.push(row);
        Ok(())
    });
    std::panic::set_hook(hook);
    progress.finish_and_clear();
    checked?;
    Ok(Audit::new(rows))
}

fn jobs(checks: &Checks) -> usize {
    match checks.jobs {
        Some(jobs) => jobs.get(),
        None => std::thread::available_parallelism()
            .map_or(1, |cores| cores.get().min(MAX_DEFAULT_JOBS)),
    }
}

/// It draws nothing unless stderr is a terminal.
fn progress_bar(length: usize) -> ProgressBar {
    let progress = ProgressBar::new(length as u64);
    if let Ok(style) = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}") {
        progress.set_style(style);
    }
    progress.enable_steady_tick(Duration::from_millis(200));
    progress
}
