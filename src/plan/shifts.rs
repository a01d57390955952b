//! The instances of a `count` whose entries have slid to other indexes.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Action, StackPlan};
use crate::model::{Address, Key, Resource, Symbol};

/// What an instance is, apart from its index.
fn content(resource: &Resource) -> Option<(Address, Symbol)> {
    let address = &resource.address;
    matches!(address.key(), Some(Key::Index(_)))
        .then(|| (address.with_key(None), resource.inputs.fingerprint()))
}

impl StackPlan<'_> {
    /// The indexes of the replacements that give an instance the inputs which another had.
    pub fn shifted(&self) -> FxHashSet<usize> {
        let mut replaced = FxHashMap::default();
        for (index, step) in self.steps.iter().enumerate() {
            if matches!(step.action, Action::Replace(_)) {
                replaced.extend(step.new.and_then(content).map(|content| (content, index)));
            }
        }
        let mut shifted = FxHashSet::default();
        if replaced.is_empty() {
            return shifted;
        }
        for (index, step) in self.steps.iter().enumerate() {
            let earlier = step.old.and_then(|old| content(old.resource?));
            let taker = earlier.and_then(|content| replaced.get(&content));
            shifted.extend(taker.filter(|taker| **taker != index));
        }
        shifted
    }
}
