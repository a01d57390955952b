//! Go's own functions and operators, and the functions that lowered code calls.

use super::{methods, packages, types};
use crate::eval::{Args, Entry, Machine, Truth, V, Val, files, intrinsics};
use crate::ir::{Intrinsic, Operator};
use crate::lang::typed::numbers;
use crate::model::{Origin, Scalar};
use crate::source::Span;

/// The keys of an object that holds several results. No field can have them.
const RESULTS: [&str; 10] = ["#0", "#1", "#2", "#3", "#4", "#5", "#6", "#7", "#8", "#9"];
const MAX_RANGE: f64 = 10_000.0;

pub fn tuple(machine: &mut Machine<'_>, vals: impl IntoIterator<Item = Val>, span: &Span) -> Val {
    machine.new_object(RESULTS.into_iter().zip(vals), span)
}

/// A function that is not followed gives one value, which stands for its first result. A constructor gives no error.
pub fn result(machine: &mut Machine<'_>, given: &Val, index: usize) -> Val {
    machine.each(given, &mut |machine, given| match given.kind {
        V::Object(id) if machine.heap[id].fields.contains_key(RESULTS[0]) => {
            machine.field(given, RESULTS.get(index).unwrap_or(&""))
        }
        _ if index == 0 => given.clone(),
        V::Unknown(_) => machine.derive(("result", index), [given], &given.span),
        _ => Val::new(V::Null, &given.span),
    })
}

pub fn new_error(machine: &mut Machine<'_>, args: &Args) -> Val {
    let message = machine.derive("error", args.vals(), &args.span);
    machine.new_object([("message", message)], &args.span)
}

/// The error of a look-up that found `val`.
pub fn error_if_unset(machine: &mut Machine<'_>, val: &Val, args: &Args) -> Val {
    let (is_unset, error) = (machine.is_nullish(val), new_error(machine, args));
    machine.either(is_unset, |_| error, |_| Val::new(V::Null, &args.span))
}

/// Go goes through a map in no fixed order, so any will do. This one does not change when the entries move.
pub fn sorted_pairs(machine: &mut Machine<'_>, map: &Val, span: &Span) -> Vec<Entry> {
    let mut pairs = machine.pairs(map, span);
    pairs.sort_by_cached_key(|pair| {
        (
            pair.repeats,
            machine
                .member(&pair.val, &Val::number(0.0, span), span)
                .as_key(),
        )
    });
    pairs
}

fn range(machine: &mut Machine<'_>, collection: &Val, span: &Span) -> Val {
    machine.each(collection, &mut |machine, collection| {
        let mut pairs = Vec::new();
        match &collection.kind {
            V::Object(_) => pairs = sorted_pairs(machine, collection, span),
            V::Scalar(Scalar::Number(count)) if *count <= MAX_RANGE => {
                for index in 0..*count as usize {
                    pairs.push(Entry::certain(
                        machine.list_of([Val::number(index as f64, span)], span),
                    ));
                }
            }
            V::List(_) | V::Null | V::Undefined => {
                for (index, entry) in machine.indexed_entries(collection) {
                    let val = machine.copy_value(&entry.val, false);
                    pairs.push(Entry {
                        val: machine.list_of([index, val], span),
                        ..entry
                    });
                }
            }
            V::Function(_) => return machine.note_unfollowed("a loop over a function", span),
            _ => {
                let any = machine.derive("range", [collection], span);
                return any;
            }
        }
        machine.new_list(pairs, true, span)
    })
}

fn length(machine: &mut Machine<'_>, val: &Val, span: &Span) -> Val {
    machine.each(val, &mut |machine, val| match &val.kind {
        V::Scalar(Scalar::String(text)) => Val::number(text.len() as f64, span),
        V::Null | V::Undefined | V::Missing => Val::number(0.0, span),
        V::Object(_) => {
            let pairs = machine.pairs(val, span);
            let pairs = machine.new_list(pairs, true, span);
            machine.field(&pairs, "length")
        }
        _ => machine.field(val, "length"),
    })
}

fn append(machine: &mut Machine<'_>, args: &Args) -> Val {
    let first = machine.arg(args, 0);
    // A transformation is given its options as one object, where the SDK has a slice.
    let mut entries = match first.kind {
        V::Object(_) => vec![Entry::certain(first.clone())],
        _ => machine.merged_entries(&first),
    };
    entries.extend(args.after(1).entries);
    let longer = machine.new_list(entries, true, &args.span);
    machine.note_appended(&first, &longer);
    longer
}

/// Only a struct is written through a pointer. Anything else is left to stand as a write that is not followed.
fn store(machine: &mut Machine<'_>, function: &Val, pointer: &Val, args: &Args) -> Val {
    let val = machine.arg(args, 1);
    match pointer.kind {
        V::Object(id) if !machine.is_dictionary(pointer) => {
            machine.spread(id, &val);
            pointer.clone()
        }
        _ => {
            machine.call_unknown(function, args, true);
            val
        }
    }
}

fn embed(machine: &mut Machine<'_>, pattern: &str, is_folder: bool, span: &Span) -> Val {
    let folder = files::names::of_path(machine, span.file.folder(), span);
    let inside = |machine: &mut Machine<'_>, name: &str| {
        machine.concat(&folder, &Val::string(format!("/{name}"), span), span)
    };
    if !is_folder && !pattern.contains('*') {
        let name = inside(machine, pattern);
        return files::read_text(machine, &name, span);
    }
    let mut contents = Vec::new();
    for part in pattern.split_whitespace() {
        let start = part
            .trim_start_matches("all:")
            .split(['*', '?', '['])
            .next()
            .unwrap_or_default();
        let any = Val::unknown("name", Origin::File, span);
        for start in [start.to_owned(), format!("{start}/")] {
            let start = inside(machine, &start);
            let name = machine.concat(&start, &any, span);
            contents.push(files::unread(machine, &name, span));
        }
    }
    machine.derive("embedded", &contents, span)
}

pub fn call(machine: &mut Machine<'_>, function: &Val, name: &str, args: &Args) -> Option<Val> {
    let (span, first) = (&args.span, machine.arg(args, 0));
    let mut arg = |index| machine.arg(args, index);
    let [second, third] = if args.entries.len() > 1 && name != "append" {
        [arg(1), arg(2)]
    } else {
        [first.clone(), first.clone()]
    };
    Some(match name {
        "value" => machine.copy_value(&first, false),
        "target" => machine.copy_value(&first, true),
        "array" => {
            machine.set_is_array(&first);
            first
        }
        "address" => {
            machine.set_is_value(&first, false);
            first
        }
        "pointer" => machine.pointer_to(&first, span),
        "is scalar" => Val::bool(matches!(first.kind, V::Scalar(_)), span),
        "named" => types::named(machine, &first, &second, span),
        "lent" => {
            let mut after = vec![first.clone()];
            for variable in machine.known_items(&second)? {
                let is_followed = matches!(variable.kind, V::Object(_) | V::Unknown(_))
                    && !machine.is_dictionary(&variable);
                after.push(if is_followed {
                    variable
                } else {
                    machine.derive("lent", [&variable, &third, &first], span)
                });
            }
            machine.list_of(after, span)
        }
        "copied" => match (machine.known_items(&first), machine.known_items(&second)) {
            (Some(target), Some(source)) if target.len() == source.len() => {
                machine.list_of(source, span)
            }
            _ => machine.derive("copied", [&first, &second], span),
        },
        "is unseen" => Val::bool(
            matches!(&first.kind, V::Unknown(unknown) if unknown.origin.is_from_caller()),
            span,
        ),
        "typed" => types::typed(machine, &first, &second),
        "zero" => types::zero(machine, &first, span),
        "element" => types::element(machine, &first),
        "literal" => types::literal(
            machine,
            &first,
            &second,
            matches!(third.kind, V::Scalar(Scalar::Bool(true))),
            span,
        ),
        "make" => types::make(machine, &first, &second, span)?,
        "has type" => types::has_type(machine, &first, &second, third.as_str()?).to_val(span),
        "decode" => types::decode(machine, &first, &second, &third),
        "tuple" => tuple(machine, args.vals().cloned(), span),
        "results" => {
            let vals: Vec<Val> = (0..second.as_number()? as usize)
                .map(|index| result(machine, &first, index))
                .collect();
            machine.list_of(vals, span)
        }
        "look up" => {
            let found = machine.each(&first, &mut |machine, map| match map.is_nullish() {
                true => Val::bool(false, span),
                false => machine.has_key(map, &second).to_val(span),
            });
            let val = machine.member(&first, &second, span);
            machine.list_of([val, found], span)
        }
        "may give up" => match machine.truth(&first) {
            Truth::Known(_) => second,
            Truth::Depends(_) => machine.derive("error", [&first, &second], span),
        },
        "or given up" if first.is_nullish() => second,
        "or given up" => first,
        "surely" => Val::bool(machine.truth(&first) == Truth::Known(true), span),
        "error if unset" => error_if_unset(machine, &first, args),
        "owner" => {
            let name = second.as_str()?;
            packages::started_owner(machine, &first, name, span)
                .unwrap_or_else(|| methods::holder_of(machine, &first, name))
        }
        "store" => store(machine, function, &first, args),
        "embed" => embed(
            machine,
            first.as_str()?,
            matches!(second.kind, V::Scalar(Scalar::Bool(true))),
            span,
        ),
        "range" => range(machine, &first, span),
        "append" => append(machine, args),
        "len" => length(machine, &first, span),
        "clear" if matches!(first.kind, V::Object(_)) => {
            intrinsics::call(machine, Intrinsic::Clear, &first, &args.after(1))
        }
        "recover" => Val::new(V::Null, span),
        "min" | "max" => {
            let numbers = args
                .vals()
                .map(Val::as_number)
                .collect::<Option<Vec<f64>>>()?;
            Val::number(
                numbers
                    .into_iter()
                    .reduce(if name == "min" { f64::min } else { f64::max })?,
                span,
            )
        }
        "string" if first.as_number().is_none() && !matches!(first.kind, V::List(_)) => first,
        "bool" | "any" => first,
        "float32" | "float64" => numbers::as_fraction(machine, &first, span),
        _ if name.contains("int") && !name.starts_with("print") => first
            .as_number()
            .map_or(first.clone(), |number| Val::number(number.trunc(), span)),
        _ => return None,
    })
}

/// What a map lacks is undefined here, and in Go the zero of the other side's type.
pub fn operate(
    machine: &mut Machine<'_>,
    sides: [&Val; 2],
    operator: Operator,
    span: &Span,
) -> Option<Val> {
    let zero_like = |other: &Val| match &other.kind {
        V::Scalar(Scalar::Number(_)) => Some(Val::number(0.0, span)),
        V::Scalar(Scalar::Bool(_)) => Some(Val::bool(false, span)),
        V::Scalar(Scalar::String(_)) | V::Text(_) => Some(Val::string("", span)),
        _ => None,
    };
    match sides.map(|side| &side.kind) {
        [V::Undefined, _] => Some(machine.combine(&zero_like(sides[1])?, operator, sides[1], span)),
        [_, V::Undefined] => Some(machine.combine(sides[0], operator, &zero_like(sides[0])?, span)),
        _ => numbers::calculate(machine, sides, operator, span),
    }
}
