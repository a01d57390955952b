//! Maps whose keys may be any values. Each is a list of pairs, which is also what a loop over it goes through.

use super::call;
use crate::eval::branches::Truth;
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::ir::Intrinsic;
use crate::source::Span;

pub fn new(machine: &mut Machine<'_>, pairs: &Val, span: &Span) -> Val {
    let map = machine.new_list(Vec::new(), true, span);
    if let V::List(id) = map.kind {
        machine.library.maps.insert(id);
    }
    for pair in machine.entries(pairs) {
        machine.with_entry(&pair, |machine, pair| {
            let [key, val] = ["0", "1"].map(|part| machine.field(&pair, part));
            set(machine, &map, &key, &val, span);
        });
    }
    map
}

pub fn is_map(machine: &Machine<'_>, val: &Val) -> bool {
    matches!(val.kind, V::List(id) if machine.library.maps.contains(&id))
}

/// The pairs that may have the key, each under the conditions that make it so.
fn matching(machine: &mut Machine<'_>, map: &Val, key: &Val) -> Vec<Entry> {
    let V::List(id) = map.kind else {
        return Vec::new();
    };
    let mut found = Vec::new();
    machine.spend(machine.heap[id].entries.len() / 16);
    for mut pair in machine.heap[id].entries.clone() {
        let own = machine.field(&pair.val, "0");
        let is_equal = match (own.as_str(), key.as_str()) {
            (Some(own), Some(key)) => Truth::Known(own == key),
            _ => machine.equals(&own, key),
        };
        if let Some(open) = machine.undecided(&pair.when) {
            pair.when = open;
            found.extend(machine.entry_if(is_equal, pair));
        }
    }
    found
}

pub fn get(machine: &mut Machine<'_>, map: &Val, key: &Val, span: &Span) -> Val {
    let mut found = Val::undefined(span);
    for mut pair in matching(machine, map, key) {
        if pair.repeats {
            pair.when.push((machine.symbol(&pair.val), true));
        }
        let val = machine.field(&pair.val, "1");
        found = machine.choose(pair.when, val, found);
    }
    found
}

pub fn has(machine: &mut Machine<'_>, map: &Val, key: &Val, span: &Span) -> Val {
    let pairs = matching(machine, map, key);
    if pairs.is_empty() || pairs.iter().any(Entry::is_certain) {
        return Val::bool(!pairs.is_empty(), span);
    }
    let pairs = machine.new_list(pairs, true, span);
    machine.decide_by(&pairs).to_val(span)
}

pub fn set(machine: &mut Machine<'_>, map: &Val, key: &Val, val: &Val, span: &Span) {
    let pairs = matching(machine, map, key);
    if let Some(pair) = pairs.iter().rev().find(|pair| pair.is_certain()) {
        machine.set_member(&pair.val, &Val::number(1.0, span), val);
    }
    if !pairs.last().is_some_and(Entry::is_certain) {
        let pair = machine.list_of([key.clone(), val.clone()], span);
        call(machine, Intrinsic::Append, map, &Args::of([pair], span));
    }
}

/// The keys (part 0) or the values (part 1).
pub fn parts(machine: &mut Machine<'_>, map: &Val, part: &str, span: &Span) -> Val {
    let mut entries = machine.entries(map);
    for entry in &mut entries {
        entry.val = machine.field(&entry.val, part);
    }
    machine.new_list(entries, true, span)
}

/// Calls `callback` with each value and its key.
pub fn for_each(machine: &mut Machine<'_>, map: &Val, callback: &Val, span: &Span) {
    for pair in machine.entries(map) {
        machine.with_entry(&pair, |machine, pair| {
            let given = ["1", "0"].map(|part| machine.field(&pair, part));
            machine.call_with(callback, given, span)
        });
    }
}
