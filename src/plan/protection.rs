//! The settings that guard a resource against deletion, and the edits that take one off.

use super::{Earlier, Guard, Weakening};
use crate::model::{Answer, Kind, Resource, Scalar, Value, to_bool};
use crate::schema::{Fit, Found, facts};

/// Whether the provider or the cloud refuses to delete a resource with these inputs.
fn refuses_deletion(token: &str, inputs: &Value, resource: Option<&Resource>) -> Answer {
    let Some(protection) = facts::deletion_protection(token) else {
        return Answer::No;
    };
    let value = inputs.field_or_absent(&protection.input);
    match &value.kind {
        Kind::Absent if !protection.is_on_by_default => Answer::No,
        // An earlier major release may have had another default.
        Kind::Absent
            if resource
                .and_then(Resource::found)
                .is_some_and(|found| found.is_of_project_major()) =>
        {
            Answer::Yes
        }
        Kind::Absent => Answer::Maybe,
        Kind::Scalar(Scalar::String(text)) => to_bool(text).map_or(Answer::Maybe, Answer::from),
        _ => value.is_true(),
    }
}

/// Whether anything keeps a deployment from deleting the resource.
pub fn is_guarded(resource: &Resource) -> Answer {
    let mut guards = vec![
        resource.options.protect,
        resource.options.retain_on_delete,
        refuses_deletion(resource.token(), &resource.inputs, Some(resource)),
    ];
    for (path, guarding) in facts::other_guards() {
        let lacks_it = |found: &Found| !matches!(found.schema.fit(&path), Fit::Input(_));
        if resource.found().is_some_and(lacks_it) {
            continue;
        }
        for value in resource.inputs.reach(&path.0) {
            guards.push(match &value.kind {
                Kind::Scalar(Scalar::String(text)) => guarding.contains(&&**text).into(),
                _ => value.is_true(),
            });
        }
    }
    if guards.contains(&Answer::Yes) {
        Answer::Yes
    } else if guards.contains(&Answer::Maybe) || resource.is_incomplete {
        Answer::Maybe
    } else {
        Answer::No
    }
}

impl Earlier<'_> {
    /// The protection that counts is the one that is deployed.
    pub(super) fn refuses_deletion(&self) -> Answer {
        let token = self.address.token();
        match facts::deletion_protection(token) {
            Some(protection) => refuses_deletion(
                token,
                &self.inputs(|key| key == protection.input),
                self.resource,
            ),
            None => Answer::No,
        }
    }
}

/// The guards that were on and are off, and whether another may be.
pub(super) fn weakenings(old: &Earlier<'_>, new: &Resource) -> (Vec<Weakening>, bool) {
    let options = &new.options;
    let mut guards = vec![
        (
            Guard::Protect,
            old.protect,
            options.protect,
            options.protect_span.clone(),
        ),
        (
            Guard::Retain,
            old.retain_on_delete,
            options.retain_on_delete,
            None,
        ),
    ];
    if let Some(protection) = facts::deletion_protection(new.token()) {
        let is_on = refuses_deletion(new.token(), &new.inputs, Some(new));
        let span = new
            .inputs
            .field(&protection.input)
            .map(|field| field.value.span.clone());
        guards.push((
            Guard::Input(protection.input),
            old.refuses_deletion(),
            is_on,
            span,
        ));
    }
    let (mut weakened, mut is_in_doubt) = (Vec::new(), false);
    for (guard, was_on, is_on, span) in guards {
        match (was_on, is_on) {
            (Answer::Yes, Answer::No) => weakened.push(Weakening { guard, span }),
            (Answer::Yes, Answer::Maybe) | (Answer::Maybe, Answer::No) => is_in_doubt = true,
            _ => {}
        }
    }
    (weakened, is_in_doubt)
}
