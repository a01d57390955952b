//! What becomes of values that are handed to code that is not followed.

use rustc_hash::FxHashSet;

use super::Machine;
use super::val::{V, Val};
use crate::model::{Origin, Scalar, Symbol, Unknown};
use crate::source::Span;

impl Machine<'_> {
    /// Every list, object and leaf inside a value, itself included. A resource is a leaf unless it is the value itself.
    pub fn contents(&mut self, val: &Val) -> Vec<Val> {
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
                V::List(_) | V::Object(_) => continue,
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

    /// The value escapes, and every list and object in it may be changed.
    pub(super) fn clobber(&mut self, val: &Val) {
        if !matches!(val.kind, V::List(_) | V::Object(_) | V::Choice(_)) || self.is_resource(val) {
            return;
        }
        for part in self.contents(val) {
            match part.kind {
                V::Scalar(Scalar::String(_)) => self.registry.note_escaped(part.span),
                V::Object(id) if self.heap.clobber_object(id) => {
                    self.open(
                        id,
                        Unknown {
                            symbol: Symbol::of(Origin::Clobbered),
                            origin: Origin::Clobbered,
                        },
                    );
                }
                V::List(id) if self.heap.clobber_list(id) => {
                    self.shuffle(id, &part.span);
                    let others = self.any_entries(&Val::unknown(
                        Origin::Clobbered,
                        Origin::Clobbered,
                        &part.span,
                    ));
                    let end = self.heap[id].entries.len();
                    self.heap.splice(id, end..end, vec![others]);
                }
                _ => {}
            }
        }
    }
}
