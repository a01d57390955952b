//! Inputs that name files which a provider or a packaged component reads.

use super::{names, reach};
use crate::eval::{Machine, V};
use crate::model::{Address, Kind, NoSchema, Object, Resource, Role, Scalar, TextPart, Value};
use crate::path::Step;
use crate::schema::facts;

/// Adds to each such name a hole that stands for the files, so that an edit to them may change the input.
pub fn cover_files(machine: &mut Machine<'_>, resource: &mut Resource) {
    if !machine.has_counterpart() {
        return;
    }
    let paths = facts::read_paths(resource.token());
    for (path, default) in &paths {
        if let Some(default) = default {
            set_default(&mut resource.inputs, &path.0, default);
        }
        cover(machine, &mut resource.inputs, &path.0, true);
    }
    let is_unread = match resource.role {
        Role::PackagedComponent { .. } => true,
        Role::Custom => matches!(
            resource.type_info.schema,
            Err(NoSchema::UnfollowedClass(_) | NoSchema::Missing(_))
        ),
        _ => false,
    };
    if is_unread && paths.is_empty() && matches!(resource.address, Address::Urn { .. }) {
        cover(machine, &mut resource.inputs, &[], false);
    }
}

fn set_default(holder: &mut Value, steps: &[Step], name: &str) {
    let (Kind::Object(object), [Step::Key(key), rest @ ..]) = (&mut holder.kind, steps) else {
        return;
    };
    if object.rest.is_none() && !object.fields.contains_key(key.as_str()) {
        let kind = match rest {
            [] => Kind::Scalar(Scalar::String(name.into())),
            _ => Kind::Object(Object::default()),
        };
        object.set(
            key,
            Value {
                kind,
                span: holder.span.clone(),
            },
        );
    }
    if let Some(field) = object.fields.get_mut(key.as_str()) {
        set_default(&mut field.value, rest, name);
    }
}

/// Where the input is not `is_listed` as a name, only text that looks like one counts.
fn cover(machine: &mut Machine<'_>, value: &mut Value, steps: &[Step], is_listed: bool) {
    let rest = steps.get(1..).unwrap_or_default();
    match &mut value.kind {
        Kind::Object(object) => {
            for (key, field) in &mut object.fields {
                if !matches!(steps.first(), Some(Step::Key(wanted)) if **wanted != **key) {
                    cover(machine, &mut field.value, rest, is_listed);
                }
            }
        }
        Kind::List(list) => {
            for item in &mut list.items {
                cover(machine, &mut item.value, rest, is_listed);
            }
        }
        Kind::OneOf(options, _) => {
            for option in options {
                cover(machine, option, steps, is_listed);
            }
        }
        Kind::Scalar(_) | Kind::Text(_) if steps.is_empty() => {
            cover_name(machine, value, is_listed)
        }
        _ => {}
    }
}

fn cover_name(machine: &mut Machine<'_>, value: &mut Value, is_listed: bool) {
    let name = machine.thaw(value);
    let mut parts = match (&name.kind, name.as_str()) {
        (V::Text(parts), _) => parts.to_vec(),
        (_, Some(text)) if !text.is_empty() => vec![TextPart::Literal(text.clone())],
        _ => return,
    };
    let read = names::split_at_wildcard(&name).map_or(name, |(folder, _)| folder);
    let is_in_repository = names::is_absolute(&read) || matches!(parts[0], TextPart::Literal(_));
    if (is_listed || reach::looks_like_name(&read))
        && is_in_repository
        && reach::may_exist(machine, &read)
    {
        parts.push(TextPart::Hole(reach::of_name(machine, &read)));
        value.kind = Kind::Text(parts.into());
    }
}
