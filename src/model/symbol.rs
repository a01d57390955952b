//! Names for values that are not known. Equal symbols mean equal values.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::{AtomicU64, Ordering};

use super::Origin;

/// Names an unknown by how it was derived, so that two revisions that derive it alike agree on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Symbol(u64);

impl Symbol {
    pub fn of(derivation: impl Hash) -> Self {
        Self(foldhash::quality::FixedState::default().hash_one(derivation))
    }

    /// A symbol equal to no other.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Clone, Debug)]
pub struct Unknown {
    pub symbol: Symbol,
    pub origin: Origin,
}

impl Unknown {
    pub fn derive(&self, how: impl Hash) -> Self {
        Self {
            symbol: Symbol::of((self.symbol, how)),
            origin: self.origin.clone(),
        }
    }
}
