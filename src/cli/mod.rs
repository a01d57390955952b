//! The command line.

mod approve;
mod audit;
mod check;
mod error;
mod explain;
mod fixes;
mod init;
mod inputs;
mod plan;
mod schema;

use std::ffi::OsStr;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::str::FromStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};

use self::error::Error;
use crate::model::finding::Rule;
use crate::report::printable;

#[derive(Parser)]
#[command(
    name = "pulint",
    version,
    about = "Says what a Pulumi or Terraform edit will delete or replace, with no credentials, state or install",
    after_help = "Exit status: 0 for no warning or error, 1 for at least one, 2 if it could not run as asked."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Say what deploying an edit does to every resource, with no credentials
    Plan(Box<plan::Arguments>),
    /// Report harmful edits and broken ignore paths as findings, for hooks and CI
    Check(Box<check::Arguments>),
    /// Accept the steps that a plan gives these IDs, once
    Approve(Box<approve::Arguments>),
    /// Set up a repository: a configuration, a baseline, and on request a hook and a workflow
    Init(init::Arguments),
    /// Check many repositories, and make one report
    Audit(Box<audit::Arguments>),
    /// Show a rule's page, or list the rules
    Explain(explain::Arguments),
    /// List, show and import provider schemas
    #[command(subcommand)]
    Schema(schema::Command),
    /// Run the language server
    Server {
        /// The only transport, accepted because some clients ask for it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

/// Whether the run passed, or why it could not be made.
type Verdict = Result<bool, Error>;

/// Runs the command that the process was given.
pub fn run() -> ExitCode {
    let verdict = match Arguments::try_parse() {
        Ok(arguments) => match arguments.command {
            Command::Plan(arguments) => plan::run(&arguments),
            Command::Check(arguments) => check::run(&arguments),
            Command::Approve(arguments) => approve::run(&arguments),
            Command::Init(arguments) => init::run(&arguments),
            Command::Audit(arguments) => audit::run(&arguments),
            Command::Explain(arguments) => explain::run(&arguments),
            Command::Schema(command) => schema::run(&command),
            Command::Server { .. } => crate::lsp::serve().map_err(Error::Editor),
            Command::Completions { shell } => completions(shell),
        },
        Err(error)
            if !error.use_stderr()
                || error.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            return if error.print().is_ok() && !error.use_stderr() {
                ExitCode::SUCCESS
            } else {
                ExitCode::from(2)
            };
        }
        Err(error) => Err(Error::Usage(error)),
    };
    match verdict {
        Ok(passed) => ExitCode::from(u8::from(!passed)),
        Err(cause) => {
            note(&format!("pulint: {cause}"));
            for choice in cause.choices() {
                note(&format!("  {choice}"));
            }
            ExitCode::from(2)
        }
    }
}

fn completions(shell: clap_complete::Shell) -> Verdict {
    // The generator panics if it cannot write, so it is given memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "pulint", &mut script);
    print(|out| out.write_all(&script)).map(|()| true)
}

/// Reads a rule's name, and tells shells what the names are.
#[derive(Clone)]
struct RuleName;

impl TypedValueParser for RuleName {
    type Value = Rule;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Rule, clap::Error> {
        Rule::from_str.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            Rule::ALL.iter().map(|rule| PossibleValue::new(rule.name())),
        ))
    }
}

/// Writes a line to stderr. There is nowhere to report that this failed.
fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

/// Writes to stdout. A reader that has gone, as with `| head`, is no failure.
fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Error> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Stdout(error)),
        _ => Ok(()),
    }
}

fn has_color() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_forced = ["FORCE_COLOR", "CLICOLOR_FORCE"]
        .into_iter()
        .any(|name| std::env::var(name).is_ok_and(|value| !matches!(value.as_str(), "" | "0")));
    !is_set("NO_COLOR")
        && (is_forced
            || (io::stdout().is_terminal()
                && std::env::var_os("TERM").is_none_or(|term| term != "dumb")))
}

#[expect(clippy::disallowed_methods, reason = "no version is chosen yet")]
fn current_folder() -> Result<PathBuf, Error> {
    std::fs::canonicalize(".").map_err(Error::CurrentFolder)
}
