//! A node's children by the names of their fields. tree-sitter would compare a name with all of its grammar's each time.

use std::cell::RefCell;
use std::num::NonZeroU16;

use rustc_hash::FxHashMap;
use tree_sitter::{Language, Node};

type Numbers = FxHashMap<Box<str>, Option<NonZeroU16>>;

thread_local! {
    static NUMBERS: RefCell<Vec<(Language, Numbers)>> = RefCell::default();
}

pub trait Fields: Sized {
    fn field(&self, name: &str) -> Option<Self>;
}

impl Fields for Node<'_> {
    fn field(&self, name: &str) -> Option<Self> {
        let language = self.language();
        let number = NUMBERS.with_borrow_mut(|all| {
            let known = all.iter().position(|(own, _)| *own == *language);
            let at = known.unwrap_or_else(|| {
                all.push((Language::clone(&language), Numbers::default()));
                all.len() - 1
            });
            let numbers = &mut all[at].1;
            if let Some(number) = numbers.get(name) {
                return *number;
            }
            *numbers
                .entry(name.into())
                .or_insert(language.field_id_for_name(name))
        });
        self.child_by_field_id(number?.get())
    }
}
