//! `pulint approve`.

use std::path::PathBuf;

use super::inputs::Reading;
use super::{Verdict, current_folder, note};
use crate::engine::{self, Base, Options};

#[derive(clap::Args)]
pub struct Arguments {
    /// The IDs that `pulint plan` or `pulint check` printed
    #[arg(value_name = "ID", required = true)]
    ids: Vec<String>,
    /// Why the steps are intended. Reviewers see it beside them
    #[arg(long, value_name = "TEXT", value_parser = reason)]
    reason: String,
    /// Plan this file or folder; repeat it to add more [default: the current folder]
    #[arg(long, value_name = "PATH")]
    path: Vec<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

fn reason(text: &str) -> Result<String, &'static str> {
    if text.chars().any(char::is_alphanumeric) {
        Ok(text.to_owned())
    } else {
        Err("say in words why the steps are intended")
    }
}

pub fn run(arguments: &Arguments) -> Verdict {
    let folder = current_folder()?;
    let options = Options {
        paths: arguments.path.clone(),
        plans_all: true,
        ..arguments.reading.options(&folder)
    };
    let (workspace, outcome) = options.open()?;
    let approved = engine::approve(&workspace, &outcome, &arguments.ids, &arguments.reason)?;
    for line in approved.save(&folder)? {
        note(&line);
    }
    note(match options.base {
        Base::State(_) => {
            "A state cannot spend an approval, so remove the file once the edit is deployed."
        }
        _ => "Commit .pulint/approved with the edit. An approval counts until it is merged.",
    });
    Ok(true)
}
