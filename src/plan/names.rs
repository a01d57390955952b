//! Fixed names: whether a resource has one, and whether two resources would be one object in the cloud.

use super::outputs::repeated_input;
use super::progress::Progress;
use super::providers::provider_settings;
use super::{Earlier, lifecycle};
use crate::model::{Answer, Comparison, OptionName, Resource, Symbol, Value};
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
        Some(naming) => Some(PropertyPath(vec![Step::Key(naming.name.clone()?)])),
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

    /// Equal for two resources of a Pulumi program that the cloud would not both make.
    pub(super) fn name_in_cloud(&self, resource: &Resource) -> Option<Symbol> {
        let naming = facts::naming(resource.token())?;
        let is_sure = resource.condition.is_none()
            && !resource.is_speculative
            && resource.options.imports == Answer::No;
        if !is_sure
            || naming.duplicate != Duplicate::Refused
            || !lifecycle::of(&resource.address).habits().deletes_last
        {
            return None;
        }
        let scope: Vec<_> = naming
            .scope
            .iter()
            .map(|input| resource.inputs.field_or_absent(input).fingerprint())
            .collect();
        let place = (!naming.is_global).then(|| provider_settings(resource, self.program));
        Some(Symbol::of((
            naming.kind,
            fixed_name(resource)?.fingerprint(),
            scope,
            place,
        )))
    }

    /// Whether this deployment has just made another resource with the name. They may be in two accounts.
    pub(super) fn is_name_just_given(&self, resource: &Resource) -> Answer {
        let is_given = self
            .name_in_cloud(resource)
            .is_some_and(|name| self.names_given.contains(&name));
        Answer::from(is_given).and(Answer::Maybe)
    }

    /// Whether what is imported would have to be replaced at once, which fails.
    pub(super) fn import_fails(&self, resource: &Resource) -> Answer {
        let is_refused = lifecycle::of(&resource.address)
            .habits()
            .refuses_to_replace_imports;
        Answer::from(is_refused).and(
            self.follows_replaced(resource)
                .or(Self::imports_under_other_name(resource)),
        )
    }

    /// For a type whose ID is its name.
    fn imports_under_other_name(resource: &Resource) -> Answer {
        let id = resource
            .options
            .import_id
            .as_ref()
            .filter(|_| facts::id_is_name(resource.token()));
        let (Some(id), Some(name)) = (id, fixed_name(resource)) else {
            return Answer::No;
        };
        let options = &resource.options;
        let may_be_ignored = options.open_lists.contains(&OptionName::IgnoreChanges)
            || name_input(resource.token()).is_some_and(|name| {
                options
                    .entries(OptionName::IgnoreChanges)
                    .any(|(_, path)| path.overlaps(&name))
            });
        // Some types are also imported by their ARN.
        let is_name = id.as_str().is_some_and(|id| !id.contains(':'));
        match id.compare(name) {
            Comparison::Changed if !may_be_ignored && is_name => options.imports,
            Comparison::Changed if !may_be_ignored => Answer::Maybe,
            _ => Answer::No,
        }
    }

    /// For a provider whose every object is known by its type, its namespace and its name.
    fn clash_in_namespace(&self, old: &Earlier<'a>, new: &Resource) -> Option<(Duplicate, Answer)> {
        let (name, namespace) = (
            name_input(new.token())?,
            facts::namespace_input(new.token())?,
        );
        let (earlier, is_of_type) = (old.resource?, old.address.token() == new.address.token());
        let is_kept = |path: &PropertyPath| {
            let (old, new) = (earlier.inputs.reach(&path.0), new.inputs.reach(&path.0));
            old.len() == new.len()
                && old
                    .iter()
                    .zip(&new)
                    .all(|(old, new)| self.edits_between(old, new).is_empty())
        };
        let is_one = is_of_type
            && new.inputs.has(&name.0) == Answer::Yes
            && is_kept(&name)
            && is_kept(&namespace);
        is_one.then(|| (Duplicate::Shared, self.share_place(old, new, false)))
    }

    /// What making `new` does while `old` is still there, if both stand for one object in the cloud.
    pub(super) fn clash(&self, old: &Earlier<'a>, new: &Resource) -> Option<(Duplicate, Answer)> {
        let Some(naming) = facts::naming(new.token()) else {
            return self.clash_in_namespace(old, new);
        };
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
        let is_lifted = naming.lifted_by.as_ref().map_or(Answer::No, |switch| {
            new.inputs.field_or_absent(switch).is_true()
        });
        match (is_one, is_lifted) {
            (Answer::No, _) => None,
            (_, Answer::Yes) => Some((Duplicate::Shared, is_one)),
            _ => Some((naming.duplicate, is_one.and(!is_lifted))),
        }
    }
}
