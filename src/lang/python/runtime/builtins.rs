//! Python's builtins, and the functions that lowered code calls.

use super::methods;
use crate::eval::intrinsics::{self, objects};
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::ir::{Intrinsic, Operator};
use crate::lang::python::BUILTINS;
use crate::model::Scalar;
use crate::source::Span;

const DEEP_COPY_LEVELS: usize = 8;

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
    let span = &args.span;
    let count = args.entries.len();
    let first = match args.entries.first() {
        Some(entry) => entry.val.clone(),
        None => Val::undefined(span),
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
                // The order is not worked out, but it depends on these.
                let order = Args::of([Val::string(name, span), keywords], span);
                intrinsics::call(machine, Intrinsic::Sort, &copy, &order)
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
            let depth = if name == "copy.deepcopy" {
                DEEP_COPY_LEVELS
            } else {
                0
            };
            let copy = machine.each(&first, &mut |machine, leaf| copied(machine, leaf, depth));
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
        "enumerate" => enumerate(machine, &first, all),
        "zip" => zip(machine, &args)?,
        "contains" => contains(machine, &second, &first, span),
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

fn enumerate(machine: &mut Machine<'_>, source: &Val, args: &Args) -> Val {
    let span = &args.span;
    let (mut named, _) = machine.arguments_named(args, &["iterable", "start"], 2);
    let start = named.pop().filter(|start| !start.is_nullish());
    let source = iterated(machine, source, span);
    let entries = machine.indexed_entries(&source);
    let mut pairs = Vec::with_capacity(entries.len());
    for (mut index, entry) in entries {
        if let Some(start) = &start {
            index = machine.combine(&index, Operator::Add, start, span);
        }
        let val = machine.list_of([index, entry.val], span);
        pairs.push(Entry { val, ..entry });
    }
    machine.new_list(pairs, true, span)
}

fn zip(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let lists: Vec<Vec<Val>> = args
        .vals()
        .map(|list| machine.known_items(list))
        .collect::<Option<_>>()?;
    let length = lists.iter().map(Vec::len).min()?;
    let mut rows = Vec::with_capacity(length);
    for index in 0..length {
        let row = lists.iter().map(|list| list[index].clone());
        rows.push(Entry::certain(machine.list_of(row, &args.span)));
    }
    Some(machine.new_list(rows, true, &args.span))
}

fn contains(machine: &mut Machine<'_>, holder: &Val, wanted: &Val, span: &Span) -> Val {
    machine.each(holder, &mut |machine, holder| {
        if matches!(holder.kind, V::Object(_)) {
            return machine.has_key(holder, wanted).to_val(span);
        }
        let args = Args::of([wanted.clone()], span);
        intrinsics::call(machine, Intrinsic::Contains, holder, &args)
    })
}

/// `depth` is how many levels below the value are copied too.
pub fn copied(machine: &mut Machine<'_>, val: &Val, depth: usize) -> Val {
    let inner = |machine: &mut Machine<'_>, val: &Val| match depth {
        0 => val.clone(),
        _ => machine.each(val, &mut |machine, leaf| copied(machine, leaf, depth - 1)),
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
    let bounds: Vec<f64> = args.vals().map(Val::as_number).collect::<Option<_>>()?;
    let (start, end) = match bounds[..] {
        [end] => (0, end as i64),
        [start, end] => (start as i64, end as i64),
        _ => return None,
    };
    let length = usize::try_from(end.saturating_sub(start)).unwrap_or(0);
    if !machine.spend(length) {
        return None;
    }
    let numbers = (start..end)
        .map(|number| Entry::certain(Val::number(number as f64, &args.span)))
        .collect();
    Some(machine.new_list(numbers, true, &args.span))
}

fn isinstance(machine: &mut Machine<'_>, val: &Val, class: &Val, span: &Span) -> Val {
    let name = match &class.kind {
        V::External(class) if &*class.package == BUILTINS => class.dotted(),
        _ => return machine.is_instance(val, class).to_val(span),
    };
    let truth = machine.test(val, ("instance", &name), &mut |machine, leaf| {
        is_of_builtin_type(machine, leaf, &name)
    });
    truth.to_val(span)
}

fn is_of_builtin_type(machine: &mut Machine<'_>, val: &Val, name: &str) -> Option<bool> {
    if val.is_nullish() {
        return Some(false);
    }
    if !matches!(val.kind, V::List(_) | V::Object(_) | V::Scalar(_)) {
        return None;
    }
    match name {
        "dict" => Some(machine.is_dictionary(val)),
        "str" => Some(val.as_str().is_some()),
        "list" => Some(matches!(val.kind, V::List(_))),
        _ => None,
    }
}
