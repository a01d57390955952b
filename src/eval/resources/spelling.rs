//! Turns a language's own way of writing paths and inputs into what the engine receives.

use super::typed_objects::for_each_typed_object;
use crate::model::{Kind, PathEntry, Resource, Route, Slip, Value};
use crate::path::{ParseError, PropertyPath, Step};
use crate::schema::{MissKind, ResourceSchema, Shape};

pub(super) fn conform(resource: &mut Resource) {
    let schema = resource
        .type_info
        .schema
        .as_ref()
        .ok()
        .map(|found| &*found.schema);
    if resource.language == &crate::lang::hcl::LANGUAGE {
        for entry in &mut resource.options.paths {
            let read = terraform_path(entry, schema);
            entry.slip = read.as_ref().ok().and_then(|(_, slip)| *slip);
            entry.path = read.map(|(path, _)| path);
            // In a value of any type, quotes name a key if it is a map, and the whole of it if it is an object.
            let may_cover_more = entry.text.contains('"')
                && entry
                    .path
                    .as_ref()
                    .is_ok_and(|path| schema.is_some_and(|schema| schema.is_untyped(path)));
            if may_cover_more || matches!(entry.slip, Some(Slip::QuotedStep(_))) {
                resource.options.open_lists.push(entry.option);
            }
        }
        schema
            .into_iter()
            .for_each(|schema| unwrap_single_blocks(&mut resource.inputs, &schema.inputs, schema));
    }
    if let Some(schema) = schema.filter(|_| resource.language == &crate::lang::python::LANGUAGE) {
        translate_python_keys(&mut resource.inputs, &schema.inputs, schema);
    }
}

/// The SDK translates a path only when the whole of it is the Python name of an input. It never sees what a
/// `transforms` function adds.
pub(super) fn translate_python_paths(resource: &mut Resource) {
    let Some(found) = resource
        .type_info
        .schema
        .as_ref()
        .ok()
        .filter(|_| resource.language == &crate::lang::python::LANGUAGE)
    else {
        return;
    };
    let inputs = found.schema.properties(&found.schema.inputs);
    for entry in resource
        .options
        .paths
        .iter_mut()
        .filter(|entry| entry.route != Route::Transform)
    {
        if let Some(input) = inputs
            .iter()
            .find(|input| input.is_named_in_python(&entry.text))
        {
            entry.path = PropertyPath::parse(&input.name);
        }
    }
}

/// A dictionary may spell the fields of an object in either way. The keys of a map are data.
fn translate_python_keys(value: &mut Value, shape: &Shape, schema: &ResourceSchema) {
    for_each_typed_object(value, shape, &mut |object, id| {
        let letters = |name: &str| {
            name.chars()
                .filter(char::is_ascii_alphanumeric)
                .map(|c| c.to_ascii_lowercase())
                .collect::<String>()
        };
        for (key, mut field) in std::mem::take(&mut object.fields) {
            let properties = schema.properties(&Shape::Object(id));
            let alike = || {
                properties.iter().find(|property| {
                    letters(&property.name) == letters(&key) || property.is_named_in_python(&key)
                })
            };
            let property = properties
                .iter()
                .find(|property| *property.name == *key)
                .or_else(alike);
            property.iter().for_each(|property| {
                translate_python_keys(&mut field.value, &property.shape, schema)
            });
            object.fields.insert(
                property.map_or(key, |property| property.name.as_str().into()),
                field,
            );
        }
    });
}

fn terraform_path(
    entry: &PathEntry,
    schema: Option<&ResourceSchema>,
) -> Result<(PropertyPath, Option<Slip>), ParseError> {
    let before = entry
        .span
        .file
        .text
        .get(..entry.span.range.start as usize)
        .unwrap_or_default();
    match (before.trim_end().ends_with('='), &*entry.text) {
        (true, "all") => return Ok((PropertyPath(vec![Step::Wildcard]), None)),
        (true, _) => return Err(ParseError::NotAList),
        _ => {}
    }
    // In the old quoted form, an index needs its brackets.
    let has_dotted_index = || {
        entry.text.split('"').step_by(2).any(|part| {
            part.split('.')
                .skip(1)
                .any(|step| step.starts_with(|c: char| c.is_ascii_digit()))
        })
    };
    if entry.span.text().starts_with('"') && has_dotted_index() {
        return Err(ParseError::NotStatic);
    }
    let (mut path, are_quoted) = PropertyPath::parse_traversal(&entry.text)?;
    // `validate` converts a key to the type that its collection takes. The plan does not.
    while let Some(miss) = schema.and_then(|schema| schema.walk(&schema.outputs, &path).err()) {
        path.0[miss.at] = match (miss.kind, &miss.shape, &path.0[miss.at]) {
            (MissKind::IndexOnObject, Shape::Map(_), Step::Index(index)) => {
                Step::Key(index.to_string())
            }
            (MissKind::NameOnList, _, Step::Key(key)) => match key.parse::<u32>() {
                Ok(index) => Step::Index(index.into()),
                Err(_) => break,
            },
            _ => break,
        };
    }
    let slip = schema
        .and_then(|schema| schema.walk(&schema.inputs, &path).ok())
        .and_then(|trail| {
            let typed = are_quoted
                .iter()
                .take(trail.open_from.unwrap_or(usize::MAX));
            typed.enumerate().find_map(|(at, is_quoted)| {
                match (is_quoted, trail.into_maps.contains(&at)) {
                    (false, true) => Some(Slip::UnquotedKey(at)),
                    (true, false) => Some(Slip::QuotedStep(at)),
                    _ => None,
                }
            })
        });
    Ok((path, slip))
}

/// Every nested block is lowered as a list, though the schema makes some of them one object.
fn unwrap_single_blocks(value: &mut Value, shape: &Shape, schema: &ResourceSchema) {
    if let (Kind::List(list), Shape::Object(_)) = (&mut value.kind, shape) {
        let mut options: Vec<Value> = list.items.iter().map(|item| item.value.clone()).collect();
        options.extend((list.known_length() != Some(1)).then(|| Value::absent(value.span.clone())));
        *value = match <[Value; 1]>::try_from(options) {
            Ok([only]) => only,
            Err(options) => Value {
                kind: Kind::OneOf(options, value.fingerprint()),
                span: value.span.clone(),
            },
        };
    }
    match (&mut value.kind, shape) {
        (Kind::OneOf(options, _), _) => options
            .iter_mut()
            .for_each(|option| unwrap_single_blocks(option, shape, schema)),
        (Kind::List(list), Shape::List(entry)) => list
            .items
            .iter_mut()
            .for_each(|item| unwrap_single_blocks(&mut item.value, entry, schema)),
        (Kind::Object(object), Shape::Object(_)) => {
            for property in schema.properties(shape) {
                let field = object.fields.get_mut(property.name.as_str());
                field.into_iter().for_each(|field| {
                    unwrap_single_blocks(&mut field.value, &property.shape, schema)
                });
            }
            // A `dynamic` block that makes nothing is not there.
            object
                .fields
                .retain(|_, field| !matches!(&field.value.kind, Kind::Absent));
        }
        _ => {}
    }
}
