//! What a value that is not known is made from, as far as a deployment can change it.
//!
//! A symbol is copied and hashed everywhere, so it holds only the number of its set of sources. The sets are shared by
//! the whole process, and no result depends on their numbers.

use std::cell::RefCell;
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// A value with more sources than this may come from anything.
const MAX_SOURCES: usize = 128;

/// Stands for a resource's type and name, in any version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Target(pub(super) u64);

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Source {
    /// With the attribute's path, such as `id` or `metadata.name`.
    Output(Target, Arc<str>),
    /// Code that is not followed was given the resource, and may read any output.
    Resource(Target),
    /// A Terraform data source, which is read only during the apply if this resource has any change pending.
    Awaited(Target),
    Clock,
    Random,
    /// A plan puts this in place of an output that gets a value which it never had.
    Fresh,
    Many,
}

/// The number of a set. Zero is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Sources(pub u32);

static SETS: LazyLock<RwLock<IndexSet<Arc<[Source]>, FxBuildHasher>>> =
    LazyLock::new(|| RwLock::new(IndexSet::from_iter([Arc::from([])])));

thread_local! {
    static UNIONS: RefCell<FxHashMap<(u32, u32), Sources>> = RefCell::default();
}

impl Sources {
    /// `sources` are sorted.
    pub fn of(sources: &[Source]) -> Self {
        let known = SETS
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get_index_of(sources);
        let index = known.unwrap_or_else(|| {
            let mut sets = SETS.write().unwrap_or_else(PoisonError::into_inner);
            sets.insert_full(sources.into()).0
        });
        Self(index as u32)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn list(self) -> Arc<[Source]> {
        let sets = SETS.read().unwrap_or_else(PoisonError::into_inner);
        sets.get_index(self.0 as usize).cloned().unwrap_or_default()
    }

    pub fn union(self, other: Self) -> Self {
        if self == other || other.is_empty() {
            return self;
        }
        if self.is_empty() {
            return other;
        }
        UNIONS.with_borrow_mut(|unions| {
            *unions
                .entry((self.0, other.0))
                .or_insert_with(|| self.join(other))
        })
    }

    fn join(self, other: Self) -> Self {
        let mut all = [self.list(), other.list()].concat();
        all.sort();
        all.dedup();
        if all.len() > MAX_SOURCES || all.contains(&Source::Many) {
            all.retain(|source| matches!(source, Source::Clock | Source::Random | Source::Fresh));
            all.push(Source::Many);
        }
        Self::of(&all)
    }
}
