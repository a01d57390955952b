//! Code that may hide resources, so that one which seems to be new or gone may be neither.

use super::Before;
use crate::model::{Program, Reason, Unchecked};

pub(super) struct Gaps {
    before: Vec<Unchecked>,
    after: Vec<Unchecked>,
    /// Every file that was reached was read, and evaluated to its end.
    pub is_all_evaluated: bool,
}

impl Gaps {
    pub fn find(before: &Before<'_>, after: &Program) -> Self {
        let is_evaluated = |program: &Program| program.problems.is_empty() && !program.is_truncated;
        Self {
            before: before.program.map(gaps_in).unwrap_or_default(),
            after: gaps_in(after),
            is_all_evaluated: before.program.is_none_or(is_evaluated) && is_evaluated(after),
        }
    }

    /// A resource that seems to be new may have been there.
    pub fn may_hide_old(&self) -> bool {
        !self.before.is_empty()
    }

    /// A resource that seems to be gone may still be there.
    pub fn may_hide_new(&self) -> bool {
        !self.after.is_empty()
    }

    pub fn into_entries(mut self) -> Vec<Unchecked> {
        self.before.append(&mut self.after);
        self.before
    }
}

fn gaps_in(program: &Program) -> Vec<Unchecked> {
    let mut gaps = Vec::new();
    for problem in &program.problems {
        gaps.push(Unchecked::new(
            problem.span.clone(),
            Reason::Unreadable(problem.cause.clone()),
        ));
    }
    for entry in &program.unchecked {
        if may_hide_resources(&entry.reason) {
            gaps.push(entry.clone());
        }
    }
    gaps
}

/// Every reason is taken to, but those that are known to concern something else.
fn may_hide_resources(reason: &Reason) -> bool {
    !matches!(
        reason,
        Reason::NotAList { .. }
            | Reason::EntryNotText { .. }
            | Reason::UnknownPath { .. }
            | Reason::UnknownOptions(_)
            | Reason::StrayOption(_)
            | Reason::ResourcesNotRead
    )
}
