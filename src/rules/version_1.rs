//! The words that fingerprints and version 1 baselines hash, where a finding now says something else. They are frozen.

use crate::model::finding::{Finding, Wording};
use crate::model::{Address, Answer, Resource};
use crate::plan::{Cause, Consequence, Effect, Order, Rename, Requester, Step};
use crate::schema::facts;

pub(super) fn keep(mut finding: Finding, message: String) -> Finding {
    if message != finding.message {
        finding.version_1_words = Some(Wording {
            message,
            label: finding.label.clone(),
        });
    }
    finding
}

/// The words named a resource by its class, where the engine knows it by a token that the SDK builds.
pub(super) fn keep_class(finding: &mut Finding, resource: &Resource) {
    let Address::Urn {
        parents,
        token,
        name,
    } = &resource.address
    else {
        return;
    };
    if **token == *resource.token() {
        return;
    }
    let by_class = Address::Urn {
        parents: parents.clone(),
        token: resource.token().into(),
        name: name.clone(),
    };
    let words = finding.version_1_words.get_or_insert_with(|| Wording {
        message: finding.message.clone(),
        label: finding.label.clone(),
    });
    words.message = words
        .message
        .replace(&resource.address.to_string(), &by_class.to_string());
}

/// Stored digests and words take an input that is set or unset for one that may replace, whatever its default is.
pub(super) fn consequence(effect: &Effect) -> Consequence {
    match effect.consequence {
        Consequence::Replaces(Requester::Provider) if effect.edit.differs_from_default => {
            Consequence::MayReplace
        }
        consequence => consequence,
    }
}

/// What follows "changing `x` replaces R: ".
pub(super) fn replacement(step: &Step<'_>, new: &Resource) -> &'static str {
    const HARMLESS: &str = "a new one is made in its place";
    let token = new.token();
    let is_retained = new.options.retain_on_delete == Answer::Yes;
    let order = match (&new.address, new.options.delete_before_replace) {
        (_, Answer::Yes) => Order::DeleteFirst,
        (Address::Block { .. }, _) => Order::CreateFirst,
        _ if facts::deletes_first(token) => Order::DeleteFirst,
        _ => Order::ByProvider,
    };
    match (
        facts::holds_data(token),
        is_retained,
        keeps_name(step, new),
        order,
    ) {
        _ if facts::is_replaced_routinely(token) => HARMLESS,
        (true, true, ..) if held_data(token) => {
            "the old one is left behind, and the new one starts without its data"
        }
        (true, false, ..) if held_data(token) => {
            "the old one is deleted with its data, and the new one starts empty"
        }
        (_, true, true, _) => "the old one is retained, so its fixed name will collide",
        (_, false, _, Order::DeleteFirst) => "it is deleted before the new one is made",
        (_, false, true, Order::ByProvider) => {
            "its name is fixed, so it is deleted first or the name will collide"
        }
        (_, false, true, _) => "the new one is made first, so its fixed name may collide",
        _ => HARMLESS,
    }
}

fn keeps_name(step: &Step<'_>, new: &Resource) -> bool {
    let Some(name) = facts::name_input(new.token()) else {
        return false;
    };
    let namespace = facts::namespace_input(new.token());
    let is_renaming = |cause: &Cause<'_>| matches!(cause, Cause::Input(effect) if effect.edit.path == name || Some(&effect.edit.path) == namespace.as_ref());
    new.inputs.has(&name.0) == Answer::Yes && !step.causes.iter().any(is_renaming)
}

/// What follows "Pulumi will ".
pub(super) fn rename(rename: &Rename<'_>) -> &'static str {
    let old = rename.old;
    if old.protect == Answer::Yes && matches!(*old.address, Address::Urn { .. }) {
        "make a new one, then fail to delete the old one, which is protected"
    } else if rename.deletion.is_retained == Answer::Yes {
        "make a new, empty one and stop managing the old one"
    } else if held_data(old.address.token()) {
        "make a new, empty one and delete the old one with its data"
    } else {
        "make a new one and delete the old one"
    }
}

fn held_data(token: &str) -> bool {
    facts::holds_data(token) && !facts::holds_only_objects(token)
}
