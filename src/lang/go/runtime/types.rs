//! Makes zeros, literals and decoded values from the types that lowering gives.

use std::rc::Rc;

use super::sdk;
use crate::eval::{Args, Class, Entry, Machine, Truth, V, Val};
use crate::model::Scalar;
use crate::source::Span;

pub const ARRAY: &str = "array";
pub const SLICE: &str = "slice";
pub const MAP: &str = "map";
pub const POINTER: &str = "pointer";
/// The static field of a named type that is no struct.
pub const UNDERLYING: &str = "underlying type";

const MAX_DEPTH: usize = 16;

pub enum Type {
    Struct(Rc<Class>),
    Array(Val),
    Slice(Val),
    Map(Val),
    Pointer(Val),
    /// With its zero.
    Basic(Val),
    /// Of another package, or not known.
    Other(Val),
}

impl Type {
    pub fn of(machine: &mut Machine<'_>, written: &Val) -> Self {
        let mut val = written.clone();
        for _ in 0..MAX_DEPTH {
            let V::Class(class) = &val.kind else { break };
            let Some(underlying) = machine.heap[class.statics].fields.get(UNDERLYING) else {
                return Self::Struct(Rc::clone(class));
            };
            val = machine.call_with(&underlying.val.clone(), [], &written.span);
        }
        let pair = matches!(val.kind, V::List(_))
            .then(|| machine.known_items(&val))
            .flatten();
        match (pair.as_deref(), &val.kind) {
            (Some([kind, element]), _) => match kind.as_str().map(|kind| &**kind) {
                Some(ARRAY) => Self::Array(element.clone()),
                Some(SLICE) => Self::Slice(element.clone()),
                Some(MAP) => Self::Map(element.clone()),
                _ => Self::Pointer(element.clone()),
            },
            (_, V::Scalar(_) | V::Null) => Self::Basic(val),
            _ => Self::Other(val),
        }
    }
}

fn new_struct(machine: &mut Machine<'_>, class: &Rc<Class>, span: &Span) -> Val {
    let instance = machine.construct(
        &Val::new(V::Class(Rc::clone(class)), span),
        &Args::of([], span),
    );
    machine.set_is_value(&instance, true);
    instance
}

pub fn zero(machine: &mut Machine<'_>, written: &Val, span: &Span) -> Val {
    match Type::of(machine, written) {
        Type::Struct(class) => new_struct(machine, &class, span),
        Type::Basic(zero) => Val::new(zero.kind, span),
        Type::Other(other) => sdk::zero(machine, &other, span)
            .unwrap_or_else(|| machine.derive("zero", [&other], span)),
        _ => Val::new(V::Null, span),
    }
}

pub fn element(machine: &mut Machine<'_>, written: &Val) -> Val {
    match Type::of(machine, written) {
        Type::Array(element)
        | Type::Slice(element)
        | Type::Map(element)
        | Type::Pointer(element) => element,
        _ => machine.derive("element", [written], &written.span),
    }
}

pub fn make(machine: &mut Machine<'_>, written: &Val, length: &Val, span: &Span) -> Option<Val> {
    const MAX_LENGTH: f64 = 10_000.0;
    let element = match Type::of(machine, written) {
        Type::Slice(element) => element,
        Type::Other(Val {
            kind: V::External(named),
            ..
        }) if named.dotted().ends_with("Array") => Val::new(V::Null, span),
        Type::Map(_)
        | Type::Other(Val {
            kind: V::External(_),
            ..
        }) => return Some(machine.new_object([], span)),
        _ => return None,
    };
    let length = length.as_number().filter(|length| *length <= MAX_LENGTH)?;
    let zeros: Vec<Entry> = (0..length as usize)
        .map(|_| Entry::certain(zero(machine, &element, span)))
        .collect();
    Some(machine.new_list(zeros, true, span))
}

/// `content` is a list if no element has a key. With `has_fields`, keys that are names were taken for fields.
pub fn literal(
    machine: &mut Machine<'_>,
    written: &Val,
    content: &Val,
    has_fields: bool,
    span: &Span,
) -> Val {
    let is_list = matches!(content.kind, V::List(_));
    match Type::of(machine, written) {
        Type::Struct(class) => {
            let instance = new_struct(machine, &class, span);
            if let (false, V::Object(id)) = (is_list, &instance.kind) {
                machine.spread(*id, content);
                return instance;
            }
            for ((key, _), val) in class
                .definition
                .fields
                .iter()
                .zip(machine.known_items(content).unwrap_or_default())
            {
                machine.set_member(
                    &instance,
                    &Val::string(key.as_str().unwrap_or_default(), &val.span),
                    &val,
                );
            }
            instance
        }
        Type::Pointer(target) => {
            let made =
                machine.deeper(|machine| literal(machine, &target, content, has_fields, span));
            let made = made.unwrap_or_else(|| content.clone());
            machine.set_is_value(&made, false);
            made
        }
        Type::Array(_) if is_list => {
            machine.set_is_array(content);
            content.clone()
        }
        Type::Slice(_) if is_list => content.clone(),
        Type::Map(_) if is_list => machine.new_object([], span),
        Type::Map(_) if !has_fields => content.clone(),
        Type::Other(other) => sdk::literal(machine, &other, content, has_fields, span),
        _ => machine.derive("literal", [written, content], span),
    }
}

/// An instance of the type whose fields are those of a value that is not known.
pub fn typed(machine: &mut Machine<'_>, unknown: &Val, written: &Val) -> Val {
    let Type::Struct(class) = Type::of(machine, written) else {
        return unknown.clone();
    };
    let id = machine.new_object_id();
    machine.spread(id, unknown);
    machine.heap.set_class(id, &class);
    Val::new(V::Object(id), &unknown.span)
}

/// A number or a text keeps its type only where that has methods.
pub fn named(machine: &mut Machine<'_>, val: &Val, written: &Val, span: &Span) -> Val {
    match &written.kind {
        V::Class(class)
            if matches!(val.kind, V::Scalar(_) | V::Text(_))
                && machine.heap[class.statics].fields.len() > 1
                && machine.heap[class.statics].fields.contains_key(UNDERLYING) =>
        {
            let is_interface =
                matches!(Type::of(machine, written), Type::Basic(zero) if zero.is_nullish());
            if is_interface {
                val.clone()
            } else {
                machine.with_named_type(val, class, span)
            }
        }
        _ => val.clone(),
    }
}

fn decodes_itself(machine: &Machine<'_>, written: &Val) -> bool {
    let class = match &written.kind {
        V::Object(id) => machine.heap[*id].class.as_ref(),
        V::Class(class) => Some(class),
        _ => None,
    };
    class.is_some_and(|class| {
        machine.heap[class.statics]
            .fields
            .keys()
            .any(|name| name.starts_with("Unmarshal"))
    })
}

/// `name` is the type as it is written.
pub fn has_type(machine: &mut Machine<'_>, val: &Val, written: &Val, name: &str) -> Truth {
    let mut wanted = Type::of(machine, written);
    if let Type::Pointer(target) = &wanted {
        wanted = Type::of(machine, &target.clone());
    }
    machine.test(
        val,
        ("type", name),
        &mut |machine, leaf| match (&leaf.kind, &wanted) {
            (V::Null | V::Undefined | V::Missing, _) => Some(false),
            (V::Object(id), Type::Struct(class)) => Some(
                machine.heap[*id]
                    .class
                    .as_ref()
                    .is_some_and(|own| Rc::ptr_eq(own, class)),
            ),
            (V::Scalar(_) | V::Text(_) | V::List(_), Type::Struct(_)) => Some(false),
            (V::Scalar(_) | V::Text(_), Type::Array(_) | Type::Slice(_) | Type::Map(_)) => {
                Some(false)
            }
            (V::Scalar(Scalar::Bool(_)), _) if name == "bool" => Some(true),
            (V::Scalar(Scalar::String(_)) | V::Text(_), _) if name == "string" => Some(true),
            (V::Scalar(_) | V::List(_) | V::Object(_), _) if name == "string" || name == "bool" => {
                Some(false)
            }
            _ => None,
        },
    )
}

/// What a variable holds once JSON is read into it. `old` keeps what the data lacks.
pub fn decode(machine: &mut Machine<'_>, data: &Val, old: &Val, written: &Val) -> Val {
    let decoded = machine.deeper(|machine| {
        machine.each(data, &mut |machine, data| {
            let own = match &old.kind {
                V::Object(id) => machine.heap[*id].class.clone().map(Type::Struct),
                _ => None,
            };
            match (
                &data.kind,
                own.unwrap_or_else(|| Type::of(machine, written)),
            ) {
                _ if data.is_nullish() => old.clone(),
                _ if decodes_itself(machine, old) || decodes_itself(machine, written) => {
                    machine.derive("decoded", [data, old, written], &data.span)
                }
                (V::Object(_), Type::Struct(class)) => decode_struct(machine, data, old, &class),
                (_, Type::Pointer(target)) => decode(machine, data, old, &target),
                (V::List(_), Type::Array(element) | Type::Slice(element)) => {
                    let mut entries = machine.entries(data);
                    for entry in &mut entries {
                        entry.val =
                            decode(machine, &entry.val, &Val::undefined(&data.span), &element);
                    }
                    machine.new_list(entries, true, &data.span)
                }
                (V::Object(_), Type::Map(element)) => {
                    let map = machine.shallow_copy(data);
                    for (key, field) in machine.written_fields(data) {
                        let val =
                            decode(machine, &field.val, &Val::undefined(&data.span), &element);
                        machine.set_member(&map, &Val::string(key, &field.key_span), &val);
                    }
                    map
                }
                (V::Unknown(_), Type::Struct(class)) => {
                    let any = machine.derive("decoded", [data, old], &data.span);
                    typed(machine, &any, &Val::new(V::Class(class), &data.span))
                }
                (V::List(_) | V::Object(_), Type::Other(_)) => {
                    machine.derive("decoded", [data, written], &data.span)
                }
                _ => data.clone(),
            }
        })
    });
    decoded.unwrap_or_else(|| machine.derive("decoded", [data], &data.span))
}

fn decode_struct(machine: &mut Machine<'_>, data: &Val, old: &Val, class: &Rc<Class>) -> Val {
    let span = &data.span;
    let instance = if matches!(old.kind, V::Object(_)) {
        old.clone()
    } else {
        new_struct(machine, class, span)
    };
    let keys: Vec<_> = machine
        .written_fields(data)
        .into_iter()
        .map(|(key, _)| key)
        .collect();
    for ((name, _), field) in class
        .definition
        .fields
        .iter()
        .zip(&class.definition.field_types)
    {
        let name = name.as_str().unwrap_or_default();
        let Some(written) = field
            .class
            .as_ref()
            .filter(|_| name.starts_with(char::is_uppercase))
        else {
            continue;
        };
        let key = keys
            .iter()
            .find(|key| key.eq_ignore_ascii_case(&field.name))
            .unwrap_or(&field.name);
        let is_embedded = class.definition.embedded.contains(&field.name);
        let given = if is_embedded {
            data.clone()
        } else {
            machine.field(data, key)
        };
        let written = machine.in_frame(&class.module, class.scope, |machine| machine.eval(written));
        let earlier = machine.field(&instance, name);
        let val = decode(machine, &given, &earlier, &written);
        machine.set_member(&instance, &Val::string(name, span), &val);
    }
    instance
}
