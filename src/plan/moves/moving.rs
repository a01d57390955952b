//! The earlier resources, while they are moved.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pattern::{Pattern, Statement};
use super::{Relocation, Relocations};
use crate::model::{
    Address, Answer, BlockName, DeclaredBlock, EditDoubt, Instance, Key, Program, Repetition, Role,
};
use crate::plan::Earlier;

pub(super) struct Moving {
    addresses: Vec<Address>,
    /// Each is listed under its own block, and under every call that leads to that.
    by_block: FxHashMap<BlockName, BTreeSet<usize>>,
    doubts: FxHashMap<usize, EditDoubt>,
    arrivals: Vec<(Pattern, EditDoubt)>,
}

fn blocks_around(address: &Address) -> Vec<BlockName> {
    let own = address.block_name();
    own.map(BlockName::with_calls).unwrap_or_default()
}

/// A move is dropped if the state has something of this extent at its target.
fn extent(moved: &Statement, address: &Address) -> Option<Address> {
    if moved.from.is_of_call() && !address.is_call() {
        Address::of_call(address.modules())
    } else if moved.from.is_whole() && !address.is_call() {
        Some(address.with_key(None))
    } else {
        Some(address.clone())
    }
}

/// `depth` counts the calls before the step.
fn with_key_at(address: &Address, depth: usize, key: Option<Key>) -> Address {
    let mut address = address.clone();
    if let Address::Block {
        modules, instance, ..
    } = &mut address
    {
        modules.get_mut(depth).unwrap_or(instance).key = key;
    }
    address
}

impl Moving {
    pub fn of(old: &[Earlier<'_>]) -> Self {
        let mut by_block: FxHashMap<BlockName, BTreeSet<usize>> = FxHashMap::default();
        for (index, earlier) in old.iter().enumerate() {
            if earlier.resource.is_none_or(|resource| !resource.is_double) {
                for block in blocks_around(&earlier.address) {
                    by_block.entry(block).or_default().insert(index);
                }
            }
        }
        Self {
            addresses: old.iter().map(|one| (*one.address).clone()).collect(),
            by_block,
            doubts: FxHashMap::default(),
            arrivals: Vec::new(),
        }
    }

    pub fn finish(self, old: &[Earlier<'_>]) -> Relocations {
        let mut each = Vec::new();
        for (index, address) in self.addresses.into_iter().enumerate() {
            each.push(Relocation {
                to: (address != *old[index].address).then_some(address),
                doubt: self.doubts.get(&index).copied(),
            });
        }
        Relocations {
            each,
            arrivals: self.arrivals,
        }
    }

    fn in_block(&self, block: Option<&BlockName>) -> Vec<usize> {
        let found = block.and_then(|block| self.by_block.get(block));
        found.into_iter().flatten().copied().collect()
    }

    fn doubt(&mut self, index: usize, may_end_at: Pattern, doubt: EditDoubt) {
        self.doubts.entry(index).or_insert(doubt);
        if self
            .arrivals
            .last()
            .is_none_or(|(last, _)| *last != may_end_at)
        {
            self.arrivals.push((may_end_at, doubt));
        }
    }

    /// When `count` comes or goes, the one instance goes along, unless a `moved` block names the resource.
    pub fn imply_moves(&mut self, blocks: &[DeclaredBlock], moves: &[Statement]) {
        let mut named: FxHashMap<Option<BlockName>, FxHashSet<Pattern>> = FxHashMap::default();
        for end in moves.iter().flat_map(|moved| [&moved.from, &moved.to]) {
            named.entry(end.block()).or_default().insert(end.whole());
        }
        for block in blocks {
            let depth = block.name.calls.len();
            for index in self.in_block(Some(&block.name)) {
                let address = &self.addresses[index];
                let key = address
                    .steps()
                    .nth(depth)
                    .and_then(|(_, own)| own.key.as_ref());
                let (key, moves) = match (block.repetition, key) {
                    (Repetition::Count, None) => (Some(Key::Index(0)), Answer::Yes),
                    (Repetition::Single, Some(Key::Index(0))) => (None, Answer::Yes),
                    (Repetition::Single, Some(Key::UnknownIndex(_))) => (None, Answer::Maybe),
                    _ => continue,
                };
                let mut ends = named.get(&Some(block.name.clone())).into_iter().flatten();
                if ends.any(|end| end.holds(address) == Answer::Yes) {
                    continue;
                }
                let target = with_key_at(address, depth, key);
                match moves.and(block.implies_moves) {
                    Answer::Yes => self.addresses[index] = target,
                    Answer::Maybe if moves == Answer::Yes => {
                        self.doubt(index, Pattern::exactly(&target), EditDoubt::ImpliedMove);
                    }
                    Answer::Maybe => {
                        self.doubt(index, Pattern::exactly(&target), EditDoubt::UnknownAddress);
                    }
                    Answer::No => {}
                }
            }
        }
    }

    pub fn apply(&mut self, moved: &Statement) {
        let doubt = EditDoubt::MovedOutOfSight;
        if self.arrivals.iter().any(|(at, _)| at.meets(&moved.from)) {
            self.arrivals.push((moved.to.clone(), doubt));
        }
        for index in self.unread_calls_around(&moved.from) {
            self.doubt(index, moved.to.clone(), doubt);
        }
        let mut moving = Vec::new();
        for index in self.in_block(moved.from.block().as_ref()) {
            match moved.from.holds(&self.addresses[index]) {
                Answer::Yes => moving.push(index),
                Answer::Maybe => self.doubt(index, moved.to.clone(), doubt),
                Answer::No => {}
            }
        }
        if moving.is_empty() {
            return;
        }
        let (mut taken, mut may_be_taken) = (FxHashSet::default(), false);
        for index in self.in_block(moved.to.block().as_ref()) {
            let present = &self.addresses[index];
            if moved.to.holds(present) != Answer::No {
                may_be_taken |= !present.is_known();
                taken.extend(extent(moved, present));
            }
        }
        for index in moving {
            let Some(target) = moved.carry(&self.addresses[index]) else {
                continue;
            };
            if may_be_taken {
                self.doubt(index, moved.to.clone(), doubt);
            } else if extent(moved, &target).is_none_or(|extent| !taken.contains(&extent)) {
                self.put(index, target);
            }
        }
    }

    fn put(&mut self, index: usize, target: Address) {
        for block in blocks_around(&self.addresses[index]) {
            self.by_block.entry(block).or_default().remove(&index);
        }
        for block in blocks_around(&target) {
            self.by_block.entry(block).or_default().insert(index);
        }
        self.addresses[index] = target;
    }

    /// The earlier calls that were not followed, and that may have held what a pattern stands for.
    fn unread_calls_around(&self, inside: &Pattern) -> Vec<usize> {
        let mut calls = inside.blocks();
        calls.pop();
        let mut found = Vec::new();
        for call in &calls {
            let is_call_itself = |index: &usize| {
                let address = &self.addresses[*index];
                address.is_call()
                    && address.modules().len() == call.calls.len()
                    && inside.overlaps(address) != Answer::No
            };
            found.extend(self.in_block(Some(call)).into_iter().filter(is_call_itself));
        }
        found
    }

    /// A `removed` block may spare a part of a call that is gone.
    pub fn doubt_calls_around(&mut self, removed: &BlockName) {
        for call in removed.clone().with_calls().iter().rev().skip(1) {
            for index in self.in_block(Some(call)) {
                let address = &self.addresses[index];
                if address.is_call() && address.modules().len() == call.calls.len() {
                    self.doubts.insert(index, EditDoubt::MovedOutOfSight);
                }
            }
        }
    }

    /// Where only one version has the code of a call, what is in it can be neither paired nor told to be new or gone.
    pub fn doubt_half_read_calls(&mut self, program: &Program) {
        let resources = program.resources.iter();
        let unread = resources.filter(|one| one.role == Role::ModuleCall && !one.is_double);
        let unread = unread.map(|call| (&call.address, false));
        let followed = program.calls.iter().map(|call| (&call.address, true));
        for (call, is_followed) in unread.chain(followed) {
            let pattern = Pattern::exactly(call);
            let depth = |modules: &[Instance]| modules.len() == call.modules().len();
            for index in self.in_block(call.block_name().as_ref()) {
                let address = &self.addresses[index];
                if depth(address.modules()) == is_followed && pattern.holds(address) != Answer::No {
                    self.doubt(index, pattern.clone(), EditDoubt::ModuleCall);
                }
            }
        }
    }
}
