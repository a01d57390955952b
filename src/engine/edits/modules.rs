//! Carries an edit to a Terraform module over to its callers, whose calls are not followed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::PlannedStack;
use crate::engine::units::{Unit, is_linked_by_folder};
use crate::engine::{Revision, Run};
use crate::lang::unread;
use crate::model::{Reason, Unchecked};
use crate::source::{Range, paths};

/// Below a module lie its data files, and other modules.
fn is_part_of(module: &Path, file: &Path) -> bool {
    if is_linked_by_folder(file) {
        return paths::parent(file) == module;
    }
    file.starts_with(module) && unread::may_be_code(file)
}

impl Run<'_> {
    /// The modules that a folder calls at any remove, each with the folder and the file of the first call on the way.
    fn modules_called_by(&self, folder: &Path) -> BTreeMap<PathBuf, (PathBuf, PathBuf)> {
        let mut called = BTreeMap::new();
        let mut pending = Vec::new();
        for (module, file) in self.index.calls_in(folder, self.loader) {
            pending.push((module.clone(), (module, file)));
        }
        while let Some((module, first)) = pending.pop() {
            // A folder may link to itself, and so have endless names.
            let module = self.loader.files.follow_links(&module).unwrap_or(module);
            if module == folder || called.contains_key(&module) {
                continue;
            }
            for (inner, _) in self.index.calls_in(&module, self.loader) {
                pending.push((inner, first.clone()));
            }
            called.insert(module, first);
        }
        called
    }

    pub(super) fn callers_of(&self, changed: &[&Path]) -> BTreeSet<Unit> {
        let folders: Vec<&Path> = self.index.module_folders().collect();
        let calls_one = |folder: &&Path| {
            self.modules_called_by(folder)
                .keys()
                .any(|module| changed.iter().any(|file| is_part_of(module, file)))
        };
        folders
            .into_par_iter()
            .filter(calls_one)
            .map(Unit::of_module)
            .collect()
    }

    pub(super) fn doubt_callers(&self, revision: &Revision, stacks: &mut [PlannedStack]) {
        let mut is_unchanged = BTreeMap::new();
        for stack in stacks.iter().filter(|stack| stack.unit.is_module()) {
            is_unchanged.insert(
                stack.unit.root.clone(),
                !stack.is_touched || stack.is_unchanged(),
            );
        }
        for stack in stacks.iter_mut().filter(|stack| stack.unit.is_module()) {
            for (module, (first, file)) in self.modules_called_by(&stack.unit.root) {
                let has_no_edit = || {
                    !revision
                        .changed_below(&module)
                        .any(|file| is_part_of(&module, file))
                };
                if is_unchanged
                    .get(&module)
                    .copied()
                    .unwrap_or_else(has_no_edit)
                {
                    continue;
                }
                let reason = Reason::EditedModule(paths::relative(&module, &stack.unit.root));
                let mut gap = Unchecked::of_file(&file, reason);
                if let Ok(source) = self.loader.source(&file) {
                    let at = source.text.find(&paths::relative(&first, &stack.unit.root));
                    gap.span = source.span(at.map(|at| Range::new(at, at)).unwrap_or_default());
                }
                stack.gaps.push(gap);
                stack.is_touched = true;
            }
        }
    }
}
