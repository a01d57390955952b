//! What Terraform and OpenTofu do in their own way.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lifecycle::{Lifecycle, Parents};
use super::{Action, Cause, Deletion, Earlier, Failure, Order, Resize, Risk, Step};
use crate::model::{
    Address, Answer, BlockName, CliVersion, Key, Move, PathEntry, Program, Reason, Resource,
    Unchecked, Value,
};
use crate::path::{self, PropertyPath};
use crate::schema::Fit;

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

    fn is_moved_here(&self, address: &Address, program: &Program) -> bool {
        program.moves.iter().any(|moved| covers(&moved.to, address))
    }

    fn is_taken_apart(&self, address: &Address, program: &Program) -> bool {
        let moved = program.moves.iter().map(|moved| &moved.from);
        let removed = program.removals.iter().map(|removal| &removal.from);
        moved.chain(removed).any(|from| {
            matches!(from, Address::Block { modules, .. } if !modules.is_empty())
                && from.block_name() == address.block_name()
        })
    }

    fn converts(&self, from: &Address, to: &Address) -> bool {
        from.token() != to.token()
    }

    fn implicit_action(&self, _: &Address) -> Option<Action> {
        None
    }

    /// The configuration is validated whether or not anything is edited.
    fn invalid_paths<'a>(&self, resource: &'a Resource, _: Answer) -> Vec<Cause<'a>> {
        let mut causes = Vec::new();
        for entry in &resource.options.paths {
            if let Some(risk) = Risk::of(Failure::InvalidPath, rejects(resource, entry)) {
                causes.push(Cause::BadPath(entry, risk));
            }
        }
        causes
    }

    /// An attribute of an untyped object that only one side has is left alone, unless it is written as a key.
    fn passes_over(
        &self,
        resource: &Resource,
        entry: &PathEntry,
        inputs: [&Value; 2],
        _: &CliVersion,
    ) -> bool {
        let Ok(path) = &entry.path else {
            return false;
        };
        !entry.text.contains('"')
            && resource
                .found()
                .is_some_and(|found| found.schema.is_untyped(path))
            && inputs.iter().any(|side| side.has(&path.0) == Answer::No)
    }

    /// A key is ignored also when its whole map comes or goes.
    fn may_ignore_parent(&self, ignored: &PropertyPath, edited: &PropertyPath) -> bool {
        matches!(ignored.0.get(edited.0.len()..), Some([path::Step::Key(_)]))
    }

    fn pairs_by_position(&self, _: &CliVersion) -> bool {
        true
    }

    fn fails_on_resize(&self, _: &Resize<'_>, _: &CliVersion) -> Answer {
        Answer::No
    }

    fn fails_on_inapplicable(&self, _: &CliVersion) -> Answer {
        Answer::No
    }

    fn order(&self, resource: &Resource) -> Order {
        match resource.options.delete_before_replace {
            Answer::Yes => Order::DeleteFirst,
            Answer::No => Order::CreateFirst,
            Answer::Maybe => Order::Unknown,
        }
    }

    /// The state keeps no such flag.
    fn forbids_replacement(&self, _: &Earlier<'_>, new: &Resource) -> Answer {
        new.options.protect
    }

    /// `prevent_destroy` goes away with the block that held it, and guards the instances of a block that stays.
    fn deletion(
        &self,
        old: &Earlier<'_>,
        sibling: Option<&Resource>,
        program: &Program,
    ) -> Deletion {
        let removal = program
            .removals
            .iter()
            .find(|removal| covers(&removal.from, &old.address));
        if let Some(removal) = removal {
            return Deletion {
                risk: None,
                is_retained: !removal.destroys,
            };
        }
        let is_protected = match sibling {
            Some(sibling) => sibling.options.protect,
            // A block that has no instance left cannot be told from one that is gone.
            None => old.protect.and(Answer::Maybe),
        };
        Deletion {
            risk: Risk::of(Failure::ProtectedInstance, is_protected),
            is_retained: Answer::No,
        }
    }
}

/// A table may be of another version than the provider's, so only a path that cannot be read is sure to be rejected.
fn rejects(resource: &Resource, entry: &PathEntry) -> Answer {
    let Ok(path) = &entry.path else {
        return Answer::Yes;
    };
    let Some(found) = resource.found() else {
        return Answer::No;
    };
    match found.schema.fit(path) {
        Fit::Input(trail) if trail.into_sets.is_empty() && entry.slip.is_none() => Answer::No,
        Fit::OutputOnly => Answer::No,
        Fit::Input(_) | Fit::Miss(_) => Answer::Maybe,
    }
}

/// The blocks of the steps that `is_wanted` picks, if any block has a trigger.
fn watched_blocks(
    steps: &[Step<'_>],
    is_wanted: impl Fn(&Step<'_>) -> bool,
) -> FxHashSet<BlockName> {
    if steps.iter().all(|step| triggers(step).is_empty()) {
        return FxHashSet::default();
    }
    steps
        .iter()
        .filter(|step| is_wanted(step))
        .filter_map(|step| step.address.block_name())
        .collect()
}

/// Only the first instance of a block carries them.
fn triggers<'a>(step: &Step<'a>) -> &'a [BlockName] {
    step.new
        .map_or(&[], |new| &new.options.replace_triggered_by)
}

/// Which attribute `replace_triggered_by` names is not looked at, so an edit to its block is only a doubt.
pub(super) fn list_triggers(steps: &[Step<'_>], unchecked: &mut Vec<Unchecked>) {
    let edited = watched_blocks(steps, |step| step.is_edited());
    for step in steps {
        if let (Some(_), Some(new)) = (step.old, step.new)
            && triggers(step).iter().any(|block| edited.contains(block))
        {
            unchecked.push(Unchecked::new(
                new.span.clone(),
                Reason::Triggered(new.address.clone()),
            ));
        }
    }
}

/// Makes unknown each instance of a block whose trigger may fire. Tells whether any was known until now.
pub(super) fn fire_triggers(steps: &mut [Step<'_>], may_fire: impl Fn(&Step<'_>) -> bool) -> bool {
    let changed = watched_blocks(steps, may_fire);
    let mut fired = FxHashMap::default();
    for step in steps.iter() {
        if let Some(trigger) = triggers(step).iter().find(|block| changed.contains(block)) {
            fired.insert(step.address.block_name(), trigger);
        }
    }
    if fired.is_empty() {
        return false;
    }
    let mut has_fired = false;
    for step in steps {
        if matches!(
            step.action,
            Action::Same | Action::Move { .. } | Action::Update
        ) && let Some(trigger) = fired.get(&step.address.block_name())
        {
            step.causes.push(Cause::Trigger((*trigger).clone()));
            step.action = Action::Unknown(Reason::Triggered(step.address.clone()));
            has_fired = true;
        }
    }
    has_fired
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
