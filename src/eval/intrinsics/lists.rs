//! Operations on lists. A receiver that is not known is taken as a list of unknown entries.

use super::{Method, order, removal, sets, unstable};
use crate::eval::branches::Truth;
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::ir::Intrinsic;
use crate::model::{Symbol, UnreadKind};
use crate::source::Span;

/// Each entry, with whether it passes a test.
pub(super) type Tests = Vec<(Entry, Truth)>;

pub fn call(machine: &mut Machine<'_>, list: &Val, method: Method<'_>, args: &Args) -> Option<Val> {
    let span = &args.span;
    // Strings and other objects have some of these methods too, so only a callback shows that an unknown is a list.
    let is_list = machine
        .leaves(list)
        .iter()
        .any(|(_, leaf)| matches!(leaf.kind, V::List(_)));
    let adds_list = || args.vals().any(|val| matches!(val.kind, V::List(_)));
    let entries = match method.meaning {
        Some(Intrinsic::Map) => map(machine, list, args),
        Some(Intrinsic::FlatMap) => {
            let mapped = map(machine, list, args);
            flattened(machine, mapped)
        }
        Some(Intrinsic::Filter) => filter(machine, list, args),
        Some(Intrinsic::Find) => return Some(find(machine, list, args)),
        Some(Intrinsic::Any) => {
            let tests = tested(machine, list, args, Some(true));
            return Some(any_holds(machine, tests, span).to_val(span));
        }
        Some(Intrinsic::All) => {
            let failures = tested(machine, list, args, Some(false))
                .into_iter()
                .map(|(entry, truth)| (entry, truth.not()))
                .collect();
            return Some(any_holds(machine, failures, span).not().to_val(span));
        }
        Some(Intrinsic::Reduce) => return Some(reduce(machine, list, args)),
        Some(Intrinsic::Concat) if is_list || adds_list() => [
            machine.entries(list),
            flattened(machine, args.entries.clone()),
        ]
        .concat(),
        _ if is_list => return on_certain_list(machine, list, method, args),
        _ => return None,
    };
    Some(machine.new_list(entries, true, span))
}

fn on_certain_list(
    machine: &mut Machine<'_>,
    list: &Val,
    method: Method<'_>,
    args: &Args,
) -> Option<Val> {
    let span = &args.span;
    Some(match method.meaning {
        Some(Intrinsic::Items) => {
            let entries = machine.entries(list);
            machine.new_list(entries, true, span)
        }
        Some(Intrinsic::Flatten) if args.entries.is_empty() => {
            let entries = machine.entries(list);
            let entries = flattened(machine, entries);
            machine.new_list(entries, true, span)
        }
        Some(Intrinsic::Enumerate) => {
            let mut pairs = Vec::new();
            for (index, entry) in machine.indexed_entries(list) {
                pairs.push(Entry {
                    val: machine.list_of([index, entry.val], span),
                    ..entry
                });
            }
            machine.new_list(pairs, true, span)
        }
        Some(Intrinsic::Sorted) => changed_copy(machine, list, Intrinsic::Sort, args),
        Some(Intrinsic::Reversed) => changed_copy(machine, list, Intrinsic::Reverse, args),
        Some(Intrinsic::Spliced) => changed_copy(machine, list, Intrinsic::Splice, args),
        Some(Intrinsic::Slice) => {
            let (start, end) = (machine.arg(args, 0), machine.arg(args, 1));
            machine.slice(list, &start, &end, span)
        }
        Some(Intrinsic::Contains) => {
            let tests = compared(machine, list, args);
            any_holds(machine, tests, span).to_val(span)
        }
        Some(search @ (Intrinsic::IndexOf | Intrinsic::FindIndex)) if args.entries.len() == 1 => {
            index_of(machine, list, search, args)
        }
        Some(Intrinsic::At) => {
            let index = machine.arg(args, 0).as_number()?;
            let items = machine.known_items(list)?;
            let index = if index < 0.0 {
                index + items.len() as f64
            } else {
                index
            };
            match items.get(index as usize) {
                Some(item) if index >= 0.0 => item.clone(),
                _ => Val::undefined(span),
            }
        }
        Some(Intrinsic::Join) => join(machine, list, args),
        // A list also stands for an iterator over it.
        None if matches!(method.name, "next" | "__next__") => {
            unstable::advance(machine, list, args)
        }
        _ => change_in_place(machine, list, method, args),
    })
}

/// Each entry, with what the callback gives for it.
fn results(machine: &mut Machine<'_>, list: &Val, args: &Args) -> Vec<(Entry, Val)> {
    let callback = machine.arg(args, 0);
    let mut results = Vec::new();
    for (index, entry) in machine.indexed_entries(list) {
        let result = machine.with_entry(&entry, |machine, val| {
            machine.call_with(&callback, [val, index, list.clone()], &args.callee_span)
        });
        results.push((entry, result));
    }
    results
}

fn map(machine: &mut Machine<'_>, list: &Val, args: &Args) -> Vec<Entry> {
    let mut mapped = Vec::new();
    for (mut entry, val) in results(machine, list, args) {
        // How many there are depends on the list, even if what each is does not.
        if entry.repeats && machine.wants_all_resources() {
            entry.when.push((machine.symbol(&entry.val), true));
        }
        mapped.push(Entry { val, ..entry });
    }
    mapped
}

/// No entry is tried after one that is sure to give `decisive`.
fn tested(machine: &mut Machine<'_>, list: &Val, args: &Args, decisive: Option<bool>) -> Tests {
    if decisive.is_none() {
        return try_entries(machine, list, args, None);
    }
    let (tests, effects) =
        machine.with_effects(|machine| try_entries(machine, list, args, decisive));
    let is_open =
        |(entry, truth): &(Entry, Truth)| !entry.is_certain() || matches!(truth, Truth::Depends(_));
    if effects.are_any() && tests.iter().any(is_open) {
        let mut search = Symbol::of(decisive);
        for (_, truth) in &tests {
            let answer = truth.to_val(&args.span);
            search = Symbol::of((search, machine.symbol(&answer)));
        }
        machine.note_unread(
            UnreadKind::Sequence,
            &args.callee_span,
            Symbol::of("search"),
            search,
        );
    }
    tests
}

fn try_entries(
    machine: &mut Machine<'_>,
    list: &Val,
    args: &Args,
    decisive: Option<bool>,
) -> Tests {
    let (callback, mut tests) = (machine.arg(args, 0), Vec::new());
    for (index, entry) in machine.indexed_entries(list) {
        let result = machine.with_entry(&entry, |machine, val| {
            machine.call_with(&callback, [val, index, list.clone()], &args.callee_span)
        });
        let truth = machine.truth(&result);
        let is_last = entry.is_certain() && decisive.map(Truth::Known) == Some(truth);
        tests.push((entry, truth));
        if is_last {
            break;
        }
    }
    tests
}

fn filter(machine: &mut Machine<'_>, list: &Val, args: &Args) -> Vec<Entry> {
    let mut kept = Vec::new();
    for (entry, truth) in tested(machine, list, args, None) {
        if matches!(truth, Truth::Depends(_)) {
            machine.note_tested(&entry.val);
        }
        if let Some(entry) = machine.entry_if(truth, entry) {
            kept.push(entry);
        }
    }
    kept
}

/// Whether each entry equals the first argument.
pub(super) fn compared(machine: &mut Machine<'_>, list: &Val, args: &Args) -> Tests {
    let wanted = machine.arg(args, 0);
    let mut tests = Vec::new();
    for entry in machine.entries(list) {
        machine.note_inspected(&entry.val);
        let truth = machine.equals(&entry.val, &wanted);
        tests.push((entry, truth));
    }
    tests
}

/// Replaces each entry that is a list, or may be one, by its entries.
fn flattened(machine: &mut Machine<'_>, entries: Vec<Entry>) -> Vec<Entry> {
    let mut flat = Vec::new();
    for outer in entries {
        for (when, leaf) in machine.leaves(&outer.val) {
            let inner = if matches!(leaf.kind, V::List(_)) || leaf.is_opaque() {
                machine.entries(&leaf)
            } else {
                vec![Entry::certain(leaf)]
            };
            for entry in inner {
                flat.push(Entry {
                    when: [&outer.when[..], &when, &entry.when].concat(),
                    repeats: outer.repeats || entry.repeats,
                    ..entry
                });
            }
        }
    }
    flat
}

fn any_holds(machine: &mut Machine<'_>, tests: Tests, span: &Span) -> Truth {
    let possible: Vec<Entry> = tests
        .into_iter()
        .filter_map(|(entry, truth)| machine.entry_if(truth, entry))
        .collect();
    if possible.is_empty() || possible.iter().any(Entry::is_certain) {
        return Truth::Known(!possible.is_empty());
    }
    let possible = machine.new_list(possible, true, span);
    machine.decide_by(&possible)
}

fn find(machine: &mut Machine<'_>, list: &Val, args: &Args) -> Val {
    let mut found = Val::undefined(&args.span);
    for (entry, truth) in tested(machine, list, args, Some(true)).into_iter().rev() {
        let Some(mut entry) = machine.entry_if(truth, entry) else {
            continue;
        };
        if entry.repeats {
            entry.when.push((machine.symbol(&entry.val), true));
        }
        found = machine.choose(entry.when, entry.val, found);
    }
    found
}

fn index_of(machine: &mut Machine<'_>, list: &Val, search: Intrinsic, args: &Args) -> Val {
    let tests = if search == Intrinsic::IndexOf {
        compared(machine, list, args)
    } else {
        tested(machine, list, args, Some(true))
    };
    if let Some(index) = removal::position(&tests) {
        return Val::number(index, &args.span);
    }
    for val in args.vals() {
        machine.note_tested(val);
    }
    machine.derive(search, std::iter::once(list).chain(args.vals()), &args.span)
}

fn reduce(machine: &mut Machine<'_>, list: &Val, args: &Args) -> Val {
    let callback = machine.arg(args, 0);
    let mut entries = machine.indexed_entries(list);
    let mut total = if args.entries.len() > 1 {
        machine.arg(args, 1)
    } else if entries.first().is_some_and(|(_, first)| first.is_certain()) {
        entries.remove(0).1.val
    } else {
        machine.derive("first", [list], &args.span)
    };
    let born = machine.assumptions.now();
    for (index, entry) in entries {
        total = machine.with_entry(&entry, |machine, val| {
            // Any number of rounds may have come before this one.
            let so_far = if entry.repeats && machine.wants_all_resources() {
                let later = machine.derive("reduced", [&total, &callback, &val], &args.span);
                let is_first = machine.decide_by(&later);
                machine.either(is_first, |_| total.clone(), |_| later)
            } else {
                total.clone()
            };
            let next = machine.call_with(&callback, [so_far, val, index], &args.callee_span);
            machine.overwritten(born, total, next)
        });
    }
    total
}

fn join(machine: &mut Machine<'_>, list: &Val, args: &Args) -> Val {
    let span = &args.span;
    let separator = if args.entries.is_empty() {
        Val::string(",", span)
    } else {
        machine.arg(args, 0)
    };
    let Some(items) = machine.known_items(list) else {
        return machine.derive(Intrinsic::Join, [list, &separator], span);
    };
    let mut text = Val::string("", span);
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            text = machine.concat(&text, &separator, span);
        }
        text = machine.concat(&text, item, span);
    }
    text
}

fn changed_copy(machine: &mut Machine<'_>, list: &Val, change: Intrinsic, args: &Args) -> Val {
    let unset = Val::undefined(&args.span);
    let copy = machine.slice(list, &unset, &unset, &args.span);
    change_in_place(machine, &copy, change.into(), args);
    copy
}

fn change_in_place(machine: &mut Machine<'_>, list: &Val, method: Method<'_>, args: &Args) -> Val {
    let span = &args.span;
    if method.meaning == Some(Intrinsic::Reverse)
        && let Some(result) = order::rearrange(machine, list, |_, items| {
            Some(items.into_iter().rev().collect())
        })
    {
        return result;
    }
    if let Some(intrinsic) = method.meaning
        && let Some(result) = removal::remove_exactly(machine, list, intrinsic, args)
    {
        return result;
    }
    machine.visit_alternatives(list, &mut |machine, list| {
        if method
            .meaning
            .is_none_or(|intrinsic| !change_alternative(machine, list, intrinsic, args))
        {
            machine.note_escape(list);
            machine.call_unknown_method(list, method, args);
        }
    });
    match method.meaning {
        Some(Intrinsic::Sort | Intrinsic::Reverse | Intrinsic::Fill | Intrinsic::Add) => {
            list.clone()
        }
        Some(Intrinsic::Append | Intrinsic::Prepend) => {
            machine.each(list, &mut |machine, list| machine.length_of(list, span))
        }
        _ => machine.derive(method, std::iter::once(list).chain(args.vals()), span),
    }
}

/// False if it is no list, or the operation is none that changes one.
fn change_alternative(
    machine: &mut Machine<'_>,
    list: &Val,
    intrinsic: Intrinsic,
    args: &Args,
) -> bool {
    let V::List(id) = list.kind else { return false };
    let added = match intrinsic {
        Intrinsic::Add => {
            let added = sets::missing_from(machine, list, args.entries.clone());
            machine.extend(id, added, false);
            sets::merge_vague_texts(machine, id, &args.span);
            return true;
        }
        Intrinsic::Append | Intrinsic::Prepend => {
            machine.extend(id, args.entries.clone(), intrinsic == Intrinsic::Prepend);
            return true;
        }
        Intrinsic::Fill => args.entries.clone(),
        Intrinsic::Splice => args.entries.iter().skip(2).cloned().collect(),
        Intrinsic::Sort
        | Intrinsic::Reverse
        | Intrinsic::PopFirst
        | Intrinsic::PopLast
        | Intrinsic::Remove
        | Intrinsic::Clear => Vec::new(),
        _ => return false,
    };
    if !matches!(intrinsic, Intrinsic::Sort | Intrinsic::Reverse) {
        machine.note_escape(list);
    }
    machine.extend(id, added, false);
    let change = machine.derive(intrinsic, args.vals(), &args.span);
    let by = machine.symbol(&change);
    machine.shuffle(id, by, &args.span);
    true
}
