//! Marks the steps that the files of `pulint approve` accept.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::engine::{Error, PlannedStack, PlannedStep, Targets, Versions};
use crate::policy::{APPROVALS, Approval};
use crate::source::paths;

/// Where the approvals of a stack lie. One folder for a repository lets one owner sign off.
pub fn approvals_of(stack: &PlannedStack, current: &Path) -> PathBuf {
    Targets::top_of(&stack.unit.root, current).join(APPROVALS)
}

/// The files of a folder of approvals, each with whether the base has it too, which spends it.
pub fn approval_files(folder: &Path, versions: &Versions) -> Vec<(PathBuf, bool)> {
    let mut files = Vec::new();
    for path in versions.current.list(folder) {
        if paths::file_name(&path).ends_with(".toml") {
            let is_spent = (versions.revision.as_ref()).is_some_and(|base| base.has_own(&path));
            files.push((path, is_spent));
        }
    }
    files
}

/// The reason for each ID.
fn read(
    folder: &Path,
    versions: &Versions,
    current: &Path,
) -> Result<BTreeMap<String, String>, Error> {
    let mut reasons = BTreeMap::new();
    for (path, is_spent) in approval_files(folder, versions) {
        if is_spent {
            continue;
        }
        let approval =
            Approval::read(&*versions.current, &path).map_err(|cause| Error::Approval {
                name: paths::relative(&path, current),
                cause,
            })?;
        for id in approval.ids {
            reasons.insert(id, approval.reason.clone());
        }
    }
    Ok(reasons)
}

pub(super) fn mark(
    stacks: &mut [PlannedStack],
    versions: &Versions,
    current: &Path,
) -> Result<(), Error> {
    let mut by_folder = BTreeMap::new();
    for stack in stacks {
        if !stack.steps.iter().any(PlannedStep::can_be_approved) {
            continue;
        }
        let folder = approvals_of(stack, current);
        if !by_folder.contains_key(&folder) {
            by_folder.insert(folder.clone(), read(&folder, versions, current)?);
        }
        let reasons = &by_folder[&folder];
        for step in &mut stack.steps {
            if step.can_be_approved() {
                step.standing.approval = reasons.get(&step.standing.id).cloned();
            }
        }
    }
    Ok(())
}
