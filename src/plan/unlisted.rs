//! What a Terraform plan does, or may, that no step shows.

use rustc_hash::FxHashSet;

use super::moves::Statement;
use super::{Action, Step, lifecycle};
use crate::model::{Address, EditDoubt, FoundationKind, Gap, Program, Reason, Role, Unchecked};

pub(super) fn gaps(steps: &[Step<'_>], old: Option<&Program>, program: &Program) -> Vec<Unchecked> {
    let mut gaps = changed_calls(steps);
    if let Some(old) = old {
        gaps.extend(edited_foundations(old, program));
        gaps.extend(new_history_inside_calls(old, program));
    }
    gaps.extend(program.unread_modules.iter().cloned());
    gaps.extend(rejected_without_instances(steps, program));
    gaps
}

/// The steps take the state and the providers to be the same ones.
fn edited_foundations(old: &Program, new: &Program) -> Vec<Unchecked> {
    let mut gaps = Vec::new();
    for (one, others) in [(new, old), (old, new)] {
        for own in &one.foundations {
            let is_edited = match others
                .foundations
                .iter()
                .find(|other| other.kind == own.kind)
            {
                Some(other) => other.symbol != own.symbol && std::ptr::eq(one, new),
                None => own.kind == FoundationKind::UnreadSource,
            };
            if is_edited {
                gaps.push(Unchecked::new(own.span.clone(), reason_for(&own.kind)));
            }
        }
    }
    gaps
}

fn reason_for(edited: &FoundationKind) -> Reason {
    match edited {
        FoundationKind::Backend => Reason::EditedProjectKey("backend"),
        FoundationKind::ProviderSource(name) => Reason::Gap(Gap::ProviderSource(name.clone())),
        FoundationKind::ModuleVersion(call) => Reason::EditedPackage(call.to_string()),
        FoundationKind::Wrapper => Reason::EditedWrapper,
        FoundationKind::UnreadSource => Reason::UnreadSource,
    }
}

/// A move to an address that the module does not declare deletes the object.
fn new_history_inside_calls(old: &Program, new: &Program) -> Vec<Unchecked> {
    let calls = new
        .resources
        .iter()
        .filter(|one| one.role == Role::ModuleCall);
    let calls: Vec<&Address> = calls.map(|call| &call.address).collect();
    let mut gaps = Vec::new();
    if calls.is_empty() {
        return gaps;
    }
    let earlier: FxHashSet<Statement> = old.moves.iter().map(Statement::of).collect();
    for moved in &new.moves {
        let statement = Statement::of(moved);
        if !earlier.contains(&statement) && calls.iter().any(|call| statement.reaches_into(call)) {
            gaps.push(Unchecked::new(moved.span.clone(), Reason::UnseenMove));
        }
    }
    for removal in &new.removals {
        let mut around = removal.from.clone().with_calls();
        around.pop();
        let is_around =
            |call: &&Address| call.block_name().is_some_and(|call| around.contains(&call));
        if old.removals.iter().all(|one| one.from != removal.from) && calls.iter().any(is_around) {
            gaps.push(Unchecked::new(removal.span.clone(), Reason::UnseenMove));
        }
    }
    gaps
}

/// The resources inside a call that is not followed are not listed.
fn changed_calls(steps: &[Step<'_>]) -> Vec<Unchecked> {
    let mut gaps = Vec::new();
    for step in steps {
        let Some(call) = step.new.or(step.old.and_then(|old| old.resource)) else {
            continue;
        };
        let reason = match &step.action {
            _ if call.role != Role::ModuleCall => continue,
            Action::Same | Action::Move { .. } => continue,
            Action::Unknown(reason) => reason.clone(),
            _ => Reason::Edit {
                address: step.address.clone(),
                doubt: EditDoubt::ModuleCall,
            },
        };
        let place = step.entry_place().unwrap_or_else(|| call.span.clone());
        gaps.push(Unchecked::new(place, reason));
    }
    gaps
}

/// The tool rejects a move even of a block that has no instance to fail at.
fn rejected_without_instances(steps: &[Step<'_>], program: &Program) -> Vec<Unchecked> {
    let Some(first) = program.blocks.first() else {
        return Vec::new();
    };
    let rejected = lifecycle::of(&first.name.address()).rejected_moves(program);
    if rejected.is_empty() {
        return Vec::new();
    }
    let mut left: FxHashSet<_> = rejected.into_iter().collect();
    left.retain(|block| !steps.iter().any(|step| block.holds(step.address)));
    let mut gaps = Vec::new();
    for block in program.blocks.iter().filter(|one| left.contains(&one.name)) {
        let reason = Reason::Edit {
            address: block.name.address(),
            doubt: EditDoubt::MayFail,
        };
        gaps.push(Unchecked::new(block.span.clone(), reason));
    }
    gaps
}
