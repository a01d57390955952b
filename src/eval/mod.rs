//! One evaluator for every language. It follows what it can, under a fixed budget, and calls the rest unknown.
//!
//! Both sides of an unknown condition are evaluated, each under an assumption. A write made under assumptions
//! keeps the old value beside the new one, so no state is ever copied or undone.

mod attempts;
mod branches;
mod cached;
mod calls;
mod captures;
mod classes;
mod closures;
mod conditions;
mod copies;
mod decorators;
mod effects;
mod enums;
mod escape;
mod exports;
mod expressions;
pub mod files;
mod freeze;
mod imports;
mod instances;
pub mod intrinsics;
mod keywords;
mod late_writes;
mod library;
mod lists;
mod loops;
mod machine;
mod metering;
mod mutation;
mod objects;
mod operators;
mod partial;
mod passes;
mod places;
mod promises;
mod records;
mod recursion;
pub mod resources;
mod rounds;
mod runtime;
pub mod sdk;
mod sequences;
mod state;
mod statements;
mod symbols;
mod tags;
mod unknown_calls;
mod unread;
mod val;
mod variables;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

pub use self::branches::Truth;
pub use self::calls::Args;
pub use self::machine::Machine;
use self::passes::{demand, libraries, sweep, transforms};
pub use self::places::Place;
pub use self::runtime::{
    Arithmetic, Callee, ExportVariables, Runtime, Semantics, Spelling, Truthiness,
};
pub use self::state::{ModuleId, ObjectId, ObjectKind};
pub use self::val::{Class, Closure, Entry, External, V, Val};
use crate::ir::project::Stack;
use crate::ir::{Deployment, Loader};
use crate::model::{Address, Language, Program, Value};
use crate::source::Span;

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    /// All of them.
    Resources(Purpose),
    /// The resources that have `ignoreChanges` or `replaceOnChanges`.
    /// An importer is evaluated if it turns out to matter.
    Options { importers: &'a [PathBuf] },
}

/// What the resources are wanted for. The less that takes, the less is worked out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// They are held against those of another version, or of a state.
    Comparing,
    /// Only they and the gaps are looked at.
    Listing,
    /// Only what the clock or a random call reaches is looked at.
    FindingChance,
}

/// What a state has for an attribute of a resource. It stands in place of a reference that the program does not set.
pub type Stored<'a> = &'a (dyn Fn(&Address, &str, &Span) -> Option<Value> + Sync);

pub struct Request<'a> {
    pub loader: &'a Loader,
    pub stored: Option<Stored<'a>>,
    pub runtimes: &'static [&'static dyn Runtime],
    /// The files to evaluate, the entry point first. What they import is evaluated when it is used.
    pub roots: &'a [PathBuf],
    pub goal: Goal<'a>,
    pub project_name: Option<&'a str>,
    /// Without a stack, configuration is unknown.
    pub stack: Option<&'a Stack>,
    /// The roots are all that a deployment runs, so code that nothing calls declares nothing.
    pub starts_at_entry: bool,
    /// Without an entry point, the calls that these files lead to are followed however long they take.
    pub edited: &'a BTreeSet<PathBuf>,
    /// The folder in which the program runs, where relative file names start.
    pub folder: &'a Path,
    /// For a Terraform root. Without it, variables are unknown and no module call is followed.
    pub deployment: Option<&'a Deployment>,
}

impl Request<'_> {
    fn importers(&self) -> &[PathBuf] {
        match self.goal {
            Goal::Options { importers } => importers,
            Goal::Resources(_) => &[],
        }
    }

    fn runtime_of(&self, language: &Language) -> Option<&'static dyn Runtime> {
        self.runtimes
            .iter()
            .copied()
            .find(|runtime| runtime.language() == language)
    }

    fn runtime_of_file(&self, file: &Path) -> Option<&'static dyn Runtime> {
        self.runtime_of(self.loader.frontend_of(file)?.language())
    }
}

pub fn evaluate(request: &Request<'_>) -> Program {
    let program = evaluate_with(request, state::SIDE_STEPS);
    let is_cut_short = matches!(request.goal, Goal::Options { .. })
        && !program.is_truncated
        && program
            .resources
            .iter()
            .any(demand::has_wildcard_over_unfinished_list);
    if !is_cut_short {
        return program;
    }
    let again = evaluate_with(request, state::LONG_SIDE_STEPS);
    if again.is_truncated { program } else { again }
}

fn evaluate_with(request: &Request<'_>, side_steps: usize) -> Program {
    let mut files = request.roots.iter().chain(request.importers());
    let Some(runtime) = files.find_map(|file| request.runtime_of_file(file)) else {
        return Program {
            stack: request.stack.map(|stack| stack.name.clone()),
            ..Program::default()
        };
    };
    let mut machine = Machine::new(request, runtime, side_steps);
    for root in request.roots {
        machine.run_root(root);
    }
    match request.goal {
        Goal::Resources(_) if request.starts_at_entry => {}
        Goal::Resources(_) => sweep::run(&mut machine),
        Goal::Options { .. } => {
            libraries::run(&mut machine);
            demand::meet(&mut machine);
            sweep::run(&mut machine);
            while demand::meet(&mut machine) {
                sweep::run(&mut machine);
            }
        }
    }
    machine.settle_conditions();
    machine.note_writes_to_inputs();
    transforms::apply(&mut machine);
    if machine.seeks_chance() && !machine.library.has_drawn {
        return Program::default();
    }
    machine.list_unread();
    resources::finish(machine)
}
