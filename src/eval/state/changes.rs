//! What the program has done to values that are not known, and so have no cell to write to.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::model::Symbol;

#[derive(Default)]
pub struct Changes {
    /// For each symbol that a changed value has had, its first one.
    first: FxHashMap<Symbol, Symbol>,
    /// By first symbol.
    latest: FxHashMap<Symbol, Symbol>,
    /// For a value that was read out of another, that one.
    holders: FxHashMap<Symbol, Symbol>,
    /// For a value that may be any of several, those.
    originals: FxHashMap<Symbol, Vec<Symbol>>,
}

impl Changes {
    /// What stands for a value now.
    pub fn current(&self, symbol: Symbol) -> Symbol {
        match self.first.get(&symbol) {
            Some(first) => self.latest[first],
            None => symbol,
        }
    }

    pub fn note_holder(&mut self, part: Symbol, holder: Symbol) {
        self.holders.insert(part, holder);
    }

    pub fn note_stand_in(&mut self, stand_in: Symbol, originals: Vec<Symbol>) {
        self.originals.insert(stand_in, originals);
    }

    /// A change to a value is one to all that it lies in, and to all that it may be.
    pub fn note(&mut self, symbol: Symbol, by: Symbol) {
        if !self.holders.contains_key(&symbol) && !self.originals.contains_key(&symbol) {
            return self.note_alone(symbol, by);
        }
        let mut changed = IndexSet::<Symbol, FxBuildHasher>::from_iter([symbol]);
        let mut next = 0;
        while let Some(symbol) = changed.get_index(next).copied() {
            self.note_alone(symbol, by);
            changed.extend(self.holders.get(&symbol));
            changed.extend(self.originals.get(&symbol).into_iter().flatten());
            next += 1;
        }
    }

    fn note_alone(&mut self, symbol: Symbol, by: Symbol) {
        let changed = Symbol::of((self.current(symbol), by));
        let first = *self.first.entry(symbol).or_insert(symbol);
        self.first.insert(changed, first);
        self.latest.insert(first, changed);
    }
}
