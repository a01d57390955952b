//! `pulint plan`.

use super::inputs::Inputs;
use super::{Verdict, current_folder, has_color, print};
use crate::report;
use crate::report::plan::{Links, Plan, PlanStyle, write_markdown, write_text};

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
    // The process is about to end, and freeing a large index takes time.
    std::mem::forget((workspace, outcome));
    Ok(passed)
}
