//! What `count`, `for_each` and `for` go through.

use crate::eval::{Args, Entry, Machine, V, Val, intrinsics};
use crate::ir::Intrinsic;
use crate::model::Origin;
use crate::source::Span;

/// A list of instances, each made by the second of the arguments.
pub fn count(machine: &mut Machine<'_>, count: &Val, args: &Args) -> Val {
    let span = &args.span;
    let indexes = match count.to_exact_number() {
        Some(count) if machine.spend(count as usize) => (0..count as usize)
            .map(|index| Entry::certain(Val::number(index as f64, span)))
            .collect(),
        _ => vec![Entry {
            repeats: true,
            ..Entry::certain(Val::unknown("index", Origin::Count, span))
        }],
    };
    let counter = |entry: Entry| Entry {
        val: machine.new_object([("index", entry.val)], span),
        ..entry
    };
    let counters = indexes.into_iter().map(counter).collect();
    let counters = machine.new_list(counters, true, span);
    intrinsics::call(machine, Intrinsic::Map, &counters, &args.after(1))
}

/// An object of instances by key, each made by `declare`.
pub fn for_each(machine: &mut Machine<'_>, source: &Val, declare: &Val, span: &Span) -> Val {
    let instances = machine.new_object([], span);
    for entry in keyed_entries(machine, source, true, span) {
        machine.with_entry(&entry, |machine, each| {
            let key = machine.field(&each, "key");
            let instance = machine.call_with(declare, [each], span);
            machine.set_member(&instances, &key, &instance);
        });
    }
    instances
}

/// The list that a `for` expression or a `dynamic` block maps.
pub fn entries(machine: &mut Machine<'_>, source: &Val, span: &Span) -> Val {
    let entries = keyed_entries(machine, source, false, span);
    machine.new_list(entries, true, span)
}

/// An object with `key` and `value` for each entry, in Terraform's order. In a set, the key is the value.
fn keyed_entries(
    machine: &mut Machine<'_>,
    collection: &Val,
    is_set: bool,
    span: &Span,
) -> Vec<Entry> {
    let mut keyed = Vec::new();
    for (when, leaf) in machine.leaves(collection) {
        let mut pairs: Vec<(Val, Entry)> = match leaf.kind {
            V::List(id) if is_set || machine.heap[id].is_set => machine
                .entries(&leaf)
                .into_iter()
                .map(|entry| (entry.val.clone(), entry))
                .collect(),
            V::List(_) => machine.indexed_entries(&leaf),
            _ => fields(machine, &leaf, span),
        };
        pairs.sort_by_key(|(key, _)| key.as_str().cloned());
        for (key, entry) in pairs {
            let val = machine.new_object([("key", key), ("value", entry.val)], span);
            keyed.push(Entry {
                val,
                when: [&when[..], &entry.when].concat(),
                repeats: entry.repeats,
            });
        }
    }
    keyed
}

fn fields(machine: &mut Machine<'_>, object: &Val, span: &Span) -> Vec<(Val, Entry)> {
    let pairs = machine.pairs(object, span);
    let split = |pair: Entry| {
        let key = machine.field(&pair.val, "0");
        let val = machine.field(&pair.val, "1");
        (key, Entry { val, ..pair })
    };
    pairs.into_iter().map(split).collect()
}
