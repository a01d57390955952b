//! What a check of edits notes on the way, and can only put into symbols when the program has ended.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::ModuleId;
use crate::eval::val::{Class, Closure, Guard, Literal};
use crate::model::{Symbol, Unread, UnreadPackage};
use crate::source::Span;

/// A callback that may run at any later time.
pub struct HandedOver {
    pub closure: Rc<Closure>,
    pub span: Span,
    /// Of the data that it captured at the time.
    pub captured: Vec<Option<Symbol>>,
}

/// A definition with parts that are not followed.
pub enum Decorated {
    Function(Rc<Closure>),
    Class(Rc<Class>),
}

#[derive(Default)]
pub struct Notes {
    /// By the resource's index.
    pub conditions: Vec<(usize, Guard)>,
    pub unread: Vec<(Unread, Guard)>,
    /// Calls that were not entered again. They matter only if a resource is declared within one.
    pub recursions: Vec<(Unread, Guard)>,
    pub packages: IndexMap<Arc<str>, UnreadPackage, FxBuildHasher>,
    pub handed_over: Vec<HandedOver>,
    pub decorated: Vec<Decorated>,
    pub settings_read: FxHashSet<Box<str>>,
}

#[derive(Default)]
pub struct Passed {
    notes: Notes,
    /// For each module that was first imported under a condition, the one that stands for its being imported.
    imports: FxHashMap<ModuleId, Literal>,
    /// Those of them that turned out to hold always.
    certain: FxHashSet<Literal>,
}

impl Passed {
    pub fn notes(&mut self) -> &mut Notes {
        &mut self.notes
    }

    pub fn import_condition(&self, module: ModuleId) -> Option<Literal> {
        self.imports.get(&module).copied()
    }

    pub fn set_import_condition(&mut self, module: ModuleId, condition: Literal) {
        self.imports.insert(module, condition);
    }

    pub fn note_certain(&mut self, condition: Literal) {
        self.certain.insert(condition);
    }

    pub fn is_certain(&self, condition: &Literal) -> bool {
        self.certain.contains(condition)
    }
}
