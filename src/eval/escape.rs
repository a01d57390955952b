//! What becomes of values that are handed to code that is not followed.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::Machine;
use super::state::ObjectId;
use super::val::{Choice, V, Val};
use crate::model::{Origin, Scalar, Symbol, Unknown};
use crate::source::Span;

impl Machine<'_> {
    /// Every list, object and leaf inside a value, itself included. A resource is left out unless it is the value itself.
    pub fn contents(&mut self, val: &Val) -> Vec<Val> {
        self.parts_of(val, &mut |_| {})
    }

    /// By their indexes, the resource that a value is and those that it holds.
    pub(super) fn resources_in(&mut self, val: &Val) -> Vec<usize> {
        match val.kind {
            V::Object(id) if self.is_resource(val) => self.heap[id].resource.into_iter().collect(),
            V::List(_) | V::Object(_) | V::Choice(_) => {
                let mut found = Vec::new();
                self.parts_of(val, &mut |index| found.push(index));
                found
            }
            _ => Vec::new(),
        }
    }

    fn parts_of(&mut self, val: &Val, note_resource: &mut dyn FnMut(usize)) -> Vec<Val> {
        let (mut seen_lists, mut seen_objects) = (FxHashSet::default(), FxHashSet::default());
        let (mut pending, mut contents) = (vec![val.clone()], Vec::new());
        while let Some(val) = pending.pop() {
            match &val.kind {
                V::Choice(choice) => {
                    pending.extend([choice.then.clone(), choice.otherwise.clone()])
                }
                V::List(id) if seen_lists.insert(*id) => {
                    pending.extend(self.heap[*id].entries.iter().map(|entry| entry.val.clone()))
                }
                V::Object(id)
                    if (contents.is_empty() || self.heap[*id].resource.is_none())
                        && seen_objects.insert(*id) =>
                {
                    pending.extend(
                        self.heap[*id]
                            .fields
                            .values()
                            .map(|field| field.val.clone()),
                    );
                }
                V::Object(id) => {
                    if let Some(index) = self.heap[*id].resource {
                        note_resource(index);
                    }
                    continue;
                }
                V::List(_) => continue,
                _ => {}
            }
            contents.push(val);
            if contents.len() % 8 == 0 && !self.spend(1) {
                break;
            }
        }
        contents
    }

    pub(super) fn strings_in(&mut self, val: &Val) -> Vec<Span> {
        self.contents(val)
            .into_iter()
            .filter(|part| matches!(part.kind, V::Scalar(Scalar::String(_))))
            .map(|part| part.span)
            .collect()
    }

    /// Any path in the value may reach a resource that cannot be seen.
    pub(super) fn note_escape(&mut self, val: &Val) {
        if matches!(val.kind, V::List(_) | V::Object(_) | V::Choice(_)) && !self.is_resource(val) {
            for string in self.strings_in(val) {
                self.registry.note_escaped(string);
            }
        }
    }

    /// A test that is not followed may be what keeps this string from a resource that it does not fit.
    pub(super) fn note_tested(&mut self, val: &Val) {
        if val.as_str().is_some() {
            self.registry.note_escaped(val.span.clone());
        }
    }

    /// A component that reads the paths that it is given may hand on others that it makes from them.
    pub(super) fn note_inspected(&mut self, val: &Val) {
        if self.sweep.is_in_constructor_with_options() {
            self.note_tested(val);
        }
    }

    fn is_resource(&self, val: &Val) -> bool {
        matches!(val.kind, V::Object(id) if self.heap[id].resource.is_some())
    }

    /// The value escapes, and every list and object in it may be changed. `by` stands for the code that gets it.
    pub(super) fn clobber(&mut self, val: &Val, by: Symbol) {
        if !matches!(val.kind, V::List(_) | V::Object(_) | V::Choice(_)) || self.is_resource(val) {
            return;
        }
        let unknown = Unknown {
            symbol: by,
            origin: Origin::Clobbered,
        };
        for part in self.contents(val) {
            match part.kind {
                V::Scalar(Scalar::String(_)) => self.registry.note_escaped(part.span),
                V::Object(id) if self.heap.clobber_object(id) => self.open(id, unknown.clone()),
                V::Object(id) if self.has_counterpart() => self.clobber_object_again(id, by),
                V::List(id) if self.heap.clobber_list(id) => {
                    self.shuffle(id, by, &part.span);
                    let others =
                        self.any_entries(&Val::new(V::Unknown(unknown.clone()), &part.span));
                    let end = self.heap[id].entries.len();
                    self.heap.splice(id, end..end, vec![others]);
                }
                V::List(id) if self.has_counterpart() => {
                    if let Some(last) = self.heap[id].entries.len().checked_sub(1) {
                        let others = changed_again(&self.heap[id].entries[last].val, by);
                        self.heap.set_entry(id, last, others);
                    }
                }
                _ => {}
            }
        }
    }

    /// Every field may be anything already, so only what stands for that has to change.
    fn clobber_object_again(&mut self, id: ObjectId, by: Symbol) {
        for position in 0..self.heap[id].fields.len() {
            let val = changed_again(&self.heap[id].fields[position].val, by);
            self.heap.revise_field(id, position, val);
        }
        let rest = self.heap[id].rest.as_ref().map(|rest| rest.derive(by));
        self.heap.set_rest(id, rest);
    }
}

/// Clobbering left an unknown as the last alternative.
fn changed_again(val: &Val, by: Symbol) -> Val {
    let kind = match &val.kind {
        V::Unknown(unknown) => V::Unknown(unknown.derive(by)),
        V::Choice(choice) => V::Choice(Rc::new(Choice {
            otherwise: changed_again(&choice.otherwise, by),
            ..Choice::clone(choice)
        })),
        other => other.clone(),
    };
    Val::new(kind, &val.span)
}
