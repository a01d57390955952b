//! The order in which the tool applies moves.

use rustc_hash::FxHashMap;

use super::pattern::Statement;
use crate::model::BlockName;

pub(super) struct Order<'a> {
    pub sorted: Vec<&'a Statement>,
    pub in_cycles: Vec<&'a Statement>,
}

impl<'a> Order<'a> {
    pub fn of(moves: &'a [Statement]) -> Self {
        let mut followers = vec![Vec::new(); moves.len()];
        let mut waits_for = vec![0; moves.len()];
        for (one, other) in related(moves) {
            for (later, earlier) in [(one, other), (other, one)] {
                if comes_after(&moves[later], &moves[earlier]) {
                    followers[earlier].push(later);
                    waits_for[later] += 1;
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

/// The pairs in which one move has an end at or inside the block of an end of the other.
fn related(moves: &[Statement]) -> Vec<(usize, usize)> {
    let mut by_block: FxHashMap<BlockName, Vec<usize>> = FxHashMap::default();
    for (index, moved) in moves.iter().enumerate() {
        let mut blocks: Vec<_> = moved
            .from
            .block()
            .into_iter()
            .chain(moved.to.block())
            .collect();
        blocks.dedup();
        for block in blocks {
            by_block.entry(block).or_default().push(index);
        }
    }
    let mut pairs = Vec::new();
    for (index, moved) in moves.iter().enumerate() {
        let mut blocks = [moved.from.blocks(), moved.to.blocks()].concat();
        blocks.dedup();
        for &other in blocks
            .iter()
            .filter_map(|block| by_block.get(block))
            .flatten()
        {
            let is_linked = comes_after(moved, &moves[other]) || comes_after(&moves[other], moved);
            if other != index && is_linked {
                pairs.push((index, other));
            }
        }
    }
    pairs
}

/// A move waits for one that fills its source, or that moves a part into or out of what it moves.
fn comes_after(moved: &Statement, other: &Statement) -> bool {
    if moved.from.may_equal(&other.to) {
        return true;
    }
    let is_nested = moved.from.lies_within(&other.to)
        || moved.to.lies_within(&other.to)
        || other.from.lies_within(&moved.from)
        || other.to.lies_within(&moved.from);
    is_nested && !moved.only_changes_keys_of_calls()
}
