//! Sets, each of which is a list without repeats.

use rustc_hash::FxHashSet;

use crate::eval::state::{ListId, MAX_VAGUE_MEMBERS};
use crate::eval::{Entry, Machine, V, Val};
use crate::ir::{Mark, Name};
use crate::source::Span;

/// Tells `1` from `"1"`. `None` for what is no scalar.
fn identity(val: &Val) -> Option<(Name, bool)> {
    Some((val.as_key()?, val.as_str().is_some()))
}

/// Drops each entry that a certain one before it is known to equal.
pub fn new(machine: &mut Machine<'_>, mut entries: Vec<Entry>, span: &Span) -> Val {
    let mut seen = FxHashSet::default();
    entries.retain(|entry| match identity(&entry.val) {
        Some(own) if entry.is_certain() => seen.insert(own),
        Some(own) => !seen.contains(&own),
        None => true,
    });
    let set = machine.new_list(entries, true, span);
    if let V::List(id) = set.kind {
        machine.heap.mark_list(id, Mark::Set);
    }
    set
}

pub fn is_set(machine: &Machine<'_>, val: &Val) -> bool {
    matches!(val.kind, V::List(id) if machine.heap[id].mark == Some(Mark::Set))
}

/// Those of `added` that the set is not known to hold.
pub fn missing_from(machine: &mut Machine<'_>, set: &Val, mut added: Vec<Entry>) -> Vec<Entry> {
    let V::List(id) = set.kind else { return added };
    machine.spend(machine.heap[id].entries.len() / 16);
    let held = machine.heap[id].entries.iter().filter(|entry| {
        !entry.repeats
            && machine
                .undecided(&entry.when)
                .is_some_and(|open| open.is_empty())
    });
    let mut seen: FxHashSet<_> = held.filter_map(|entry| identity(&entry.val)).collect();
    added.retain(|entry| match identity(&entry.val) {
        Some(own) if entry.is_certain() => seen.insert(own),
        _ => true,
    });
    added
}

/// Each test for a member costs more with every text that only may be it, so many of them become one unknown entry.
pub fn merge_vague_texts(machine: &mut Machine<'_>, id: ListId, span: &Span) {
    let is_vague = |entry: &Entry| {
        is_text(&entry.val) && !(entry.is_certain() && entry.val.as_key().is_some())
    };
    let entries = &machine.heap[id].entries;
    if !machine.rounds.is_empty()
        || entries.iter().filter(|entry| is_vague(entry)).count() <= MAX_VAGUE_MEMBERS
    {
        return;
    }
    let mut entries = entries.clone();
    let (count, any) = (entries.len(), machine.any_of(&entries, span));
    for entry in entries.extract_if(.., |entry| is_vague(entry)) {
        machine.note_tested(&entry.val);
    }
    entries.insert(0, any);
    machine.heap.merge_entries(id, 0..count, entries);
}

/// Nothing can be written through it.
fn is_text(val: &Val) -> bool {
    match &val.kind {
        V::Choice(choice) => is_text(&choice.then) && is_text(&choice.otherwise),
        kind => matches!(kind, V::Scalar(_) | V::Text(_) | V::Unknown(_)),
    }
}

/// The entries of `set` that `other` holds, or those that it lacks. `None` unless all are known.
pub fn filtered(
    machine: &mut Machine<'_>,
    set: &Val,
    other: &Val,
    keeps_shared: bool,
    span: &Span,
) -> Option<Val> {
    let others: FxHashSet<_> = machine
        .known_items(other)?
        .iter()
        .map(identity)
        .collect::<Option<_>>()?;
    let mut kept = Vec::new();
    for item in machine.known_items(set)? {
        if others.contains(&identity(&item)?) == keeps_shared {
            kept.push(Entry::certain(item));
        }
    }
    Some(new(machine, kept, span))
}
