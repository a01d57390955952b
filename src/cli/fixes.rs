//! `--fix` and `--diff`.

use std::io::{self, IsTerminal};

use super::{Error, Verdict, note, print};
use crate::engine::{Options, Outcome, on_workers, rewrites};
use crate::fix::Rewrite;
use crate::report::{self, count, printable_char};
use crate::source::paths;

#[derive(clap::Args)]
#[group(id = "fixes")]
#[command(next_help_heading = "Fixes")]
pub struct Arguments {
    /// Apply the fixes that do not change what gets deployed
    #[arg(long, conflicts_with = "staged")]
    pub fix: bool,
    /// With --fix or --diff, include the fixes that do, such as a corrected path, an alias or a `moved` block
    #[arg(long)]
    unsafe_fixes: bool,
    /// Print the fixes as a diff and change nothing; exit 1 if there is any
    #[arg(long, conflicts_with = "staged")]
    pub diff: bool,
}

fn planned(
    arguments: &Arguments,
    options: &Options,
    outcome: &Outcome,
) -> Result<Vec<Rewrite>, Error> {
    Ok(on_workers(|| {
        rewrites(options, outcome, arguments.unsafe_fixes)
    })??)
}

fn tally(rewrites: &[Rewrite]) -> String {
    let fixes = rewrites.iter().map(|rewrite| rewrite.fixes).sum();
    format!(
        "{} in {}",
        count(fixes, "finding"),
        count(rewrites.len(), "file")
    )
}

pub fn show(arguments: &Arguments, options: &Options, outcome: &Outcome) -> Verdict {
    let rewrites = planned(arguments, options, outcome)?;
    let mut diff: String = rewrites
        .iter()
        .map(|rewrite| report::diff(rewrite, &options.folder))
        .collect();
    if io::stdout().is_terminal() {
        let shown = |c| {
            if matches!(c, '\n' | '\t') {
                c
            } else {
                printable_char(c)
            }
        };
        diff = diff.replace("\r\n", "\n").chars().map(shown).collect();
    }
    print(|out| out.write_all(diff.as_bytes()))?;
    let more = if arguments.unsafe_fixes {
        ""
    } else {
        " Unsafe fixes are left out; see --unsafe-fixes."
    };
    note(&format!("Would fix {}.{more}", tally(&rewrites)));
    Ok(rewrites.is_empty())
}

/// Whether any file was changed.
pub fn apply(arguments: &Arguments, options: &Options, outcome: &Outcome) -> Result<bool, Error> {
    let mut saved = Vec::new();
    let mut first_failure = None;
    for rewrite in planned(arguments, options, outcome)? {
        match rewrite.save() {
            Ok(()) => saved.push(rewrite),
            Err(cause) => {
                let name = paths::relative(&rewrite.original.path, &options.folder);
                first_failure.get_or_insert(Error::Fix { name, cause });
            }
        }
    }
    if !saved.is_empty() {
        note(&format!("Fixed {}.", tally(&saved)));
    }
    match first_failure {
        Some(error) => Err(error),
        None => Ok(!saved.is_empty()),
    }
}
