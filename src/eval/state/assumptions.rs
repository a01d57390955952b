//! The conditions that are assumed at present, as a stack that can also be asked about one condition.

use std::cell::{Cell, RefCell};
use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::named_guards::NamedGuards;
use crate::eval::val::{Guard, Literal};
use crate::model::Symbol;

/// Counts the assumptions ever made, to tell which of them are newer than a variable or an object.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(u32);

#[derive(Clone)]
pub struct Assumption {
    literal: Literal,
    made_at: Moment,
    /// The code under it may run many times.
    repeats: bool,
    /// What was assumed of the same condition before.
    hidden: Option<bool>,
}

#[derive(Default)]
pub struct Assumptions {
    stack: Vec<Assumption>,
    latest: FxHashMap<Symbol, bool>,
    now: Moment,
    fresh_counts: FxHashMap<Symbol, u32>,
    /// What each fresh condition was made for.
    tags: IndexMap<Symbol, Symbol, FxBuildHasher>,
    named_guards: RefCell<NamedGuards>,
    /// For the long guards that were copied, tested or named since it was last taken.
    steps_owed: Cell<usize>,
}

/// In steps. A guard is as long as the assumptions that it was made under, which a loop over lists can multiply.
pub fn cost_of(guard: &[Literal]) -> usize {
    const FREE_LENGTH: usize = 32;
    const LITERALS_PER_STEP: usize = 8;
    guard.len().saturating_sub(FREE_LENGTH) / LITERALS_PER_STEP
}

/// A guard, with each fresh condition as what it was made for.
struct Tagged<'a>(&'a Assumptions, &'a [Literal]);

impl Hash for Tagged<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        "guard".hash(state);
        for (condition, holds) in self.1 {
            (self.0.tags.get(condition).unwrap_or(condition), holds).hash(state);
        }
    }
}

/// A fresh condition has no source that its tag lacks, so it adds only what tells it from others of that tag.
struct Exact<'a>(Tagged<'a>);

impl Hash for Exact<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
        for (condition, _) in self.0.1 {
            condition.bare().hash(state);
        }
    }
}

impl Assumptions {
    pub fn len(&self) -> usize {
        self.stack.len()
    }

    pub fn is_empty(&self) -> bool {
        self.stack.is_empty()
    }

    pub fn owe_for(&self, guard: &[Literal]) {
        self.steps_owed.set(self.steps_owed.get() + cost_of(guard));
    }

    pub fn take_steps_owed(&self) -> usize {
        self.steps_owed.take()
    }

    pub fn now(&self) -> Moment {
        self.now
    }

    pub fn holds(&self, condition: Symbol) -> Option<bool> {
        self.latest.get(&condition).copied()
    }

    /// Whether it is that of a round which is in progress.
    pub fn is_repeating(&self, condition: Symbol) -> bool {
        let is_it =
            |assumption: &Assumption| assumption.repeats && assumption.literal.0 == condition;
        self.latest.contains_key(&condition) && self.stack.iter().any(is_it)
    }

    /// A condition of its own. Two revisions that reach it alike name it alike.
    pub fn fresh(&mut self, tag: Symbol) -> Literal {
        let count = self.fresh_counts.entry(tag).or_default();
        *count += 1;
        let condition = Symbol::of((tag, *count));
        self.tags.insert(condition, tag);
        (condition, true)
    }

    /// Notes more of what decides a fresh condition, which only showed while it was assumed.
    pub fn refine(&mut self, (condition, _): Literal, by: Symbol) {
        if let Some((nth, _, tag)) = self.tags.get_full_mut(&condition) {
            self.named_guards.get_mut().forget_since(nth);
            *tag = Symbol::of((*tag, by));
        }
    }

    /// Stands for a guard in another version too, where more or fewer fresh conditions may have come before it.
    pub fn symbol_of(&self, guard: &[Literal]) -> Symbol {
        Symbol::of(Tagged(self, guard))
    }

    /// Tells the conditions apart within this version, and has all that was found to decide them.
    pub fn exact_symbol_of(&self, guard: &[Literal]) -> Option<Symbol> {
        self.owe_for(guard);
        let name = || Symbol::of(Exact(Tagged(self, guard)));
        (!guard.is_empty()).then(|| {
            self.named_guards
                .borrow_mut()
                .get(guard, self.tags.len(), name)
        })
    }

    /// Holds until the enclosing function, loop round or branch ends.
    pub fn assume(&mut self, literal: Literal, repeats: bool) {
        self.now.0 += 1;
        self.push(Assumption {
            literal,
            made_at: self.now,
            repeats,
            hidden: None,
        });
    }

    pub fn has_none_since(&self, born: Moment) -> bool {
        self.stack
            .last()
            .is_none_or(|latest| latest.made_at <= born)
    }

    /// What was assumed since `born`, and whether any of it repeats.
    pub fn since(&self, born: Moment) -> (Guard, bool) {
        let first = self
            .stack
            .partition_point(|assumption| assumption.made_at <= born);
        (
            self.after(first),
            self.stack[first..]
                .iter()
                .any(|assumption| assumption.repeats),
        )
    }

    /// All but the first `length`.
    pub fn after(&self, length: usize) -> Guard {
        let later = self.stack.iter().skip(length);
        let guard: Guard = later.map(|assumption| assumption.literal).collect();
        self.owe_for(&guard);
        guard
    }

    pub fn truncate(&mut self, length: usize) {
        while self.pop_above(length).is_some() {}
    }

    /// Sets aside all but the first `length`, for [`Self::resume`].
    pub fn suspend_after(&mut self, length: usize) -> Vec<Assumption> {
        std::iter::from_fn(|| self.pop_above(length)).collect()
    }

    /// A copy of all, for [`Self::resume`].
    pub fn innermost_first(&self) -> Vec<Assumption> {
        self.stack.iter().rev().cloned().collect()
    }

    pub fn resume(&mut self, suspended: Vec<Assumption>) {
        for assumption in suspended.into_iter().rev() {
            self.push(assumption);
        }
    }

    fn push(&mut self, mut assumption: Assumption) {
        let (condition, holds) = assumption.literal;
        assumption.hidden = self.latest.insert(condition, holds);
        self.stack.push(assumption);
    }

    fn pop_above(&mut self, length: usize) -> Option<Assumption> {
        if self.stack.len() <= length {
            return None;
        }
        let assumption = self.stack.pop()?;
        match assumption.hidden {
            Some(holds) => self.latest.insert(assumption.literal.0, holds),
            None => self.latest.remove(&assumption.literal.0),
        };
        Some(assumption)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_latest_assumption_decides_until_it_is_dropped() {
        let (condition, mut assumptions) = (Symbol::of("a"), Assumptions::default());
        for holds in [true, false] {
            assumptions.assume((condition, holds), false);
        }
        let suspended = assumptions.suspend_after(0);
        assert_eq!(assumptions.holds(condition), None);
        assumptions.resume(suspended);
        assert_eq!(assumptions.holds(condition), Some(false));
        assumptions.truncate(1);
        assert_eq!(assumptions.holds(condition), Some(true));
    }
}
