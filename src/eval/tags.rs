//! What a runtime wants to remember of a value without making it a part of it.

use std::rc::Rc;

use super::{Class, Machine, V, Val};
use crate::source::Span;

impl Machine<'_> {
    /// The numbers that this place gives are of a floating type.
    pub fn note_fraction(&mut self, place: &Span) {
        self.library.fractions.insert(place.clone());
    }

    pub fn is_fraction(&self, place: &Span) -> bool {
        self.library.fractions.contains(place)
    }

    /// The same value, known by `place` to be of a type that has methods.
    pub fn with_named_type(&mut self, val: &Val, class: &Rc<Class>, place: &Span) -> Val {
        self.library
            .named_types
            .insert(place.clone(), Rc::clone(class));
        self.each(val, &mut |_, leaf| Val::new(leaf.kind.clone(), place))
    }

    pub fn named_type_of(&self, val: &Val) -> Option<Rc<Class>> {
        self.library.named_types.get(&val.span).cloned()
    }

    pub fn with_outputs_resolved<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.library.are_outputs_resolved, true);
        let result = body(self);
        self.library.are_outputs_resolved = outer;
        result
    }

    /// Whether it is an output, and not the value of one.
    pub fn is_unresolved_output(&self, val: &Val) -> bool {
        !self.library.are_outputs_resolved && matches!(val.kind, V::Reference(_) | V::Secret(_))
    }

    /// `None` takes the tag away.
    pub fn set_tag(&mut self, object: &Val, tag: Option<Val>) {
        let V::Object(id) = object.kind else { return };
        match tag {
            Some(tag) => self.library.tags.insert(id, tag),
            None => self.library.tags.remove(&id),
        };
    }

    pub fn tag_of(&self, object: &Val) -> Option<Val> {
        let V::Object(id) = object.kind else {
            return None;
        };
        self.library.tags.get(&id).cloned()
    }
}
