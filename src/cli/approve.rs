//! `pulint approve`.

use std::fs;
use std::path::{Path, PathBuf};

use super::inputs::Reading;
use super::{Error, Verdict, current_folder, note};
use crate::engine::{self, Approved, Base, Options};
use crate::report::count;
use crate::source::git::Repository;
use crate::source::{paths, write_atomically};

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
    save(&approved, &folder)?;
    note(match options.base {
        Base::State(_) => {
            "A state cannot spend an approval, so remove the file once the edit is deployed."
        }
        _ => "Commit .pulint/approved with the edit. An approval counts until it is merged.",
    });
    Ok(true)
}

fn save(approved: &Approved, folder: &Path) -> Result<(), Error> {
    for (path, _) in &approved.files {
        if Repository::containing(path).is_some_and(|repository| repository.ignores(path)) {
            return Err(Error::IgnoredApproval(paths::relative(path, folder)));
        }
    }
    let failed = |path: &Path, cause| Error::UnwritableOutput {
        path: paths::relative(path, folder).into(),
        cause,
    };
    for (path, approval) in &approved.files {
        let text = approval.to_toml()?;
        fs::create_dir_all(paths::parent(path))
            .and_then(|()| write_atomically(path, text.as_bytes()))
            .map_err(|cause| failed(path, cause))?;
        let steps = match &approval.steps[..] {
            all @ ([_] | [_, _] | [_, _, _]) => all.join(", "),
            all => count(all.len(), "step"),
        };
        let name = paths::relative(path, folder);
        note(&format!(
            "Approved in {}: {steps}. Wrote {name}.",
            approval.stack
        ));
    }
    for path in &approved.spent {
        fs::remove_file(path).map_err(|cause| failed(path, cause))?;
    }
    if !approved.spent.is_empty() {
        note(&format!(
            "Removed {} that merging had spent.",
            count(approved.spent.len(), "approval")
        ));
    }
    Ok(())
}
