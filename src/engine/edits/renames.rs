//! Ties the halves of each rename together, and keeps what a cure needs to know of them.

use std::cell::LazyCell;
use std::iter::successors;

use rustc_hash::FxHashMap;

use super::PlannedStack;
use crate::ir::{Declared, Renaming};
use crate::model::{Address, CliVersion, Program, Resource, Role};
use crate::plan::{Before, Cause, Rivals, StackPlan};
use crate::source::Span;

fn is_own_component(resource: &Resource) -> bool {
    matches!(resource.role, Role::LocalComponent { .. })
}

/// The code that gives a resource its options. For a component, that is the call of its class.
fn site(resource: &Resource) -> &Span {
    let call = resource
        .callers
        .last()
        .filter(|_| is_own_component(resource));
    call.unwrap_or(&resource.declaration)
}

fn declared(resource: &Resource, is_shared: bool) -> Declared {
    Declared {
        address: resource.address.clone(),
        code: resource.declaration.clone(),
        callers: resource.callers.clone(),
        is_shared,
    }
}

impl PlannedStack {
    pub(super) fn link_renames(
        &mut self,
        plan: &StackPlan<'_>,
        before: &Before<'_>,
        after: &Program,
        cli: &CliVersion,
    ) {
        let uses = LazyCell::new(|| {
            let mut uses: FxHashMap<&Span, usize> = FxHashMap::default();
            for resource in after
                .resources
                .iter()
                .filter(|resource| !resource.is_double)
            {
                *uses.entry(site(resource)).or_default() += 1;
            }
            uses
        });
        let present = |new: &Resource| declared(new, uses.get(site(new)) != Some(&1));
        let mut new_halves = FxHashMap::default();
        // The steps of what is gone come last.
        for (index, step) in plan.steps.iter().enumerate() {
            if let (Some(old), None) = (step.old, step.new)
                && let Some(&new) = new_halves.get(&std::ptr::from_ref(old))
            {
                self.steps[index].partner = Some(new);
                self.steps[new].partner = Some(index);
            }
            let (Some(new), Some(Cause::RenamedFrom(rename))) = (step.new, step.causes.first())
            else {
                continue;
            };
            new_halves.insert(std::ptr::from_ref(rename.old), index);
            if rename.rivals == Rivals::Others {
                continue;
            }
            let old_line = successors(rename.old.resource, |child| {
                before.resources.get(child.parent?)?.resource
            });
            let new_line = successors(Some(new), |child| after.resources.get(child.parent?));
            let mut around = Vec::new();
            for (old, new) in old_line.zip(new_line).skip(1) {
                if old.address != new.address && is_own_component(new) {
                    around.push([declared(old, false), present(new)]);
                }
            }
            self.steps[index].renaming = Some(Box::new(Renaming {
                from: Address::clone(&rename.old.address),
                old: rename.old.resource.map(|old| declared(old, false)),
                new: present(new),
                around,
                has_twins: rename.rivals == Rivals::Siblings,
                deployment: self.project.clone().zip(self.stack.clone()),
                cli: cli.clone(),
            }));
        }
    }
}
