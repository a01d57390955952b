//! What replaces a resource although none of its inputs asks for it.

use super::lifecycle;
use super::listed::{Consequence, Extent, Requester, consequence_of};
use super::progress::{Progress, Provision};
use super::substitute::Substitution;
use super::{Earlier, Through, Trigger, TriggerKind};
use crate::model::{self, Answer, CliVersion, Comparison, Resource, Source, Value};
use crate::path::{PropertyPath, Step};

impl Progress<'_, '_> {
    /// Those that fire or may, the certain ones first.
    pub(super) fn triggers(&self, old: &Earlier<'_>, new: &Resource) -> Vec<Trigger> {
        let options = &new.options;
        let mut fired = Vec::new();
        if let Some(earlier) = old.resource {
            let before = &earlier.options;
            let values = (&before.replacement_trigger, &options.replacement_trigger);
            fired.extend(self.edited_option(TriggerKind::ReplacementTrigger, values));
            fired.extend(self.edited_option(
                TriggerKind::ImportId,
                (&before.import_id, &options.import_id),
            ));
            if lifecycle::of(&new.address)
                .habits()
                .deletes_dependents_first
            {
                fired.extend(self.deleted_first(earlier, new));
            }
        }
        for &target in &options.replace_with {
            fired.extend(self.fired(
                TriggerKind::ReplaceWith,
                target,
                self.is_replaced(target),
                new,
            ));
        }
        if let Some(target) = options.deleted_with {
            let follows = self.cli.is_within(CliVersion::DELETED_WITH_REPLACES..);
            fired.extend(self.fired(
                TriggerKind::DeletedWith,
                target,
                follows.and(self.is_replaced(target)),
                new,
            ));
        }
        for trigger in &options.triggers {
            fired.extend(self.fired(
                TriggerKind::TriggeredBy,
                trigger.resource,
                self.fires(trigger),
                new,
            ));
        }
        if (options.may_be_replaced_with_others || options.has_unresolved_trigger)
            && let Some(first) = self.first_changed()
        {
            let kind = if options.has_unresolved_trigger {
                TriggerKind::TriggeredBy
            } else {
                TriggerKind::ReplaceWith
            };
            fired.extend(self.fired(kind, first, Answer::Maybe, new));
        }
        fired.sort_by_key(|trigger| !trigger.is_certain);
        fired
    }

    fn fired(
        &self,
        kind: TriggerKind,
        target: usize,
        fires: Answer,
        resource: &Resource,
    ) -> Option<Trigger> {
        (fires != Answer::No).then(|| Trigger {
            kind,
            through: self.upstream(target).map(Through::Resource),
            values: None,
            span: resource.span.clone(),
            is_certain: fires == Answer::Yes,
        })
    }

    fn is_replaced(&self, index: usize) -> Answer {
        match self.provision(index) {
            Provision::Replaced => Answer::Yes,
            Provision::Unknown => Answer::Maybe,
            _ => Answer::No,
        }
    }

    /// An option that is missing on either side fires nothing.
    fn edited_option(
        &self,
        kind: TriggerKind,
        values: (&Option<Value>, &Option<Value>),
    ) -> Option<Trigger> {
        let (Some(old), Some(new)) = values else {
            return None;
        };
        let edits = self.edits_between(old, new);
        let edit = edits
            .iter()
            .find(|edit| edit.is_certain)
            .or(edits.first())?;
        Some(Trigger {
            kind,
            through: edit.through.clone(),
            values: Some((edit.old.clone(), edit.new.clone())),
            span: new.span.clone(),
            is_certain: edit.is_certain && old.is_set() == Answer::Yes,
        })
    }

    /// Creating the target fires nothing.
    fn fires(&self, trigger: &model::Trigger) -> Answer {
        let provision = self.provision(trigger.resource);
        let change = match (&trigger.attribute, provision) {
            (_, Provision::Kept | Provision::Created) => Comparison::Same,
            (None, _) => Comparison::changed_if(matches!(
                provision,
                Provision::Updated | Provision::Replaced
            )),
            (Some(attribute), _) => {
                Substitution::new(self).change_of_output(trigger.resource, attribute)
            }
        };
        match change {
            Comparison::Same => Answer::No,
            Comparison::Maybe => Answer::Maybe,
            Comparison::Changed => Answer::Yes,
        }
    }

    /// Before a resource is deleted first, each input that took a value from it counts as unknown, even if the value
    /// will not change. What that would replace is deleted too.
    fn deleted_first(&self, earlier: &Resource, new: &Resource) -> Vec<Trigger> {
        let mut fired = Vec::new();
        let Some(inputs) = earlier.inputs.as_object() else {
            return fired;
        };
        if !self.has_deleted_first {
            return fired;
        }
        for (key, field) in &inputs.fields {
            let Some((target, is_first)) = self.deleted_source(&field.value) else {
                continue;
            };
            let path = PropertyPath(vec![Step::key(key)]);
            let updates = new
                .found()
                .is_some_and(|found| found.schema.is_known_to_update(&path));
            let replaces = match consequence_of(new, &path, self.cli) {
                Some((Consequence::Replaces(Requester::Provider), Extent::Whole)) => Answer::Yes,
                Some((Consequence::Replaces(Requester::Provider) | Consequence::MayReplace, _)) => {
                    Answer::Maybe
                }
                _ if updates => Answer::No,
                _ => Answer::Maybe,
            };
            fired.extend(self.fired(
                TriggerKind::DeletedFirst,
                target,
                replaces.and(is_first),
                new,
            ));
        }
        fired
    }

    /// A resource that an old value came from, and that is or may be deleted before it is made again.
    fn deleted_source(&self, value: &Value) -> Option<(usize, Answer)> {
        let mut found = None;
        for source in value.fingerprint().sources().iter() {
            let (Source::Output(target, _) | Source::Resource(target)) = source else {
                continue;
            };
            let candidates = self.old_with(*target);
            for index in candidates
                .iter()
                .filter_map(|earlier| self.pairing.new_of(*earlier))
            {
                match self
                    .decided
                    .get(index)
                    .map(|decided| decided.is_deleted_first)
                {
                    Some(Answer::Yes) if candidates.len() == 1 => {
                        return Some((index, Answer::Yes));
                    }
                    Some(Answer::Yes | Answer::Maybe) => found = Some((index, Answer::Maybe)),
                    _ => {}
                }
            }
        }
        found
    }
}
