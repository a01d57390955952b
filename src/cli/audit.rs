//! `pulint audit`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::{RuleName, Verdict, current_folder, note, print};
use crate::audit::{Audit, Format, Inputs, ResultsFile, Runner, merge, without_credentials};
use crate::engine::Options;
use crate::model::finding::{Rule, Severity};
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
    fail_on: Option<Severity>,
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
    // A URL given in place of a file would be quoted.
    audit(arguments).map_err(|cause| without_credentials(&cause))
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
                .map_err(|error| format!("cannot write {}: {error}", output.display()))?;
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
    match audit.summary.failed {
        0 => Ok(!audit
            .repositories
            .iter()
            .any(|row| row.fails_at(arguments.fail_on))),
        failed => Err(format!(
            "{failed} of {} repositories could not be checked",
            audit.summary.repositories
        )),
    }
}

/// Before the work, which may take long.
fn check_output(output: &Path, arguments: &Arguments, folder: &Path) -> Result<(), String> {
    let real =
        |path: &Path| std::fs::canonicalize(path).unwrap_or_else(|_| paths::join(folder, path));
    let path = real(output);
    if arguments
        .merge
        .iter()
        .chain(&arguments.checks.results)
        .any(|results| real(results) == path)
    {
        return Err(format!(
            "the report would replace the results in {}",
            output.display()
        ));
    }
    if path.is_dir() || !paths::parent(&path).is_dir() {
        return Err(format!(
            "cannot write {}: it is a folder, or its folder does not exist",
            output.display()
        ));
    }
    Ok(())
}

fn check(checks: &Checks, folder: &Path) -> Result<Audit, String> {
    let mut inputs = Inputs::new(folder);
    checks
        .inputs
        .iter()
        .zip(1..)
        .try_for_each(|(input, position)| inputs.add(input, position))?;
    checks
        .list
        .iter()
        .try_for_each(|list| inputs.add_list(list))?;
    checks
        .checkouts
        .iter()
        .try_for_each(|checkouts| inputs.add_checkouts(checkouts))?;
    checks
        .repository
        .iter()
        .for_each(|repository| inputs.add_repository(repository));
    let repositories = inputs.into_repositories();
    if repositories.is_empty() {
        return Err(
            "no repository to audit; name folders, git URLs or a file that lists them".into(),
        );
    }
    let options = Options {
        schemas: checks.schema.clone(),
        pulumi_version: checks.pulumi_version.clone(),
        select: checks.select.clone(),
        ignore: checks.ignore.clone(),
        ..Options::new(folder)
    };
    let runner = Runner::new(options, Duration::from_secs(checks.clone_timeout))?;

    let (mut results, earlier) = checks
        .results
        .as_deref()
        .map(ResultsFile::open)
        .transpose()?
        .unzip();
    let (mut earlier, mut rows, mut pending) =
        (earlier.unwrap_or_default(), Vec::new(), Vec::new());
    for repository in repositories {
        match earlier
            .remove(&repository.identity.source)
            .filter(|row| runner.accepts(row))
        {
            Some(row) => rows.push(row),
            None => pending.push(repository),
        }
    }
    if !rows.is_empty() {
        note(&format!(
            "Resuming: {} of {} are in the results file.",
            rows.len(),
            rows.len() + pending.len()
        ));
    }
    if let Some(results) = &mut results {
        results.plan(
            pending
                .iter()
                .map(|repository| repository.identity.clone())
                .collect(),
        )?;
    }

    // It draws nothing unless stderr is a terminal.
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {elapsed} {wide_msg}");
    let progress = ProgressBar::new(pending.len() as u64)
        .with_style(style.map_err(|error| error.to_string())?);
    progress.enable_steady_tick(Duration::from_millis(200));
    let cores = || {
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_DEFAULT_JOBS))
    };
    // A panic becomes a row. The usual hook would also print its message, which may quote a repository, as it is.
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let checked = runner.check_all(
        &pending,
        checks.jobs.map_or_else(cores, NonZeroUsize::get),
        |row| {
            results
                .as_mut()
                .map_or(Ok(()), |results| results.append(&row))?;
            progress.set_message(printable(&row.identity.repository));
            progress.inc(1);
            rows.push(row);
            Ok(())
        },
    );
    std::panic::set_hook(hook);
    progress.finish_and_clear();
    checked.map(|()| Audit::new(rows))
}
