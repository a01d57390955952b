//! What a piece of code does besides giving a value, for code that is evaluated at another time than it really runs.

use super::Machine;
use super::state::ScopeId;
use super::val::Val;
use crate::model::Symbol;

pub struct Effects {
    pub declares: bool,
    /// Stands for what it wrote to variables, lists and objects that were there before it.
    pub written: Option<Symbol>,
}

impl Effects {
    pub fn are_any(&self) -> bool {
        self.declares || self.written.is_some()
    }
}

/// The assignments that are made while effects are looked for.
#[derive(Default)]
pub struct Assignments {
    /// Those to this scope and later ones are of no interest.
    first_inner_scope: Option<ScopeId>,
    all: Vec<(ScopeId, Symbol)>,
}

impl Machine<'_> {
    /// Only a comparison finds any.
    pub(super) fn with_effects<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> (T, Effects) {
        if !self.has_counterpart() || !self.is_tracking() {
            let none = Effects {
                declares: false,
                written: None,
            };
            return (body(self), none);
        }
        let (resources, first_scope) = (self.registry.resources().len(), self.scopes.next_id());
        let outer_scope = self.assignments.first_inner_scope.replace(first_scope);
        let (first_assignment, fence) = (self.assignments.all.len(), self.heap.begin_fence());
        let result = body(self);
        let crossings = self.heap.end_fence(fence);
        self.assignments.first_inner_scope = outer_scope;

        let mut written = None;
        for (scope, symbol) in &self.assignments.all[first_assignment..] {
            if *scope < first_scope {
                written = Some(Symbol::of((written, symbol)));
            }
        }
        if outer_scope.is_none() {
            self.assignments.all.clear();
        }
        for crossing in crossings {
            let entries = self.new_list(crossing.entries, true, &self.frame.module.file.start());
            written = Some(Symbol::of((written, crossing.how, self.symbol(&entries))));
        }
        let declares = self.registry.resources().len() > resources;
        (result, Effects { declares, written })
    }

    pub(super) fn note_assignment(&mut self, scope: ScopeId, name: &str, val: &Val) {
        if self
            .assignments
            .first_inner_scope
            .is_some_and(|first| scope < first)
        {
            let guard = self.assumptions.symbol_of(&self.assumptions.after(0));
            let symbol = Symbol::of((name, self.symbol(val), guard));
            self.assignments.all.push((scope, symbol));
        }
    }
}
