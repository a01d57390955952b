//! What replaces a resource although none of its inputs asks for it.

use super::names::fixed_name;
use super::progress::{Progress, Provision};
use super::substitute::{Substitution, reference};
use super::{Earlier, Through, Trigger, TriggerKind};
use crate::model::{self, Answer, CliVersion, Comparison, Origin, Resource, Value};
use crate::schema::facts;

impl Progress<'_, '_> {
    /// Those that fire or may, the certain ones first.
    pub(super) fn triggers(&self, old: &Earlier<'_>, new: &Resource) -> Vec<Trigger> {
        let options = &new.options;
        let mut fired = Vec::new();
        if let Some(earlier) = old.resource {
            let before = &earlier.options;
            let values = (&before.replacement_trigger, &options.replacement_trigger);
            fired.extend(self.edited_option(TriggerKind::ReplacementTrigger, values));
            if options.import_id.is_some() {
                let values = (
                    &Some(present_id(
                        earlier,
                        self.old_with(earlier.symbol().as_target()),
                    )),
                    &options.import_id,
                );
                fired.extend(self.edited_option(TriggerKind::ImportId, values));
            }
        }
        if old.marks().is_some_and(|marks| marks.is_tainted) {
            fired.push(Trigger {
                kind: TriggerKind::Tainted,
                through: None,
                values: None,
                span: new.span.clone(),
                is_certain: true,
            });
        }
        if let Some(found) = self.condemnation(old) {
            let fires = if found.is_certain {
                Answer::Yes
            } else {
                Answer::Maybe
            };
            fired.extend(self.fired(TriggerKind::DeletedFirst, found.by, fires, new));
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

    /// Whether `replaceWith` or `deletedWith` asks for a replacement. After an import, that fails.
    pub(super) fn follows_replaced(&self, resource: &Resource) -> Answer {
        let options = &resource.options;
        let follows_owner = self.cli.is_within(CliVersion::DELETED_WITH_REPLACES..);
        let mut follows = options.deleted_with.map_or(Answer::No, |owner| {
            follows_owner.and(self.is_replaced(owner))
        });
        for &target in &options.replace_with {
            follows = follows.or(self.is_replaced(target));
        }
        follows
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
            Provision::Replaced => !self.decided[index].adopts_another,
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
            is_certain: edit.is_certain
                && (kind == TriggerKind::ImportId || old.is_set() == Answer::Yes),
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
}

/// The ID that `import` has to name if it is to change nothing.
fn present_id(earlier: &Resource, indexes: &[usize]) -> Value {
    let name = fixed_name(earlier).filter(|_| facts::id_is_name(earlier.token()));
    match (earlier.options.import_id.as_ref().or(name), indexes) {
        (Some(known), _) => known.clone(),
        (None, [index]) => reference(*index, earlier.symbol(), &"id".into(), &earlier.span),
        (None, _) => Value::unknown(Origin::Resource, earlier.span.clone()),
    }
}
