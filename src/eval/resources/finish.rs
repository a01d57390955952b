//! The last pass over an evaluated program.

use std::collections::BTreeSet;

use super::spelling;
use super::typed_objects::for_each_typed_object;
use crate::eval::Evaluator;
use crate::model::{Kind, Program, Role, Symbol, Value};
use crate::schema::{ResourceSchema, Shape};
use crate::source::{Range, Span};

impl Evaluator<'_> {
    pub(in crate::eval) fn finish(mut self) -> Program {
        self.apply_transforms();
        for (index, resource) in self.program.resources.iter_mut().enumerate() {
            // In Terraform, only a resource with no instance is left to the sweep.
            resource.is_double = self.sweep.is_double(index)
                || (resource.is_speculative && resource.language.is_terraform());
            spelling::translate_python_paths(resource);
            resource
                .options
                .paths
                .iter_mut()
                .for_each(|entry| entry.has_escaped = self.escaped.contains(&entry.span));
            if let Role::LocalComponent { is_followed } = &mut resource.role {
                *is_followed &= !resource.is_incomplete
                    && !resource.options.paths.iter().any(|entry| entry.has_escaped);
            }
            if let Ok(found) = &resource.type_info.schema {
                hide_secrets(&mut resource.inputs, &found.schema.inputs, &found.schema);
            }
        }
        let mut indexes = 0..;
        self.program.unchecked.retain(|_| {
            indexes
                .next()
                .is_none_or(|index| !self.sweep.is_superseded(index))
        });
        self.account_for_mentions();
        self.program
    }

    /// Every place that writes an option must end up checked, misplaced or stray.
    fn account_for_mentions(&mut self) {
        let used: BTreeSet<&Span> = self
            .program
            .resources
            .iter()
            .flat_map(|resource| &resource.options.paths)
            .map(|entry| &entry.span)
            .collect();
        let holds_used = |value: &Span| {
            let from = Span {
                range: Range {
                    start: value.range.start,
                    end: 0,
                },
                ..value.clone()
            };
            used.range::<Span, _>(&from..)
                .next()
                .is_some_and(|first| value.contains(first))
        };
        let mentions = self.modules.iter().flat_map(|instance| {
            instance.module.mentions.iter().map(|mention| {
                [mention.key, mention.value].map(|range| instance.module.file.span(range))
            })
        });
        let (reached, unreached): (Vec<_>, Vec<_>) =
            mentions.partition(|[key, value]| holds_used(value) || self.read_keys.contains(key));
        // Arguments that are spread into the inputs may also be passed on as options.
        self.program
            .misplaced
            .retain(|misplaced| reached.iter().all(|[key, _]| *key != misplaced.key_span));
        let misplaced: BTreeSet<&Span> = self
            .program
            .misplaced
            .iter()
            .map(|misplaced| &misplaced.key_span)
            .collect();
        self.program.stray_options = unreached
            .into_iter()
            .filter(|[key, _]| !misplaced.contains(key))
            .map(|[key, _]| key)
            .collect();
        self.program.read_options = reached.into_iter().map(|[key, _]| key).collect();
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
