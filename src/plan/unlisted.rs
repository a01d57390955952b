//! What a Terraform plan does, or may, that no step shows.

use rustc_hash::FxHashSet;

use super::{Action, Step, lifecycle};
use crate::model::{EditDoubt, FoundationKind, Gap, Program, Reason, Role, Unchecked};

pub(super) fn gaps(steps: &[Step<'_>], old: Option<&Program>, program: &Program) -> Vec<Unchecked> {
    let mut gaps = changed_calls(steps);
    if let Some(old) = old {
        gaps.extend(edited_foundations(old, program));
    }
    gaps.extend(rejected_without_instances(steps, program));
    gaps
}

/// The steps take the state and the providers to be the same ones.
fn edited_foundations(old: &Program, new: &Program) -> Vec<Unchecked> {
    let mut gaps = Vec::new();
    for now in &new.foundations {
        let earlier = old.foundations.iter().find(|one| one.kind == now.kind);
        if earlier.is_none_or(|earlier| earlier.symbol == now.symbol) {
            continue;
        }
        let reason = match &now.kind {
            FoundationKind::Backend => Reason::EditedProjectKey("backend"),
            FoundationKind::ProviderSource(name) => Reason::Gap(Gap::ProviderSource(name.clone())),
        };
        gaps.push(Unchecked::new(now.span.clone(), reason));
    }
    gaps
}

/// The resources inside a module call are not listed.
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
    for block in steps.iter().filter_map(|step| step.address.block_name()) {
        left.remove(&block);
    }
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
