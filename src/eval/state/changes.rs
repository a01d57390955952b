//! What the program has done to values that are not known, and so have no cell to write to.

use rustc_hash::FxHashMap;

use crate::model::Symbol;

#[derive(Default)]
pub struct Changes {
    /// For each symbol that a changed value has had, its first one.
    first: FxHashMap<Symbol, Symbol>,
    /// By first symbol.
    latest: FxHashMap<Symbol, Symbol>,
    /// For a value that was read out of another, that one.
    holders: FxHashMap<Symbol, Symbol>,
}

const MAX_HOLDERS: usize = 16;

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

    /// A change to a value is one to all that it lies in.
    pub fn note(&mut self, mut symbol: Symbol, by: Symbol) {
        for _ in 0..MAX_HOLDERS {
            self.note_alone(symbol, by);
            let Some(holder) = self.holders.get(&symbol) else {
                return;
            };
            symbol = *holder;
        }
    }

    fn note_alone(&mut self, symbol: Symbol, by: Symbol) {
        let changed = Symbol::of((self.current(symbol), by));
        let first = *self.first.entry(symbol).or_insert(symbol);
        self.first.insert(changed, first);
        self.latest.insert(first, changed);
    }
}
