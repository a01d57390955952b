//! Edits that may reach further than pulint follows them.

use rustc_hash::FxHashSet;

use super::Update;
use crate::model::{BlockName, Program, Reason, Unchecked};

/// Which attribute a trigger names is not looked at, so this is a doubt and never a finding.
pub(super) fn triggered(updates: &[Update<'_>]) -> Vec<Unchecked> {
    let edited: FxHashSet<BlockName> = updates
        .iter()
        .filter(|update| update.diff.is_edited)
        .filter_map(|update| update.new.address.block_name())
        .collect();
    let is_triggered = |update: &&Update<'_>| {
        update
            .new
            .options
            .replace_triggered_by
            .iter()
            .any(|block| edited.contains(block))
    };
    let doubt = |update: &Update<'_>| Unchecked {
        span: update.new.span.clone(),
        reason: Reason::Text(format!(
            "an edit to what `replace_triggered_by` names may replace {}",
            update.new.address
        )),
    };
    updates.iter().filter(is_triggered).map(doubt).collect()
}

pub fn edited_outputs(old: &Program, new: &Program) -> Vec<Unchecked> {
    let edited = new.outputs.iter().filter(|(name, output)| {
        old.outputs
            .get(*name)
            .is_some_and(|earlier| !earlier.value.is_same_as(&output.value))
    });
    let reason = |name| {
        format!(
            "the effect of an edit to `{name}` on the module's callers: a module call is not followed"
        )
    };
    edited
        .map(|(name, output)| Unchecked {
            span: output.key_span.clone(),
            reason: Reason::Text(reason(name)),
        })
        .collect()
}
