//! Compares a Terraform root with a state, which names neither its root nor its stack.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Edits;
use super::pairs::Side;
use crate::engine::layout::Layout;
use crate::engine::{Error, Run};
use crate::eval::Purpose;
use crate::model::BlockName;
use crate::plan::{Before, State, StoredValues};
use crate::source::paths;

const NAMES_SHOWN: usize = 5;

impl<'a> Run<'a> {
    pub(super) fn against_state_of_root(&self, state: &State) -> Result<Edits, Error> {
        let mut before = Before::state(state);
        let root = self.root_of_state(&before)?;
        let stack = self.stack_of_state(&root)?;
        let stack = stack.as_deref();
        let program = root.evaluate(Purpose::Comparing, self, stack);
        let values = StoredValues::new(&before, &program);
        let with_stored_values = Run {
            stored: Some(&|address, attribute, span| values.get(address, attribute, span)),
            transform_files: self.transform_files.clone(),
            ..*self
        };
        let settled = root.evaluate(Purpose::Comparing, &with_stored_values, stack);
        before.settle(&settled);
        let mut edits = self.compare(&root.project, stack, &before, &program);
        edits.hide_secrets(&[&program]);
        self.set_apart_findings_in_modules([&root.project.unit.root; 2], &mut edits);
        Ok(edits)
    }

    /// The only root among the paths, or else the one that shares far more blocks with the state than any other.
    /// Environments are often copies of each other, and an edit may leave the wrong one a little nearer.
    fn root_of_state(&self, before: &Before<'_>) -> Result<Side<'a>, Error> {
        let layout = Layout::new(self, None);
        let mut roots = Vec::new();
        for unit in self.named_roots(&layout) {
            roots.push(Side::of_root(&layout, &unit, self.loader));
        }
        roots.retain(Side::exists);
        if roots.len() <= 1 {
            return roots.pop().ok_or(Error::StateWithoutRoot);
        }
        let addresses = before.resources.iter().map(|earlier| &earlier.address);
        let stored: FxHashSet<BlockName> = addresses.filter_map(|one| one.block_name()).collect();
        let shared: Vec<usize> = roots
            .par_iter()
            .map(|root| self.count_declared(root, &stored))
            .collect();
        let most = shared.iter().copied().max().unwrap_or_default();
        let mut likely = Vec::new();
        for (root, shared) in roots.into_iter().zip(shared) {
            if shared * 2 >= most {
                likely.push(root);
            }
        }
        if likely.len() == 1 {
            return likely.pop().ok_or(Error::StateWithoutRoot);
        }
        let name = |root: &Side<'_>| {
            let folder = &root.project.unit.root;
            let scope = self.targets.scope_of(folder).unwrap_or(folder);
            format!("`{}`", paths::relative(folder, scope))
        };
        Err(Error::StateOfSeveralRoots {
            count: likely.len(),
            first: likely.iter().take(NAMES_SHOWN).map(name).collect(),
        })
    }

    /// How many of the blocks a root has, or may have inside a call that is not followed.
    fn count_declared(&self, root: &Side<'_>, blocks: &FxHashSet<BlockName>) -> usize {
        let program = root.evaluate(Purpose::Comparing, self, None);
        let addresses = program.resources.iter().map(|resource| &resource.address);
        let own: FxHashSet<BlockName> = addresses.filter_map(|one| one.block_name()).collect();
        let is_declared = |block: &&BlockName| {
            let around = (*block).clone().with_calls();
            around.iter().any(|name| own.contains(name))
        };
        blocks.iter().filter(is_declared).count()
    }

    /// Another environment's variables would make every difference between the two look like an edit.
    fn stack_of_state(&self, root: &Side<'_>) -> Result<Option<String>, Error> {
        let mut stacks = self.wanted_stacks(root, root.stack_names());
        if stacks.len() <= 1 {
            return Ok(stacks.pop().flatten());
        }
        let names = stacks.iter().flatten().take(NAMES_SHOWN);
        Err(Error::StateOfSeveralStacks {
            count: stacks.len(),
            first: names.map(|name| format!("`{name}`")).collect(),
        })
    }
}
