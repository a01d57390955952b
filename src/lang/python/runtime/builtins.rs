//! Python's builtins, and the functions that lowered code calls.

use super::methods;
use crate::eval::intrinsics::{self, objects};
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::ir::{Intrinsic, Operator};
use crate::lang::python::BUILTINS;
use crate::model::Scalar;
use crate::source::Span;

/// What a loop goes through: the keys of a dictionary, and anything else as it is.
pub fn iterated(machine: &mut Machine<'_>, source: &Val, span: &Span) -> Val {
    machine.each(source, &mut |machine, leaf| {
        if machine.is_dictionary(leaf) {
            machine.pair_parts(leaf, 0, span)
        } else {
            leaf.clone()
        }
    })
}

pub fn call(machine: &mut Machine<'_>, name: &str, all: &Args) -> Option<Val> {
    let (args, keywords) = machine.split_keywords(all);
    let (span, count) = (&args.span, args.entries.len());
    let first = if count == 0 {
        Val::undefined(span)
    } else {
        args.entries[0].val.clone()
    };
    let second = machine.arg(&args, 1);
    Some(match name {
        "iter" => iterated(machine, &first, span),
        "list" | "tuple" | "set" | "frozenset" | "sorted" | "reversed" => {
            let source = iterated(machine, &first, span);
            let entries = machine.entries(&source);
            let copy = machine.new_list(entries, true, span);
            if matches!(name, "list" | "tuple") {
                copy
            } else {
                intrinsics::call(machine, Intrinsic::Sort, &copy, &Args::of([], span))
            }
        }
        "dict" => {
            let built = match first.kind {
                V::List(_) => objects::from_pairs(machine, &first, span),
                _ => machine.shallow_copy(&first),
            };
            objects::assign(machine, &built, &[Entry::certain(keywords)]);
            built
        }
        "copy.copy" | "copy.deepcopy" | "dataclasses.replace" => {
            let copy = machine.each(&first, &mut |machine, leaf| {
                copied(machine, leaf, if name == "copy.deepcopy" { 8 } else { 0 })
            });
            objects::assign(machine, &copy, &[Entry::certain(keywords)]);
            copy
        }
        "typing.cast" => second,
        "json.loads" => objects::parse_json(machine, &first)?,
        "str" => machine.each(&first, &mut |machine, leaf| match leaf.kind {
            V::Scalar(Scalar::Bool(holds)) => {
                Val::string(if holds { "True" } else { "False" }, span)
            }
            V::Scalar(Scalar::String(_)) | V::Text(_) => leaf.clone(),
            _ => machine.concat(&Val::string("", span), leaf, span),
        }),
        "int" if count == 1 => Val::number(first.as_key()?.parse::<f64>().ok()?.trunc(), span),
        "bool" => machine.truth(&first).to_val(span),
        "len" => Val::number(machine.known_items(&first)?.len() as f64, span),
        "range" => range(machine, &args)?,
        "enumerate" => {
            let start = machine
                .arguments_named(all, &["iterable", "start"], 2)
                .0
                .pop()
                .filter(|start| !start.is_nullish());
            let source = iterated(machine, &first, span);
            let entries = machine.indexed_entries(&source);
            let pair = |(index, entry): (Val, Entry)| {
                let index = start.iter().fold(index, |index, start| {
                    machine.combine(&index, Operator::Add, start, span)
                });
                Entry {
                    val: machine.list_of([index, entry.val], span),
                    ..entry
                }
            };
            let pairs = entries.into_iter().map(pair).collect();
            machine.new_list(pairs, true, span)
        }
        "zip" => {
            let lists: Vec<Vec<Val>> = args
                .vals()
                .map(|list| machine.known_items(list))
                .collect::<Option<_>>()?;
            let rows = (0..lists.iter().map(Vec::len).min()?).map(|at| {
                Entry::certain(machine.list_of(lists.iter().map(|list| list[at].clone()), span))
            });
            let rows = rows.collect();
            machine.new_list(rows, true, span)
        }
        "contains" => machine.each(&second, &mut |machine, holder| match holder.kind {
            V::Object(_) => machine.has_key(holder, &first).to_val(span),
            _ => intrinsics::call(
                machine,
                Intrinsic::Contains,
                holder,
                &Args::of([first.clone()], span),
            ),
        }),
        "isinstance" => isinstance(machine, &first, &second, span),
        "getattr" if count == 2 => machine.member(&first, &second, span),
        "setattr" => {
            let val = machine.arg(&args, 2);
            machine.set_member(&first, &second, &val);
            Val::undefined(span)
        }
        "delete" => match first.kind {
            V::Object(id) if machine.is_dictionary(&first) => {
                methods::of_dictionary(machine, id, &first, "pop", &Args::of([second], span))?
            }
            _ => machine.call_unknown(&first, &args, true),
        },
        "add_in_place" => machine.each(&first, &mut |machine, leaf| match leaf.kind {
            V::List(id) => {
                let added = machine.entries(&second);
                machine.extend(id, added, false);
                leaf.clone()
            }
            _ => machine.combine(leaf, Operator::Add, &second, span),
        }),
        _ => return None,
    })
}

pub fn copied(machine: &mut Machine<'_>, val: &Val, depth: usize) -> Val {
    let inner = |machine: &mut Machine<'_>, val: &Val| {
        depth.checked_sub(1).map_or(val.clone(), |depth| {
            machine.each(val, &mut |machine, leaf| copied(machine, leaf, depth))
        })
    };
    match val.kind {
        V::List(id) => {
            let entries = machine
                .entries(val)
                .into_iter()
                .map(|entry| Entry {
                    val: inner(machine, &entry.val),
                    ..entry
                })
                .collect();
            machine.new_list(entries, machine.heap[id].is_computed, &val.span)
        }
        V::Object(id)
            if machine.heap[id].resource.is_none()
                && machine.spend(machine.heap[id].fields.len()) =>
        {
            let copy = machine.copy_object(id);
            for position in 0..machine.heap[copy].fields.len() {
                let field = machine.heap[copy].fields[position].val.clone();
                let field = inner(machine, &field);
                machine.heap.revise_field(copy, position, field);
            }
            Val::new(V::Object(copy), &val.span)
        }
        _ => val.clone(),
    }
}

fn range(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let (start, end) = match args
        .vals()
        .map(Val::as_number)
        .collect::<Option<Vec<_>>>()?[..]
    {
        [end] => (0, end as i64),
        [start, end] => (start as i64, end as i64),
        _ => return None,
    };
    machine
        .spend(usize::try_from(end.saturating_sub(start)).unwrap_or(0))
        .then(|| {
            let numbers = (start..end)
                .map(|number| Entry::certain(Val::number(number as f64, &args.span)))
                .collect();
            machine.new_list(numbers, true, &args.span)
        })
}

fn isinstance(machine: &mut Machine<'_>, val: &Val, class: &Val, span: &Span) -> Val {
    let name = match &class.kind {
        V::External(class) if &*class.package == BUILTINS => class.dotted(),
        _ => return machine.is_instance(val, class).to_val(span),
    };
    let truth = machine.test(
        val,
        ("instance", &name),
        &mut |machine, leaf| match name.as_str() {
            _ if leaf.is_nullish() => Some(false),
            _ if !matches!(leaf.kind, V::List(_) | V::Object(_) | V::Scalar(_)) => None,
            "dict" => Some(machine.is_dictionary(leaf)),
            "str" => Some(leaf.as_str().is_some()),
            "list" => Some(matches!(leaf.kind, V::List(_))),
            _ => None,
        },
    );
    truth.to_val(span)
}
