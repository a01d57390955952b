//! Turns Terraform's traversals and nested blocks into the model's paths and values.

use crate::model::{Kind, PathEntry, Resource, Slip, Value};
use crate::path::{ParseError, PropertyPath, Step};
use crate::schema::{MissKind, ResourceSchema, Shape};

pub(super) fn conform(resource: &mut Resource) {
    let schema = resource
        .type_info
        .schema
        .as_ref()
        .ok()
        .map(|found| &*found.schema);

    for entry in &mut resource.options.paths {
        let read = terraform_path(entry, schema);
        entry.slip = read.as_ref().ok().and_then(|(_, slip)| *slip);
        entry.path = read.map(|(path, _)| path);
        // In a value of any type, quotes name a key if it is a map, and the whole of it if it is an object.
        let may_cover_more = match (&entry.path, schema) {
            (Ok(path), Some(schema)) => entry.text.contains('"') && schema.is_untyped(path),
            _ => false,
        };
        if may_cover_more || matches!(entry.slip, Some(Slip::QuotedStep(_))) {
            resource.options.open_lists.push(entry.option);
        }
    }
    if let Some(schema) = schema {
        unwrap_single_blocks(&mut resource.inputs, &schema.inputs, schema);
    }
}

fn terraform_path(
    entry: &PathEntry,
    schema: Option<&ResourceSchema>,
) -> Result<(PropertyPath, Option<Slip>), ParseError> {
    if is_whole_value(entry) {
        return match &*entry.text {
            "all" => Ok((PropertyPath(vec![Step::Wildcard]), None)),
            _ => Err(ParseError::NotAList),
        };
    }
    // In the old quoted form, an index needs its brackets.
    if entry.span.text().starts_with('"') && has_dotted_index(&entry.text) {
        return Err(ParseError::NotStatic);
    }
    let (mut path, are_quoted) = PropertyPath::parse_traversal(&entry.text)?;
    let Some(schema) = schema else {
        return Ok((path, None));
    };
    convert_keys(&mut path, schema);
    let slip = quoting_slip(&path, &are_quoted, schema);
    Ok((path, slip))
}

/// Whether the entry follows the `=` of its option, and so stands in no list.
fn is_whole_value(entry: &PathEntry) -> bool {
    let start = entry.span.range.start as usize;
    let before = entry.span.file.text.get(..start).unwrap_or_default();
    before.trim_end().ends_with('=')
}

fn has_dotted_index(text: &str) -> bool {
    let outside_quotes = text.split('"').step_by(2);
    outside_quotes
        .flat_map(|part| part.split('.').skip(1))
        .any(|step| step.starts_with(|c: char| c.is_ascii_digit()))
}

/// `validate` converts a key to the type that its collection takes. The plan does not.
fn convert_keys(path: &mut PropertyPath, schema: &ResourceSchema) {
    while let Err(miss) = schema.walk(&schema.outputs, path) {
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
}

/// The first step that is quoted though it is a name, or bare though it is the key of a map.
fn quoting_slip(path: &PropertyPath, are_quoted: &[bool], schema: &ResourceSchema) -> Option<Slip> {
    let trail = schema.walk(&schema.inputs, path).ok()?;
    let typed_steps = trail.open_from.unwrap_or(usize::MAX);
    for (at, is_quoted) in are_quoted.iter().enumerate().take(typed_steps) {
        match (is_quoted, trail.into_maps.contains(&at)) {
            (false, true) => return Some(Slip::UnquotedKey(at)),
            (true, false) => return Some(Slip::QuotedStep(at)),
            _ => {}
        }
    }
    None
}

/// Every nested block is lowered as a list, though the schema makes some of them one object.
fn unwrap_single_blocks(value: &mut Value, shape: &Shape, schema: &ResourceSchema) {
    if let (Kind::List(list), Shape::Object(_)) = (&mut value.kind, shape) {
        let mut options: Vec<Value> = list.items.iter().map(|item| item.value.clone()).collect();
        if list.known_length() != Some(1) {
            options.push(Value::absent(value.span.clone()));
        }
        *value = match <[Value; 1]>::try_from(options) {
            Ok([only]) => only,
            Err(options) => Value {
                kind: Kind::OneOf(options, value.fingerprint()),
                span: value.span.clone(),
            },
        };
    }
    match (&mut value.kind, shape) {
        (Kind::OneOf(options, _), _) => {
            for option in options {
                unwrap_single_blocks(option, shape, schema);
            }
        }
        (Kind::List(list), Shape::List(entry)) => {
            for item in &mut list.items {
                unwrap_single_blocks(&mut item.value, entry, schema);
            }
        }
        (Kind::Object(object), Shape::Object(_)) => {
            for property in schema.properties(shape) {
                if let Some(field) = object.fields.get_mut(property.name.as_str()) {
                    unwrap_single_blocks(&mut field.value, &property.shape, schema);
                }
            }
            // A `dynamic` block that makes nothing is not there.
            object
                .fields
                .retain(|_, field| !matches!(&field.value.kind, Kind::Absent));
        }
        _ => {}
    }
}
