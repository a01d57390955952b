//! The last pass over an evaluated program.

use std::sync::Arc;

use crate::eval::Machine;
use crate::eval::state::Written;
use crate::model::visit_typed_objects;
use crate::model::{Kind, Program, Symbol, Value};
use crate::schema::{ResourceSchema, Shape};

pub fn finish(mut machine: Machine<'_>) -> Program {
    let mut texts = Vec::new();
    for (index, resource) in machine.registry.resources_mut().iter_mut().enumerate() {
        resource.is_double = machine.sweep.is_double(index);
        if let Some(runtime) = machine.request.runtime_of(resource.language) {
            runtime.finish(resource);
        }
        if let Ok(found) = &resource.type_info.schema {
            hide_secrets(
                &mut resource.inputs,
                &found.schema.inputs,
                &found.schema,
                &mut texts,
            );
        }
    }
    for text in &texts {
        machine.registry.note_secret(text);
    }
    // The engine reads these settings, and not the program.
    let depends_on_stack = machine.registry.depends_on_stack();
    if machine.wants_all_resources() {
        for provider in machine.default_providers() {
            machine.registry.add_provider(provider);
        }
    }
    let mut written = Vec::new();
    for id in machine.modules.ids() {
        let module = &machine.modules[id].module;
        for mention in &module.mentions {
            written.push(Written {
                key: module.file.span(mention.key),
                value: module.file.span(mention.value),
            });
        }
    }
    let program = machine
        .registry
        .finish(written, |entry| machine.sweep.is_superseded(entry));
    Program {
        depends_on_stack,
        ..program
    }
}

/// Drops the content of every input that the schema calls secret.
fn hide_secrets(
    value: &mut Value,
    shape: &Shape,
    schema: &ResourceSchema,
    texts: &mut Vec<Arc<str>>,
) {
    visit_typed_objects(value, shape, &mut |object, id| {
        for (name, field) in &mut object.fields {
            match schema.object(id).and_then(|object| object.property(name)) {
                Some(property) if property.secret => {
                    field
                        .value
                        .walk(&mut |part| texts.extend(part.as_str().map(Arc::from)));
                    make_secret(&mut field.value);
                }
                Some(property) => hide_secrets(&mut field.value, &property.shape, schema, texts),
                None => {}
            }
        }
    });
}

/// Keeps the keys of a secret map and the length of a secret list, which paths are checked against.
fn make_secret(value: &mut Value) {
    match &mut value.kind {
        Kind::OneOf(options, _) => {
            for option in options {
                make_secret(option);
            }
        }
        Kind::List(list) => {
            for item in &mut list.items {
                make_secret(&mut item.value);
            }
        }
        Kind::Object(object) => {
            for field in object.fields.values_mut() {
                make_secret(&mut field.value);
            }
        }
        Kind::Scalar(scalar) => value.kind = Kind::Secret(Symbol::of_known(&scalar.to_string())),
        Kind::Text(parts) => value.kind = Kind::Secret(Symbol::strict(&*parts)),
        Kind::Absent | Kind::Reference(_) | Kind::Secret(_) | Kind::Unknown(_) => {}
    }
}
