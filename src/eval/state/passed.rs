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
    /// Stands for the conditions of each `throw` that was reached or passed over.
    pub throws: Vec<Symbol>,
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
    /// For the condition that a `try` succeeds, all in its body so far that may throw.
    risks: FxHashMap<Symbol, Option<Symbol>>,
    /// Those of them whose bodies are running.
    attempts: Vec<Symbol>,
    /// The result of the latest call that only logs.
    last_log: Option<Symbol>,
    /// The functions whose decorators were called, by address.
    applied_decorators: FxHashSet<usize>,
}

impl Passed {
    pub fn notes(&mut self) -> &mut Notes {
        &mut self.notes
    }

    pub fn begin_attempt(&mut self, succeeds: Symbol) {
        self.risks.insert(succeeds, None);
        self.attempts.push(succeeds);
    }

    pub fn end_attempt(&mut self) {
        self.attempts.pop();
    }

    pub fn is_attempting(&self) -> bool {
        !self.attempts.is_empty()
    }

    pub fn note_risk(&mut self, risk: Symbol) {
        for attempt in &self.attempts {
            let known = self.risks.entry(*attempt).or_default();
            *known = Some(Symbol::of((*known, risk)));
        }
    }

    /// `None` for a condition that is not that of a `try`.
    pub fn risks_of(&self, condition: Symbol) -> Option<Option<Symbol>> {
        self.risks.get(&condition).copied()
    }

    pub fn note_log(&mut self, result: Symbol) {
        self.last_log = Some(result);
    }

    pub fn is_log(&self, result: Symbol) -> bool {
        self.last_log == Some(result)
    }

    pub fn note_applied_decorators(&mut self, function: usize) {
        self.applied_decorators.insert(function);
    }

    pub fn has_applied_decorators(&self, function: usize) -> bool {
        self.applied_decorators.contains(&function)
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
