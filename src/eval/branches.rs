//! Conditions that are not known: assuming them, and choosing between values by them.

use std::hash::Hash;
use std::rc::Rc;

use super::state::MAX_ALTERNATIVES;
use super::state::Moment;
use super::val::{Choice, Guard, Literal, V, Val};
use super::{Entry, Machine, Truthiness};
use crate::model::{Origin, Scalar, Symbol, to_bool};
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Truth {
    Known(bool),
    Depends(Literal),
}

impl Truth {
    pub fn not(self) -> Self {
        match self {
            Self::Known(holds) => Self::Known(!holds),
            Self::Depends(literal) => Self::Depends(opposite(literal)),
        }
    }

    pub fn to_val(self, span: &Span) -> Val {
        match self {
            Self::Known(holds) => Val::bool(holds, span),
            Self::Depends(literal) => {
                let choice = Choice {
                    when: vec![literal],
                    then: Val::bool(true, span),
                    otherwise: Val::bool(false, span),
                    leaves: 2,
                };
                Val::new(V::Choice(Rc::new(choice)), span)
            }
        }
    }
}

pub fn opposite((condition, holds): Literal) -> Literal {
    (condition, !holds)
}

/// One literal that says that the guard does not hold.
pub(super) fn negation(guard: &[Literal]) -> Literal {
    if let [only] = guard {
        opposite(*only)
    } else {
        (Symbol::of(guard), false)
    }
}

pub fn leaf_count(val: &Val) -> usize {
    if let V::Choice(choice) = &val.kind {
        choice.leaves
    } else {
        1
    }
}

impl Machine<'_> {
    /// A condition of its own. Two revisions that reach it alike name it alike.
    pub(super) fn fresh(&mut self, why: impl Hash) -> Literal {
        self.assumptions.fresh(Symbol::of(why))
    }

    pub(super) fn assuming<T>(
        &mut self,
        guard: &[Literal],
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let before = self.assumptions.len();
        for literal in guard {
            self.assumptions.assume(*literal, false);
        }
        let result = body(self);
        self.assumptions.truncate(before);
        result
    }

    pub(super) fn decide(&self, (condition, holds): Literal) -> Truth {
        match self.assumptions.holds(condition) {
            Some(assumed) => Truth::Known(assumed == holds),
            None => Truth::Depends((condition, holds)),
        }
    }

    /// A condition that only this value decides.
    pub(super) fn decide_by(&mut self, val: &Val) -> Truth {
        let condition = self.symbol(val);
        self.decide((condition, true))
    }

    /// The part of a guard that is still open, or `None` if it cannot hold.
    pub(super) fn undecided(&self, guard: &[Literal]) -> Option<Guard> {
        self.assumptions.owe_for(guard);
        if guard.len() > 1 && self.decide(negation(guard)) == Truth::Known(true) {
            return None;
        }
        let mut open = Guard::new();
        for literal in guard {
            match self.decide(*literal) {
                Truth::Known(true) => {}
                Truth::Known(false) => return None,
                Truth::Depends(literal) => open.push(literal),
            }
        }
        Some(open)
    }

    /// Drops the outer choices that the assumptions decide.
    pub fn settle(&self, val: &Val) -> Val {
        let mut val = val;
        while let V::Choice(choice) = &val.kind {
            val = match self.undecided(&choice.when) {
                None => &choice.otherwise,
                Some(open) if open.is_empty() => &choice.then,
                Some(_) => break,
            };
        }
        val.clone()
    }

    pub fn choose(&mut self, when: Guard, then: Val, otherwise: Val) -> Val {
        let is_same = match (&then.kind, &otherwise.kind) {
            (V::Missing, V::Missing) | (V::Undefined, V::Undefined) => true,
            (V::List(a), V::List(b)) => a == b,
            (V::Object(a), V::Object(b)) => a == b,
            (V::Unknown(a), V::Unknown(b)) => a.symbol == b.symbol,
            // Equal strings in two places stay apart, because each place gets its own finding.
            (V::Scalar(a), V::Scalar(b)) => {
                a == b && (!matches!(a, Scalar::String(_)) || then.span == otherwise.span)
            }
            _ => false,
        };
        if when.is_empty() || is_same {
            return then;
        }
        let leaves = leaf_count(&then) + leaf_count(&otherwise);
        if leaves > MAX_ALTERNATIVES {
            let symbol = Symbol::of((when, self.symbol(&then), self.symbol(&otherwise)));
            self.clobber(&then, symbol);
            self.clobber(&otherwise, symbol);
            return Val::unknown(symbol, Origin::TooManyAlternatives, &then.span);
        }
        let span = if then.is_nullish() {
            &otherwise.span
        } else {
            &then.span
        }
        .clone();
        Val {
            kind: V::Choice(Rc::new(Choice {
                when,
                then,
                otherwise,
                leaves,
            })),
            span,
        }
    }

    /// The value, or else something that is not known.
    pub(super) fn or_unknown(&mut self, val: Val, origin: Origin) -> Val {
        if matches!(val.kind, V::Unknown(_)) {
            return val;
        }
        let symbol = Symbol::of((self.symbol(&val), &origin));
        let unknown = Val::unknown(symbol, origin, &val.span);
        self.choose(vec![(symbol, true)], val, unknown)
    }

    /// What a variable or field that was made at `born` holds after a write under the present assumptions.
    pub(super) fn overwritten(&mut self, born: Moment, old: Val, new: Val) -> Val {
        let (guard, repeats) = self.assumptions.since(born);
        let new = if repeats {
            self.or_unknown(new, Origin::Loop)
        } else {
            new
        };
        let old = match (&guard[..], &old.kind) {
            ([literal], V::Choice(choice)) if choice.when == [opposite(*literal)] => {
                choice.then.clone()
            }
            (guard, V::Choice(choice)) if choice.when == guard => choice.otherwise.clone(),
            _ => old,
        };
        self.choose(guard, new, old)
    }

    pub fn either(
        &mut self,
        truth: Truth,
        then: impl FnOnce(&mut Self) -> Val,
        otherwise: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        match truth {
            Truth::Known(true) => then(self),
            Truth::Known(false) => otherwise(self),
            Truth::Depends(literal) => {
                let then = self.assuming(&[literal], then);
                let otherwise = self.assuming(&[opposite(literal)], otherwise);
                self.choose(vec![literal], then, otherwise)
            }
        }
    }

    /// Applies `apply` to each alternative, under the conditions that choose it.
    pub fn each(&mut self, val: &Val, apply: &mut dyn FnMut(&mut Self, &Val) -> Val) -> Val {
        let V::Choice(choice) = &val.kind else {
            return apply(self, val);
        };
        self.spend(1);
        match self.undecided(&choice.when) {
            None => self.each(&choice.otherwise, apply),
            Some(open) if open.is_empty() => self.each(&choice.then, apply),
            Some(open) => {
                let then = self.assuming(&open, |this| this.each(&choice.then, apply));
                let otherwise = self.assuming(&[negation(&open)], |this| {
                    this.each(&choice.otherwise, apply)
                });
                self.choose(open, then, otherwise)
            }
        }
    }

    /// Like [`Self::each`], for its effects alone.
    pub(super) fn visit_alternatives(&mut self, val: &Val, visit: &mut dyn FnMut(&mut Self, &Val)) {
        if !matches!(val.kind, V::Choice(_)) {
            return visit(self, val);
        }
        self.each(val, &mut |this, leaf| {
            visit(this, leaf);
            Val::undefined(&leaf.span)
        });
    }

    /// The alternatives that can hold, each with the conditions that choose it.
    pub fn leaves(&mut self, val: &Val) -> Vec<(Guard, Val)> {
        let (start, mut leaves) = (self.assumptions.now(), Vec::new());
        self.visit_alternatives(val, &mut |this, leaf| {
            leaves.push((this.assumptions.since(start).0, leaf.clone()))
        });
        leaves
    }

    /// Answers a question about a value from the answers for its alternatives.
    pub fn test(
        &mut self,
        val: &Val,
        question: impl Hash,
        answer: &mut dyn FnMut(&mut Self, &Val) -> Option<bool>,
    ) -> Truth {
        let answers = self.each(val, &mut |this, leaf| match answer(this, leaf) {
            Some(holds) => Val::bool(holds, &leaf.span),
            None => {
                let condition = Symbol::of((&question, this.symbol(leaf)));
                this.decide((condition, true)).to_val(&leaf.span)
            }
        });
        let as_bool = |val: &Val| {
            if let V::Scalar(Scalar::Bool(holds)) = val.kind {
                Some(holds)
            } else {
                None
            }
        };
        match &answers.kind {
            V::Scalar(Scalar::Bool(holds)) => Truth::Known(*holds),
            V::Choice(choice) if choice.leaves == 2 && as_bool(&choice.then) == Some(false) => {
                Truth::Depends(negation(&choice.when))
            }
            V::Choice(choice) if choice.leaves == 2 && choice.when.len() == 1 => {
                Truth::Depends(choice.when[0])
            }
            _ => self.decide_by(&answers),
        }
    }

    pub fn truth(&mut self, val: &Val) -> Truth {
        let truthiness = self.semantics().truthiness;
        self.test(val, "is true", &mut |this, leaf| match &leaf.kind {
            V::List(_) | V::Object(_) if truthiness == Truthiness::EmptyIsFalse => {
                this.is_filled(leaf)
            }
            V::Scalar(Scalar::String(text)) if truthiness == Truthiness::Converted => to_bool(text),
            V::Text(_) if truthiness == Truthiness::Converted => None,
            V::Scalar(Scalar::Bool(holds)) => Some(*holds),
            V::Scalar(Scalar::Number(value)) => Some(*value != 0.0 && !value.is_nan()),
            V::Scalar(Scalar::String(text)) => Some(!text.is_empty()),
            V::Text(parts) => (parts.len() > 1).then_some(true),
            _ if leaf.is_opaque() => None,
            _ => Some(!leaf.is_nullish()),
        })
    }

    fn is_filled(&mut self, collection: &Val) -> Option<bool> {
        let entries = match collection.kind {
            V::List(_) => self.entries(collection),
            _ if self.is_dictionary(collection) => self.pairs(collection, &collection.span),
            _ => return Some(true),
        };
        if entries.is_empty() {
            Some(false)
        } else {
            entries.iter().any(Entry::is_certain).then_some(true)
        }
    }

    pub fn is_nullish(&mut self, val: &Val) -> Truth {
        self.test(val, "is nullish", &mut |_, leaf| match leaf.kind {
            V::Unknown(_) | V::External(_) => None,
            _ => Some(leaf.is_nullish()),
        })
    }

    pub(super) fn is_undefined(&mut self, val: &Val) -> Truth {
        self.test(val, "is undefined", &mut |_, leaf| match leaf.kind {
            V::Unknown(_) | V::External(_) => None,
            _ => Some(matches!(leaf.kind, V::Missing | V::Undefined)),
        })
    }
}
