//! The conditions that are assumed at present, as a stack that can also be asked about one condition.

use std::ops::Deref;

use rustc_hash::FxHashMap;

use super::val::Literal;
use crate::model::Symbol;

pub struct Assumption {
    pub literal: Literal,
    pub made_at: u32,
    /// The code under it may run many times.
    pub repeats: bool,
}

#[derive(Default)]
pub struct Assumptions {
    stack: Vec<Assumption>,
    /// What each entry of the stack replaced in `latest`.
    hidden: Vec<Option<bool>>,
    latest: FxHashMap<Symbol, bool>,
}

impl Deref for Assumptions {
    type Target = [Assumption];

    fn deref(&self) -> &[Assumption] {
        &self.stack
    }
}

impl Assumptions {
    pub fn holds(&self, condition: Symbol) -> Option<bool> {
        self.latest.get(&condition).copied()
    }

    pub fn push(&mut self, assumption: Assumption) {
        self.hidden.push(
            self.latest
                .insert(assumption.literal.0, assumption.literal.1),
        );
        self.stack.push(assumption);
    }

    fn pop_above(&mut self, length: usize) -> Option<Assumption> {
        if self.stack.len() <= length {
            return None;
        }
        let assumption = self.stack.pop()?;
        match self.hidden.pop()? {
            Some(holds) => self.latest.insert(assumption.literal.0, holds),
            None => self.latest.remove(&assumption.literal.0),
        };
        Some(assumption)
    }

    pub fn truncate(&mut self, length: usize) {
        while self.pop_above(length).is_some() {}
    }

    /// Removes all but the first `length`, and returns them oldest first.
    pub fn split_off(&mut self, length: usize) -> Vec<Assumption> {
        let mut later: Vec<Assumption> = std::iter::from_fn(|| self.pop_above(length)).collect();
        later.reverse();
        later
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_assumption_decides_until_it_is_dropped() {
        let (condition, mut assumptions) = (Symbol::of("a"), Assumptions::default());
        for (made_at, holds) in [(1, true), (2, false)] {
            assumptions.push(Assumption {
                literal: (condition, holds),
                made_at,
                repeats: false,
            });
        }
        assert_eq!(assumptions.holds(condition), Some(false));
        assumptions.truncate(1);
        assert_eq!(assumptions.holds(condition), Some(true));
        assert_eq!(assumptions.split_off(0).len(), 1);
        assert_eq!(assumptions.holds(condition), None);
    }
}
