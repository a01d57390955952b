//! What the standard libraries remember from one call to the next.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use regex::bytes::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

use super::sdk::inline::Hosted;
use super::sequences::Sequences;
use super::state::{ListId, ModuleId, ObjectId, ScopeId};
use super::val::{Class, Guard, Val};
use crate::ir::project::Stack;
use crate::ir::{Assembly, Name};
use crate::model::Symbol;
use crate::source::Span;

#[derive(Default)]
pub struct Library {
    pub writes: Writes,
    /// The function that gives a dictionary the value of each key that it lacks.
    pub factories: FxHashMap<ObjectId, Val>,
    /// Of cached functions, each with the conditions of its call.
    pub results: FxHashMap<Symbol, (Guard, Val)>,
    /// `None` for what is too large, or cannot be read.
    pub digests: FxHashMap<PathBuf, Option<String>>,
    pub bytes_read: usize,
    /// The folder outside which no file is opened, and where its links lead.
    pub repository: Option<(PathBuf, Option<PathBuf>)>,
    /// For a folder and the end of a name. Without an end, for every file.
    pub reaches: FxHashMap<(PathBuf, Option<String>), Symbol>,
    /// A member of an enum is its value, told from others by the place that defines it.
    pub enum_members: FxHashMap<Span, (Rc<Class>, Name)>,
    /// The other name under which a record takes a field, by the place that gives the field's default.
    pub field_aliases: FxHashMap<Span, Name>,
    /// Stands for the seed of the random numbers, once the program has set one.
    pub seed: Option<Symbol>,
    /// The program has read the clock, or made a random call.
    pub has_drawn: bool,
    pub has_hosted_program: bool,
    pub waiting_programs: VecDeque<Hosted>,
    /// For a list that was made by appending to another, those that were made by appending to it.
    pub extensions: FxHashMap<ListId, Vec<ListId>>,
    /// By file and name.
    pub may_export: RefCell<FxHashMap<(OsString, Box<str>), bool>>,
    /// Stands in where no stack is given.
    pub any_stack: Option<Rc<Stack>>,
    /// The objects that an assignment copies.
    pub values: FxHashSet<ObjectId>,
    /// The lists that an assignment copies.
    pub arrays: FxHashSet<ListId>,
    pub tags: FxHashMap<ObjectId, Val>,
    /// The places that take an address.
    pub pointers: FxHashSet<Span>,
    /// The places that give a value a named type, and that type.
    pub named_types: FxHashMap<Span, Rc<Class>>,
    /// The files among one's companions whose text has a word.
    pub with_word: FxHashMap<(PathBuf, Box<str>), Rc<[PathBuf]>>,
    /// By what follows the dot in their names, the exports of so many of the modules.
    pub dotted_exports: (usize, FxHashMap<Name, Vec<(ModuleId, Name)>>),
    /// Of each class that makes its own instances, by the class's scope.
    pub first_instances: FxHashMap<ScopeId, Val>,
    /// By the address of a module.
    pub assemblies: RefCell<FxHashMap<usize, Arc<Assembly>>>,
    /// A callback of an output is running, so what stands for an output may be its value.
    pub are_outputs_resolved: bool,
    pub fractions: FxHashSet<Span>,
    /// The lists whose entries are the pairs of a map.
    pub maps: FxHashSet<ListId>,
    /// `None` for a pattern that is not followed.
    pub patterns: FxHashMap<String, Option<Regex>>,
    /// For each file, the one that imported it first, and by which specifier.
    pub first_imports: FxHashMap<PathBuf, (PathBuf, Name)>,
    pub sequences: Sequences,
}

/// What the program itself has put into files, so that the stored ones no longer count.
#[derive(Default)]
pub struct Writes {
    pub paths: Vec<PathBuf>,
    /// Stands for all that was written, wherever.
    pub content: Option<Symbol>,
}
