//! What `count`, `for_each` and `for` go through.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::given;
use super::unknowns::{self, failure, is_failure};
use crate::eval::{Args, Entry, Machine, V, Val, intrinsics};
use crate::ir::{Intrinsic, Name};
use crate::model::{Origin, Symbol};
use crate::source::Span;

/// A list of instances, each made by the second of the arguments.
pub fn count(machine: &mut Machine<'_>, count: &Val, args: &Args) -> Val {
    let counters = counters(machine, count, &args.span);
    let counters = machine.new_list(counters, true, &args.span);
    intrinsics::call(machine, Intrinsic::Map, &counters, &args.after(1))
}

/// What `count` stands for in each instance.
pub fn counters(machine: &mut Machine<'_>, count: &Val, span: &Span) -> Vec<Entry> {
    let count = given::value(machine, count);
    let indexes = indexes_below(machine, &count, span).unwrap_or_else(|| {
        vec![Entry {
            val: Val::unknown("index", Origin::Count, span),
            when: vec![(machine.symbol(&count), true)],
            repeats: true,
        }]
    });
    let counter = |entry: Entry| Entry {
        val: machine.new_object([("index", entry.val)], span),
        ..entry
    };
    indexes.into_iter().map(counter).collect()
}

/// Each is there under the conditions that make the count large enough. `None` if the count may be any number.
fn indexes_below(machine: &mut Machine<'_>, count: &Val, span: &Span) -> Option<Vec<Entry>> {
    let mut counts = Vec::new();
    for (when, leaf) in machine.leaves(count) {
        counts.push((when, leaf.to_exact_number()? as usize));
    }
    let most = counts.iter().map(|(_, count)| *count).max()?;
    if !machine.spend(most.saturating_mul(counts.len())) {
        return None;
    }
    let mut indexes = Vec::new();
    for index in 0..most {
        let enough = counts.iter().filter(|(_, count)| *count > index);
        let guards: Vec<_> = enough.map(|(when, _)| when).collect();
        indexes.push(Entry {
            when: match guards[..] {
                _ if guards.len() == counts.len() => Vec::new(),
                [only] => only.clone(),
                _ => vec![(Symbol::of(guards), true)],
            },
            ..Entry::certain(Val::number(index as f64, span))
        });
    }
    Some(indexes)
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

/// `dynamic` blocks that make nothing are not there.
pub fn blocks(machine: &mut Machine<'_>, list: &Val, span: &Span) -> Val {
    match machine.known_items(list) {
        Some(items) if items.is_empty() => Val::undefined(span),
        _ => list.clone(),
    }
}

/// A `for` expression. `build` makes its result from the list of entries.
pub fn comprehension(machine: &mut Machine<'_>, source: &Val, build: &Val, span: &Span) -> Val {
    let source = given::value(machine, source);
    if is_failure(&source) || source.is_nullish() || source.as_key().is_some() {
        return failure(machine, [&source, build], span);
    }
    let entries = entries(machine, &source, span);
    let result = machine.call_with(build, [entries], span);
    unknowns::over(machine, &source, result, span)
}

/// An object of the pairs, no two of which may have one key.
pub fn keyed(machine: &mut Machine<'_>, pairs: &Val, span: &Span) -> Val {
    let mut keys = FxHashSet::default();
    for pair in machine.entries(pairs) {
        let key = machine.field(&pair.val, "0");
        let is_repeated = pair.is_certain() && key.as_key().is_some_and(|key| !keys.insert(key));
        if is_repeated || (pair.is_certain() && is_failure(&key)) {
            return failure(machine, [pairs], span);
        }
    }
    intrinsics::call(machine, Intrinsic::FromPairs, pairs, &Args::of([], span))
}

/// An object that has, for each key among the pairs, a list of its values.
pub fn grouped(machine: &mut Machine<'_>, pairs: &Val, span: &Span) -> Option<Val> {
    let mut groups: IndexMap<Name, Vec<Val>> = IndexMap::new();
    for pair in machine.known_items(pairs)? {
        let [key, val] = <[Val; 2]>::try_from(machine.known_items(&pair)?).ok()?;
        groups.entry(key.as_key()?).or_default().push(val);
    }
    let mut fields = Vec::new();
    for (key, vals) in &groups {
        fields.push((&**key, machine.list_of(vals.iter().cloned(), span)));
    }
    Some(machine.new_object(fields, span))
}

/// An object with `key` and `value` for each entry, in Terraform's order. In a set, the key is the value.
pub fn keyed_entries(
    machine: &mut Machine<'_>,
    collection: &Val,
    is_set: bool,
    span: &Span,
) -> Vec<Entry> {
    let mut keyed = Vec::new();
    let collection = given::value(machine, collection);
    for (when, leaf) in machine.leaves(&collection) {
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
