//! What a deployment makes of one output of a resource.

use super::lifecycle;
use super::names::{fixed_name, generates_name, name_input};
use super::progress::{Decided, Progress, Provision};
use crate::model::{Answer, Kind, OptionName, Resource, Role, Value};
use crate::path::{PropertyPath, Step};
use crate::schema::facts::{self, IdKind};
use crate::schema::{Shape, camel_case};

pub(super) enum Output<'a> {
    /// It keeps the value that it has.
    Kept,
    /// It has the value of this input.
    Repeats(&'a Value),
    /// It is built from the fixed name and its scope.
    Named,
    /// It gets a value that it never had.
    Fresh,
    Unknown,
}

impl<'a> Progress<'a, '_> {
    pub(super) fn output(&self, index: usize, attribute: &str) -> Output<'a> {
        let (Some(resource), Some(decided)) =
            (self.program.resources.get(index), self.decided.get(index))
        else {
            return Output::Unknown;
        };
        if attribute == "urn"
            && self
                .earlier(index)
                .is_some_and(|old| *old.address != resource.address)
        {
            return Output::Fresh;
        }
        if decided.provision == Provision::Kept {
            return Output::Kept;
        }
        if resource.role != Role::Custom {
            let is_updated = matches!(
                decided.provision,
                Provision::Updated | Provision::MayBeUpdated
            );
            if is_updated && facts::is_kept_output(resource.token(), attribute, |_| true) {
                return Output::Kept;
            }
            return Output::Unknown;
        }
        if let Some((path, input)) = repeated_input(resource, attribute) {
            return self.repeated(resource, decided, &path, input);
        }
        match decided.provision {
            Provision::Updated | Provision::MayBeUpdated => {
                after_update(resource, decided, attribute)
            }
            Provision::Replaced | Provision::Created => {
                self.when_made(resource, decided, attribute)
            }
            Provision::Kept | Provision::Unknown => Output::Unknown,
        }
    }

    fn repeated(
        &self,
        resource: &Resource,
        decided: &Decided,
        path: &PropertyPath,
        input: &'a Value,
    ) -> Output<'a> {
        let is_made = matches!(decided.provision, Provision::Replaced | Provision::Created);
        if !is_whole_output(resource, path, input) {
            return if is_made || decided.edits(path) {
                Output::Unknown
            } else {
                Output::Kept
            };
        }
        let is_made_as_written = decided.provision == Provision::Created
            || (is_made
                && !lifecycle::of(&resource.address)
                    .habits()
                    .replaces_with_ignored_values);
        if is_made_as_written {
            return Output::Repeats(input);
        }
        if !decided.edits(path) {
            return Output::Kept;
        }
        let options = &resource.options;
        let may_be_ignored = options.open_lists.contains(&OptionName::IgnoreChanges)
            || options
                .entries(OptionName::IgnoreChanges)
                .any(|(_, ignored)| ignored.overlaps(path));
        if may_be_ignored {
            Output::Unknown
        } else {
            Output::Repeats(input)
        }
    }

    fn when_made(&self, resource: &'a Resource, decided: &Decided, attribute: &str) -> Output<'a> {
        let token = resource.token();
        // What is imported has been there all along, perhaps under another address of this stack.
        if resource.options.imports != Answer::No && decided.provision == Provision::Created {
            return match &resource.options.import_id {
                _ if is_named(resource, attribute) => Output::Named,
                Some(id) if attribute == "id" && facts::is_generated_output(token, attribute) => {
                    Output::Repeats(id)
                }
                _ => Output::Unknown,
            };
        }
        if lifecycle::of(&resource.address)
            .habits()
            .plans_with_unknowns
        {
            // An input that may be set would be known, and one with a default is.
            let path = path_of(resource, attribute);
            let is_input = resource
                .found()
                .is_none_or(|found| found.schema.walk(&found.schema.inputs, &path).is_ok());
            let is_computed = facts::is_identifier(attribute) || !is_input;
            return if is_computed {
                Output::Fresh
            } else {
                Output::Unknown
            };
        }
        if is_generated(resource, attribute) {
            return Output::Fresh;
        }
        let is_name = name_input(token).is_some_and(|name| name == path_of(resource, attribute));
        if !is_name && !facts::is_naming_output(token, attribute) {
            return Output::Unknown;
        }
        let has_generated_id =
            facts::naming(token).is_some_and(|naming| naming.id == IdKind::Generated);
        if (has_generated_id && !is_name) || (generates_name(resource) && self.names_at_random()) {
            return Output::Fresh;
        }
        if !is_named(resource, attribute) {
            return Output::Unknown;
        }
        let is_only_name = attribute == "id" && facts::id_is_name(token);
        if is_only_name || !decided.is_relocated {
            return Output::Named;
        }
        match facts::naming(token) {
            Some(naming)
                if decided.has_only_new_region
                    && !naming.is_global
                    && facts::is_identifier(attribute) =>
            {
                Output::Fresh
            }
            Some(naming)
                if decided.has_only_new_region
                    && naming.is_global
                    && facts::is_identifier(attribute) =>
            {
                Output::Named
            }
            _ => Output::Unknown,
        }
    }
}

fn after_update<'a>(resource: &Resource, decided: &Decided, attribute: &str) -> Output<'a> {
    let token = resource.token();
    if facts::is_revised_output(token, attribute) {
        return if decided.provision == Provision::Updated {
            Output::Fresh
        } else {
            Output::Unknown
        };
    }
    let edits = |input: &str| decided.edits(&path_of(resource, input));
    let is_renamed = name_input(token).is_some_and(|name| decided.edits(&name));
    let is_name = name_input(token).is_some_and(|name| name == path_of(resource, attribute));
    let is_kept = (is_name || facts::is_kept_output(token, attribute, edits))
        && !is_renamed
        && !edits(attribute);
    if attribute == "id" || is_kept {
        Output::Kept
    } else {
        Output::Unknown
    }
}

/// Whether each resource that is made gets a value of its own for the output.
pub(super) fn is_generated(resource: &Resource, attribute: &str) -> bool {
    let token = resource.token();
    let is_early = |release| {
        resource
            .found()
            .is_some_and(|found| !found.is_at_least(release))
    };
    let is_id = attribute == "id" && facts::generates_id_before(token).is_some_and(is_early);
    is_id || (facts::is_generated_output(token, attribute) && !is_input(resource, attribute))
}

/// Whether the output is built from a name that the program fixes.
pub(super) fn is_named(resource: &Resource, attribute: &str) -> bool {
    facts::is_naming_output(resource.token(), attribute)
        && facts::naming(resource.token()).is_some_and(|naming| naming.id == IdKind::Name)
        && fixed_name(resource).is_some()
}

/// In the engine's spelling.
pub(super) fn path_of(resource: &Resource, attribute: &str) -> PropertyPath {
    let respells = resource.language.input_names.is_some();
    let step = |name: &str| match name.parse() {
        Ok(index) => Step::Index(index),
        Err(_) if respells => Step::Key(camel_case(name)),
        Err(_) => Step::key(name),
    };
    PropertyPath(attribute.split('.').map(step).collect())
}

fn is_input(resource: &Resource, attribute: &str) -> bool {
    let path = path_of(resource, attribute);
    resource
        .found()
        .is_some_and(|found| found.schema.walk(&found.schema.inputs, &path).is_ok())
}

/// The input that the output `name` repeats, where the provider's table says.
pub(super) fn own_name_input(resource: &Resource) -> Option<PropertyPath> {
    let input = resource.found()?.schema.replacement.named_by.first()?;
    Some(PropertyPath(vec![Step::key(input)]))
}

/// The input of the output's name, if the program surely sets it.
pub(super) fn repeated_input<'r>(
    resource: &'r Resource,
    attribute: &str,
) -> Option<(PropertyPath, &'r Value)> {
    let named_by = own_name_input(resource).filter(|_| attribute == "name");
    let path = named_by.unwrap_or_else(|| path_of(resource, attribute));
    let mut value = &resource.inputs;
    for step in &path.0 {
        value = match (step, &value.kind) {
            (Step::Index(index), Kind::List(list)) if list.known_length().is_some() => {
                &list.items.get(usize::try_from(*index).ok()?)?.value
            }
            _ => &value.field(step.as_key()?)?.value,
        };
    }
    let may_be_absent = value
        .alternatives()
        .iter()
        .any(|option| option.is_set() == Answer::No);
    (resource.role == Role::Custom && !may_be_absent).then_some((path, value))
}

/// A provider adds fields to a block, and not to a list or a map of scalars.
pub(super) fn is_whole_output(resource: &Resource, path: &PropertyPath, input: &Value) -> bool {
    if !matches!(input.kind, Kind::List(_) | Kind::Object(_)) {
        return true;
    }
    let shape = resource
        .found()
        .and_then(|found| found.schema.walk(&found.schema.inputs, path).ok()?.end);
    match shape {
        Some(Shape::List(entry) | Shape::Map(entry)) => {
            matches!(*entry, Shape::Scalar | Shape::Any)
        }
        Some(Shape::Any) => true,
        _ => false,
    }
}
