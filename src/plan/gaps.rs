//! Code that was passed over and may hide a change, so that a resource which seems to be new or gone may be neither.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Before;
use crate::model::{Gap, GapChange, Program, Reason, Symbol, Unchecked, Unread, UnreadKind};
use crate::source::Span;

#[derive(Default)]
pub(super) struct Gaps {
    entries: Vec<Unchecked>,
    hides_old: bool,
    hides_new: bool,
    /// Every file that was reached was read, and evaluated to its end.
    pub is_all_evaluated: bool,
}

/// Whether code that was passed over may declare resources.
pub fn may_lack_resources(program: &Program) -> bool {
    let mut gaps = Gaps::default();
    gaps.list_all(program);
    gaps.hides_new
}

impl Gaps {
    pub fn find(before: &Before<'_>, after: &Program) -> Self {
        let is_evaluated = |program: &Program| program.problems.is_empty() && !program.is_truncated;
        let mut gaps = Self {
            is_all_evaluated: before.program.is_none_or(is_evaluated) && is_evaluated(after),
            ..Self::default()
        };
        match before.program {
            Some(old) => {
                gaps.compare_stops(old, after);
                gaps.compare_unread(&old.unread, &after.unread);
                gaps.compare_versions(old, after);
                gaps.compare_settings(old, after);
            }
            None => gaps.list_all(after),
        }
        Unchecked::sort(&mut gaps.entries);
        Unchecked::dedup(&mut gaps.entries);
        gaps
    }

    /// A resource that seems to be new may have been there.
    pub fn may_hide_old(&self) -> bool {
        self.hides_old
    }

    /// A resource that seems to be gone may still be there.
    pub fn may_hide_new(&self) -> bool {
        self.hides_new
    }

    pub fn into_entries(self) -> Vec<Unchecked> {
        self.entries
    }

    fn add(&mut self, span: &Span, gap: Gap) {
        self.entries
            .push(Unchecked::new(span.clone(), Reason::Gap(gap)));
    }

    /// With a state for the base, any resource in it may be one that unread code declares.
    fn list_all(&mut self, program: &Program) {
        self.entries = stops_in(program);
        for unread in &program.unread {
            if unread.kind.may_declare() {
                self.add(&unread.span, Gap::Uncompared);
            }
        }
        self.hides_new = !self.entries.is_empty();
    }

    fn compare_stops(&mut self, old: &Program, new: &Program) {
        let (old, new) = (stops_in(old), stops_in(new));
        let key = |entry: &Unchecked| (entry.span.file.path.clone(), entry.reason.to_string());
        let [old_keys, new_keys]: [FxHashSet<_>; 2] =
            [&old, &new].map(|entries| entries.iter().map(key).collect());
        // What is called in a module that neither version finds is compared like any unread call.
        let is_import = |entry: &Unchecked| matches!(entry.reason, Reason::UnresolvedImport(_));
        for entry in old {
            let is_in_both = new_keys.contains(&key(&entry));
            self.hides_old |= !(is_in_both && is_import(&entry));
            if !is_in_both {
                self.entries.push(entry);
            }
        }
        for entry in new {
            self.hides_new |= !(is_import(&entry) && old_keys.contains(&key(&entry)));
            self.entries.push(entry);
        }
    }

    fn compare_unread(&mut self, old: &[Unread], new: &[Unread]) {
        let (removed, added) = (unmatched(old, new), unmatched(new, old));
        let subject = |unread: &&Unread| (unread.kind, unread.subject);
        let [removed_subjects, added_subjects]: [FxHashSet<_>; 2] =
            [&removed, &added].map(|side| side.iter().map(subject).collect());
        for unread in &added {
            self.hides_new |= unread.kind.may_declare();
            let change = if removed_subjects.contains(&subject(unread)) {
                GapChange::Edited
            } else {
                GapChange::Added
            };
            self.add(&unread.span, Gap::Changed(unread.kind, change));
        }
        for unread in &removed {
            self.hides_old |= unread.kind.may_declare();
            if unread.kind != UnreadKind::Throw && !added_subjects.contains(&subject(unread)) {
                self.add(&unread.span, Gap::Changed(unread.kind, GapChange::Removed));
            }
        }
    }

    fn compare_versions(&mut self, old: &Program, new: &Program) {
        let mut versions = FxHashMap::default();
        for package in &old.unread_packages {
            versions.insert(&package.name, &package.version);
        }
        for package in &new.unread_packages {
            if versions
                .get(&package.name)
                .is_some_and(|version| **version != package.version)
            {
                self.add(&package.span, Gap::PackageVersion(package.name.clone()));
                (self.hides_old, self.hides_new) = (true, true);
            }
        }
    }

    /// A setting is no home for a resource that the program's own code ceases to declare, so it hides none.
    fn compare_settings(&mut self, old: &Program, new: &Program) {
        if old.unread_packages.is_empty() || new.unread_packages.is_empty() {
            return;
        }
        let mut earlier = FxHashMap::default();
        for setting in &old.open_settings {
            earlier.insert(&setting.key, setting);
        }
        for setting in &new.open_settings {
            let was_settled = earlier
                .remove(&setting.key)
                .is_some_and(|old| old.is_read || old.symbol == setting.symbol);
            if !was_settled && !setting.is_read {
                self.add(&setting.span, Gap::Setting(setting.key.clone()));
            }
        }
        for setting in earlier.into_values().filter(|setting| !setting.is_read) {
            self.add(&setting.span, Gap::Setting(setting.key.clone()));
        }
    }
}

/// Those of `side` that `other` does not have as often.
fn unmatched<'u>(side: &'u [Unread], other: &[Unread]) -> Vec<&'u Unread> {
    let mut counts: FxHashMap<Symbol, usize> = FxHashMap::default();
    for unread in other {
        *counts.entry(unread.symbol).or_default() += 1;
    }
    let mut left = Vec::new();
    for unread in side {
        match counts.get_mut(&unread.symbol) {
            Some(count) if *count > 0 => *count -= 1,
            _ => left.push(unread),
        }
    }
    left
}

/// The places where the evaluation could not go on, so that not even a symbol stands for what lies behind them.
fn stops_in(program: &Program) -> Vec<Unchecked> {
    let mut stops = Vec::new();
    for problem in &program.problems {
        stops.push(Unchecked::new(
            problem.span.clone(),
            Reason::Unreadable(problem.cause.clone()),
        ));
    }
    for entry in &program.unchecked {
        if may_hide_resources(&entry.reason) {
            stops.push(entry.clone());
        }
    }
    stops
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
