//! Terraform's `moved` and `removed` blocks, and the moves that it implies. They apply to the old addresses.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Deletion, Earlier, Failure, Risk};
use crate::model::{Address, Answer, BlockName, DeclaredBlock, Key, Move, Program, Repetition};

/// Where an earlier resource is once the moves are applied.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Relocation {
    Stays,
    To(Address),
    /// It or a part of it may go somewhere that is not seen.
    Unclear,
}

/// One for each earlier resource.
pub(super) fn relocations(old: &[Earlier<'_>], program: &Program) -> Vec<Relocation> {
    if program.blocks.is_empty() && program.moves.is_empty() && program.removals.is_empty() {
        return vec![Relocation::Stays; old.len()];
    }
    let mut state = State::of(old);
    state.imply_moves(program);
    let declared = Declared::of(program);
    for moved in Order::of(&program.moves).sorted {
        // The other steps are those that the plan would have without a move that it rejects.
        if !declared.has(Endpoint::source(moved)) {
            state.apply(moved, program);
        }
    }
    for removal in &program.removals {
        if is_in_module(&removal.from) {
            state.doubt_block(&removal.from);
        }
    }
    let mut relocations = Vec::new();
    for (index, address) in state.addresses.into_iter().enumerate() {
        relocations.push(if state.unclear.contains(&index) {
            Relocation::Unclear
        } else if address == *old[index].address {
            Relocation::Stays
        } else {
            Relocation::To(address)
        });
    }
    relocations
}

/// Whether something that [`relocations`] could not follow may end up at this address.
pub(super) fn may_arrive(address: &Address, old: &[Earlier<'_>], program: &Program) -> bool {
    let Some(block) = address.block_name() else {
        return false;
    };
    let had = |block: &BlockName, is_wanted: &dyn Fn(&Address) -> bool| {
        old.iter()
            .any(|earlier| is_wanted(&earlier.address) && is_of(&earlier.address, block))
    };
    let implies_maybe = |declared: &DeclaredBlock| {
        declared.implies_moves == Answer::Maybe && declared.name == block
    };
    if matches!(address.key(), None | Some(Key::Index(0)))
        && program.blocks.iter().any(implies_maybe)
        && had(&block, &|old| {
            matches!(old.key(), None | Some(Key::Index(0)))
        })
    {
        return true;
    }
    let (mut seen, mut pending) = (FxHashSet::default(), vec![block]);
    while let Some(target) = pending.pop() {
        for moved in &program.moves {
            let Some(source) = moved
                .from
                .block_name()
                .filter(|_| is_of(&moved.to, &target))
            else {
                continue;
            };
            let is_unseen = is_in_module(&moved.from) || is_in_module(&moved.to);
            if had(&source, &|old| is_unseen || !old.is_known()) {
                return true;
            }
            if seen.insert(source.clone()) {
                pending.push(source);
            }
        }
    }
    false
}

/// The blocks that a `moved` or `removed` block concerns which the tool rejects.
pub(super) fn rejected(program: &Program) -> Vec<BlockName> {
    if program.moves.is_empty() && program.removals.is_empty() {
        return Vec::new();
    }
    let declared = Declared::of(program);
    let mut invalid = Order::of(&program.moves).in_cycles;
    let (mut by_source, mut by_target) = (FxHashMap::default(), FxHashMap::default());
    for moved in &program.moves {
        let (from, to) = (Endpoint::source(moved), Endpoint::target(moved));
        if declared.has(from) || from == to {
            invalid.push(moved);
        }
        for rival in [by_source.insert(from, moved), by_target.insert(to, moved)] {
            if let Some(rival) =
                rival.filter(|rival| rival.from != moved.from || rival.to != moved.to)
            {
                invalid.extend([rival, moved]);
            }
        }
    }
    let ends = invalid.iter().flat_map(|moved| [&moved.from, &moved.to]);
    let removed = program.removals.iter().map(|removal| &removal.from);
    ends.chain(removed.filter(|from| declared.has_block(from)))
        .filter_map(Address::block_name)
        .collect()
}

/// `address` is where the moves put it. `prevent_destroy` goes away with the block that held it, and guards the
/// instances of a block that stays.
pub(super) fn deletion(old: &Earlier<'_>, address: &Address, program: &Program) -> Deletion {
    let whole = address.with_key(None);
    if let Some(removal) = program.removals.iter().find(|one| one.from == whole) {
        return Deletion {
            risk: None,
            is_retained: !removal.destroys,
        };
    }
    match program
        .blocks
        .iter()
        .find(|block| is_of(address, &block.name))
    {
        Some(block) => Deletion {
            risk: Risk::of(
                Failure::ProtectedInstance,
                block.protect.and(!block.retains),
            ),
            is_retained: block.retains,
        },
        None => Deletion {
            risk: None,
            is_retained: old.retain_on_delete.and(Answer::Maybe),
        },
    }
}

/// What the program is sure to have.
struct Declared<'a> {
    blocks: FxHashSet<&'a BlockName>,
    instances: FxHashSet<&'a Address>,
}

impl<'a> Declared<'a> {
    fn of(program: &'a Program) -> Self {
        let resources = program.resources.iter();
        let certain = resources.filter(|one| one.condition.is_none() && !one.is_double);
        Self {
            blocks: program.blocks.iter().map(|block| &block.name).collect(),
            instances: certain.map(|resource| &resource.address).collect(),
        }
    }

    fn has_block(&self, address: &Address) -> bool {
        let name = address.block_name().filter(|_| !is_in_module(address));
        name.is_some_and(|name| self.blocks.contains(&name))
    }

    fn has(&self, end: Endpoint<'_>) -> bool {
        if end.is_whole {
            self.has_block(end.address)
        } else {
            self.instances.contains(end.address)
        }
    }
}

fn is_in_module(address: &Address) -> bool {
    matches!(address, Address::Block { modules, .. } if !modules.is_empty())
}

/// Whether the block declares the address, or makes the call in which it lies.
fn is_of(address: &Address, block: &BlockName) -> bool {
    let Address::Block {
        modules,
        token,
        instance,
    } = address
    else {
        return false;
    };
    match modules.first() {
        Some(call) => &*block.token == Address::MODULE && call.label == block.label,
        None => *token == block.token && instance.label == block.label,
    }
}

/// One end of a move. If neither end has a key, each stands for a whole block, and otherwise for one instance.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Endpoint<'a> {
    address: &'a Address,
    is_whole: bool,
}

impl<'a> Endpoint<'a> {
    fn of(moved: &Move, address: &'a Address) -> Self {
        Self {
            address,
            is_whole: moved.from.key().is_none() && moved.to.key().is_none(),
        }
    }

    fn source(moved: &'a Move) -> Self {
        Self::of(moved, &moved.from)
    }

    fn target(moved: &'a Move) -> Self {
        Self::of(moved, &moved.to)
    }

    fn lies_within(self, other: Self) -> bool {
        if is_in_module(self.address) && !is_in_module(other.address) {
            return self.address.block_name() == other.address.block_name();
        }
        !self.is_whole && other.is_whole && self.address.with_key(None) == *other.address
    }
}

/// The moves in the order in which the tool applies them.
struct Order<'a> {
    sorted: Vec<&'a Move>,
    in_cycles: Vec<&'a Move>,
}

impl<'a> Order<'a> {
    fn of(moves: &'a [Move]) -> Self {
        let mut by_block: FxHashMap<BlockName, Vec<usize>> = FxHashMap::default();
        for (index, moved) in moves.iter().enumerate() {
            for block in blocks_of(moved) {
                by_block.entry(block).or_default().push(index);
            }
        }
        let mut followers = vec![Vec::new(); moves.len()];
        let mut waits_for = vec![0; moves.len()];
        for (index, moved) in moves.iter().enumerate() {
            for block in blocks_of(moved) {
                for &other in &by_block[&block] {
                    if other != index && comes_after(moved, &moves[other]) {
                        followers[other].push(index);
                        waits_for[index] += 1;
                    }
                }
            }
        }
        let mut sorted: Vec<usize> = (0..moves.len()).filter(|at| waits_for[*at] == 0).collect();
        let mut next = 0;
        while let Some(&index) = sorted.get(next) {
            for &follower in &followers[index] {
                waits_for[follower] -= 1;
                if waits_for[follower] == 0 {
                    sorted.push(follower);
                }
            }
            next += 1;
        }
        let left = moves.iter().zip(waits_for).filter(|(_, waits)| *waits > 0);
        Self {
            sorted: sorted.into_iter().map(|index| &moves[index]).collect(),
            in_cycles: left.map(|(moved, _)| moved).collect(),
        }
    }
}

fn blocks_of(moved: &Move) -> Vec<BlockName> {
    let ends = [&moved.from, &moved.to].into_iter();
    let mut blocks: Vec<BlockName> = ends.filter_map(Address::block_name).collect();
    blocks.dedup();
    blocks
}

/// A move waits for one that fills its source, or that moves a part into or out of what it moves.
fn comes_after(moved: &Move, other: &Move) -> bool {
    let (from, to) = (Endpoint::source(moved), Endpoint::target(moved));
    let (other_from, other_to) = (Endpoint::source(other), Endpoint::target(other));
    if from == other_to {
        return true;
    }
    let only_changes_a_call_s_key = &**moved.from.token() == Address::MODULE
        && moved.from.with_key(None) == moved.to.with_key(None);
    let is_nested = from.lies_within(other_to)
        || to.lies_within(other_to)
        || other_from.lies_within(from)
        || other_to.lies_within(from);
    is_nested && !only_changes_a_call_s_key
}

/// The earlier resources, while they are moved.
struct State {
    addresses: Vec<Address>,
    /// By the address of their block without a key.
    by_block: FxHashMap<Address, Vec<usize>>,
    unclear: FxHashSet<usize>,
}

impl State {
    fn of(old: &[Earlier<'_>]) -> Self {
        let mut by_block: FxHashMap<Address, Vec<usize>> = FxHashMap::default();
        for (index, earlier) in old.iter().enumerate() {
            if earlier.resource.is_none_or(|resource| !resource.is_double) {
                let block = earlier.address.with_key(None);
                by_block.entry(block).or_default().push(index);
            }
        }
        Self {
            addresses: old.iter().map(|one| (*one.address).clone()).collect(),
            by_block,
            unclear: FxHashSet::default(),
        }
    }

    fn instances(&self, block: &Address) -> &[usize] {
        let found = self.by_block.get(&block.with_key(None));
        found.map_or(&[], Vec::as_slice)
    }

    fn find(&self, address: &Address) -> Option<usize> {
        let mut instances = self.instances(address).iter().copied();
        instances.find(|index| self.addresses[*index] == *address)
    }

    /// When `count` comes or goes, the one instance goes along, unless a `moved` block names the resource.
    fn imply_moves(&mut self, program: &Program) {
        let ends = program.moves.iter().flat_map(|one| [&one.from, &one.to]);
        let named: FxHashSet<Address> = ends.map(|end| end.with_key(None)).collect();
        for block in &program.blocks {
            let single = block.name.address();
            let first = single.with_key(Some(Key::Index(0)));
            let (from, to) = match block.repetition {
                _ if named.contains(&single) => continue,
                Repetition::Count => (single, first),
                Repetition::Single => (first, single),
                Repetition::ForEach => continue,
            };
            if block.repetition == Repetition::Single {
                self.doubt_unknown_keys(&from);
            }
            match (self.find(&from), block.implies_moves) {
                (Some(index), Answer::Yes) => self.addresses[index] = to,
                (Some(index), Answer::Maybe) => {
                    self.unclear.insert(index);
                }
                _ => {}
            }
        }
    }

    fn apply(&mut self, moved: &Move, program: &Program) {
        if is_in_module(&moved.from) {
            return self.doubt_block(&moved.from);
        }
        let is_whole = Endpoint::source(moved).is_whole;
        let moving: Vec<usize> = if is_whole {
            self.instances(&moved.from).to_vec()
        } else {
            self.doubt_unknown_keys(&moved.from);
            self.find(&moved.from).into_iter().collect()
        };
        if is_in_module(&moved.to) {
            // If the call is not declared either, they are deleted like any others.
            if program
                .blocks
                .iter()
                .any(|block| is_of(&moved.to, &block.name))
            {
                self.unclear.extend(moving);
            }
            return;
        }
        // Where the target is taken, the move is dropped. The instances of a module call move one by one.
        let moves_as_one = is_whole && &**moved.from.token() != Address::MODULE;
        let present = self.instances(&moved.to);
        let may_be_taken = present
            .iter()
            .any(|index| !self.addresses[*index].is_known());
        if may_be_taken && !(is_whole && moved.from == moved.to) {
            self.unclear.extend(moving);
            return;
        }
        if moves_as_one && !present.is_empty() {
            return;
        }
        for index in moving {
            let mut target = moved.to.clone();
            if is_whole {
                target = target.with_key(self.addresses[index].key().cloned());
            }
            if moves_as_one || self.find(&target).is_none() {
                self.put(index, target);
            }
        }
    }

    fn put(&mut self, index: usize, target: Address) {
        if let Some(left) = self.by_block.get_mut(&self.addresses[index].with_key(None)) {
            left.retain(|other| *other != index);
        }
        let block = self.by_block.entry(target.with_key(None));
        block.or_default().push(index);
        self.addresses[index] = target;
    }

    /// For the call that an address lies in.
    fn doubt_block(&mut self, inside: &Address) {
        if let Some(call) = inside.block_name() {
            let instances = self.instances(&call.address()).to_vec();
            self.unclear.extend(instances);
        }
    }

    /// An instance whose key is not known may be the one that is meant.
    fn doubt_unknown_keys(&mut self, meant: &Address) {
        for index in self.instances(meant).to_vec() {
            let may_be_meant = match (self.addresses[index].key(), meant.key()) {
                (Some(Key::UnknownIndex(_)), Some(Key::Index(_))) => true,
                (Some(Key::Text(_)), Some(Key::Text(_))) => !self.addresses[index].is_known(),
                _ => false,
            };
            if may_be_meant {
                self.unclear.insert(index);
            }
        }
    }
}
