//! Remembers the symbols of long guards. A value is named anew each time that it is handed on, and with it its guards.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::eval::val::{Guard, Literal};
use crate::model::Symbol;

const MIN_LENGTH: usize = 4;
const MAX_GUARDS: usize = 1 << 12;

struct Named {
    guard: Guard,
    symbol: Symbol,
    /// How many fresh conditions there were when it was named.
    conditions: usize,
}

/// By their length and their ends, oldest first.
#[derive(Default)]
pub struct NamedGuards(IndexMap<(usize, Literal, Literal), Named, FxBuildHasher>);

impl NamedGuards {
    pub fn get(
        &mut self,
        guard: &[Literal],
        conditions: usize,
        name: impl Fn() -> Symbol,
    ) -> Symbol {
        let (true, [first, .., last]) = (guard.len() >= MIN_LENGTH, guard) else {
            return name();
        };
        if self.0.len() == MAX_GUARDS {
            self.0.clear();
        }
        let named = self
            .0
            .entry((guard.len(), *first, *last))
            .or_insert_with(|| Named {
                guard: guard.to_vec(),
                symbol: name(),
                conditions,
            });
        if named.guard == guard {
            named.symbol
        } else {
            name()
        }
    }

    /// Forgets all that were named once the `nth` fresh condition existed, since they may hold it.
    pub fn forget_since(&mut self, nth: usize) {
        while self
            .0
            .last()
            .is_some_and(|(_, named)| named.conditions > nth)
        {
            self.0.pop();
        }
    }
}
