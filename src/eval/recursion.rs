//! Where a function that calls itself is not entered again, and what stands for the rounds that are left.

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHasher;

use super::passes::sweep::{Definition, address};
use super::state::{
    MAX_ALIKE_CALLS, MAX_CALL_DEPTH, MAX_CERTAIN_RECURSION, MAX_RECURSION, RECURSION_STEPS,
};
use super::val::{Closure, V, Val};
use super::{Args, Machine};
use crate::model::{Symbol, Unread, UnreadKind};
use crate::source::Span;

/// A call in progress, and how far the evaluation was when it began.
pub struct Entered {
    function: Definition,
    steps: usize,
    resources: usize,
}

/// All unknown values are alike.
fn hash_identity(val: &Val, hasher: &mut FxHasher) {
    match &val.kind {
        V::Scalar(scalar) => scalar.symbol().hash(hasher),
        V::List(id) => id.hash(hasher),
        V::Object(id) => id.hash(hasher),
        V::Function(given) => (address(&given.function), given.scope).hash(hasher),
        V::Choice(choice) => Rc::as_ptr(choice).hash(hasher),
        V::Class(class) => class.scope.hash(hasher),
        V::Module(id) => id.hash(hasher),
        V::External(external) => external.hash(hasher),
        other => std::mem::discriminant(other).hash(hasher),
    }
}

impl Machine<'_> {
    /// Recursion into a value that is not known shows nothing that the round before it did not.
    pub(super) fn shows_nothing_new(&self, args: &Args, likeness: Option<u64>) -> bool {
        let is_same_place = !args.entries.is_empty()
            && args.vals().all(Val::is_opaque)
            && self.callers.contains(&args.callee_span);
        let alike = self
            .unknown_calls
            .iter()
            .filter(|other| Some(**other) == likeness);
        is_same_place || alike.count() >= MAX_ALIKE_CALLS
    }

    /// The same for two calls of one function that differ only in values which are not known. `None` for a call that
    /// is given no such value, or that is sure to happen.
    pub(super) fn likeness_of_call(&self, closure: &Closure, args: &Args) -> Option<u64> {
        const MAX_FIELDS: usize = 32;
        if self.assumptions.is_empty() || !args.vals().any(Val::is_opaque) {
            return None;
        }
        let mut hasher = FxHasher::default();
        (address(&closure.function), closure.scope).hash(&mut hasher);
        for val in closure.this.iter().chain(args.vals()) {
            hash_identity(val, &mut hasher);
            // Such as a counter that each round advances.
            match val.kind {
                V::List(id) => self.heap[id].entries.len().hash(&mut hasher),
                V::Object(id) => {
                    for field in self.heap[id].fields.values().take(MAX_FIELDS) {
                        hash_identity(&field.val, &mut hasher);
                    }
                }
                _ => {}
            }
        }
        Some(hasher.finish())
    }

    pub(super) fn note_entered(&mut self, closure: &Closure) {
        self.entered.push(Entered {
            function: address(&closure.function),
            steps: self.budget.steps_taken(),
            resources: self.registry.resources().len(),
        });
    }

    /// A walk over an unknown tree that calls itself in several places would take every order of them.
    fn is_fruitless(&self, closure: &Closure, args: &Args) -> bool {
        let function = address(&closure.function);
        let Some(outermost) = self.entered.iter().find(|call| call.function == function) else {
            return false;
        };
        self.budget.steps_taken() > outermost.steps + RECURSION_STEPS
            && self.registry.resources().len() == outermost.resources
            && !self.assumptions.is_empty()
            && args
                .vals()
                .any(|val| val.is_opaque() || matches!(val.kind, V::Choice(_)))
    }

    pub(super) fn is_too_deep(&self, closure: &Closure, args: &Args) -> bool {
        let callee = &args.callee_span;
        let limit = if self.wants_all_resources() && self.assumptions.is_empty() {
            MAX_CERTAIN_RECURSION
        } else {
            MAX_RECURSION
        };
        let again = self.callers.iter().filter(|caller| *caller == callee);
        self.callers.len() >= MAX_CALL_DEPTH
            || again.count() >= limit
            || self.is_fruitless(closure, args)
    }

    /// For a call that a recursion does not enter, because it shows nothing new. `result` stands for it.
    pub(super) fn note_recursion(&mut self, closure: &Closure, span: &Span, result: &Val) {
        if !self.is_tracking() {
            return;
        }
        let call = self.symbol(result);
        let writes = &closure.function.outline(&closure.module.file).writes;
        let unread = Unread {
            kind: UnreadKind::Call,
            span: span.clone(),
            subject: Symbol::of("recursion"),
            symbol: call,
        };
        let guard = self.guard();
        // What it keeps outside itself may make a later round do what no earlier one did.
        let is_stateful = !writes.is_empty()
            || self
                .captured_by(closure)
                .iter()
                .any(|val| matches!(val.kind, V::List(_)) || self.is_dictionary(val));
        let notes = self.passed.notes();
        if is_stateful {
            notes.unread.push((unread, guard));
        } else {
            notes.recursions.push((unread, guard));
        }
        if !writes.is_empty() {
            self.in_frame(&closure.module, closure.scope, |this| {
                this.repeating(call, &[], |this| {
                    this.forget_carried(writes, call, &result.span)
                });
            });
        }
    }
}
