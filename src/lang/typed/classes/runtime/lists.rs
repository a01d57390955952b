//! The methods of lists, sets, queries and streams. A query is the list of what it gives.

use super::dispatch::with_arity;
use super::maps;
use crate::eval::intrinsics::{self, objects, order, sets, text};
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::ir::{Intrinsic, Operator};
use crate::lang::typed::classes::Dialect;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListOperation {
    /// It takes the same arguments as the intrinsic.
    Plain(Intrinsic),
    /// The intrinsic, with a function of an entry.
    Calling(Intrinsic),
    Add,
    AddAll,
    /// A copy with one more entry.
    With,
    Copy,
    /// A copy, made while a function sees each entry.
    Peek,
    Distinct,
    Count,
    IsEmpty,
    Any,
    None,
    First,
    Last,
    Skip,
    Take,
    SortedBy,
    ToMap,
    Sum,
}

impl ListOperation {
    fn may_stop_early(self) -> bool {
        let is_search = matches!(
            self,
            Self::Calling(Intrinsic::All | Intrinsic::Any | Intrinsic::Find)
                | Self::Plain(Intrinsic::At | Intrinsic::Contains)
        );
        is_search
            || matches!(
                self,
                Self::Any
                    | Self::First
                    | Self::IsEmpty
                    | Self::Last
                    | Self::None
                    | Self::Skip
                    | Self::Take
            )
    }
}

/// What a loop goes through.
pub fn items(machine: &mut Machine<'_>, collection: &Val) -> Val {
    machine.each(
        collection,
        &mut |machine, collection| match collection.as_str() {
            Some(letters) => {
                text::letters(machine, letters, &collection.span).unwrap_or(collection.clone())
            }
            None if maps::is_map(machine, collection) => maps::pairs(machine, collection),
            None => collection.clone(),
        },
    )
}

/// An array of `length` zeros.
pub fn filled(machine: &mut Machine<'_>, length: &Val, zero: &Val) -> Option<Val> {
    let count = length.as_number()? as usize;
    machine
        .spend(count)
        .then(|| machine.list_of(vec![zero.clone(); count], &length.span))
}

pub fn call(
    machine: &mut Machine<'_>,
    dialect: &dyn Dialect,
    receiver: &Val,
    name: &str,
    args: &Args,
) -> Option<Val> {
    let operation = dialect.list_operation(name)?;
    let takes_function = args.vals().any(|val| matches!(val.kind, V::Function(_)));
    let is_list = match &receiver.kind {
        V::List(_) => true,
        V::Unknown(_) | V::Reference(_) | V::Secret(_) => {
            takes_function || operation == ListOperation::Copy
        }
        _ => {
            maps::is_map(machine, receiver)
                && !matches!(
                    operation,
                    ListOperation::Add | ListOperation::AddAll | ListOperation::Plain(_)
                )
        }
    };
    if !is_list {
        return None;
    }
    if operation.may_stop_early() && machine.is_waiting(receiver) {
        let given: Vec<_> = args.vals().map(|val| machine.symbol(val)).collect();
        machine.note_partial_read(receiver, (name, given));
    }
    let list = items(machine, receiver);
    perform(machine, operation, &list, args)
}

pub fn perform(
    machine: &mut Machine<'_>,
    operation: ListOperation,
    list: &Val,
    args: &Args,
) -> Option<Val> {
    use ListOperation as Op;
    let (span, first) = (&args.span, machine.arg(args, 0));
    let with = |machine: &mut Machine<'_>, intrinsic, given: &[Val]| {
        intrinsics::call(
            machine,
            intrinsic,
            list,
            &Args {
                callee_span: args.callee_span.clone(),
                ..Args::of(given.to_vec(), span)
            },
        )
    };
    let calling = |machine: &mut Machine<'_>, intrinsic, function: &Val| {
        let function = with_arity(machine, function, 1);
        with(machine, intrinsic, &[function])
    };
    let unset = Val::undefined(span);
    Some(match (operation, args.entries.len()) {
        (Op::Plain(intrinsic), count) if count < 2 && !matches!(first.kind, V::Function(_)) => {
            intrinsics::call(machine, intrinsic, list, args)
        }
        (Op::Calling(intrinsic), 1) => calling(machine, intrinsic, &first),
        (Op::Add, 1) if sets::is_set(machine, list) => {
            let was_there = with(machine, Intrinsic::Contains, std::slice::from_ref(&first));
            with(machine, Intrinsic::Add, &[first]);
            machine.truth(&was_there).not().to_val(span)
        }
        (Op::Add, 1) => with(machine, Intrinsic::Append, &[first]),
        (Op::AddAll, 1) => {
            let how = if sets::is_set(machine, list) {
                Intrinsic::Add
            } else {
                Intrinsic::Append
            };
            let added = items(machine, &first);
            let added = Args {
                entries: machine.entries(&added),
                ..args.clone()
            };
            intrinsics::call(machine, how, list, &added)
        }
        (Op::Peek, 1) => {
            calling(machine, Intrinsic::Map, &first);
            let entries = machine.entries(list);
            machine.new_list(entries, true, span)
        }
        (Op::Copy, _) if list.is_opaque() => list.clone(),
        (Op::Copy | Op::With, count) => {
            let mut entries = machine.entries(list);
            entries.extend((operation == Op::With && count == 1).then(|| Entry::certain(first)));
            let is_computed = operation == Op::With
                || !matches!(list.kind, V::List(id) if !machine.heap[id].is_computed);
            machine.new_list(entries, is_computed, span)
        }
        (Op::Distinct, 0) => {
            let entries = machine.entries(list);
            // An instance may equal another.
            if entries.iter().any(|entry| matches!(entry.val.kind, V::Object(id) if machine.heap[id].resource.is_none())) {
                return None;
            }
            sets::new(machine, entries, span)
        }
        (Op::Count, 0) => machine.field(list, "length"),
        (Op::Count | Op::First | Op::Last, 1) if matches!(first.kind, V::Function(_)) => {
            let kept = calling(machine, Intrinsic::Filter, &first);
            perform(machine, operation, &kept, &args.after(1))?
        }
        (Op::IsEmpty | Op::Any, 0) => {
            let length = machine.field(list, "length");
            machine.combine(
                &length,
                if operation == Op::Any {
                    Operator::LooseNotEqual
                } else {
                    Operator::LooseEqual
                },
                &Val::number(0.0, span),
                span,
            )
        }
        (Op::Any, 1) => calling(machine, Intrinsic::Any, &first),
        (Op::None, 1) => {
            let any = calling(machine, Intrinsic::Any, &first);
            machine.truth(&any).not().to_val(span)
        }
        (Op::First, 0) => machine.field(list, "0"),
        (Op::Last, 0) => with(machine, Intrinsic::At, &[Val::number(-1.0, span)]),
        (Op::Skip, 1) if first.as_number().is_none_or(|count| count >= 0.0) => {
            with(machine, Intrinsic::Slice, &[first, unset])
        }
        (Op::Take, 1) if first.as_number().is_none_or(|count| count >= 0.0) => {
            with(machine, Intrinsic::Slice, &[unset, first])
        }
        (Op::SortedBy, 0 | 1) => sorted_by(machine, list, args.vals().next(), args)?,
        (Op::ToMap, 1 | 2) => {
            let (map, second) = (machine.new_object([], span), machine.arg(args, 1));
            for entry in machine.entries(list) {
                machine.with_entry(&entry, |machine, val| {
                    let key = machine.call_with(&first, [val.clone()], &args.callee_span);
                    let val = if second.is_nullish() {
                        val
                    } else {
                        machine.call_with(&second, [val], &args.callee_span)
                    };
                    machine.set_member(&map, &key, &val);
                });
            }
            map
        }
        (Op::ToMap, 0) => objects::from_pairs(machine, list, span),
        (Op::Sum, 0) => Val::number(
            machine
                .known_items(list)?
                .iter()
                .map(Val::as_number)
                .sum::<Option<f64>>()?,
            span,
        ),
        _ => return None,
    })
}

/// Cultures differ on how text is ordered, but not on lower-case letters and digits.
fn sorted_by(
    machine: &mut Machine<'_>,
    list: &Val,
    key_of: Option<&Val>,
    args: &Args,
) -> Option<Val> {
    let mut pairs = Vec::new();
    for item in machine.known_items(list)? {
        let key = key_of.map_or(item.clone(), |function| {
            machine.call_with(function, [item.clone()], &args.callee_span)
        });
        let is_plain = key.as_str().map_or(key.as_number().is_some(), |text| {
            text.bytes()
                .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
        });
        if !is_plain || machine.enum_member(&key).is_some() {
            return None;
        }
        pairs.push(machine.list_of([key, item], &args.span));
    }
    let sorted = order::sorted(machine, &pairs, &mut order::natural)?;
    let entries = sorted
        .iter()
        .map(|pair| Entry::certain(machine.field(pair, "1")))
        .collect();
    Some(machine.new_list(entries, true, &args.span))
}
