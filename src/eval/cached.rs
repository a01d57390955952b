//! Functions that remember their results, and so declare their resources only once.

use super::passes::sweep::address;
use super::{Args, Closure, Machine, V, Val};
use crate::model::Symbol;

impl Machine<'_> {
    /// Gives what an earlier call with the same arguments gave, if that one is sure to have been made.
    pub(super) fn call_cached(
        &mut self,
        closure: &Closure,
        args: &Args,
        call: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let receiver = match closure.this.as_ref().map(|this| &this.kind) {
            Some(V::Object(id)) => Some(*id),
            _ => None,
        };
        let given: Vec<Symbol> = args.vals().map(|val| self.symbol(val)).collect();
        let key = Symbol::of((address(&closure.function), closure.scope, receiver, given));
        if let Some((guard, result)) = self.library.results.get(&key)
            && self.undecided(guard).is_some_and(|open| open.is_empty())
        {
            return result.clone();
        }
        let result = call(self);
        if self.spend(0) {
            self.library
                .results
                .insert(key, (self.assumptions.after(0), result.clone()));
        }
        result
    }
}
