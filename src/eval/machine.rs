//! The machine that walks a program. Each kind of expression or statement has its methods in a file beside this one.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::effects::Assignments;
use super::library::Library;
use super::passes::costly::Costs;
use super::passes::demand::Demand;
use super::passes::repeats::Repeats;
use super::passes::sweep::Sweep;
use super::passes::transforms::Transforms;
use super::recursion::Entered;
use super::state::{
    Assumptions, Budget, Changes, Heap, Modules, Passed, Registry, Round, ScopeId, Scopes,
};
use super::val::{Guard, Val};
use super::{Goal, Purpose, Request, Runtime, Semantics};
use crate::ir::Module;
use crate::model::{Instance, Symbol};
use crate::source::{Range, SourceFile, Span};

pub struct Machine<'a> {
    pub request: &'a Request<'a>,
    pub heap: Heap,
    pub modules: Modules,
    pub registry: Registry,
    /// Where relative file names start.
    pub working_folder: PathBuf,
    pub(super) scopes: Scopes,
    pub(super) assumptions: Assumptions,
    pub(super) budget: Budget,
    pub(super) changes: Changes,
    pub(super) assignments: Assignments,
    pub(super) passed: Passed,
    /// Those in progress that stand for any number of rounds, outermost first. Only a check of edits keeps them.
    pub(super) rounds: Vec<Round>,
    pub(super) library: Library,
    pub(super) frame: Frame,
    /// The calls in progress, outermost first.
    pub(super) callers: Vec<Span>,
    pub(super) entered: Vec<Entered>,
    /// The likenesses of those among them that were given an unknown value.
    pub(super) unknown_calls: Vec<u64>,
    /// Those that start the address of a block which is declared now.
    pub(super) module_calls: Vec<Instance>,
    // What the passes note while the program runs.
    pub(super) costs: Costs,
    pub(super) repeats: Repeats,
    pub(super) sweep: Sweep,
    pub(super) demand: Demand,
    pub(super) transforms: Transforms,
}

/// The function or module being evaluated.
pub(super) struct Frame {
    pub module: Arc<Module>,
    pub runtime: &'static dyn Runtime,
    pub scope: ScopeId,
    /// How many assumptions were in force when it started.
    pub assumed_before: usize,
    pub returns: Vec<(Guard, Val)>,
    /// Counts of `break`, and of labelled jumps, so that a loop can tell that it may have been left.
    pub breaks: usize,
    pub jumps: usize,
    /// In a check of edits, each jump that may have been taken, with its conditions.
    pub exits: Vec<Symbol>,
}

impl Frame {
    fn new(
        module: Arc<Module>,
        runtime: &'static dyn Runtime,
        scope: ScopeId,
        assumed_before: usize,
    ) -> Self {
        Self {
            module,
            runtime,
            scope,
            assumed_before,
            returns: Vec::new(),
            breaks: 0,
            jumps: 0,
            exits: Vec::new(),
        }
    }
}

impl<'a> Machine<'a> {
    /// `runtime` is that of the entry point.
    pub(super) fn new(
        request: &'a Request<'a>,
        runtime: &'static dyn Runtime,
        side_steps: usize,
    ) -> Self {
        let nowhere = Module::new(&SourceFile::new("", ""), runtime.language());
        let mut scopes = Scopes::default();
        Self {
            request,
            frame: Frame::new(Arc::new(nowhere), runtime, scopes.open(None, 0), 0),
            heap: Heap::default(),
            modules: Modules::default(),
            registry: Registry::new(request.stack.map(|stack| stack.name.clone())),
            scopes,
            assumptions: Assumptions::default(),
            budget: match request.goal {
                Goal::Resources(_) => Budget::for_edits(),
                Goal::Options { .. } => Budget::new(side_steps),
            },
            changes: Changes::default(),
            assignments: Assignments::default(),
            passed: Passed::default(),
            rounds: Vec::new(),
            library: Library::default(),
            working_folder: request.folder.to_owned(),
            callers: Vec::new(),
            entered: Vec::new(),
            unknown_calls: Vec::new(),
            module_calls: Vec::new(),
            costs: Costs::default(),
            repeats: Repeats::default(),
            sweep: Sweep::new(request.roots.iter().chain(request.importers())),
            demand: Demand::new(request.importers()),
            transforms: Transforms::default(),
        }
    }

    pub(super) fn run_root(&mut self, file: &Path) {
        if let Some(runtime) = self.request.runtime_of_file(file) {
            runtime.run(self, file);
        }
    }

    /// Whether every resource is wanted, and not only those with paths.
    pub fn wants_all_resources(&self) -> bool {
        matches!(self.request.goal, Goal::Resources(_))
    }

    /// Whether symbols will be held against those of another version.
    pub(super) fn has_counterpart(&self) -> bool {
        matches!(self.request.goal, Goal::Resources(Purpose::Comparing))
    }

    pub(super) fn seeks_chance(&self) -> bool {
        matches!(self.request.goal, Goal::Resources(Purpose::FindingChance))
    }

    /// The module whose code is running.
    pub fn module(&self) -> &Arc<Module> {
        &self.frame.module
    }

    pub(super) fn runtime(&self) -> &'static dyn Runtime {
        self.frame.runtime
    }

    pub(super) fn runtime_of(&self, module: &Module) -> &'static dyn Runtime {
        if module.language == self.frame.module.language {
            return self.frame.runtime;
        }
        self.request
            .runtime_of(module.language)
            .unwrap_or(self.frame.runtime)
    }

    pub(super) fn semantics(&self) -> &'static Semantics {
        self.frame.runtime.semantics()
    }

    pub(super) fn span(&self, range: Range) -> Span {
        self.frame.module.file.span(range)
    }

    pub fn in_frame<T>(
        &mut self,
        module: &Arc<Module>,
        scope: ScopeId,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let frame = Frame::new(
            Arc::clone(module),
            self.runtime_of(module),
            scope,
            self.assumptions.len(),
        );
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = body(self);
        self.assumptions.truncate(self.frame.assumed_before);
        self.frame = outer;
        result
    }

    /// For a pass, so that it works on a module's values by the rules of that module's language.
    pub fn on_behalf_of<T>(
        &mut self,
        module: &Arc<Module>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.in_frame(module, self.frame.scope, body)
    }

    /// A scope for files that share their names. The runtime gets `context` back while code in it runs.
    pub fn open_shared_scope(&mut self, context: Rc<dyn Any>) -> ScopeId {
        let scope = self.new_scope(None);
        self.scopes.set_context(scope, context);
        scope
    }

    pub fn context<T: Any>(&self) -> Option<Rc<T>> {
        self.scopes.context(self.frame.scope)
    }
}
