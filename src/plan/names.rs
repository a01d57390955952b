//! Fixed names: whether a resource has one, and whether two resources would be one object in the cloud.

use super::Earlier;
use super::outputs::repeated_input;
use super::progress::Progress;
use crate::model::{Answer, Resource, Value};
use crate::path::{PropertyPath, Step};
use crate::schema::facts::{self, Duplicate};

/// How the stack has Pulumi name what the program does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AutoNaming {
    Random,
    /// By the logical name alone, or not at all.
    Verbatim,
    Unknown,
}

pub(super) fn name_input(token: &str) -> Option<PropertyPath> {
    match facts::naming(token) {
        Some(naming) => Some(PropertyPath(vec![Step::Key(naming.name?)])),
        None => facts::name_input(token),
    }
}

pub(super) fn fixed_name(resource: &Resource) -> Option<&Value> {
    let input = name_input(resource.token())?.to_string();
    repeated_input(resource, &input).map(|(_, name)| name)
}

/// Whether Pulumi or the provider makes up a name, since the program surely gives none.
pub(super) fn generates_name(resource: &Resource) -> bool {
    let token = resource.token();
    let Some(input) = name_input(token) else {
        return false;
    };
    let is_input = resource
        .found()
        .is_some_and(|found| found.schema.walk(&found.schema.inputs, &input).is_ok());
    let is_known_to = facts::naming(token).is_some()
        || facts::is_bridged(token)
        || facts::deletes_first_if_name_stays(token);
    is_input && is_known_to && resource.inputs.has(&input.0) == Answer::No
}

impl<'a> Progress<'a, '_> {
    pub(super) fn auto_naming(&self) -> AutoNaming {
        let engine = self
            .program
            .providers
            .iter()
            .find(|provider| &*provider.name == "pulumi");
        let Some(setting) = engine.and_then(|engine| engine.settings.field("autonaming")) else {
            return AutoNaming::Random;
        };
        let is_only_mode = setting
            .value
            .as_object()
            .is_some_and(|object| object.fields.len() == 1);
        match setting.value.field_or_absent("mode").as_str() {
            Some("default") if is_only_mode => AutoNaming::Random,
            Some("verbatim" | "disabled") if is_only_mode => AutoNaming::Verbatim,
            _ => AutoNaming::Unknown,
        }
    }

    pub(super) fn names_at_random(&self) -> bool {
        self.auto_naming() == AutoNaming::Random
    }

    /// What making `new` does while `old` is still there, if both stand for one object in the cloud.
    pub(super) fn clash(&self, old: &Earlier<'a>, new: &Resource) -> Option<(Duplicate, Answer)> {
        let naming = facts::naming(new.token())?;
        if facts::naming(old.address.token())?.kind != naming.kind
            || naming.duplicate == Duplicate::Allowed
        {
            return None;
        }
        let key = naming.name.as_ref().or(naming.scope.first())?;
        let old_inputs = old.inputs(|_| true);
        let is_fixed = |inputs: &Value| inputs.field(key).is_some();
        if !is_fixed(&new.inputs) || !is_fixed(&old_inputs) {
            return None;
        }
        let mut is_one = self.share_place(old, new, naming.is_global);
        for input in naming.name.iter().chain(&naming.scope) {
            let written = new.inputs.field_or_absent(input);
            let is_default = old.deployed.is_some() && written.is_set() == Answer::No;
            let edits = self.edits_between(&old_inputs.field_or_absent(input), &written);
            match edits.iter().map(|edit| edit.is_certain).max() {
                _ if is_default => {}
                // A name that may have been edited most likely was.
                Some(is_certain) if is_certain || input == key => return None,
                Some(_) => is_one = is_one.and(Answer::Maybe),
                None => {}
            }
        }
        let is_lifted = naming.lifted_by.map_or(Answer::No, |switch| {
            new.inputs.field_or_absent(&switch).is_true()
        });
        match (is_one, is_lifted) {
            (Answer::No, _) => None,
            (_, Answer::Yes) => Some((Duplicate::Shared, is_one)),
            _ => Some((naming.duplicate, is_one.and(!is_lifted))),
        }
    }
}
