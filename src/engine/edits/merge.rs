//! Makes one report of the findings of a project's stacks.

use std::collections::BTreeMap;

use super::Edits;
use crate::model::finding::{Finding, Rule};

pub(super) struct StackEdits {
    pub stack: String,
    pub edits: Edits,
}

/// One finding for all the stacks that share it, which names them unless it holds for every one of several.
pub(super) fn merge_stacks(by_stack: Vec<StackEdits>) -> Edits {
    let count = by_stack.len();
    let mut shared: BTreeMap<_, Finding> = BTreeMap::new();
    let mut merged = Edits::default();
    for StackEdits { stack, mut edits } in by_stack {
        let mut seen: BTreeMap<_, usize> = BTreeMap::new();
        for mut finding in std::mem::take(&mut edits.findings) {
            let key = (finding.span.clone(), finding.rule, finding.severity);
            let nth = seen
                .entry(key.clone())
                .and_modify(|nth| *nth += 1)
                .or_default();
            let mut own = std::mem::take(&mut finding.edits);
            for edit in &mut own {
                edit.stack = Some(stack.clone());
            }
            let finding = shared.entry((key, *nth)).or_insert(finding);
            finding.stacks.push(stack.clone());
            finding.edits.append(&mut own);
        }
        merged = merged.merge(edits);
    }
    for mut finding in shared.into_values() {
        match &finding.stacks[..] {
            _ if finding.rule == Rule::UnreadableFile => finding.stacks.clear(),
            [only] => finding.message = format!("in stack {only}, {}", finding.message),
            stacks if stacks.len() < count => {
                finding.message = format!("in stacks {}, {}", stacks.join(", "), finding.message)
            }
            _ => finding.stacks.clear(),
        }
        merged.findings.push(finding);
    }
    merged
}
