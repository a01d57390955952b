//! Finds options that are misspelt, or that sit among the inputs.

use crate::eval::Machine;
use crate::eval::val::Val;
use crate::model::{
    Answer, Kind, Misplaced, Misplacement, OptionName, Resource, Role, Scalar, Value,
};
use crate::schema::{ResourceSchema, Shape};
use crate::source::Span;

pub fn note_misplaced(
    machine: &mut Machine<'_>,
    index: usize,
    resource: &Resource,
    options: &Val,
    is_declaration: bool,
) {
    let note = |machine: &mut Machine<'_>, key: &str, key_span: &Span, value: &Value, how| {
        let Some(option) = OptionName::resembling(key) else {
            return;
        };
        if resource.declaration.contains(key_span) || loses_paths(value, resource, option) {
            let (key, key_span) = (key.to_owned(), key_span.clone());
            machine.registry.note_misplaced(Misplaced {
                resource: index,
                option,
                key,
                key_span,
                how,
            });
        }
    };
    // A class that is not known may take any option, but a declaration has only those of its host.
    if resource.found().is_some() || is_declaration {
        for (key, field) in machine.written_fields(options) {
            let is_misspelt =
                OptionName::resembling(&key).is_some_and(|option| option.key() != &*key);
            if is_misspelt && !field.val.is_nullish() {
                let value = machine.freeze(&field.val);
                note(
                    machine,
                    &key,
                    &field.key_span,
                    &value,
                    Misplacement::Misspelt,
                );
            }
        }
    }
    let Some(found) = resource.found() else {
        return;
    };
    if matches!(resource.role, Role::LocalComponent { .. }) {
        return;
    }
    let objects = resource
        .inputs
        .alternatives()
        .iter()
        .filter_map(Value::as_object);
    for (key, field) in objects
        .flat_map(|object| &object.fields)
        .filter(|(key, _)| !is_input(&found.schema, key))
    {
        note(
            machine,
            key,
            &field.key_span,
            &field.value,
            Misplacement::AmongProperties,
        );
        if matches!(&**key, "lifecycle" | "options" | "opts") {
            for (key, field) in field
                .value
                .as_object()
                .into_iter()
                .flat_map(|object| &object.fields)
            {
                note(
                    machine,
                    key,
                    &field.key_span,
                    &field.value,
                    Misplacement::AmongProperties,
                );
            }
        }
    }
}

/// A wrapper may spread all its arguments into a declaration: a switch, an empty default, a list that it also
/// passes on.
fn loses_paths(value: &Value, resource: &Resource, option: OptionName) -> bool {
    let may_be_passed_on = resource.options.open_lists.contains(&option);
    value.alternatives().iter().any(|value| match &value.kind {
        Kind::Scalar(Scalar::Bool(_)) => false,
        Kind::List(list) => list
            .items
            .iter()
            .any(|item| item.value.as_str().is_some() || !may_be_passed_on),
        Kind::Unknown(_) => {
            !may_be_passed_on
                && resource
                    .options
                    .entries(option)
                    .all(|(entry, _)| entry.is_certain)
        }
        _ => value.is_set() == Answer::Yes,
    })
}

fn is_input(schema: &ResourceSchema, key: &str) -> bool {
    matches!(schema.inputs, Shape::Object(id) if schema.object(id).is_some_and(|inputs| inputs.property(key).is_some()))
}
