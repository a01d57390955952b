//! A lowered file, with what it exports and where it mentions an option.

use std::any::Any;
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Expr, ExprKind, Name, Stmt};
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
    hoisted: OnceLock<Hoisted>,
}

#[derive(Debug, Default)]
struct Hoisted {
    functions: FxHashMap<Name, Arc<Expr>>,
    others: Vec<usize>,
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
            hoisted: OnceLock::new(),
        }
    }

    fn hoisted(&self) -> &Hoisted {
        self.hoisted.get_or_init(|| {
            let mut counts: FxHashMap<&Name, usize> = FxHashMap::default();
            for statement in &self.body {
                if let Stmt::Lazy(name, _) = statement {
                    *counts.entry(name).or_default() += 1;
                }
            }
            let mut hoisted = Hoisted::default();
            for (position, statement) in self.body.iter().enumerate() {
                match statement {
                    Stmt::Lazy(name, value) if counts[name] == 1 && matches!(&value.kind, ExprKind::Function(function) if function.decorators.is_empty()) => {
                        hoisted.functions.insert(Arc::clone(name), Arc::clone(value));
                    }
                    _ => hoisted.others.push(position),
                }
            }
            hoisted
        })
    }

    /// The functions of its top level that can be made at any time, since making them does nothing.
    pub fn plain_functions(&self) -> &FxHashMap<Name, Arc<Expr>> {
        &self.hoisted().functions
    }

    /// Its top level without those.
    pub fn other_statements(&self) -> impl Iterator<Item = &Stmt> {
        self.hoisted()
            .others
            .iter()
            .map(|position| &self.body[*position])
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
