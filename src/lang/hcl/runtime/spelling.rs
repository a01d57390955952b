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
        let may_cover_more = entry.text.contains('"')
            && entry
                .path
                .as_ref()
                .is_ok_and(|path| schema.is_some_and(|schema| schema.is_untyped(path)));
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
