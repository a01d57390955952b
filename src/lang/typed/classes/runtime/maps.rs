//! The methods of maps.

use super::builtins::write_out;
use crate::eval::intrinsics::objects;
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::ir::Operator;
use crate::lang::typed::classes::Dialect;
use crate::source::Span;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MapOperation {
    Put,
    PutIfAbsent,
    ComputeIfAbsent,
    PutAll,
    /// A copy with one more entry.
    With,
    Copy,
    Get,
    TryGet,
    Has,
    Remove,
    Keys,
    Values,
    Pairs,
    ForEach,
}

/// A key with a space is one that only the library's own objects have.
pub fn is_map(machine: &Machine<'_>, val: &Val) -> bool {
    let is_of_library = |id: crate::eval::ObjectId| {
        machine.heap[id]
            .fields
            .keys()
            .next()
            .is_some_and(|key| key.starts_with(' '))
    };
    machine.is_dictionary(val) && !matches!(val.kind, V::Object(id) if is_of_library(id))
}

pub fn new_unordered(machine: &mut Machine<'_>, span: &Span) -> Val {
    let map = machine.new_object([], span);
    machine.set_tag(&map, Some(Val::bool(false, span)));
    map
}

/// Where the JVM's hash table keeps a text, among `count` of them.
fn bucket(key: &str, count: usize) -> u32 {
    let hash = key.encode_utf16().fold(0_u32, |hash, unit| {
        hash.wrapping_mul(31).wrapping_add(unit.into())
    });
    let size = (count * 4).div_ceil(3).next_power_of_two().max(16);
    (hash ^ (hash >> 16)) & (size as u32 - 1)
}

/// A map without an order of its own is gone through as its table has it, which does not change when its entries move.
pub fn pairs(machine: &mut Machine<'_>, map: &Val) -> Val {
    let mut pairs = machine.pairs(map, &map.span);
    if machine
        .tag_of(map)
        .is_some_and(|tag| matches!(tag.kind, V::Scalar(_)))
    {
        let count = pairs.len();
        pairs.sort_by_cached_key(|pair| {
            (
                pair.repeats,
                machine
                    .field(&pair.val, "0")
                    .as_key()
                    .map(|key| bucket(&key, count)),
            )
        });
    }
    machine.new_list(pairs, true, &map.span)
}

fn get(machine: &mut Machine<'_>, map: &Val, key: &Val, default: Val, span: &Span) -> Val {
    let is_there = machine.has_key(map, key);
    machine.either(
        is_there,
        |machine| machine.member(map, key, span),
        |_| default,
    )
}

pub fn call(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    map: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let operation = dialect.map_operation(name)?;
    is_map(machine, map)
        .then(|| perform(machine, operation, map, args))
        .flatten()
}

pub fn perform(
    machine: &mut Machine<'_>,
    operation: MapOperation,
    map: &Val,
    args: &Args,
) -> Option<Val> {
    use MapOperation as Op;
    let (span, key, second) = (&args.span, machine.arg(args, 0), machine.arg(args, 1));
    let null = Val::new(V::Null, span);
    Some(match (operation, args.entries.len()) {
        (Op::Put, 2) | (Op::Remove, 1) => {
            let result = machine.derive("changed", [map, &key], span);
            machine.set_member(
                map,
                &key,
                &if operation == Op::Put {
                    second
                } else {
                    Val::new(V::Missing, span)
                },
            );
            result
        }
        (Op::Put | Op::PutAll, 1) => {
            let other = if matches!(key.kind, V::List(_)) {
                machine.list_of([key], span)
            } else {
                key
            };
            let other = if matches!(other.kind, V::List(_)) {
                objects::from_pairs(machine, &other, span)
            } else {
                other
            };
            objects::assign(machine, map, &[Entry::certain(other)]);
            null
        }
        (Op::PutIfAbsent | Op::ComputeIfAbsent, 2) => {
            let (is_there, result) = (
                machine.has_key(map, &key),
                machine.derive("changed", [map, &key], span),
            );
            machine.either(
                is_there,
                |_| null,
                |machine| {
                    let val = if operation == Op::PutIfAbsent {
                        second
                    } else {
                        machine.call_with(&second, [key.clone()], &args.callee_span)
                    };
                    machine.set_member(map, &key, &val);
                    val
                },
            );
            if operation == Op::PutIfAbsent {
                result
            } else {
                machine.member(map, &key, span)
            }
        }
        (Op::Copy, 0) => machine.shallow_copy(map),
        (Op::With, 2) => {
            let copy = machine.shallow_copy(map);
            machine.set_member(&copy, &key, &second);
            copy
        }
        (Op::Get, 1 | 2) => get(machine, map, &key, second, span),
        (Op::TryGet, 2) => {
            let found = get(machine, map, &key, null, span);
            write_out(machine, &second, &found);
            machine.has_key(map, &key).to_val(span)
        }
        (Op::Has, 1) => machine.combine(&key, Operator::HasKey, map, span),
        (Op::Pairs, 0) => pairs(machine, map),
        (Op::Keys | Op::Values, 0) => {
            let pairs = pairs(machine, map);
            crate::eval::intrinsics::maps::parts(
                machine,
                &pairs,
                if operation == Op::Keys { "0" } else { "1" },
                span,
            )
        }
        (Op::ForEach, 1) => {
            let pairs = pairs(machine, map);
            for pair in machine.entries(&pairs) {
                machine.with_entry(&pair, |machine, pair| {
                    let given = ["0", "1"].map(|part| machine.field(&pair, part));
                    machine.call_with(&key, given, &args.callee_span)
                });
            }
            null
        }
        _ => return None,
    })
}
