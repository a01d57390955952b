//! Works out the files that approve some steps of a plan, and those that are spent.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::review::{approval_files, approvals_of};
use super::steps::{Action, SHOWN_ID, cover, name_of, rank, title_of};
use super::{Base, EditCheck, Outcome, PlannedStack, PlannedStep, Workspace};
use crate::policy::{Approval, ApprovalError};
use crate::source::git::Repository;
use crate::source::{paths, write_atomically};

/// The least of an ID that names a step.
const MIN_ID: usize = 4;

pub struct Approved {
    files: Vec<(PathBuf, Approval)>,
    spent: Vec<PathBuf>,
}

impl Approved {
    /// Gives a line for each thing that it did. Files are named from `folder`.
    pub fn save(&self, folder: &Path) -> Result<Vec<String>, ApprovingError> {
        let name = |path: &Path| paths::relative(path, folder);
        for (path, _) in &self.files {
            if Repository::containing(path).is_some_and(|repository| repository.ignores(path)) {
                return Err(ApprovingError::Ignored(name(path)));
            }
        }
        let failed = |path: &Path, cause| ApprovingError::Unwritable {
            name: name(path),
            cause,
        };
        let mut lines = Vec::new();
        for (path, approval) in &self.files {
            let text = approval.to_toml()?;
            fs::create_dir_all(paths::parent(path))
                .and_then(|()| write_atomically(path, text.as_bytes()))
                .map_err(|cause| failed(path, cause))?;
            let steps = abridged(approval.steps.clone());
            lines.push(format!(
                "Approved in {}: {steps}. Wrote {}.",
                approval.stack,
                name(path)
            ));
        }
        for path in &self.spent {
            fs::remove_file(path).map_err(|cause| failed(path, cause))?;
            lines.push(format!("Removed {}, which merging had spent.", name(path)));
        }
        Ok(lines)
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ApprovingError {
    #[error("nothing can be approved, since there is no base ({0})")]
    NoBase(String),
    /// With a line for each ID that is valid.
    #[error("no step has the ID `{id}` against {base}, and {}", if .valid.is_empty() { "nothing there needs approval; if the edit is committed, give --base" } else { "the valid IDs are:" })]
    Unknown {
        id: String,
        base: String,
        valid: Vec<String>,
    },
    #[error("`{id}` starts the IDs {}; give more of it", .all.join(", "))]
    Ambiguous { id: String, all: Vec<String> },
    #[error(
        "`{id}` cannot be approved: the deployment fails at {name}, and `pulint plan` says what to do first"
    )]
    Fails { id: String, name: String },
    #[error("`{id}` needs no approval: {step}")]
    Harmless { id: String, step: String },
    #[error("git ignores {0}, so it would never reach a pull request; take it out of .gitignore")]
    Ignored(String),
    #[error("cannot write {name}: {cause}")]
    Unwritable { name: String, cause: io::Error },
    #[error("cannot write the approval: {0}")]
    Format(#[from] ApprovalError),
}

/// What an ID stands for in one stack.
struct Meant<'a> {
    stack: &'a PlannedStack,
    id: &'a str,
    steps: Vec<usize>,
}

fn describe(step: &PlannedStep) -> String {
    let name = name_of(&step.address);
    match Action::of(&step.action) {
        Some(action) => format!("{action} {name}"),
        None => format!("unprotect {name}"),
    }
}

fn descriptions(stack: &PlannedStack, indexes: &[usize]) -> Vec<String> {
    let mut steps: Vec<&PlannedStep> = indexes.iter().map(|index| &stack.steps[*index]).collect();
    steps.sort_by_key(|step| rank(step));
    steps.into_iter().map(describe).collect()
}

fn abridged(mut steps: Vec<String>) -> String {
    const SHOWN: usize = 3;
    if steps.len() > SHOWN {
        let others = steps.split_off(SHOWN).len();
        steps.push(format!("and {others} more"));
    }
    steps.join(", ")
}

fn valid_ids(outcome: &Outcome, folder: &Path) -> Vec<String> {
    let mut lines = Vec::new();
    for stack in &outcome.stacks {
        for offer in &stack.offers {
            let steps = abridged(descriptions(stack, &offer.steps));
            lines.push(format!(
                "{}  {}: {steps}",
                offer.short,
                title_of(stack, folder)
            ));
        }
    }
    lines
}

/// An ID that a report offers comes before that of a step which happens to start alike.
fn resolve<'a>(
    written: &str,
    outcome: &'a Outcome,
    base: &str,
    folder: &Path,
) -> Result<Vec<Meant<'a>>, ApprovingError> {
    let id = written.trim_matches(['[', ']']).to_ascii_lowercase();
    let is_meant = |whole: &str| id.len() >= MIN_ID && whole.starts_with(&id);
    let (mut offered, mut single, mut refused) = (Vec::new(), Vec::new(), None);
    for stack in &outcome.stacks {
        for offer in stack.offers.iter().filter(|offer| is_meant(&offer.id)) {
            offered.push(Meant {
                stack,
                id: &offer.id,
                steps: offer.steps.clone(),
            });
        }
        for (index, step) in stack.steps.iter().enumerate() {
            if !is_meant(&step.standing.id) {
                continue;
            }
            let half = step.partner.map(|other| &stack.steps[other]);
            let failing = [step].into_iter().chain(half).find(|step| step.fails());
            if failing.is_none() && step.can_be_approved() {
                single.push(Meant {
                    stack,
                    id: &step.standing.id,
                    steps: cover(stack, index),
                });
            } else {
                refused = Some(failing.unwrap_or(step));
            }
        }
    }
    let meant = if offered.is_empty() { single } else { offered };
    let all: BTreeSet<&str> = meant.iter().map(|one| one.id).collect();
    match (all.len(), refused) {
        (1, _) => Ok(meant),
        (0, Some(step)) if step.fails() => Err(ApprovingError::Fails {
            id,
            name: name_of(&step.address),
        }),
        (0, Some(step)) => Err(ApprovingError::Harmless {
            id,
            step: describe(step),
        }),
        (0, None) => Err(ApprovingError::Unknown {
            id,
            base: base.to_owned(),
            valid: valid_ids(outcome, folder),
        }),
        _ => Err(ApprovingError::Ambiguous {
            id,
            all: all.iter().map(|id| id[..SHOWN_ID].to_owned()).collect(),
        }),
    }
}

/// HEAD has the approvals of a branch's earlier commits, which its pull request still needs.
fn is_merged(file: &Path, base: &Base) -> bool {
    let repository = Repository::containing(file).filter(|_| !matches!(base, Base::Folder(_)));
    let Some(repository) = repository else {
        return true;
    };
    match repository.trunk() {
        Some(trunk) => repository.has_file(trunk, file),
        None => matches!(base, Base::Revision(_) | Base::Range { .. }),
    }
}

pub fn approve(
    workspace: &Workspace,
    outcome: &Outcome,
    ids: &[String],
    reason: &str,
) -> Result<Approved, ApprovingError> {
    let (options, versions) = (&workspace.options, &workspace.versions);
    let base = match &outcome.edits {
        EditCheck::Against(base) => base,
        EditCheck::Skipped(why) => return Err(ApprovingError::NoBase(why.to_string())),
    };
    let mut meant = Vec::new();
    for id in ids {
        meant.extend(resolve(id, outcome, base, &options.folder)?);
    }
    let mut files: Vec<(PathBuf, Approval)> = Vec::new();
    let mut folders = BTreeSet::new();
    for Meant { stack, id, steps } in meant {
        let folder = approvals_of(stack, &options.folder);
        let mut own: Vec<String> = steps
            .iter()
            .map(|index| stack.steps[*index].standing.id.clone())
            .collect();
        own.sort();
        if files
            .iter()
            .any(|(path, approval)| path.starts_with(&folder) && approval.ids == own)
        {
            continue;
        }
        let is_free = |path: &PathBuf| {
            let is_spent = versions
                .revision
                .as_ref()
                .is_some_and(|base| base.has_own(path));
            let is_same =
                || Approval::read(&*versions.current, path).is_ok_and(|old| old.ids == own);
            !is_spent
                && files.iter().all(|(other, _)| other != path)
                && (versions.current.kind(path).is_none() || is_same())
        };
        let start = &id[..MIN_ID];
        let (mut path, mut number) = (folder.join(format!("{start}.toml")), 1);
        while !is_free(&path) {
            number += 1;
            path = folder.join(format!("{start}-{number}.toml"));
        }
        let title = title_of(stack, paths::parent(paths::parent(&folder)));
        files.push((
            path,
            Approval::new(title, descriptions(stack, &steps), reason, own),
        ));
        folders.insert(folder);
    }
    let mut spent = Vec::new();
    for folder in folders {
        for (file, is_spent) in approval_files(&folder, versions) {
            if is_spent && is_merged(&file, &options.base) {
                spent.push(file);
            }
        }
    }
    Ok(Approved { files, spent })
}
