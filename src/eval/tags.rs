//! What a runtime wants to remember of a value without making it a part of it.

use super::{Machine, V, Val};
use crate::source::Span;

impl Machine<'_> {
    /// The numbers that this place gives are of a floating type.
    pub fn note_fraction(&mut self, place: &Span) {
        self.library.fractions.insert(place.clone());
    }

    pub fn is_fraction(&self, place: &Span) -> bool {
        self.library.fractions.contains(place)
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
