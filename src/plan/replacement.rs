//! How a resource would be replaced: in which order, and what would stop it.

use super::names::{AutoNaming, fixed_name, generates_name, name_input};
use super::progress::Progress;
use super::{
    Consequence, Earlier, Effect, Failure, Order, Replacement, Requester, Risk, lifecycle,
};
use crate::model::{Answer, Resource};
use crate::schema::facts::{self, Duplicate};

impl<'a> Progress<'a, '_> {
    /// `follows_deletion` is for a resource that has to go before another which is deleted first.
    pub(super) fn replacement(
        &self,
        old: &Earlier<'a>,
        new: &Resource,
        effects: &[Effect],
        follows_deletion: bool,
    ) -> Replacement {
        let keeps_fixed_name = keeps_fixed_name(new, effects);
        let chosen = lifecycle::of(&new.address).order(new);
        let order = match chosen {
            _ if follows_deletion => Order::DeleteFirst,
            Order::ByProvider => self.wish_of_provider(new, effects, keeps_fixed_name),
            chosen => chosen,
        };
        let is_retained = old.retain_on_delete == Answer::Yes;
        Replacement {
            order,
            is_order_of_provider: chosen == Order::ByProvider && !follows_deletion,
            obstacle: self.obstacle(old, new, order, follows_deletion),
            is_retained,
            keeps_fixed_name,
            is_requested: effects
                .iter()
                .any(|effect| effect.consequence == Consequence::Replaces(Requester::Program)),
        }
    }

    /// A provider has a wish only when its own diff replaces the resource.
    fn wish_of_provider(
        &self,
        resource: &Resource,
        effects: &[Effect],
        keeps_fixed_name: bool,
    ) -> Order {
        let token = resource.token();
        let is_by_provider = effects.iter().any(|effect| {
            matches!(
                effect.consequence,
                Consequence::Replaces(Requester::Provider) | Consequence::MayReplace
            )
        });
        let is_understood = facts::is_bridged(token) || facts::deletes_first_if_name_stays(token);
        match self.auto_naming() {
            AutoNaming::Verbatim => return Order::DeleteFirst,
            AutoNaming::Unknown => return Order::ByProvider,
            AutoNaming::Random => {}
        }
        if effects.is_empty()
            || (is_understood && (!is_by_provider || generates_name(resource)))
            || facts::is_generated_output(token, "id")
        {
            return Order::CreateFirst;
        }
        if facts::deletes_first_if_name_stays(token) {
            return if keeps_fixed_name {
                Order::DeleteFirst
            } else {
                Order::CreateFirst
            };
        }
        // Only for a listed type is it known that Pulumi would generate the name.
        if facts::is_bridged(token)
            && facts::naming(token).is_some()
            && fixed_name(resource).is_some()
        {
            return Order::DeleteFirst;
        }
        Order::ByProvider
    }

    /// The first that is certain, in the order in which a deployment meets them.
    fn obstacle(
        &self,
        old: &Earlier<'a>,
        new: &Resource,
        order: Order,
        follows_deletion: bool,
    ) -> Option<Risk> {
        let lifecycle = lifecycle::of(&new.address);
        let is_protected = if follows_deletion {
            old.protect
        } else {
            lifecycle.forbids_replacement(old, new)
        };
        let is_imported = if lifecycle.habits().refuses_to_replace_imports {
            new.options.imports
        } else {
            Answer::No
        };
        let is_old_there = match (order, old.retain_on_delete) {
            (Order::CreateFirst, _) | (_, Answer::Yes) => Answer::Yes,
            (Order::DeleteFirst, Answer::No) => Answer::No,
            _ => Answer::Maybe,
        };
        let is_name_taken = match self.clash(old, new) {
            Some((Duplicate::Refused, is_one)) => is_one.and(is_old_there),
            _ => Answer::No,
        };
        let risks = [
            Risk::of(Failure::Protected, is_protected),
            Risk::of(Failure::Imported, is_imported),
            Risk::of(Failure::NameTaken, is_name_taken),
            Risk::of(
                Failure::DeletionRefused,
                old.refuses_deletion().and(!old.retain_on_delete),
            ),
        ];
        risks
            .into_iter()
            .flatten()
            .min_by_key(|risk| !risk.is_certain)
    }
}

fn keeps_fixed_name(resource: &Resource, effects: &[Effect]) -> bool {
    let Some(name) = name_input(resource.token()) else {
        return false;
    };
    let namespace = facts::namespace_input(resource.token());
    let mut edited = effects.iter().map(|effect| &effect.edit.path);
    resource.inputs.has(&name.0) == Answer::Yes
        && !edited.any(|path| *path == name || Some(path) == namespace.as_ref())
}
