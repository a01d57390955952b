//! Lists whose entries may be conditional, or stand for any number of others.

use super::branches::{Truth, negation};
use super::calls::Args;
use super::val::{Entry, V, Val};
use super::{Machine, intrinsics};
use crate::eval::state::{ListId, MAX_VAGUE_ENTRIES};
use crate::ir::Intrinsic;
use crate::model::Symbol;
use crate::source::Span;

/// Past it, the conditional entries of a list become one that is not known.
const MAX_MERGED_CONDITIONS: usize = 256;

fn is_vague(entry: &Entry) -> bool {
    !entry.is_certain() && matches!(entry.val.kind, V::Unknown(_))
}

impl Machine<'_> {
    pub fn new_list(&mut self, entries: Vec<Entry>, is_computed: bool, span: &Span) -> Val {
        let id = self
            .heap
            .add_list(entries, is_computed, self.assumptions.now());
        Val::new(V::List(id), span)
    }

    pub fn list_of(&mut self, items: impl IntoIterator<Item = Val>, span: &Span) -> Val {
        self.new_list(items.into_iter().map(Entry::certain).collect(), false, span)
    }

    /// Stands for all the entries of a list that is not known.
    pub fn any_entries(&mut self, list: &Val) -> Entry {
        let entry = self.derive("entry", [list], &list.span);
        self.note_read_from(&entry, list);
        Entry {
            repeats: true,
            ..Entry::certain(entry)
        }
    }

    /// The entries that can be there under the present assumptions, whatever the value turns out to be.
    pub fn entries(&mut self, list: &Val) -> Vec<Entry> {
        let (start, mut entries) = (self.assumptions.now(), Vec::new());
        self.visit_alternatives(list, &mut |this, list| {
            let chosen_by = this.assumptions.since(start).0;
            this.note_gone_through(list);
            match &list.kind {
                V::Missing | V::Undefined | V::Null => {}
                V::List(id) if this.spend(this.heap[*id].entries.len()) => {
                    for entry in &this.heap[*id].entries {
                        if let Some(open) = this.undecided(&entry.when) {
                            entries.push(Entry {
                                when: [&chosen_by[..], &open].concat(),
                                ..entry.clone()
                            });
                        }
                    }
                }
                _ => entries.push(Entry {
                    when: chosen_by,
                    ..this.any_entries(list)
                }),
            }
        });
        entries
    }

    /// As [`Self::entries`], but what the alternatives start with is given once. A list that is copied whenever it grows
    /// would otherwise double with each condition.
    pub fn merged_entries(&mut self, list: &Val) -> Vec<Entry> {
        let choice = match &list.kind {
            V::Choice(choice) => choice,
            V::List(id) if self.spend(self.heap[*id].entries.len()) => {
                return self.heap[*id].entries.clone();
            }
            _ => return self.entries(list),
        };
        let when = &choice.when;
        let mut merged = self.merged_entries(&choice.then);
        let mut others = self.merged_entries(&choice.otherwise);
        let pairs = merged.iter().zip(&others);
        let shared = pairs
            .take_while(|(one, other)| self.is_same_entry(one, other))
            .count();
        for entry in &mut merged[shared..] {
            entry.when.extend(when);
        }
        for mut entry in others.drain(shared..) {
            entry.when.push(negation(when));
            merged.push(entry);
        }
        if merged.iter().map(|entry| entry.when.len()).sum::<usize>() > MAX_MERGED_CONDITIONS {
            let certain = merged.iter().take_while(|entry| entry.is_certain()).count();
            let rest = self.new_list(merged.split_off(certain), true, &list.span);
            self.note_escape(&rest);
            merged.push(self.any_entries(&rest));
        }
        merged
    }

    fn is_same_entry(&mut self, one: &Entry, other: &Entry) -> bool {
        if one.when != other.when || one.repeats != other.repeats || one.val.span != other.val.span
        {
            return false;
        }
        match (&one.val.kind, &other.val.kind) {
            (V::Object(a), V::Object(b)) => a == b,
            (V::List(a), V::List(b)) => a == b,
            (V::Choice(a), V::Choice(b)) => std::rc::Rc::ptr_eq(a, b),
            _ => self.symbol(&one.val) == self.symbol(&other.val),
        }
    }

    /// As [`Self::entries`], but neighbours that stand for any number of unknown values are one entry, since a second
    /// round over such a value shows nothing new.
    pub(super) fn entries_to_visit(&mut self, list: &Val) -> Vec<Entry> {
        let entries = self.entries(list);
        if entries.len() < 2 || entries.iter().all(|entry| !entry.repeats) {
            return entries;
        }
        let mut kept = Vec::new();
        for run in entries.chunk_by(|one, next| is_vague(one) && is_vague(next)) {
            if run.len() > 1 && run.iter().any(|entry| entry.repeats) {
                kept.push(self.any_of(run, &list.span));
            } else {
                kept.extend_from_slice(run);
            }
        }
        kept
    }

    pub(super) fn any_of(&mut self, run: &[Entry], span: &Span) -> Entry {
        let guards = run
            .iter()
            .map(|entry| self.assumptions.symbol_of(&entry.when));
        let how = ("any of", guards.collect::<Vec<_>>());
        let any = self.derive(how, run.iter().map(|entry| &entry.val), span);
        let stand_in = self.symbol(&any);
        let mut originals = Vec::new();
        for entry in run {
            if let V::Unknown(original) = &entry.val.kind {
                originals.push(original.symbol);
            }
        }
        self.changes.note_stand_in(stand_in, originals);
        Entry {
            repeats: true,
            ..Entry::certain(any)
        }
    }

    /// The entries, each with its index. An index after a conditional entry is unknown.
    pub fn indexed_entries(&mut self, list: &Val) -> Vec<(Val, Entry)> {
        let (mut is_known, mut indexed) = (true, Vec::new());
        for (index, entry) in self.entries_to_visit(list).into_iter().enumerate() {
            let index = if is_known && !entry.repeats {
                Val::number(index as f64, &list.span)
            } else {
                self.derive(("index", index), [&entry.val], &list.span)
            };
            is_known &= entry.is_certain();
            indexed.push((index, entry));
        }
        indexed
    }

    /// The items, if every one is certain.
    pub fn known_items(&mut self, list: &Val) -> Option<Vec<Val>> {
        if !matches!(list.kind, V::List(_)) {
            return None;
        }
        self.entries(list)
            .into_iter()
            .map(|entry| entry.is_certain().then_some(entry.val))
            .collect()
    }

    pub(super) fn entry_if(&self, truth: Truth, mut entry: Entry) -> Option<Entry> {
        match truth {
            Truth::Known(holds) => holds.then_some(entry),
            Truth::Depends(literal) => {
                entry.when.push(literal);
                Some(entry)
            }
        }
    }

    /// Runs `body` under the conditions of an entry.
    pub fn with_entry<T>(&mut self, entry: &Entry, body: impl FnOnce(&mut Self, Val) -> T) -> T {
        let run = |this: &mut Self| {
            let val = this.settle(&entry.val);
            this.note_inspected(&val);
            body(this, val)
        };
        if !entry.repeats {
            return self.assuming(&entry.when, run);
        }
        let over = self.symbol(&entry.val);
        self.repeating(over, &entry.when, run)
    }

    pub(super) fn list_member(&mut self, id: ListId, list: &Val, name: &str, span: &Span) -> Val {
        let Ok(index) = name.parse::<usize>() else {
            if self.semantics().length_members.contains(&name) {
                return self.length_of(list, span);
            }
            return self.derive(name, [list], span);
        };
        let entries = &self.heap[id].entries;
        if entries
            .iter()
            .take(index.saturating_add(1))
            .all(Entry::is_certain)
        {
            return entries
                .get(index)
                .map_or(Val::undefined(span), |entry| self.settle(&entry.val));
        }
        if let Some(items) = self.known_items(list) {
            return items.get(index).cloned().unwrap_or(Val::undefined(span));
        }
        self.note_escape(list);
        self.derive(name, [list], span)
    }

    pub(super) fn length_of(&mut self, list: &Val, span: &Span) -> Val {
        if let V::List(id) = list.kind
            && self.heap[id].entries.iter().all(Entry::is_certain)
        {
            return Val::number(self.heap[id].entries.len() as f64, span);
        }
        match self.known_items(list) {
            Some(items) => Val::number(items.len() as f64, span),
            None => self.derive("length", [list], span),
        }
    }

    /// Adds entries at the end, or at the start.
    pub fn extend(&mut self, id: ListId, added: Vec<Entry>, at_start: bool) {
        let (guard, repeats) = self.assumptions.since(self.heap[id].born);
        let added = added.into_iter().map(|entry| Entry {
            when: [&guard[..], &entry.when].concat(),
            repeats: repeats || entry.repeats,
            ..entry
        });
        let at = if at_start {
            0
        } else {
            self.heap[id].entries.len()
        };
        self.heap.insert_entries(id, at, added.collect());
        self.merge_vague_entries(id);
    }

    /// A queue or a cache that many calls add to would otherwise cost more with each.
    fn merge_vague_entries(&mut self, id: ListId) {
        let entries = &self.heap[id].entries;
        let vague = entries.iter().rev().take_while(|entry| is_vague(entry));
        let first = entries.len() - vague.take(4 * MAX_VAGUE_ENTRIES).count();
        if entries.len() - first <= MAX_VAGUE_ENTRIES {
            return;
        }
        // More may yet be learnt of a round that is in progress.
        let is_settled = |entry: &&Entry| {
            entry
                .when
                .iter()
                .all(|(condition, _)| !self.assumptions.is_repeating(*condition))
        };
        let run: Vec<Entry> = entries[first..]
            .iter()
            .take_while(is_settled)
            .cloned()
            .collect();
        if let [one, _, ..] = &run[..] {
            let any = self.any_of(&run, &one.val.span);
            self.heap
                .merge_entries(id, first..first + run.len(), vec![any]);
        }
    }

    /// For a language in which `longer`, made by appending to `base`, may use room that `base` has to spare. It then
    /// overwrites what was appended to `base` before.
    pub fn note_appended(&mut self, base: &Val, longer: &Val) {
        const MAX_REMEMBERED: usize = 16;
        let V::List(own) = longer.kind else { return };
        self.library.extensions.insert(own, Vec::new());
        let V::List(id) = base.kind else { return };
        let Some(earlier) = self.library.extensions.get_mut(&id) else {
            return;
        };
        let others = earlier.clone();
        earlier.drain(..others.len().saturating_sub(MAX_REMEMBERED));
        earlier.push(own);
        let start = self.heap[id].entries.len();
        let is_shared = (Symbol::of(("has room", start)), true);
        for other in others {
            let end = self.heap[other]
                .entries
                .len()
                .min(self.heap[own].entries.len());
            for index in start..end {
                let [old, new] =
                    [other, own].map(|list| self.heap[list].entries[index].val.clone());
                let val = self.choose(vec![is_shared], new, old);
                self.heap.set_entry(other, index, val);
            }
        }
    }

    pub(super) fn set_entry(&mut self, id: ListId, key: &Val, val: &Val) {
        if key
            .as_str()
            .is_some_and(|key| self.semantics().length_members.contains(&&**key))
        {
            intrinsics::call(
                self,
                Intrinsic::Splice,
                &Val::new(V::List(id), &key.span),
                &Args::of([val.clone()], &key.span),
            );
            return;
        }
        let (entries, born) = (&self.heap[id].entries, self.heap[id].born);
        let index = key.as_key().and_then(|key| key.parse::<usize>().ok());
        match index.filter(|index| {
            *index < entries.len() && entries[..=*index].iter().all(Entry::is_certain)
        }) {
            Some(index) => {
                let val = self.overwritten(born, entries[index].val.clone(), val.clone());
                self.heap.set_entry(id, index, val);
            }
            None => {
                self.extend(id, vec![Entry::certain(val.clone())], false);
                let at = self.symbol(key);
                self.shuffle(id, at, &key.span);
            }
        }
    }

    /// Forgets the order of a list, and which entries it still has. `by` stands for what decides them.
    pub(super) fn shuffle(&mut self, id: ListId, by: Symbol, span: &Span) {
        let list = Val::new(V::List(id), span);
        let kept = (Symbol::of((self.symbol(&list), by)), true);
        self.spend(self.heap[id].entries.len());
        self.heap.loosen(id, kept, self.wants_all_resources());
    }

    /// An unset `end` is the end of the list.
    pub(super) fn slice(&mut self, list: &Val, start: &Val, end: &Val, span: &Span) -> Val {
        let bounds = Symbol::of((self.symbol(start), self.symbol(end)));
        let start = if start.is_nullish() {
            Some(0.0)
        } else {
            start.as_number()
        };
        let end = if end.is_nullish() {
            Some(f64::INFINITY)
        } else {
            end.as_number()
        };
        if let (Some(items), Some(start), Some(end)) = (self.known_items(list), start, end) {
            let (start, end) = (
                clamp_index(start, items.len()),
                clamp_index(end, items.len()),
            );
            return self.new_list(
                items
                    .into_iter()
                    .take(end)
                    .skip(start)
                    .map(Entry::certain)
                    .collect(),
                true,
                span,
            );
        }
        let entries = self.entries(list);
        let copy = self.new_list(entries, true, span);
        let is_whole = start == Some(0.0) && end == Some(f64::INFINITY);
        if !is_whole && let V::List(id) = &copy.kind {
            // Any entry may have been cut off, and meant for something else.
            self.note_escape(&copy);
            self.shuffle(*id, bounds, span);
        }
        copy
    }
}

/// A negative index counts from the end.
pub fn clamp_index(index: f64, length: usize) -> usize {
    (if index < 0.0 {
        length as f64 + index
    } else {
        index
    })
    .clamp(0.0, length as f64) as usize
}
