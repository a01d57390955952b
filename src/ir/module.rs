//! A lowered file, with what it exports and where it mentions an option.

use std::any::Any;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Expr, Name, Stmt};
use crate::model::{Language, Problem};
use crate::source::{Range, SourceFile};

#[derive(Debug)]
pub struct Module {
    pub file: Arc<SourceFile>,
    pub language: &'static Language,
    pub body: Vec<Stmt>,
    /// Each is evaluated in the module's scope when it is asked for.
    pub exports: Vec<(Name, Expr)>,
    /// Modules whose every name this one exports too.
    pub reexports: Vec<(Name, Range)>,
    /// Places that give one of the options a value, in the order of those values.
    pub mentions: Vec<Mention>,
    /// Variables that a function assigns to.
    pub assigned_names: FxHashSet<Name>,
    /// The names that are read as values, where the language drops the imports of all others.
    pub used_names: FxHashSet<Name>,
    pub problems: Vec<Problem>,
    /// What the front end has to tell its own runtime.
    pub facts: Option<Box<dyn Any + Send + Sync>>,
}

impl Module {
    pub fn new(file: &Arc<SourceFile>, language: &'static Language) -> Self {
        let file = Arc::clone(file);
        Self {
            file,
            language,
            body: Vec::new(),
            exports: Vec::new(),
            reexports: Vec::new(),
            mentions: Vec::new(),
            assigned_names: FxHashSet::default(),
            used_names: FxHashSet::default(),
            problems: Vec::new(),
            facts: None,
        }
    }

    pub fn mentions_in(&self, range: Range) -> impl Iterator<Item = &Mention> {
        let first = self
            .mentions
            .partition_point(|mention| mention.value.start < range.start);
        self.mentions
            .iter()
            .skip(first)
            .take_while(move |mention| mention.value.start < range.end)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub key: Range,
    pub value: Range,
}
