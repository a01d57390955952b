//! What Terraform and OpenTofu do in their own way.

use super::earlier::Earlier;
use super::lifecycle::{Lifecycle, Parents};
use crate::model::{Address, Key, Move, Program, Resource};

pub(super) struct Terraform;

impl Lifecycle for Terraform {
    /// By chains of `moved` blocks, and by the move that is implied when `count` comes or goes.
    fn former_addresses(
        &self,
        resource: &Resource,
        _: Option<Parents<'_>>,
        _: &[Earlier<'_>],
        program: &Program,
    ) -> Vec<Address> {
        if !resource.address.is_known() {
            return Vec::new();
        }
        let mut chain = vec![resource.address.clone()];
        // Moves may form a cycle, so the chain is followed no further than there are moves.
        for at in 0..=program.moves.len() {
            let Some(address) = chain.get(at).cloned() else {
                break;
            };
            chain.extend(
                program
                    .moves
                    .iter()
                    .filter_map(|moved| undo(moved, &address)),
            );
        }
        let mut addresses = Vec::new();
        for address in chain {
            let implied = implied_move(&address);
            addresses.push(address);
            addresses.extend(implied);
        }
        addresses
    }

    fn may_have_other_addresses(&self, resource: &Resource, program: &Program) -> bool {
        let address = &resource.address;
        let is_moved_here = |moved: &Move| moved.to.with_key(None) == address.with_key(None);
        let removes_its_type = program
            .removals
            .iter()
            .filter_map(|removal| removal.from.block_name())
            .any(|block| block.token == *address.token());
        resource.options.may_have_other_aliases
            || removes_its_type
            // The index may be 0.
            || matches!(address.key(), Some(Key::UnknownIndex(_)))
            || (!address.is_known() && program.moves.iter().any(is_moved_here))
    }

    fn is_moved_away(&self, address: &Address, program: &Program) -> bool {
        program
            .moves
            .iter()
            .any(|moved| covers(&moved.from, address))
    }
}

/// Whether `written` names this instance, or the whole of its block.
fn covers(written: &Address, address: &Address) -> bool {
    written == address
        || (address.key().is_some()
            && written.token() == address.token()
            && *written == address.with_key(None))
}

/// Where the move takes `address` from, if it leads there.
fn undo(moved: &Move, address: &Address) -> Option<Address> {
    if moved.to == *address {
        return Some(moved.from.clone());
    }
    if !covers(&moved.to, address) {
        return None;
    }
    match (moved.from.key(), address.key()) {
        (None, key) => Some(moved.from.with_key(key.cloned())),
        (Some(_), Some(Key::Index(0))) => Some(moved.from.clone()),
        (Some(_), _) => None,
    }
}

fn implied_move(address: &Address) -> Option<Address> {
    match address.key() {
        None => Some(address.with_key(Some(Key::Index(0)))),
        Some(Key::Index(0)) => Some(address.with_key(None)),
        Some(_) => None,
    }
}
