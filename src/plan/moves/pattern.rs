//! One end of a move, which stands for a set of addresses and all that lies in them.

use std::sync::Arc;

use crate::model::{Address, Answer, BlockName, Instance, Key, Move, Token};

#[derive(Clone, PartialEq, Eq, Hash)]
enum Keys {
    Any,
    Only(Option<Key>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Part {
    token: Token,
    label: Arc<str>,
    keys: Keys,
}

impl Part {
    fn fits(&self, (token, instance): (&str, &Instance)) -> Answer {
        match &self.keys {
            _ if *self.token != *token || self.label != instance.label => Answer::No,
            Keys::Any => Answer::Yes,
            Keys::Only(key) => instance.has_key(key.as_ref()),
        }
    }

    fn meets(&self, other: &Self) -> bool {
        (&self.token, &self.label) == (&other.token, &other.label)
            && (self.keys == other.keys || self.keys == Keys::Any || other.keys == Keys::Any)
    }
}

/// Its parts start at the root.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pattern(Vec<Part>);

impl Pattern {
    pub fn exactly(address: &Address) -> Self {
        Self::within(&[], address)
    }

    /// The address in every instance of a module.
    fn within(calls: &[Arc<str>], address: &Address) -> Self {
        let mut parts = Vec::new();
        for label in calls {
            parts.push(Part {
                token: Address::MODULE.into(),
                label: Arc::clone(label),
                keys: Keys::Any,
            });
        }
        for (token, instance) in address.steps() {
            parts.push(Part {
                token: token.into(),
                label: Arc::clone(&instance.label),
                keys: Keys::Only(instance.key.clone()),
            });
        }
        Self(parts)
    }

    /// For all the instances of its last part.
    pub fn whole(&self) -> Self {
        let mut whole = self.clone();
        if let Some(last) = whole.0.last_mut() {
            last.keys = Keys::Any;
        }
        whole
    }

    pub fn is_whole(&self) -> bool {
        self.0.last().is_some_and(|last| last.keys == Keys::Any)
    }

    pub fn is_of_call(&self) -> bool {
        let last = self.0.last();
        last.is_some_and(|last| &*last.token == Address::MODULE)
    }

    /// The blocks of its parts.
    pub fn blocks(&self) -> Vec<BlockName> {
        self.block().map(BlockName::with_calls).unwrap_or_default()
    }

    pub fn block(&self) -> Option<BlockName> {
        let (last, calls) = self.0.split_last()?;
        Some(BlockName {
            calls: calls.iter().map(|call| Arc::clone(&call.label)).collect(),
            token: Arc::clone(&last.token),
            label: Arc::clone(&last.label),
        })
    }

    /// Whether it stands for the address, for a call in which that lies, or for something inside that call.
    pub fn overlaps(&self, address: &Address) -> Answer {
        let pairs = self.0.iter().zip(address.steps());
        pairs.fold(Answer::Yes, |all, (part, step)| all.and(part.fits(step)))
    }

    /// Whether it stands for the address, or for a call in which that lies.
    pub fn holds(&self, address: &Address) -> Answer {
        Answer::from(self.0.len() <= address.modules().len() + 1).and(self.overlaps(address))
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(a, b)| a.meets(b))
    }

    pub fn may_equal(&self, other: &Self) -> bool {
        self.0.len() == other.0.len() && self.is_whole() == other.is_whole() && self.meets(other)
    }

    pub fn lies_within(&self, other: &Self) -> bool {
        let is_one_of = self.0.len() == other.0.len() && other.is_whole() && !self.is_whole();
        (self.0.len() > other.0.len() || is_one_of) && self.meets(other)
    }
}

/// A `moved` block. If neither end has a key, each stands for a whole block, and otherwise for one instance.
#[derive(PartialEq, Eq, Hash)]
pub(in crate::plan) struct Statement {
    pub(super) from: Pattern,
    pub(super) to: Pattern,
    /// How many parts of each end lead to the module that has the block.
    depth: usize,
}

impl Statement {
    pub fn of(moved: &Move) -> Self {
        let is_whole = moved.from.key().is_none() && moved.to.key().is_none();
        let [from, to] = [&moved.from, &moved.to].map(|end| {
            let pattern = Pattern::within(&moved.within, end);
            if is_whole { pattern.whole() } else { pattern }
        });
        Self {
            from,
            to,
            depth: moved.within.len(),
        }
    }

    /// Whether an end lies inside this call.
    pub fn reaches_into(&self, call: &Address) -> bool {
        [&self.from, &self.to]
            .iter()
            .any(|end| end.overlaps(call) != Answer::No && end.holds(call) == Answer::No)
    }

    pub(super) fn only_changes_keys_of_calls(&self) -> bool {
        self.from.is_of_call() && self.from.block() == self.to.block()
    }

    /// Where it takes an address that its source holds.
    pub(super) fn carry(&self, address: &Address) -> Option<Address> {
        let old: Vec<(&str, &Instance)> = address.steps().collect();
        let (moved, inside) = old.split_at_checked(self.from.0.len())?;
        let kept =
            |(token, instance): &(&str, &Instance)| (Token::from(*token), (*instance).clone());
        let mut steps: Vec<(Token, Instance)> = moved.get(..self.depth)?.iter().map(kept).collect();
        for part in self.to.0.get(self.depth..)? {
            let key = match &part.keys {
                Keys::Only(key) => key.clone(),
                Keys::Any => moved.last()?.1.key.clone(),
            };
            let label = Arc::clone(&part.label);
            steps.push((Arc::clone(&part.token), Instance { label, key }));
        }
        steps.extend(inside.iter().map(kept));
        let (token, instance) = steps.pop()?;
        Some(Address::Block {
            modules: steps.into_iter().map(|(_, call)| call).collect(),
            token,
            instance,
        })
    }
}
