//! One evaluator for every language. It follows what it can, under a fixed budget, and calls the rest unknown.
//!
//! Both sides of an unknown condition are evaluated, each under an assumption. A write made under assumptions
//! keeps the old value beside the new one, so no state is ever copied or undone.

mod assumptions;
mod branches;
mod budget;
mod calls;
mod classes;
mod demand;
mod escape;
mod expressions;
mod freeze;
mod keywords;
mod libraries;
mod library;
mod lists;
mod modules;
mod objects;
mod operators;
mod resources;
mod scopes;
mod statements;
mod sweep;
mod symbols;
mod terraform;
mod val;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use self::assumptions::Assumptions;
use self::budget::Budget;
use self::demand::Demand;
use self::modules::Instance;
use self::resources::Transforms;
use self::scopes::{Scope, ScopeId};
use self::sweep::Sweep;
use self::terraform::Terraform;
use self::val::{Guard, ListCell, ObjectCell, Val};
use crate::catalog::Catalog;
use crate::frontend::Loader;
use crate::frontend::ir::Module;
use crate::frontend::yaml::Stack;
use crate::model::{Language, Program, Reason, Symbol, Unchecked};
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
    pub catalog: &'a Catalog,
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
    let program = evaluate_with(request, budget::SIDE_STEPS);
    let is_cut_short = matches!(request.goal, Goal::Options { .. })
        && !program.is_truncated
        && program
            .resources
            .iter()
            .any(demand::has_wildcard_over_unfinished_list);
    if !is_cut_short {
        return program;
    }
    Some(evaluate_with(request, budget::LONG_SIDE_STEPS))
        .filter(|again| !again.is_truncated)
        .unwrap_or(program)
}

fn evaluate_with(request: &Request<'_>, side_steps: usize) -> Program {
    let mut evaluator = Evaluator::new(request);
    evaluator.budget.side_steps = side_steps;
    for root in request.roots {
        evaluator.run_root(root);
    }
    match request.goal {
        Goal::Resources => evaluator.sweep(),
        Goal::Options { .. } => {
            evaluator.run_libraries();
            evaluator.meet_demand();
            evaluator.sweep();
            while evaluator.meet_demand() {
                evaluator.sweep();
            }
        }
    }
    evaluator.finish()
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

struct Evaluator<'a> {
    request: &'a Request<'a>,
    program: Program,
    frame: Frame,
    budget: Budget,
    lists: Vec<ListCell>,
    objects: Vec<ObjectCell>,
    scopes: Vec<Scope>,
    modules: Vec<Instance>,
    module_ids: FxHashMap<PathBuf, Option<usize>>,
    assumptions: Assumptions,
    /// Counts assumptions ever made, to tell which of them are newer than a variable or an object.
    clock: u32,
    fresh_counts: FxHashMap<Symbol, u32>,
    /// The calls in progress, outermost first.
    callers: Vec<Span>,
    /// Strings that were handed to code that is not followed.
    escaped: FxHashSet<Span>,
    /// The keys of the options that reached a resource.
    read_keys: FxHashSet<Span>,
    sweep: Sweep,
    demand: Demand,
    transforms: Transforms,
    terraform: Terraform,
}

impl<'a> Evaluator<'a> {
    fn new(request: &'a Request<'a>) -> Self {
        let nowhere = Module::new(&SourceFile::new("", ""), Language::TypeScript);
        let importers = if let Goal::Options { importers } = request.goal {
            importers
        } else {
            &[]
        };
        Self {
            request,
            program: Program {
                stack: request.stack.map(|stack| stack.name.clone()),
                ..Program::default()
            },
            frame: Frame::new(Arc::new(nowhere), 0, 0),
            budget: Budget::default(),
            lists: Vec::new(),
            objects: Vec::new(),
            scopes: vec![Scope::default()],
            modules: Vec::new(),
            module_ids: FxHashMap::default(),
            assumptions: Assumptions::default(),
            clock: 0,
            fresh_counts: FxHashMap::default(),
            callers: Vec::new(),
            escaped: FxHashSet::default(),
            read_keys: FxHashSet::default(),
            sweep: Sweep::new(request.roots.iter().chain(importers)),
            demand: Demand::new(importers),
            transforms: Transforms::default(),
            terraform: Terraform::default(),
        }
    }

    fn span(&self, range: Range) -> Span {
        self.frame.module.file.span(range)
    }

    fn leave_unchecked(&mut self, span: &Span, reason: Reason) {
        let entry = Unchecked::new(span.clone(), reason);
        if self.program.unchecked.last() != Some(&entry) {
            self.program.unchecked.push(entry);
        }
    }

    /// Runs `body` in another frame, and gives that frame back with the result.
    fn in_frame<T>(
        &mut self,
        module: &Arc<Module>,
        scope: ScopeId,
        body: impl FnOnce(&mut Self) -> T,
    ) -> (T, Frame) {
        let frame = Frame::new(Arc::clone(module), scope, self.assumptions.len());
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = body(self);
        self.assumptions.truncate(self.frame.assumed_before);
        (result, std::mem::replace(&mut self.frame, outer))
    }
}
