//! Terraform's `moved` and `removed` blocks, and the moves that it implies. They apply to the old addresses.

mod moving;
mod order;
mod pattern;
mod validity;

use self::moving::Moving;
use self::order::Order;
use self::pattern::Pattern;
pub(super) use self::pattern::Statement;
use self::validity::Declared;
pub(super) use self::validity::rejected;
use super::{Deletion, Earlier, Failure, Risk};
use crate::model::{Address, Answer, EditDoubt, Program};

/// Where an earlier resource is once the moves are applied.
struct Relocation {
    to: Option<Address>,
    /// It or a part of it may go somewhere else.
    doubt: Option<EditDoubt>,
}

#[derive(Default)]
pub(super) struct Relocations {
    /// One for each earlier resource, or none if all stay.
    each: Vec<Relocation>,
    /// Where the doubtful ones may end up.
    arrivals: Vec<(Pattern, EditDoubt)>,
}

impl Relocations {
    pub fn of(old: &[Earlier<'_>], program: &Program) -> Self {
        if program.blocks.is_empty() && program.moves.is_empty() && program.removals.is_empty() {
            return Self::default();
        }
        let moves: Vec<Statement> = program.moves.iter().map(Statement::of).collect();
        let mut moving = Moving::of(old);
        moving.imply_moves(&program.blocks, &moves);
        if !moves.is_empty() {
            let declared = Declared::of(program);
            for moved in Order::of(&moves).sorted {
                // The other steps are those that the plan would have without a move that it rejects.
                if !declared.forbids(moved) {
                    moving.apply(moved);
                }
            }
        }
        for removal in &program.removals {
            moving.doubt_calls_around(&removal.from);
        }
        moving.doubt_half_read_calls(program);
        moving.finish(old)
    }

    pub fn address_of<'r>(&'r self, index: usize, earlier: &'r Earlier<'_>) -> &'r Address {
        let moved = self.each.get(index).and_then(|one| one.to.as_ref());
        moved.unwrap_or(&earlier.address)
    }

    pub fn doubt_about(&self, index: usize) -> Option<EditDoubt> {
        self.each.get(index)?.doubt
    }

    /// Why something that could not be followed may end up at this address.
    pub fn may_arrive(&self, address: &Address) -> Option<EditDoubt> {
        let mut arrivals = self.arrivals.iter();
        let (_, doubt) = arrivals.find(|(at, _)| at.overlaps(address) != Answer::No)?;
        Some(*doubt)
    }
}

/// `address` is where the moves put it. `prevent_destroy` goes away with the block that held it, and guards the
/// instances of a block that stays.
pub(super) fn deletion(old: &Earlier<'_>, address: &Address, program: &Program) -> Deletion {
    if let Some(removal) = program.removals.iter().find(|one| one.from.holds(address)) {
        return Deletion {
            risk: None,
            is_retained: !removal.destroys,
        };
    }
    let name = address.block_name();
    match program
        .blocks
        .iter()
        .find(|block| Some(&block.name) == name.as_ref())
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
