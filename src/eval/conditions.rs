//! What decides whether a resource is declared, or a call is made. Only a check of edits compares it.

use super::Machine;
use super::state::ModuleId;
use super::val::{Guard, Literal};
use crate::model::Symbol;

impl Machine<'_> {
    /// Whether code that is passed over has to be noted. A language without functions has none.
    pub(super) fn is_tracking(&self) -> bool {
        self.wants_all_resources() && self.semantics().has_functions
    }

    /// The conditions under which the present code runs.
    pub(super) fn guard(&self) -> Guard {
        // The sweep first assumes that its function is called at all.
        let mut guard = self.assumptions.after(usize::from(self.sweep.is_running()));
        guard.retain_mut(|(condition, _)| match self.passed.risks_of(*condition) {
            None => true,
            Some(None) => false,
            Some(Some(risks)) => {
                *condition = risks;
                true
            }
        });
        let running = self.modules.running();
        guard.extend(running.and_then(|module| self.passed.import_condition(module)));
        guard
    }

    pub(super) fn condition_of(&self, guard: &[Literal]) -> Option<Symbol> {
        let mut open = guard.to_vec();
        open.retain(|literal| !self.passed.is_certain(literal));
        (!open.is_empty()).then(|| self.assumptions.symbol_of(&open))
    }

    /// For the resource that is about to be added.
    pub(super) fn condition_of_next_resource(&mut self) -> Option<Symbol> {
        self.budget.earn_for_resource();
        let guard = self.guard();
        let condition = self.condition_of(&guard);
        if condition.is_some() && self.is_tracking() {
            let index = self.registry.resources().len();
            self.passed.notes().conditions.push((index, guard));
        }
        condition
    }

    /// A module runs if any of its imports does.
    pub(super) fn note_import(&mut self, module: ModuleId) {
        let known = self.passed.import_condition(module);
        if self.modules.has_started(module) && known.is_none() {
            return;
        }
        let guard = self.guard();
        match (known, self.condition_of(&guard)) {
            (None, None) => {}
            (None, Some(condition)) => {
                let is_imported = self.fresh(("imported", condition));
                self.passed.set_import_condition(module, is_imported);
            }
            (Some(is_imported), None) => self.passed.note_certain(is_imported),
            (Some(is_imported), Some(condition)) => self.assumptions.refine(is_imported, condition),
        }
    }

    /// Code that runs after a resource may bear on its condition, as a `break` does.
    pub(super) fn settle_conditions(&mut self) {
        for (index, guard) in std::mem::take(&mut self.passed.notes().conditions) {
            let condition = self.condition_of(&guard);
            if let Some(resource) = self.registry.resources_mut().get_mut(index) {
                resource.condition = condition;
            }
        }
    }
}
