//! The builtins that go through a sequence.

use super::builtins::iterated;
use crate::eval::intrinsics::{self, order, sets, unstable};
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::ir::{Intrinsic, Operator};
use crate::lang::python::BUILTINS;
use crate::model::Scalar;

pub fn call(machine: &mut Machine<'_>, name: &str, all: &Args) -> Option<Val> {
    let (args, keywords) = machine.split_keywords(all);
    let (span, count) = (&args.span, args.entries.len());
    let (first, second) = (machine.arg(&args, 0), machine.arg(&args, 1));
    let truth = || Args::of([Val::external(BUILTINS, ["bool"], span)], span);
    if matches!(name, "any" | "all" | "next") {
        machine.note_partial_read(&first, name);
    }
    if name == "next" {
        machine.note_iterator_read(&first, false, span);
    }
    Some(match (name, count) {
        ("list" | "tuple", _) => listed(machine, &first, all),
        ("set" | "frozenset", _) => {
            let list = listed(machine, &first, all);
            let entries = machine.entries(&list);
            let set = sets::new(machine, entries, span);
            // A set has no order, so any one will do that does not depend on how it was made.
            let ordered = order::rearrange(machine, &set, |_, mut items| {
                items.sort_by_key(Val::as_key);
                items
                    .iter()
                    .all(|item| item.as_key().is_some())
                    .then_some(items)
            });
            ordered.unwrap_or_else(|| in_unknown_order(machine, &set, name, keywords))
        }
        ("sorted", _) => {
            let copy = listed(machine, &first, all);
            sort(machine, &copy, &keywords)
                .unwrap_or_else(|| in_unknown_order(machine, &copy, name, keywords))
        }
        ("reversed", _) => {
            let copy = listed(machine, &first, all);
            intrinsics::call(machine, Intrinsic::Reverse, &copy, &Args::of([], span))
        }
        ("any" | "all", 1) => {
            let (list, how) = (
                listed(machine, &first, all),
                if name == "any" {
                    Intrinsic::Any
                } else {
                    Intrinsic::All
                },
            );
            intrinsics::call(machine, how, &list, &truth())
        }
        ("map", 2) => {
            let mut entries = Vec::new();
            let list = listed(machine, &second, all);
            for entry in machine.known_items(&list)? {
                entries.push(Entry::certain(machine.call_with(&first, [entry], span)));
            }
            machine.new_list(entries, true, span)
        }
        ("filter", 2) if first.is_nullish() || matches!(first.kind, V::Function(_)) => {
            let list = listed(machine, &second, all);
            let test = if first.is_nullish() {
                truth()
            } else {
                Args::of([first], span)
            };
            intrinsics::call(machine, Intrinsic::Filter, &list, &test)
        }
        // Only what is written in the call itself is sure not to have been read before.
        ("next", 1 | 2) if matches!(first.kind, V::List(_)) && span.contains(&first.span) => {
            machine
                .known_items(&first)?
                .into_iter()
                .next()
                .unwrap_or(second)
        }
        ("next", 1) if machine.has_own_method(&first, "__next__") => {
            let method = machine.field(&first, "__next__");
            machine.call_with(&method, [], span)
        }
        ("next", 1 | 2) => unstable::advance(machine, &first, &args.after(1)),
        ("sum", 1 | 2) => {
            let mut total = if count == 1 {
                Val::number(0.0, span)
            } else {
                second
            };
            for item in machine.known_items(&first)? {
                total = machine.combine(&total, Operator::Add, &item, span);
            }
            total
        }
        ("min" | "max", 1..) if count == all.entries.len() => {
            let items = if count == 1 {
                machine.known_items(&first)?
            } else {
                args.vals().cloned().collect()
            };
            let mut items = order::sorted(machine, &items, &mut order::natural)?;
            let extreme = if name == "max" {
                items.pop()
            } else {
                items.into_iter().next()
            };
            extreme.filter(|_| args.entries.iter().all(Entry::is_certain))?
        }
        _ => return None,
    })
}

fn listed(machine: &mut Machine<'_>, source: &Val, args: &Args) -> Val {
    let source = iterated(machine, source, &args.span);
    let entries = machine.entries(&source);
    machine.new_list(entries, true, &args.span)
}

/// The order is not worked out, but it depends on these.
fn in_unknown_order(machine: &mut Machine<'_>, list: &Val, name: &str, keywords: Val) -> Val {
    let order = Args::of([Val::string(name, &list.span), keywords], &list.span);
    intrinsics::call(machine, Intrinsic::Sort, list, &order)
}

/// In place. `None` if the order is not known.
pub fn sort(machine: &mut Machine<'_>, list: &Val, keywords: &Val) -> Option<Val> {
    let [key, reverse] = ["key", "reverse"].map(|name| machine.field(keywords, name));
    let is_reversed = match reverse.kind {
        V::Scalar(Scalar::Bool(holds)) => holds,
        _ => reverse.is_nullish().then_some(false)?,
    };
    order::rearrange(machine, list, |machine, items| {
        order::sorted(machine, &items, &mut |machine, a, b| {
            let [a, b] = [a, b].map(|item| match key.is_nullish() {
                true => item.clone(),
                false => machine.call_with(&key, [item.clone()], &list.span),
            });
            let order = order::natural(machine, &a, &b)?;
            Some(if is_reversed { order.reverse() } else { order })
        })
    })
}
