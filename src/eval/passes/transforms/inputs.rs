//! The inputs of a resource as a transform is handed them, and after it has changed them, or may have.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::eval::passes::sweep::address;

use crate::eval::state::MAX_ALTERNATIVES;
use crate::eval::{Machine, ObjectKind, V, Val, val};
use crate::ir::Name;
use crate::model::{Field, Kind, Object, Origin, Route, Symbol, Unknown, Value};
use crate::schema::{ResourceSchema, snake_case};

/// A transformation gets the SDK's own object: in the program's spelling, and with a key for every input of the type.
pub(super) fn handed_over(machine: &mut Machine<'_>, index: usize, route: Route) -> Val {
    let resource = &machine.registry.resources()[index];
    let mut inputs = resource.inputs.clone();
    if route == Route::Transform {
        return machine.thaw(&inputs);
    }
    let is_respelt = machine.semantics().sdk_spelling.is_some();
    let mut keys = Vec::new();
    if let Some(found) = resource.found() {
        let spelt = machine
            .transforms
            .input_keys
            .entry((address(&found.schema), is_respelt));
        let (schema, spelt) = spelt.or_insert_with(|| {
            (
                Arc::clone(&found.schema),
                spelt_keys(&found.schema, is_respelt),
            )
        });
        for (property, key) in schema.properties(&schema.inputs).iter().zip(spelt) {
            if inputs.field(&property.name).is_none() {
                keys.push(Arc::clone(key));
            }
        }
    }
    if is_respelt {
        respell(&mut inputs, true);
    }
    let props = machine.thaw(&inputs);
    if let V::Object(id) = props.kind
        && machine.heap[id].rest.is_none()
    {
        machine.heap.reserve_fields(id, keys.len());
        let unset = if is_respelt { V::Null } else { V::Undefined };
        for key in keys {
            if !machine.heap[id].fields.contains_key(&key) {
                let (key_span, val) = (props.span.clone(), Val::new(unset.clone(), &props.span));
                machine
                    .heap
                    .insert_field(id, key, val::Field { key_span, val });
            }
        }
    }
    props
}

fn spelt_keys(schema: &ResourceSchema, is_respelt: bool) -> Vec<Name> {
    let names = schema
        .properties(&schema.inputs)
        .iter()
        .map(|property| &*property.name);
    names
        .map(|name| {
            if is_respelt {
                snake_case(name).into()
            } else {
                name.into()
            }
        })
        .collect()
}

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars()
        .filter(|c| *c != '_')
        .map(|c| c.to_ascii_lowercase())
}

/// Gives each key the spelling that it was written in.
fn respell(value: &mut Value, is_top: bool) {
    match &mut value.kind {
        Kind::Object(object) => {
            for (key, mut field) in std::mem::take(&mut object.fields) {
                let written = field.key_span.text().trim_matches(['"', '\'']);
                let key: Name = match letters(written).eq(letters(&key)) {
                    true => written.into(),
                    false if is_top => snake_case(&key).into(),
                    false => key,
                };
                respell(&mut field.value, false);
                object.fields.insert(key, field);
            }
        }
        Kind::List(list) => {
            for item in &mut list.items {
                respell(&mut item.value, false);
            }
        }
        Kind::OneOf(options, _) => {
            for option in options {
                respell(option, is_top);
            }
        }
        _ => {}
    }
}

/// What the engine receives for these inputs of the resource.
pub(super) fn taken_back(machine: &mut Machine<'_>, index: usize, props: &Val) -> Value {
    let mut copies = Vec::new();
    let props = machine.each(props, &mut |machine, props| {
        if !machine.is_dictionary(props) {
            return props.clone();
        }
        let copy = machine.new_object_id();
        machine.spread(copy, props);
        copies.push(copy);
        machine.marked(Val::new(V::Object(copy), &props.span), ObjectKind::Inputs)
    });
    let mut inputs = machine.freeze(&props);
    for copy in copies {
        machine.heap.take_object(copy);
    }
    let runtime = machine.runtime();
    let resource = &mut machine.registry.resources_mut()[index];
    std::mem::swap(&mut resource.inputs, &mut inputs);
    runtime.conform(resource);
    std::mem::swap(&mut resource.inputs, &mut inputs);
    inputs
}

fn unknown(symbol: Symbol) -> Unknown {
    Unknown {
        symbol,
        origin: Origin::Transform,
    }
}

/// `given` is `before` as it comes back from a transform that does nothing, and `after` as it came back from this one.
/// `doubt` stands for what decides whether the transform runs at all.
pub(super) fn transformed(
    before: &Value,
    given: &Value,
    after: &Value,
    doubt: Option<Symbol>,
) -> Value {
    let mut options: Vec<&Value> = after.alternatives().iter().collect();
    if doubt.is_some() {
        options.push(given);
    }
    let chooser = match after.kind {
        Kind::OneOf(_, chooser) => Symbol::of((chooser, doubt)),
        _ => Symbol::of(doubt),
    };
    let objects = options.iter().map(|option| option.as_object());
    let kind = match objects.collect::<Option<Vec<_>>>() {
        Some(objects) => {
            let mut merged = Object {
                rest: rest_of(&objects, chooser),
                ..Object::default()
            };
            for (key, field) in objects.iter().flat_map(|object| &object.fields) {
                if merged.fields.contains_key(key) {
                    continue;
                }
                let values = options.iter().map(|option| option.field_or_absent(key));
                let value = Value {
                    kind: one_of(values.collect(), chooser),
                    span: field.value.span.clone(),
                };
                let field = match (before.field(key), given.field(key)) {
                    (Some(own), Some(given)) if given.value.is_same_as(&value) => own.clone(),
                    _ => Field {
                        key_span: field.key_span.clone(),
                        value,
                    },
                };
                merged.fields.insert(key.clone(), field);
            }
            Kind::Object(merged)
        }
        None => {
            let symbol = Symbol::of((before.fingerprint(), after.fingerprint(), doubt));
            Kind::Unknown(unknown(symbol))
        }
    };
    Value {
        kind,
        span: before.span.clone(),
    }
}

fn rest_of(objects: &[&Object], chooser: Symbol) -> Option<Unknown> {
    let rests: Vec<Option<Symbol>> = objects
        .iter()
        .map(|object| object.rest.as_ref().map(|rest| rest.symbol))
        .collect();
    if rests.windows(2).all(|pair| pair[0] == pair[1]) {
        return objects.first()?.rest.clone();
    }
    Some(unknown(Symbol::of((rests, chooser))))
}

/// Keeps each alternative once, or else every further transform would multiply them.
fn one_of(mut values: Vec<Value>, chooser: Symbol) -> Kind {
    let fingerprints: Vec<Symbol> = values.iter().map(Value::fingerprint).collect();
    if fingerprints.windows(2).all(|pair| pair[0] == pair[1])
        && let Some(only) = values.drain(..).next()
    {
        return only.kind;
    }
    let symbol = Symbol::of((chooser, fingerprints));
    let mut seen = FxHashSet::default();
    let alternatives = values.iter().flat_map(Value::alternatives);
    let alternatives: Vec<Value> = alternatives
        .filter(|value| seen.insert(value.fingerprint()))
        .cloned()
        .collect();
    if alternatives.len() > MAX_ALTERNATIVES {
        return Kind::Unknown(unknown(symbol));
    }
    Kind::OneOf(alternatives, symbol)
}
