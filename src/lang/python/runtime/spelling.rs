//! Turns the SDK's snake_case names into those that the engine receives.

use crate::ir::Name;
use crate::model::{OptionName, Resource, Route, Value, visit_typed_objects};
use crate::path::PropertyPath;
use crate::schema::{Property, ResourceSchema, Shape, camel_case};

/// For an attribute of `ResourceOptions`, an alias or a transform's argument.
pub fn engine_name(name: &str) -> Name {
    match OptionName::resembling(name) {
        // Here the engine's own spelling is a misspelling, and must stay apart from the right one.
        Some(option) if name == option.key() => name.to_lowercase().into(),
        Some(option) if camel_case(name) != option.key() => name.into(),
        _ => camel_case(name).into(),
    }
}

/// The SDK translates a path only when the whole of it is the Python name of an input. It never sees what a
/// `transforms` function adds.
pub fn translate_paths(resource: &mut Resource) {
    let Ok(found) = &resource.type_info.schema else {
        return;
    };
    let inputs = found.schema.properties(&found.schema.inputs);
    for entry in &mut resource.options.paths {
        if entry.route != Route::Transform
            && let Some(input) = inputs
                .iter()
                .find(|input| input.is_named_in_python(&entry.text))
        {
            entry.path = PropertyPath::parse(&input.name);
        }
    }
}

pub fn translate_inputs(resource: &mut Resource) {
    if let Ok(found) = &resource.type_info.schema {
        translate_keys(&mut resource.inputs, &found.schema.inputs, &found.schema);
    }
}

/// A dictionary may spell the fields of an object in either way. The keys of a map are data.
fn translate_keys(value: &mut Value, shape: &Shape, schema: &ResourceSchema) {
    visit_typed_objects(value, shape, &mut |object, id| {
        for (mut key, mut field) in std::mem::take(&mut object.fields) {
            if let Some(property) = property_named(schema.properties(&Shape::Object(id)), &key) {
                translate_keys(&mut field.value, &property.shape, schema);
                key = property.name.as_str().into();
            }
            object.fields.insert(key, field);
        }
    });
}

fn property_named<'s>(properties: &'s [Property], key: &str) -> Option<&'s Property> {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(char::is_ascii_alphanumeric)
            .map(|c| c.to_ascii_lowercase())
    }
    let is_alike = |property: &&Property| {
        letters(&property.name).eq(letters(key)) || property.python_name.as_deref() == Some(key)
    };
    properties
        .iter()
        .find(|property| property.name == key)
        .or_else(|| properties.iter().find(is_alike))
}
