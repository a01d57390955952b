//! `pulint init`.

mod gates;

use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::{Error, Verdict, current_folder, print};
use crate::engine::steps::title_of;
use crate::engine::{Base, Options, Outcome};
use crate::policy::{Baseline, CONFIG_FILE};
use crate::report::{count, printable};
use crate::source::git::Repository;
use crate::source::paths;

const BASELINE_FILE: &str = "pulint-baseline.json";
const MAX_STACKS_SHOWN: usize = 20;
const SUGGESTIONS: &str = r#"
# Also block on what pulint cannot tell:
# fail-on = "unchecked"

# Block on losing these, as on losing data:
# precious = ["aws:ec2:Eip", "aws_eip"]

# Only report in these stacks:
# [[overrides]]
# stacks = ["dev"]
# at-most = "info"
"#;

#[derive(clap::Args)]
pub struct Arguments {
    /// Also write a git hook that checks each commit
    #[arg(long)]
    hook: bool,
    /// Also write a GitHub workflow that reviews each pull request
    #[arg(long)]
    workflow: bool,
}

pub fn run(arguments: &Arguments) -> Verdict {
    let folder = current_folder()?;
    let repository = Repository::containing(&folder);
    let is_asked = arguments.hook || arguments.workflow;
    if is_asked && repository.is_none() {
        return Err(Error::InitWithoutRepository);
    }
    let options = Options {
        base: Base::None,
        no_baseline: true,
        ..Options::new(&folder)
    };
    let plan = Options {
        plans_all: true,
        ..options.clone()
    };
    list_stacks(&plan.run()?, &folder)?;
    configure(&options)?;
    let Some(repository) = repository else {
        say(
            "This is no git repository, so give `pulint plan` an earlier version with --base-dir.",
        )?;
        return Ok(true);
    };
    if arguments.hook || (!is_asked && asks("Check each commit with a git hook?")) {
        gates::write_hook(&repository, &folder)?;
    }
    if arguments.workflow || (!is_asked && asks("Review each pull request with a GitHub workflow?"))
    {
        gates::write_workflow(&repository, &folder)?;
    }
    if !is_asked && !has_terminal() {
        say("`pulint init --hook --workflow` adds a git hook and a GitHub workflow.")?;
    }
    say("Next: edit a program, and run `pulint plan`.").map(|()| true)
}

fn list_stacks(outcome: &Outcome, folder: &Path) -> Result<(), Error> {
    if outcome.stacks.is_empty() {
        return Err(Error::NothingToInit);
    }
    say(&format!("Found {}:", count(outcome.stacks.len(), "stack")))?;
    for stack in outcome.stacks.iter().take(MAX_STACKS_SHOWN) {
        let resources = count(stack.steps.len(), "resource");
        say(&format!("  {}  {resources} seen", title_of(stack, folder)))?;
    }
    match outcome.stacks.len().checked_sub(MAX_STACKS_SHOWN) {
        None | Some(0) => Ok(()),
        Some(others) => say(&format!("  and {others} more")),
    }
}

fn configure(options: &Options) -> Result<(), Error> {
    let folder = &options.folder;
    let (workspace, mut outcome) = options.open()?;
    let settings = &workspace.targets.settings;
    // A new file here would take the place of one above.
    if let Some(config) = settings.governing(folder) {
        return say(&format!(
            "Kept {}.",
            paths::relative(&config.folder.join(CONFIG_FILE), folder)
        ));
    }
    outcome
        .findings
        .retain(|finding| settings.governing(finding.span.path()).is_none());
    let mut text = "version = 1\n".to_owned();
    if !outcome.findings.is_empty() {
        let path = folder.join(BASELINE_FILE);
        let mut baseline = Baseline::empty(&path);
        workspace.update_baseline(&mut baseline, &outcome);
        if create(&path, &baseline.to_json(), folder)? {
            let findings = count(outcome.findings.len(), "finding");
            say(&format!(
                "It accepts {findings} that you have today; `pulint check --no-baseline` shows them."
            ))?;
        }
        text += &format!("baseline = \"{BASELINE_FILE}\"\n");
    }
    create(&folder.join(CONFIG_FILE), &(text + SUGGESTIONS), folder).map(drop)
}

/// Whether the file is new. One that exists is left as it is.
fn create(path: &Path, text: &str, folder: &Path) -> Result<bool, Error> {
    let name = paths::relative(path, folder);
    let failed = |cause| Error::UnwritableOutput {
        path: name.clone().into(),
        cause,
    };
    fs::create_dir_all(paths::parent(path)).map_err(failed)?;
    match fs::File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes())) {
        Ok(()) => say(&format!("Wrote {name}.")).map(|()| true),
        Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {
            say(&format!("Kept {name}.")).map(|()| false)
        }
        Err(cause) => Err(failed(cause)),
    }
}

fn say(line: &str) -> Result<(), Error> {
    print(|out| writeln!(out, "{}", printable(line)))
}

fn has_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

fn asks(question: &str) -> bool {
    let mut answer = String::new();
    has_terminal()
        && print(|out| write!(out, "{question} [y/N] ")).is_ok()
        && io::stdin().read_line(&mut answer).is_ok()
        && answer.trim_start().starts_with(['y', 'Y'])
}
