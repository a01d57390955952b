//! One evaluator for every language. It follows what it can, under a fixed budget, and calls the rest unknown.
//!
//! Both sides of an unknown condition are evaluated, each under an assumption. A write made under assumptions
//! keeps the old value beside the new one, so no state is ever copied or undone.

mod branches;
mod imports;
mod metering;
mod state;
mod variables;

mod calls;
mod classes;
mod escape;
mod expressions;
mod freeze;
mod keywords;
mod passes;

mod library;
mod lists;

mod objects;
mod operators;
mod resources;

mod statements;

mod symbols;
mod terraform;
mod val;

use std::path::PathBuf;
use std::sync::Arc;

use self::passes::demand::{self, Demand};
use self::passes::libraries;
use self::passes::sweep::{self, Sweep};
use self::passes::transforms::{self, Transforms};
use self::state::{Assumptions, Budget, Heap, Modules, Registry, ScopeId, Scopes};

use self::terraform::Terraform;
use self::val::{Guard, Val};
use crate::ir::Loader;
use crate::ir::Module;
use crate::ir::project::Stack;
use crate::model::Program;
use crate::source::{Range, SourceFile, Span};

#[derive(Clone, Copy)]
pub enum Goal<'a> {
    Resources,
    /// The resources that have `ignoreChanges` or `replaceOnChanges`.
    /// An importer is evaluated if it turns out to matter.
    Options {
        importers: &'a [PathBuf],
    },
}

pub struct Request<'a> {
    pub loader: &'a Loader,
    /// The files to evaluate, the entry point first. What they import is evaluated when it is used.
    pub roots: &'a [PathBuf],
    pub goal: Goal<'a>,
    pub project_name: Option<&'a str>,
    /// Without a stack, configuration is unknown.
    pub stack: Option<&'a Stack>,
    /// A Terraform module that another one calls, and gives its variables.
    pub is_called_module: bool,
    /// The addresses in called modules to which a caller's `moved` block may lead.
    pub moves_by_callers: Vec<&'a str>,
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
    Some(evaluate_with(request, state::LONG_SIDE_STEPS))
        .filter(|again| !again.is_truncated)
        .unwrap_or(program)
}

fn evaluate_with(request: &Request<'_>, side_steps: usize) -> Program {
    let mut machine = Machine::new(request, side_steps);
    for root in request.roots {
        machine.run_root(root);
    }
    match request.goal {
        Goal::Resources => sweep::run(&mut machine),
        Goal::Options { .. } => {
            libraries::run(&mut machine);
            demand::meet(&mut machine);
            sweep::run(&mut machine);
            while demand::meet(&mut machine) {
                sweep::run(&mut machine);
            }
        }
    }
    transforms::apply(&mut machine);
    machine.finish()
}

/// The function or module being evaluated.
struct Frame {
    module: Arc<Module>,
    scope: ScopeId,
    /// How many assumptions were in force when it started.
    assumed_before: usize,
    returns: Vec<(Guard, Val)>,
    /// Counts of `break`, and of labelled jumps, so that a loop can tell that it may have been left.
    breaks: usize,
    jumps: usize,
}

impl Frame {
    fn new(module: Arc<Module>, scope: ScopeId, assumed_before: usize) -> Self {
        Self {
            module,
            scope,
            assumed_before,
            returns: Vec::new(),
            breaks: 0,
            jumps: 0,
        }
    }
}

struct Machine<'a> {
    request: &'a Request<'a>,
    heap: Heap,
    scopes: Scopes,
    assumptions: Assumptions,
    budget: Budget,
    modules: Modules,
    registry: Registry,
    frame: Frame,
    /// The calls in progress, outermost first.
    callers: Vec<Span>,

    sweep: Sweep,
    demand: Demand,
    transforms: Transforms,
    terraform: Terraform,
}

impl<'a> Machine<'a> {
    fn new(request: &'a Request<'a>, side_steps: usize) -> Self {
        let mut scopes = Scopes::default();
        let nowhere = Module::new(&SourceFile::new("", ""), &crate::lang::typescript::LANGUAGE);
        let importers = if let Goal::Options { importers } = request.goal {
            importers
        } else {
            &[]
        };
        Self {
            request,
            frame: Frame::new(Arc::new(nowhere), scopes.open(None, 0), 0),
            heap: Heap::default(),
            scopes,
            assumptions: Assumptions::default(),
            budget: Budget::new(side_steps),
            modules: Modules::default(),
            registry: Registry::new(request.stack.map(|stack| stack.name.clone())),
            callers: Vec::new(),
            sweep: Sweep::new(request.roots.iter().chain(importers)),
            demand: Demand::new(importers),
            transforms: Transforms::default(),
            terraform: Terraform::default(),
        }
    }

    fn span(&self, range: Range) -> Span {
        self.frame.module.file.span(range)
    }

    /// Runs `body` in another frame.
    fn in_frame<T>(
        &mut self,
        module: &Arc<Module>,
        scope: ScopeId,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let frame = Frame::new(Arc::clone(module), scope, self.assumptions.len());
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = body(self);
        self.assumptions.truncate(self.frame.assumed_before);
        self.frame = outer;
        result
    }
}
