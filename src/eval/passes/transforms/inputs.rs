//! The inputs of a resource after a transform has changed them, or may have.

use rustc_hash::FxHashSet;

use crate::eval::state::MAX_ALTERNATIVES;
use crate::model::{Field, Kind, Object, Origin, Symbol, Unknown, Value};

fn unknown(symbol: Symbol) -> Unknown {
    Unknown {
        symbol,
        origin: Origin::Transform,
    }
}

/// A transform that changes anything may also set what is not seen, so the result is open.
pub(super) fn transformed(before: Value, after: &Value, is_certain: bool) -> Value {
    let span = before.span.clone();
    let mut options: Vec<&Value> = after.alternatives().iter().collect();
    if !is_certain {
        options.push(&before);
    }
    let Some(objects) = options
        .iter()
        .map(|option| option.as_object())
        .collect::<Option<Vec<_>>>()
    else {
        let symbol = Symbol::of((before.fingerprint(), after.fingerprint()));
        return Value {
            kind: Kind::Unknown(unknown(symbol)),
            span,
        };
    };
    let chooser = match after.kind {
        Kind::OneOf(_, chooser) => Some(chooser),
        _ => None,
    };
    let mut merged = Object {
        rest: Some(unknown(Symbol::of("transform"))),
        ..Object::default()
    };
    for (key, field) in objects.iter().flat_map(|object| &object.fields) {
        if !merged.fields.contains_key(key) {
            let kind = one_of(
                options
                    .iter()
                    .map(|option| option.field_or_absent(key))
                    .collect(),
                chooser,
            );
            let value = Value {
                kind,
                span: field.value.span.clone(),
            };
            merged.fields.insert(
                key.clone(),
                Field {
                    key_span: field.key_span.clone(),
                    value,
                },
            );
        }
    }
    Value {
        kind: Kind::Object(merged),
        span,
    }
}

/// Keeps each alternative once, or else every further transform would multiply them.
fn one_of(mut values: Vec<Value>, chooser: Option<Symbol>) -> Kind {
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
