//! Python's builtins, and the functions that lowered code calls.

use std::rc::Rc;

use super::{files, methods, sequences, text};
use crate::eval::files::documents;
use crate::eval::intrinsics::text::{letters, list_of_texts};
use crate::eval::intrinsics::{self, objects, unstable};
use crate::eval::{Args, Class, Entry, Machine, V, Val};
use crate::ir::{Intrinsic, Operator};
use crate::lang::python::BUILTINS;

use crate::model::Scalar;
use crate::source::Span;

/// What a loop goes through: the keys of a dictionary, and anything else as it is.
pub fn iterated(machine: &mut Machine<'_>, source: &Val, span: &Span) -> Val {
    machine.each(source, &mut |machine, leaf| {
        if machine.is_dictionary(leaf) {
            machine.pair_parts(leaf, 0, span)
        } else if let Some(text) = leaf.as_str() {
            // The whole text of a file stands for the open file.
            let items = match documents::is_whole_file(leaf) {
                true => list_of_texts(machine, text.split_inclusive('\n'), span),
                false => letters(machine, text, span),
            };
            items.unwrap_or_else(|| leaf.clone())
        } else if let Some(members) = machine.enum_members(leaf) {
            machine.list_of(members.into_iter().map(|(_, member)| member), span)
        } else {
            machine.note_iterator_read(leaf, true, span);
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
        // One package in place of another is taken to do the same.
        "fallback" if matches!(second.kind, V::External(_)) => first,
        "fallback" => second,
        "open" => files::open(machine, all),
        // A file, a lock and their like give themselves.
        "enter" if matches!(first.kind, V::Object(_)) => {
            machine.call_unknown(&first, &Args::of([], span), false)
        }
        "enter" => first,
        "dict.fromkeys" => {
            let (keys, built) = (
                iterated(machine, &first, span),
                machine.new_object([], span),
            );
            let val = if second.is_nullish() {
                Val::new(V::Null, span)
            } else {
                second
            };
            for key in machine.entries(&keys) {
                machine.with_entry(&key, |machine, key| machine.set_member(&built, &key, &val));
            }
            built
        }
        "dict" => {
            let built = match first.kind {
                V::List(_) => objects::from_pairs(machine, &first, span),
                _ => machine.shallow_copy(&first),
            };
            objects::assign(machine, &built, &[Entry::certain(keywords)]);
            built
        }
        "str" if count == 1 => text::str(machine, &first, span),
        "int" if unstable::is_clock(&first) => machine.derive_strict(name, [&first], span),
        "int" if count == 1 => Val::number(first.as_key()?.parse::<f64>().ok()?.trunc(), span),
        "format" if count == 2 => text::formatted(machine, &first, second.as_str()?, span)?,
        "chr" => Val::string(char::from_u32(first.as_number()? as u32)?.to_string(), span),
        "ord" => Val::number(f64::from(u32::from(first.as_str()?.chars().next()?)), span),
        "abs" => Val::number(first.as_number()?.abs(), span),
        "type"
            if count == 1
                && matches!(first.kind, V::Object(id) if machine.heap[id].class.is_some()) =>
        {
            machine.member(&first, &Val::string("__class__", span), span)
        }
        "bool" => machine.truth(&first).to_val(span),
        "len" => match first.as_str() {
            Some(text) => Val::number(text.chars().count() as f64, span),
            None => {
                let items = iterated(machine, &first, span);
                Val::number(machine.known_items(&items)?.len() as f64, span)
            }
        },
        "range" => range(machine, &args)?,
        "enumerate" => enumerate(machine, &first, all),
        "zip" => zip(machine, &args)?,
        "contains" => contains(machine, &second, &first, span),
        "isinstance" => isinstance(machine, &first, &second, span),
        "getattr" if count == 2 => machine.member(&first, &second, span),
        "getattr" if count == 3 && lacks(machine, &first, &second) => machine.arg(&args, 2),
        "getattr" if count == 3 => {
            let default = machine.arg(&args, 2);
            machine.member_or(&first, &second, default, span)
        }
        "hasattr" if lacks(machine, &first, &second) => Val::bool(false, span),
        "hasattr"
            if machine.has_own_method(&first, second.as_str()?)
                && matches!(first.kind, V::Object(_))
                && !machine.is_dictionary(&first) =>
        {
            machine.has_key(&first, &second).to_val(span)
        }
        "vars" if matches!(first.kind, V::Object(id) if machine.heap[id].class.is_some()) => {
            machine.shallow_copy(&first)
        }
        "setattr" => {
            let val = machine.arg(&args, 2);
            machine.set_member(&first, &second, &val);
            Val::undefined(span)
        }
        "delete" => match first.kind {
            V::Object(id) if machine.is_dictionary(&first) => {
                methods::of_dictionary(machine, id, &first, "pop", &Args::of([second], span))?
            }
            V::Unknown(_) | V::External(_) => {
                machine.set_member(&first, &second, &Val::new(V::Missing, span));
                Val::undefined(span)
            }
            _ => machine.call_unknown(&Val::external(BUILTINS, [name], span), &args, true),
        },
        "merge_in_place" => machine.each(&first, &mut |machine, leaf| {
            if !machine.is_dictionary(leaf) && !matches!(leaf.kind, V::List(_)) {
                return machine.combine(leaf, Operator::Merge, &second, span);
            }
            methods::call(machine, leaf, "update", &Args::of([second.clone()], span));
            leaf.clone()
        }),
        "add_in_place" => machine.each(&first, &mut |machine, leaf| match leaf.kind {
            V::List(id) => {
                let added = machine.entries(&second);
                machine.extend(id, added, false);
                leaf.clone()
            }
            _ => machine.combine(leaf, Operator::Add, &second, span),
        }),
        _ => match name.strip_prefix("str.") {
            Some(method) if first.as_str().is_some() => {
                methods::call(machine, &first, method, &all.after(1))?
            }
            _ => sequences::call(machine, name, all)?,
        },
    })
}

/// Whether a value certainly has no such attribute.
fn lacks(machine: &Machine<'_>, holder: &Val, name: &Val) -> bool {
    let (V::Object(id), Some(name)) = (&holder.kind, name.as_str()) else {
        return holder.is_nullish() && name.as_str().is_some_and(|name| !name.starts_with("__"));
    };
    let cell = &machine.heap[*id];
    let is_whole = |class: &Rc<Class>| {
        class
            .lineage()
            .all(|class| !machine.heap[class.statics].fields.contains_key(name))
            && class
                .lineage()
                .last()
                .is_some_and(|oldest| oldest.parent.is_none())
            && !class.is_model()
    };
    cell.rest.is_none()
        && cell.class.as_ref().is_some_and(is_whole)
        && !name.starts_with("__")
        && !["__getattr__", name]
            .iter()
            .any(|name| machine.has_own_method(holder, name))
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
    // It stops at the end of the shortest.
    for source in args.vals() {
        if machine.is_waiting(source) {
            let all: Vec<_> = args.vals().map(|val| machine.symbol(val)).collect();
            machine.note_partial_read(source, all);
        }
    }
    let lists: Vec<Vec<Val>> = args
        .vals()
        .map(|source| {
            let list = iterated(machine, source, &args.span);
            machine.known_items(&list)
        })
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
        machine.note_iterator_read(holder, true, span);
        let args = Args::of([wanted.clone()], span);
        intrinsics::call(machine, Intrinsic::Contains, holder, &args)
    })
}

fn range(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let bounds: Vec<f64> = args.vals().map(Val::as_number).collect::<Option<_>>()?;
    let (start, end, step) = match bounds[..] {
        [end] => (0, end as i64, 1),
        [start, end] => (start as i64, end as i64, 1),
        [start, end, step] if step >= 1.0 => (start as i64, end as i64, step as usize),
        _ => return None,
    };
    let length = usize::try_from(end.saturating_sub(start)).unwrap_or(0) / step;
    if !machine.spend(length) {
        return None;
    }
    let numbers = (start..end)
        .step_by(step)
        .map(|number| Entry::certain(Val::number(number as f64, &args.span)))
        .collect();
    Some(machine.new_list(numbers, true, &args.span))
}

fn isinstance(machine: &mut Machine<'_>, val: &Val, class: &Val, span: &Span) -> Val {
    if let Some(classes) = machine.known_items(class) {
        let answers: Vec<Val> = classes
            .iter()
            .filter(|class| !matches!(class.kind, V::List(_)))
            .map(|class| isinstance(machine, val, class, span))
            .collect();
        if answers.len() == classes.len() {
            let answers = Args::of([machine.list_of(answers, span)], span);
            return sequences::call(machine, "any", &answers)
                .unwrap_or_else(|| machine.derive("instance", [val, class], span));
        }
    }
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
        "bool" => Some(matches!(val.kind, V::Scalar(Scalar::Bool(_)))),
        "int" if val.as_number().is_some_and(|number| number.fract() == 0.0) => Some(true),
        "int" | "float" if val.as_key().is_none() || val.as_str().is_some() => Some(false),
        _ => None,
    }
}
