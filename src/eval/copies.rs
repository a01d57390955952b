//! Objects that are values: an assignment copies one, unless it is reached through a pointer.

use super::{Machine, V, Val};
use crate::source::Span;

/// A value cannot hold itself, but a program that does not compile may say so.
const MAX_DEPTH: usize = 8;

impl Machine<'_> {
    pub fn set_is_value(&mut self, val: &Val, is_value: bool) {
        for (_, leaf) in self.leaves(val) {
            let V::Object(id) = leaf.kind else { continue };
            if is_value {
                self.library.values.insert(id);
            } else {
                self.library.values.remove(&id);
            }
        }
    }

    /// A pointer is the value itself, told from it by the place that took its address.
    pub fn pointer_to(&mut self, val: &Val, place: &Span) -> Val {
        self.library.pointers.insert(place.clone());
        self.each(val, &mut |_, leaf| match leaf.kind {
            V::Object(_) => Val::new(leaf.kind.clone(), place),
            _ => leaf.clone(),
        })
    }

    /// With `is_forced`, also for an object that a pointer leads to. A resource is never copied.
    pub fn copy_value(&mut self, val: &Val, is_forced: bool) -> Val {
        self.copy_at(val, is_forced, 0)
    }

    fn copy_at(&mut self, val: &Val, is_forced: bool, depth: usize) -> Val {
        self.each(val, &mut |this, leaf| {
            let V::Object(id) = leaf.kind else {
                return leaf.clone();
            };
            let is_pointer = this.library.pointers.contains(&leaf.span);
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
                if matches!(field.kind, V::Object(_)) {
                    let field = this.copy_at(&field, false, depth + 1);
                    this.heap.revise_field(copy, index, field);
                }
            }
            let start = crate::source::Range {
                end: leaf.span.range.start,
                ..leaf.span.range
            };
            Val::new(
                V::Object(copy),
                &if is_pointer {
                    leaf.span.file.span(start)
                } else {
                    leaf.span.clone()
                },
            )
        })
    }
}
