//! The last pass over an evaluated program.

use super::spelling;
use super::typed_objects::for_each_typed_object;
use crate::eval::Machine;
use crate::eval::state::Written;
use crate::model::{Kind, Program, Symbol, Value};
use crate::schema::{ResourceSchema, Shape};

impl Machine<'_> {
    pub(in crate::eval) fn finish(mut self) -> Program {
        for (index, resource) in self.registry.resources_mut().iter_mut().enumerate() {
            // In Terraform, only a resource with no instance is left to the sweep.
            resource.is_double = self.sweep.is_double(index)
                || (resource.is_speculative && resource.language.is_terraform());
            spelling::translate_python_paths(resource);
            if let Ok(found) = &resource.type_info.schema {
                hide_secrets(&mut resource.inputs, &found.schema.inputs, &found.schema);
            }
        }
        let mut written = Vec::new();
        for id in self.modules.ids() {
            let module = &self.modules[id].module;
            for mention in &module.mentions {
                written.push(Written {
                    key: module.file.span(mention.key),
                    value: module.file.span(mention.value),
                });
            }
        }
        self.registry
            .finish(written, |entry| self.sweep.is_superseded(entry))
    }
}

/// Drops the content of every input that the schema calls secret.
fn hide_secrets(value: &mut Value, shape: &Shape, schema: &ResourceSchema) {
    for_each_typed_object(value, shape, &mut |object, id| {
        for (name, field) in &mut object.fields {
            match schema.object(id).and_then(|object| object.property(name)) {
                Some(property) if property.secret => make_secret(&mut field.value),
                Some(property) => hide_secrets(&mut field.value, &property.shape, schema),
                None => {}
            }
        }
    });
}

/// Keeps the keys of a secret map and the length of a secret list, which paths are checked against.
fn make_secret(value: &mut Value) {
    match &mut value.kind {
        Kind::OneOf(options, _) => options.iter_mut().for_each(make_secret),
        Kind::List(list) => list
            .items
            .iter_mut()
            .for_each(|item| make_secret(&mut item.value)),
        Kind::Object(object) => object
            .fields
            .values_mut()
            .for_each(|field| make_secret(&mut field.value)),
        Kind::Scalar(_) | Kind::Text(_) => {
            value.kind = Kind::Secret(Symbol::of(value.fingerprint()))
        }
        Kind::Absent | Kind::Reference(_) | Kind::Secret(_) | Kind::Unknown(_) => {}
    }
}
