//! What Pulumi deletes ahead of a resource that is deleted before it is made again. It reads only the earlier version.

use std::cell::LazyCell;

use super::listed::{Consequence, Extent, consequence_of};
use super::progress::{Progress, Provision};
use super::{Earlier, lifecycle};
use crate::model::{Answer, CliVersion, OptionName, Resource, Source};
use crate::path::{PropertyPath, Step};

/// How many resources that have no step yet are followed for one answer.
const MAX_FOLLOWED: usize = 64;

#[derive(Clone, Copy)]
pub(super) struct Condemnation {
    /// The index of the program's resource that takes this one with it.
    pub by: usize,
    pub is_certain: bool,
    /// Whether what depends on this one has to go too.
    pub spreads: Answer,
}

impl Progress<'_, '_> {
    /// By the resources that are decided so far.
    pub(super) fn condemnation(&self, old: &Earlier<'_>) -> Option<Condemnation> {
        if !self.has_deleted_first
            || !lifecycle::of(&old.address)
                .habits()
                .deletes_dependents_first
        {
            return None;
        }
        self.condemnation_within(old.resource?, &mut { MAX_FOLLOWED })
    }

    fn condemnation_within(&self, earlier: &Resource, left: &mut usize) -> Option<Condemnation> {
        let mut reasons = Vec::new();
        if !earlier.is_component() {
            reasons = self.through_inputs(earlier, left);
        }
        let options = &earlier.options;
        let follows_owner = self.cli.is_within(CliVersion::DELETED_WITH_REPLACES..);
        if let Some(owner) = options.deleted_with.filter(|_| !earlier.is_component())
            && let Some((by, is_first)) = self.goes_first(owner, left)
        {
            reasons.push((by, is_first.and(follows_owner)));
        }
        let spreads = reasons
            .iter()
            .fold(Answer::No, |any, (_, applies)| any.or(*applies));
        // These follow only the resource that starts it all, and only under the URN that it had.
        let named = options
            .replace_with
            .iter()
            .map(|target| (*target, Answer::Yes));
        for (target, applies) in
            named.chain(options.deleted_with.map(|owner| (owner, follows_owner)))
        {
            if let Some(index) = self.pairing.new_of(target)
                && let Some(decided) = self.decided.get(index)
                && *self.before.resources[target].address == self.program.resources[index].address
            {
                reasons.push((index, applies.and(decided.starts_deletions)));
            }
        }
        reasons.retain(|(_, applies)| *applies != Answer::No);
        let (by, applies) = *reasons
            .iter()
            .min_by_key(|(_, applies)| *applies != Answer::Yes)?;
        Some(Condemnation {
            by,
            is_certain: applies == Answer::Yes,
            spreads,
        })
    }

    /// Each input that took a value from a deleted resource counts as unknown, even if the value will not change.
    fn through_inputs(&self, earlier: &Resource, left: &mut usize) -> Vec<(usize, Answer)> {
        let mut reasons = Vec::new();
        for (key, field) in earlier
            .inputs
            .as_object()
            .into_iter()
            .flat_map(|inputs| &inputs.fields)
        {
            let replaces = LazyCell::new(|| self.unknown_replaces(earlier, key));
            for source in field.value.fingerprint().sources().iter() {
                let (Source::Output(target, _) | Source::Resource(target)) = source else {
                    continue;
                };
                let candidates = self.old_with(*target);
                for candidate in candidates {
                    if let Some((by, is_first)) = self.goes_first(*candidate, left) {
                        let is_meant = if candidates.len() == 1 {
                            Answer::Yes
                        } else {
                            Answer::Maybe
                        };
                        reasons.push((by, is_first.and(is_meant).and(*replaces)));
                    }
                }
            }
        }
        reasons
    }

    /// Whether an earlier resource is deleted first in a way that reaches its dependents, and for whose sake.
    fn goes_first(&self, earlier: usize, left: &mut usize) -> Option<(usize, Answer)> {
        if let Some(index) = self.pairing.new_of(earlier)
            && let Some(decided) = self.decided.get(index)
        {
            return (decided.is_deleted_first != Answer::No)
                .then_some((index, decided.is_deleted_first));
        }
        let Some(rest) = left.checked_sub(1) else {
            return Some((self.first_changed()?, Answer::Maybe));
        };
        *left = rest;
        let found =
            self.condemnation_within(self.before.resources.get(earlier)?.resource?, left)?;
        Some((found.by, found.spreads))
    }

    fn unknown_replaces(&self, earlier: &Resource, input: &str) -> Answer {
        let path = PropertyPath(vec![Step::key(input)]);
        let options = &earlier.options;
        let mut is_heeded = Answer::Yes;
        if options.open_lists.contains(&OptionName::IgnoreChanges) {
            is_heeded = Answer::Maybe;
        }
        for (entry, ignored) in options.entries(OptionName::IgnoreChanges) {
            if entry.is_certain && ignored.contains(&path) {
                return Answer::No;
            } else if ignored.overlaps(&path) {
                is_heeded = Answer::Maybe;
            }
        }
        let updates = earlier
            .found()
            .is_some_and(|found| found.schema.is_known_to_update(&path))
            && !options.open_lists.contains(&OptionName::ReplaceOnChanges);
        is_heeded.and(match consequence_of(earlier, &path, self.cli) {
            Some((Consequence::Replaces(_), Extent::Whole)) => Answer::Yes,
            None if updates => Answer::No,
            _ => Answer::Maybe,
        })
    }

    /// Whether the provider is asked to delete it. With `deletedWith` it is not, if the other is deleted too.
    pub(super) fn is_deleted_by_provider(&self, old: &Earlier<'_>) -> Answer {
        let owner = old
            .resource
            .and_then(|earlier| earlier.options.deleted_with);
        let goes_with_owner = match owner.map(|owner| self.pairing.new_of(owner)) {
            None => Answer::No,
            Some(None) => Answer::Yes,
            Some(Some(index)) => match self.provision(index) {
                Provision::Replaced => Answer::Yes,
                Provision::Unknown => Answer::Maybe,
                _ => Answer::No,
            },
        };
        (!old.retain_on_delete).and(!goes_with_owner)
    }
}
