//! The `moved` and `removed` blocks that the tool rejects.

use rustc_hash::{FxHashMap, FxHashSet};

use super::order::Order;
use super::pattern::{Pattern, Statement};
use crate::model::{Address, Answer, BlockName, Program};

/// The blocks that they concern.
pub(in crate::plan) fn rejected(program: &Program) -> Vec<BlockName> {
    if program.moves.is_empty() && program.removals.is_empty() {
        return Vec::new();
    }
    let declared = Declared::of(program);
    let mut moves: Vec<Statement> = program.moves.iter().map(Statement::of).collect();
    let mut in_use = program.moves.iter().map(|moved| {
        let (label, calls) = match moved.within.split_last() {
            Some(split) => split,
            None => return true,
        };
        declared.instances.contains_key(&BlockName {
            calls: calls.to_vec(),
            token: Address::MODULE.into(),
            label: label.clone(),
        })
    });
    // The tool looks at a move once for each instance of its module.
    moves.retain(|_| in_use.next() == Some(true));
    let mut invalid = Order::of(&moves).in_cycles;
    let (mut by_source, mut by_target) = (FxHashMap::default(), FxHashMap::default());
    for moved in &moves {
        if declared.forbids(moved) || moved.from == moved.to {
            invalid.push(moved);
        }
        let rivals = [
            by_source.insert(&moved.from, moved),
            by_target.insert(&moved.to, moved),
        ];
        for rival in rivals.into_iter().flatten() {
            if (&rival.from, &rival.to) != (&moved.from, &moved.to) {
                invalid.extend([rival, moved]);
            }
        }
    }
    let ends = invalid.iter().flat_map(|moved| [&moved.from, &moved.to]);
    let removed = program.removals.iter().map(|removal| &removal.from);
    ends.filter_map(Pattern::block)
        .chain(
            removed
                .filter(|from| declared.blocks.contains(from))
                .cloned(),
        )
        .collect()
}

/// What the program is sure to have.
pub(super) struct Declared<'a> {
    blocks: FxHashSet<&'a BlockName>,
    instances: FxHashMap<BlockName, Vec<&'a Address>>,
}

impl<'a> Declared<'a> {
    pub fn of(program: &'a Program) -> Self {
        let resources = program.resources.iter();
        let resources = resources.filter(|one| one.condition.is_none() && !one.is_double);
        let calls = program.calls.iter().filter(|call| call.is_certain);
        let addresses = resources
            .map(|resource| &resource.address)
            .chain(calls.map(|call| &call.address));
        let mut instances: FxHashMap<BlockName, Vec<&Address>> = FxHashMap::default();
        for address in addresses {
            if let Some(block) = address.block_name() {
                instances.entry(block).or_default().push(address);
            }
        }
        Self {
            blocks: program.blocks.iter().map(|block| &block.name).collect(),
            instances,
        }
    }

    /// Its source is still there, or it takes a call for a resource.
    pub fn forbids(&self, moved: &Statement) -> bool {
        self.has(&moved.from) || moved.from.is_of_call() != moved.to.is_of_call()
    }

    fn has(&self, end: &Pattern) -> bool {
        let has_instance = |block: &BlockName| {
            let mut instances = self.instances.get(block).into_iter().flatten();
            instances.any(|address| end.overlaps(address) == Answer::Yes)
        };
        match &end.blocks()[..] {
            [] => false,
            [.., own] if !end.is_whole() => has_instance(own),
            [own] => self.blocks.contains(own),
            [.., call, own] => self.blocks.contains(own) && has_instance(call),
        }
    }
}
