//! `pulint plan`.

use super::inputs::Inputs;
use super::{Verdict, current_folder, has_color, note, print};
use crate::engine::steps::names_of_stack;
use crate::engine::{Outcome, Workspace};
use crate::policy::CONFIG_FILE;
use crate::report;
use crate::report::plan::{Links, Plan, PlanStyle, write_markdown, write_text};
use crate::source::paths;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// Worst first, one entry for each edit
    #[default]
    Text,
    /// Every step, for programs
    Json,
    /// One comment for a pull request
    Markdown,
}

#[derive(clap::Args)]
pub struct Arguments {
    /// How to print the plan
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// List every step, also updates and routine replacements
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    inputs: Inputs,
}

/// A slip in a stack's name would leave its policy without effect. Only a plan of every stack can tell.
fn note_idle_patterns(workspace: &Workspace, outcome: &Outcome) {
    let Workspace {
        options, targets, ..
    } = workspace;
    if options.stack.is_some()
        || !options.var_files.is_empty()
        || workspace.versions.state.is_some()
    {
        return;
    }
    for (_, config) in targets
        .settings
        .all()
        .filter(|(_, config)| targets.names(&config.folder))
    {
        let names: Vec<String> = outcome
            .stacks
            .iter()
            .flat_map(|stack| names_of_stack(stack, &config.folder))
            .collect();
        for pattern in config.idle_patterns(&names) {
            let file = paths::relative(&config.folder.join(CONFIG_FILE), &options.folder);
            note(&format!(
                "pulint: {file} has an override for `{pattern}`, and no stack has such a name"
            ));
        }
    }
}

pub fn run(arguments: &Arguments) -> Verdict {
    let folder = current_folder()?;
    let mut options = arguments.inputs.options(&folder);
    options.plans_all = true;
    let (workspace, outcome) = options.open()?;
    let passed = !outcome.is_blocked();
    let style = PlanStyle {
        folder: &folder,
        has_color: has_color(),
        shows_all: arguments.all,
        options: &options,
    };
    print(|out| match arguments.format {
        Format::Text => write_text(&outcome, &style, out),
        Format::Markdown => {
            write_markdown(&outcome, &style, &Links::new(&folder, &options.base), out)
        }
        Format::Json => report::write_json(&Plan::new(&outcome, &folder), out),
    })?;
    note_idle_patterns(&workspace, &outcome);
    // The process is about to end, and freeing a large index takes time.
    std::mem::forget((workspace, outcome));
    Ok(passed)
}
