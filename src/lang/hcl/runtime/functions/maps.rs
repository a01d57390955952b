//! Functions of maps and objects.

use std::collections::BTreeMap;

use super::call::{Call, Function, Outcome, require};
use crate::eval::{V, Val};
use crate::ir::Name;
use crate::lang::hcl::runtime::{members, unknowns};

pub fn named(name: &str) -> Option<Function> {
    Some(match name {
        "keys" => |call| {
            let fields = call.fields(0)?;
            call.strings(fields.into_iter().map(|(key, _)| key))
        },
        "values" => |call| {
            let fields = call.fields(0)?;
            call.list(fields.into_iter().map(|(_, val)| val))
        },
        "lookup" => lookup,
        "merge" => merge,
        "zipmap" => |call| {
            let (keys, values) = (call.texts_of(call.arg(0)?)?, call.items(1)?);
            require(keys.len() == values.len())?;
            call.object(&keys.into_iter().zip(values).collect::<Vec<_>>())
        },
        "transpose" => transpose,
        "tomap" => |call| {
            let val = call.arg(0)?;
            require(!matches!(val.kind, V::List(_) | V::Scalar(_)))?;
            let Ok(mut fields) = call.fields(0) else {
                return Ok(val.clone());
            };
            Call::unify(fields.iter_mut().map(|(_, val)| val));
            call.object(&fields)
        },
        _ => return None,
    })
}

fn lookup(call: &mut Call<'_, '_>) -> Outcome {
    let (map, key) = (call.arg(0)?, call.arg(1)?);
    require(!map.is_nullish() && !matches!(map.kind, V::List(_) | V::Scalar(_)))?;
    if map.is_opaque() {
        return Ok(unknowns::from_first_of(
            call.machine,
            call.name,
            call.args,
            call.span,
        ));
    }
    let field = match (&map.kind, key.as_key()) {
        (V::Object(id), Some(key)) => call.machine.heap[*id].fields.get(&key).cloned(),
        _ => None,
    };
    let is_there = field.is_some_and(|field| !matches!(field.val.kind, V::Choice(_) | V::Missing));
    Ok(match call.args.get(2).filter(|_| !is_there) {
        Some(default) => call.machine.member_or(map, key, default.clone(), call.span),
        None => members::get(call.machine, map, key, call.span),
    })
}

fn merge(call: &mut Call<'_, '_>) -> Outcome {
    let id = call.machine.new_object_id();
    for map in call.args {
        require(!matches!(map.kind, V::List(_) | V::Scalar(_)))?;
        call.machine.spread(id, map);
    }
    Ok(Val::new(V::Object(id), call.span))
}

fn transpose(call: &mut Call<'_, '_>) -> Outcome {
    let mut keys_by_text: BTreeMap<Name, Vec<Name>> = BTreeMap::new();
    for (key, list) in call.fields(0)? {
        for text in call.texts_of(&list)? {
            keys_by_text.entry(text).or_default().push(key.clone());
        }
    }
    let mut fields = Vec::new();
    for (text, keys) in keys_by_text {
        fields.push((text, call.strings(keys)?));
    }
    call.object(&fields)
}
