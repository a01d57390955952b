//! Names for values that are not known. Equal symbols mean equal values, unless one of their sources changes.

use std::fmt;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use foldhash::quality::{FixedState, FoldHasher};

use super::Origin;
use super::sources::{Source, Sources, Target};

/// Names an unknown by how it was derived, so that two revisions that derive it alike agree on it.
///
/// It has the sources of every symbol in its derivation, so no operation can lose one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    /// Of the derivation, without which resource each output in it belongs to.
    hash: u64,
    sources: Sources,
    bond: Bond,
    /// Of those resources, in the order in which the derivation takes them.
    owners: [u8; 3],
}

fn pack([low, middle, high, ..]: [u8; 8]) -> [u8; 3] {
    [low, middle, high]
}

fn with_owner([low, middle, high]: [u8; 3], next: u64) -> [u8; 3] {
    let owners = u64::from(u32::from_le_bytes([low, middle, high, 0]));
    pack(FixedState::default().hash_one((owners, next)).to_le_bytes())
}

/// How closely a value follows its sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Bond {
    /// It may change when one does.
    Loose,
    /// It changes whenever one does.
    Strict,
    /// It is its one source. With no source, it stands for a known value that is not to be shown.
    Itself,
}

impl Symbol {
    pub fn of(derivation: impl Hash) -> Self {
        Self {
            bond: Bond::Loose,
            ..Self::strict(derivation)
        }
    }

    /// For an operation whose result changes whenever an operand does, such as joining text or encoding it.
    pub fn strict(derivation: impl Hash) -> Self {
        let mut hasher = Derivation {
            hash: FixedState::default().build_hasher(),
            sources: Sources::default(),
            latest: Sources::default(),
            is_strict: true,
            owners: [0; 3],
        };
        derivation.hash(&mut hasher);
        let is_strict = hasher.is_strict && !hasher.sources.is_empty();
        Self {
            hash: hasher.finish(),
            sources: hasher.sources,
            bond: if is_strict { Bond::Strict } else { Bond::Loose },
            owners: hasher.owners,
        }
    }

    /// For the source itself. The sources of `derivation` are left behind.
    pub fn of_source(source: Source, derivation: impl Hash) -> Self {
        let Self {
            hash, mut owners, ..
        } = Self::of(derivation);
        if let Source::Output(target, _) = source {
            owners = with_owner(owners, target.0);
        }
        Self {
            hash,
            sources: Sources::of(&[source]),
            bond: Bond::Itself,
            owners,
        }
    }

    /// For a secret whose content is known, so that two of them differ if their symbols do.
    pub fn of_known(content: &str) -> Self {
        Self {
            bond: Bond::Itself,
            ..Self::of(("known", content))
        }
    }

    pub fn is_of_known(self) -> bool {
        self.bond == Bond::Itself && !self.has_sources()
    }

    /// Whether two are derived alike, though perhaps from the outputs of other resources.
    pub fn is_derived_like(self, other: Self) -> bool {
        self.hash == other.hash
    }

    /// A symbol equal to no other.
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self {
            hash: NEXT.fetch_add(1, Ordering::Relaxed),
            sources: Sources::default(),
            bond: Bond::Loose,
            owners: [0; 3],
        }
    }

    pub fn has_sources(self) -> bool {
        !self.sources.is_empty()
    }

    /// Whether the clock or a random call is among its sources.
    pub fn has_chance(self) -> bool {
        let is_chance = |source: &Source| matches!(source, Source::Clock | Source::Random);
        self.has_sources() && self.sources().iter().any(is_chance)
    }

    pub fn sources(self) -> Arc<[Source]> {
        self.sources.list()
    }

    /// Tells it from others, and brings no sources into a derivation.
    pub fn bare(self) -> u64 {
        self.hash
    }

    pub fn bond(self) -> Bond {
        self.bond
    }

    /// Whether the value is sure to change with this source.
    pub fn follows(self, source: &Source) -> bool {
        self.bond != Bond::Loose && self.sources().contains(source)
    }

    /// For the symbol of a resource's type and name.
    pub fn as_target(self) -> Target {
        Target(self.hash)
    }
}

/// One write, by which [`Derivation`] tells a symbol from whatever else is hashed.
impl Hash for Symbol {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let marks = u128::from(self.sources.0) << 1 | u128::from(self.bond == Bond::Loose);
        let [low, middle, high] = self.owners;
        let owners = u128::from(u32::from_le_bytes([low, middle, high, 0]));
        state.write_u128(owners << 104 | marks << 64 | u128::from(self.hash));
    }
}

/// Without the number of its sources, which depends on the order of threads.
impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Symbol({})", self.hash)
    }
}

/// Hashes a derivation, and gathers the sources of the symbols in it.
struct Derivation {
    hash: FoldHasher<'static>,
    sources: Sources,
    latest: Sources,
    is_strict: bool,
    owners: [u8; 3],
}

impl Hasher for Derivation {
    fn finish(&self) -> u64 {
        self.hash.finish()
    }

    fn write(&mut self, bytes: &[u8]) {
        self.hash.write(bytes);
    }

    fn write_u8(&mut self, number: u8) {
        self.hash.write_u8(number);
    }

    fn write_u64(&mut self, number: u64) {
        self.hash.write_u64(number);
    }

    fn write_usize(&mut self, number: usize) {
        self.hash.write_usize(number);
    }

    fn write_u128(&mut self, symbol: u128) {
        self.hash.write_u64(symbol as u64);
        let owners = (symbol >> 104) as u64;
        if owners != 0 {
            self.owners = with_owner(self.owners, owners);
        }
        let sources = Sources((symbol >> 65) as u32);
        if !sources.is_empty() {
            // Neighbours often have the same.
            if std::mem::replace(&mut self.latest, sources) != sources {
                self.sources = self.sources.union(sources);
            }
            self.is_strict &= (symbol >> 64) & 1 == 0;
        }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_has_the_sources_of_its_parts_and_follows_them_only_through_strict_operations() {
        let clock = Symbol::of_source(Source::Clock, "now");
        let random = Symbol::of_source(Source::Random, "uuid");
        let joined = Symbol::strict((Symbol::of("prefix"), vec![clock, random]));
        assert_eq!(*joined.sources(), [Source::Clock, Source::Random]);
        assert!(joined.follows(&Source::Clock));

        let encoded = Symbol::strict(Symbol::of(("first letter", joined)));
        assert_eq!(encoded.sources(), joined.sources());
        assert!(!encoded.follows(&Source::Clock));
    }

    #[test]
    fn outputs_of_two_resources_cannot_change_places() {
        let [a, b] = ["a", "b"].map(|name| {
            Symbol::of_source(
                Source::Output(Symbol::of(name).as_target(), "id".into()),
                "id",
            )
        });
        let (forwards, backwards) = (Symbol::of((a, b)), Symbol::of((b, a)));
        assert!(forwards != backwards && forwards.is_derived_like(backwards));
        assert_ne!(
            Symbol::of(("outer", forwards)),
            Symbol::of(("outer", backwards))
        );
    }
}
