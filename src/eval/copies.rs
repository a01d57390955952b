//! Objects and lists that are values: an assignment copies one, unless it is reached through a pointer.

use super::{Entry, Machine, V, Val};
use crate::source::{Range, Span};

/// A value cannot hold itself, but a program that does not compile may say so.
const MAX_DEPTH: usize = 8;

impl Machine<'_> {
    pub fn set_is_value(&mut self, val: &Val, is_value: bool) {
        for (_, leaf) in self.leaves(val) {
            let V::Object(id) = leaf.kind else {
                if let (V::List(id), false) = (&leaf.kind, is_value) {
                    self.library.arrays.remove(id);
                }
                continue;
            };
            if is_value {
                self.library.values.insert(id);
            } else {
                self.library.values.remove(&id);
            }
        }
    }

    pub fn set_is_array(&mut self, val: &Val) {
        if let V::List(id) = val.kind {
            self.library.arrays.insert(id);
        }
    }

    /// A pointer is the value itself, told from it by the place that took its address.
    pub fn pointer_to(&mut self, val: &Val, place: &Span) -> Val {
        self.library.pointers.insert(place.clone());
        self.each(val, &mut |_, leaf| match leaf.kind {
            V::Object(_) | V::List(_) => Val::new(leaf.kind.clone(), place),
            _ => leaf.clone(),
        })
    }

    /// With `is_forced`, also for an object that a pointer leads to. A resource is never copied.
    pub fn copy_value(&mut self, val: &Val, is_forced: bool) -> Val {
        self.copy_at(val, is_forced, 0)
    }

    /// A copy is no pointer, so it cannot keep the place that makes one.
    fn place_of_copy(&self, original: &Val) -> Span {
        let span = &original.span;
        if self.library.pointers.contains(span) {
            return span.file.span(Range {
                end: span.range.start,
                ..span.range
            });
        }
        span.clone()
    }

    fn copy_array(&mut self, array: &Val, depth: usize) -> Val {
        let items = self.known_items(array);
        let Some(items) = items.filter(|items| depth <= MAX_DEPTH && self.spend(items.len()))
        else {
            return self.derive("copy", [array], &array.span);
        };
        let mut entries = Vec::new();
        for item in &items {
            entries.push(Entry::certain(self.copy_at(item, false, depth + 1)));
        }
        let span = self.place_of_copy(array);
        let copy = self.new_list(entries, true, &span);
        self.set_is_array(&copy);
        copy
    }

    fn copy_at(&mut self, val: &Val, is_forced: bool, depth: usize) -> Val {
        self.each(val, &mut |this, leaf| {
            let is_pointer = this.library.pointers.contains(&leaf.span);
            let id = match leaf.kind {
                V::Object(id) => id,
                V::List(id) if this.library.arrays.contains(&id) && (is_forced || !is_pointer) => {
                    return this.copy_array(leaf, depth);
                }
                _ => return leaf.clone(),
            };
            let is_value = (this.library.values.contains(&id) && !is_pointer)
                || (is_forced && !this.is_dictionary(leaf));
            if !is_value || depth > MAX_DEPTH || this.heap[id].resource.is_some() || !this.spend(1)
            {
                return leaf.clone();
            }
            let copy = this.copy_object(id);
            this.library.values.insert(copy);
            for index in 0..this.heap[copy].fields.len() {
                let field = this.heap[copy].fields[index].val.clone();
                if matches!(field.kind, V::Object(_) | V::List(_)) {
                    let field = this.copy_at(&field, false, depth + 1);
                    this.heap.revise_field(copy, index, field);
                }
            }
            Val::new(V::Object(copy), &this.place_of_copy(leaf))
        })
    }
}
