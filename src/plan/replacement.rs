//! How a resource would be replaced: in which order, and what would stop it.

use super::diff::Diff;
use super::listed::provider_replaces;
use super::names::{AutoNaming, fixed_name, generates_name, name_input};
use super::outputs::own_name_input;
use super::progress::Progress;
use super::{
    Consequence, Earlier, Failure, Order, Replacement, Requester, Risk, Trigger, TriggerKind,
    lifecycle,
};
use crate::model::{Answer, OptionName, Resource};
use crate::schema::facts::{self, Duplicate};

/// Whether a trigger of one of these kinds fires.
pub(super) fn fires(triggers: &[Trigger], is_wanted: impl Fn(TriggerKind) -> bool) -> Answer {
    let mut wanted = triggers.iter().filter(|trigger| is_wanted(trigger.kind));
    match wanted.clone().any(|trigger| trigger.is_certain) {
        true => Answer::Yes,
        false if wanted.next().is_some() => Answer::Maybe,
        false => Answer::No,
    }
}

/// The one if the answer is yes, and the other if it is no.
fn either(answer: Answer, if_yes: Order, if_no: Order) -> Order {
    match answer {
        Answer::Yes => if_yes,
        Answer::No => if_no,
        Answer::Maybe if if_yes == if_no => if_no,
        Answer::Maybe if if_no == Order::ByProvider => if_no,
        Answer::Maybe => Order::Unknown,
    }
}

impl<'a> Progress<'a, '_> {
    /// `has_other_provider` says whether its provider is replaced.
    pub(super) fn replacement(
        &self,
        old: &Earlier<'a>,
        new: &Resource,
        diff: &Diff<'_>,
        triggers: &[Trigger],
        has_other_provider: Answer,
    ) -> Replacement {
        let follows_deletion = fires(triggers, |kind| kind == TriggerKind::DeletedFirst);
        let adopts_another = fires(triggers, |kind| kind == TriggerKind::ImportId);
        // The engine asks for the provider's diff, and so hears its wish, only if nothing else replaces the resource.
        let is_unheard =
            has_other_provider.or(fires(triggers, |kind| kind != TriggerKind::DeletedFirst));
        let keeps_fixed_name = keeps_fixed_name(new, diff);
        let chosen = lifecycle::of(&new.address).order(new);
        let is_left_to_provider = chosen == Order::ByProvider
            || (facts::deletes_first(new.token())
                && new.options.delete_before_replace == Answer::No);
        let own_order = match self.auto_naming() {
            AutoNaming::Verbatim if !new.is_component() => Order::DeleteFirst,
            AutoNaming::Unknown => chosen,
            _ if chosen == Order::ByProvider => either(
                is_unheard,
                Order::CreateFirst,
                self.wish_of_provider(new, diff, keeps_fixed_name),
            ),
            _ if is_left_to_provider => either(is_unheard, Order::CreateFirst, chosen),
            _ => chosen,
        };
        let order = either(
            follows_deletion,
            Order::DeleteFirst,
            either(adopts_another, Order::CreateFirst, own_order),
        );
        Replacement {
            order,
            is_order_of_provider: chosen == Order::ByProvider && follows_deletion != Answer::Yes,
            obstacle: self.obstacle(old, new, order, follows_deletion, adopts_another),
            is_retained: old.retain_on_delete == Answer::Yes,
            keeps_fixed_name,
            is_requested: is_requested(diff),
        }
    }

    /// A provider has a wish only when its own diff replaces the resource.
    fn wish_of_provider(
        &self,
        resource: &Resource,
        diff: &Diff<'_>,
        keeps_fixed_name: bool,
    ) -> Order {
        let token = resource.token();
        if diff.edits().next().is_none() || facts::is_generated_output(token, "id") {
            return Order::CreateFirst;
        }
        let is_bridged = facts::is_bridged(token);
        let naming = facts::naming(token).filter(|_| is_bridged);
        let wish = if facts::deletes_first_if_name_stays(token) {
            if keeps_fixed_name {
                Order::DeleteFirst
            } else {
                Order::CreateFirst
            }
        } else if let Some(name) =
            own_name_input(resource).filter(|_| facts::deletes_first_if_named(token))
        {
            either(
                resource.inputs.has(&name.0),
                Order::DeleteFirst,
                Order::CreateFirst,
            )
        } else if !is_bridged {
            return Order::ByProvider;
        } else if facts::own_diff_deletes_first(token) {
            Order::DeleteFirst
        } else if naming.as_ref().is_some_and(|naming| naming.name.is_none()) {
            Order::CreateFirst
        } else if naming.is_some() && (fixed_name(resource).is_some() || ignores_name(resource)) {
            // Only for a listed type is it known that Pulumi would generate the name.
            Order::DeleteFirst
        } else if generates_name(resource) && !ignores_name(resource) {
            Order::CreateFirst
        } else {
            Order::ByProvider
        };
        let is_asked_for = |consequence| {
            matches!(
                consequence,
                Consequence::Replaces(Requester::Program | Requester::Sdk)
            )
        };
        if !diff
            .inputs
            .effects
            .iter()
            .any(|effect| is_asked_for(effect.consequence))
        {
            return wish;
        }
        let replaces = diff.edits().fold(Answer::No, |any, edit| {
            any.or(provider_replaces(resource, edit, self.cli))
        });
        match either(replaces, wish, Order::CreateFirst) {
            Order::Unknown => Order::ByProvider,
            order => order,
        }
    }

    /// The first that is certain, in the order in which a deployment meets them.
    fn obstacle(
        &self,
        old: &Earlier<'a>,
        new: &Resource,
        order: Order,
        follows_deletion: Answer,
        adopts_another: Answer,
    ) -> Option<Risk> {
        let lifecycle = lifecycle::of(&new.address);
        // The engine's usual checks are passed over for one that is already deleted, or that is not made but imported.
        // It knows the first kind by the old URN, so an alias hides that.
        let is_moved = Answer::from(*old.address != new.address);
        let is_usual = (!follows_deletion).or(is_moved).and(!adopts_another);
        let is_forbidden = lifecycle.forbids_replacement(old, new).and(!adopts_another);
        let is_protected = follows_deletion.and(old.protect).or(is_forbidden);
        let is_imported = if lifecycle.habits().refuses_to_replace_imports {
            new.options
                .imports
                .and(is_usual)
                .or(adopts_another.and(self.import_fails(new)))
        } else {
            Answer::No
        };
        let is_old_there = match (order, old.retain_on_delete) {
            (Order::CreateFirst, _) | (_, Answer::Yes) => Answer::Yes,
            (Order::DeleteFirst, Answer::No) => Answer::No,
            _ => Answer::Maybe,
        };
        let is_name_taken = match self.clash(old, new) {
            Some((Duplicate::Refused, is_one)) => is_one.and(is_old_there).and(!adopts_another),
            _ => Answer::No,
        };
        let risks = [
            Risk::of(Failure::Protected, is_protected),
            Risk::of(Failure::Imported, is_imported),
            Risk::of(
                Failure::NameTaken,
                is_name_taken.or(self.is_name_just_given(new)),
            ),
            Risk::of(
                Failure::DeletionRefused,
                old.refuses_deletion().and(self.is_deleted_by_provider(old)),
            ),
        ];
        risks
            .into_iter()
            .flatten()
            .min_by_key(|risk| !risk.is_certain)
    }
}

fn is_requested(diff: &Diff<'_>) -> bool {
    let mut effects = diff.inputs.effects.iter();
    effects.any(|effect| effect.consequence == Consequence::Replaces(Requester::Program))
}

/// The engine then copies the old name into the inputs, where the provider takes it for one that is set by hand.
fn ignores_name(resource: &Resource) -> bool {
    let mut ignored = resource.options.entries(OptionName::IgnoreChanges);
    name_input(resource.token())
        .is_some_and(|name| ignored.any(|(entry, path)| entry.is_certain && path.contains(&name)))
}

fn keeps_fixed_name(resource: &Resource, diff: &Diff<'_>) -> bool {
    let Some(name) = name_input(resource.token()) else {
        return false;
    };
    let namespace = facts::namespace_input(resource.token());
    let mut edited = diff.edits().map(|edit| &edit.path);
    resource.inputs.has(&name.0) == Answer::Yes
        && !edited.any(|path| *path == name || Some(path) == namespace.as_ref())
}
