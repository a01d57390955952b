//! Turns the names that a compiled SDK gives to properties into those that the engine receives.

use crate::eval::Spelling;
use crate::ir::Name;
use crate::model::{Resource, Value, visit_typed_objects};
use crate::schema::{Property, ResourceSchema, Shape};

pub const SPELLING: Spelling = Spelling {
    option: engine_name,
    input: |name| engine_name(name).to_string(),
};

pub fn engine_name(name: &str) -> Name {
    match name {
        "ID" => return "id".into(),
        "URN" => return "urn".into(),
        "ParentURN" => return "parentUrn".into(),
        _ => {}
    }
    let mut letters = name.trim_end_matches('_').chars();
    let first = letters.next().into_iter().flat_map(char::to_lowercase);
    first.chain(letters).collect::<String>().into()
}

pub fn have_same_letters(one: &str, other: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars()
            .filter(char::is_ascii_alphanumeric)
            .map(|c| c.to_ascii_lowercase())
    }
    letters(one).eq(letters(other))
}

pub fn translate_inputs(resource: &mut Resource) {
    if let Ok(found) = &resource.type_info.schema {
        translate_keys(&mut resource.inputs, &found.schema.inputs, &found.schema);
    }
}

fn translate_keys(value: &mut Value, shape: &Shape, schema: &ResourceSchema) {
    visit_typed_objects(value, shape, &mut |object, id| {
        let properties: &[Property] = schema.properties(&Shape::Object(id));
        for (mut key, mut field) in std::mem::take(&mut object.fields) {
            let exact = properties.iter().find(|property| *property.name == *key);
            if let Some(property) = exact.or_else(|| {
                properties
                    .iter()
                    .find(|property| have_same_letters(&property.name, &key))
            }) {
                translate_keys(&mut field.value, &property.shape, schema);
                key = property.name.as_str().into();
            }
            object.fields.insert(key, field);
        }
    });
}
