//! Points of an evaluation to come back to, for a language whose modules ask each other for values on demand.

use std::sync::Arc;

use super::Machine;
use super::state::{Assumption, ScopeId};
use super::val::Val;
use crate::ir::Module;
use crate::model::Instance;
use crate::source::Span;

#[derive(Clone)]
pub struct Place {
    scope: ScopeId,
    /// Innermost first.
    assumed: Vec<Assumption>,
    callers: Vec<Span>,
    calls: Vec<Instance>,
}

impl Place {
    /// The module calls that lead here, outermost first.
    pub fn calls(&self) -> &[Instance] {
        &self.calls
    }

    pub fn is_certain(&self) -> bool {
        self.assumed.is_empty()
    }

    pub fn in_scope(&self, scope: ScopeId) -> Self {
        Self {
            scope,
            ..self.clone()
        }
    }

    pub fn inside_call(mut self, call: Instance, span: Span) -> Self {
        self.calls.push(call);
        self.callers.push(span);
        self
    }
}

impl Machine<'_> {
    pub fn here(&self) -> Place {
        Place {
            scope: self.frame.scope,
            assumed: self.assumptions.innermost_first(),
            callers: self.callers.clone(),
            calls: self.module_calls.clone(),
        }
    }

    /// Like [`Self::here`], with one more variable in sight.
    pub fn here_with(&mut self, name: &str, val: Val) -> Place {
        self.in_new_scope(|this| {
            this.declare(&name.into(), val);
            this.here()
        })
    }

    /// Runs code of `module` under what held at the place, and nothing that holds now.
    pub fn at<T>(
        &mut self,
        place: &Place,
        module: &Arc<Module>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let assumed = self.assumptions.suspend_after(0);
        self.assumptions.resume(place.assumed.clone());
        let callers = std::mem::replace(&mut self.callers, place.callers.clone());
        let calls = std::mem::replace(&mut self.module_calls, place.calls.clone());
        let result = self.in_frame(module, place.scope, body);
        (self.callers, self.module_calls) = (callers, calls);
        self.assumptions.truncate(0);
        self.assumptions.resume(assumed);
        result
    }
}
