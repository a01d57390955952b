//! What happens to a list that an ignored path goes into when its entries are added, removed or reordered.

use crate::model::{Answer, Comparison, Kind, Outcome, PathEntry, Value, reset};
use crate::path::{PropertyPath, Step};
use crate::schema::facts;
use crate::source::Span;

/// Looking for moved entries is quadratic.
const MAX_ENTRIES_COMPARED: usize = 1_000;

/// An entry that receives the ignored value of the one that stood in its place.
#[derive(Debug)]
pub struct Shift {
    pub position: usize,
    pub receiver: Option<String>,
    pub giver: Option<String>,
    pub received: Value,
    pub written: Value,
}

#[derive(Debug)]
pub struct Resize<'a> {
    pub entry: &'a PathEntry,
    pub list: PropertyPath,
    pub keys: Vec<Span>,
    pub old: Value,
    pub new: Value,
    pub old_length: usize,
    pub new_length: usize,
    /// The step into the list is a wildcard, and not an index.
    pub is_wildcard: bool,
    pub ends_at_entry: bool,
    /// The path has no counterpart in one of the two lists.
    pub cannot_apply: bool,
    /// That fails the deployment.
    pub fails: Answer,
    /// Or else it leaves the whole list as the program has it.
    pub ignores_nothing: bool,
    pub shifts: Vec<Shift>,
}

impl Resize<'_> {
    /// As opposed to a reordering.
    pub fn is_of_length(&self) -> bool {
        self.old_length != self.new_length
    }
}

fn items(value: &Value) -> Option<Vec<&Value>> {
    match &value.kind {
        Kind::Absent => Some(Vec::new()),
        Kind::List(list) => list
            .known_length()
            .map(|_| list.items.iter().map(|item| &item.value).collect()),
        _ => None,
    }
}

/// The first list on the path whose entries moved or changed in number. What the tool makes of it is left to the caller.
pub(super) fn find_resize<'a>(
    entry: &'a PathEntry,
    path: &PropertyPath,
    old: &Value,
    new: &Value,
) -> Option<Resize<'a>> {
    let cannot_apply = reset(path, old, &mut new.clone(), true) == Outcome::Failed;
    Search {
        entry,
        cannot_apply,
        list: Vec::new(),
        keys: Vec::new(),
    }
    .below(&path.0, old, new)
}

struct Search<'a> {
    entry: &'a PathEntry,
    cannot_apply: bool,
    list: Vec<Step>,
    keys: Vec<Span>,
}

impl<'a> Search<'a> {
    fn below(&mut self, steps: &[Step], old: &Value, new: &Value) -> Option<Resize<'a>> {
        let (step, rest) = steps.split_first()?;
        if let (Step::Index(_) | Step::Wildcard, Some(old_items), Some(new_items)) =
            (step, items(old), items(new))
        {
            let covered = |position: &usize| {
                *step == Step::Wildcard || *step == Step::Index(*position as i64)
            };
            let shared: Vec<usize> = (0..old_items.len().min(new_items.len()))
                .filter(covered)
                .collect();
            let shifts = shifts(&shared, rest, &old_items, &new_items);
            if !shifts.is_empty() || (self.cannot_apply && old_items.len() != new_items.len()) {
                return Some(Resize {
                    entry: self.entry,
                    list: PropertyPath(self.list.clone()),
                    keys: self.keys.clone(),
                    old: old.clone(),
                    new: new.clone(),
                    old_length: old_items.len(),
                    new_length: new_items.len(),
                    is_wildcard: *step == Step::Wildcard,
                    ends_at_entry: rest.is_empty(),
                    cannot_apply: self.cannot_apply,
                    fails: Answer::No,
                    ignores_nothing: false,
                    shifts,
                });
            }
            return shared.into_iter().find_map(|position| {
                self.step(
                    Step::Index(position as i64),
                    None,
                    rest,
                    old_items[position],
                    new_items[position],
                )
            });
        }
        let keys: Vec<&str> = match step {
            Step::Key(key) => vec![key],
            _ => new.as_object()?.fields.keys().map(|key| &**key).collect(),
        };
        keys.into_iter().find_map(|key| {
            let key_span = new.field(key).map(|field| field.key_span.clone());
            self.step(
                Step::Key(key.to_owned()),
                key_span,
                rest,
                &old.field_or_absent(key),
                &new.field_or_absent(key),
            )
        })
    }

    fn step(
        &mut self,
        step: Step,
        key: Option<Span>,
        rest: &[Step],
        old: &Value,
        new: &Value,
    ) -> Option<Resize<'a>> {
        let depth = self.keys.len();
        self.list.push(step);
        self.keys.extend(key);
        let found = self.below(rest, old, new);
        self.list.pop();
        self.keys.truncate(depth);
        found
    }
}

fn label(entry: &Value, ignored: &[Step]) -> Option<String> {
    let mut keys = facts::entry_keys()
        .iter()
        .copied()
        .filter(|key| ignored.first().and_then(Step::as_key) != Some(key));
    keys.find_map(|key| entry.field(key)?.value.as_str())
        .map(str::to_owned)
}

/// Whether two entries are one, whatever they hold at the ignored path.
fn is_same_entry(old: &Value, new: &Value, ignored: &[Step]) -> bool {
    if let (Some(old), Some(new)) = (label(old, ignored), label(new, ignored)) {
        return old == new;
    }
    let mut new = new.clone();
    let has_other_fields = old
        .as_object()
        .is_some_and(|object| object.fields.len() > 1);
    if has_other_fields && !ignored.is_empty() {
        reset(&PropertyPath(ignored.to_vec()), old, &mut new, true);
    }
    old.is_same_as(&new)
}

fn shifts(positions: &[usize], ignored: &[Step], old: &[&Value], new: &[&Value]) -> Vec<Shift> {
    let mut shifts = Vec::new();
    for &position in positions.iter().take(MAX_ENTRIES_COMPARED) {
        let (giver, receiver) = (old[position], new[position]);
        if is_same_entry(giver, receiver, ignored) {
            continue;
        }
        let was_elsewhere = || {
            old.iter()
                .take(MAX_ENTRIES_COMPARED)
                .any(|other| is_same_entry(other, receiver, ignored))
        };
        let is_elsewhere = || {
            new.iter()
                .take(MAX_ENTRIES_COMPARED)
                .any(|other| is_same_entry(giver, other, ignored))
        };
        if !was_elsewhere() && !is_elsewhere() {
            continue;
        }
        let mut values = giver
            .reach(ignored)
            .into_iter()
            .zip(receiver.reach(ignored));
        if let Some((received, written)) =
            values.find(|(received, written)| received.compare(written) == Comparison::Changed)
        {
            shifts.push(Shift {
                position,
                receiver: label(receiver, ignored),
                giver: label(giver, ignored),
                received,
                written,
            });
        }
    }
    shifts
}
