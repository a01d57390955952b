//! Evaluates the functions and classes that nothing calls, with unknown arguments, so that libraries are checked too.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::calls::Args;
use super::state::ScopeId;
use super::val::{Class, Closure, V, Val};
use super::{Goal, Machine};
use crate::frontend::ir::{self, Module};
use crate::model::Origin;
use crate::source::{Range, Span};

/// The address of a function or class definition. Modules outlive the evaluation, so it is never reused.
pub type Definition = usize;

pub fn address<T>(definition: &Arc<T>) -> Definition {
    Arc::as_ptr(definition).addr()
}

#[derive(Clone)]
enum Candidate {
    Function(Rc<Closure>),
    Constructor(Rc<Class>),
    Method(Rc<Class>, usize),
}

impl Candidate {
    /// The text of all that it runs. A constructor also runs the parent's, and the initialisers of fields.
    fn extent(&self) -> Range {
        if let Self::Constructor(class) = self {
            class.definition.range
        } else {
            self.place().2
        }
    }

    fn place(&self) -> (Definition, &Arc<Module>, Range) {
        match self {
            Self::Function(closure) => (
                address(&closure.function),
                &closure.module,
                closure.function.range,
            ),
            Self::Constructor(class) => {
                let range = class
                    .definition
                    .constructor
                    .as_ref()
                    .map_or(class.definition.range, |constructor| constructor.range);
                (address(&class.definition), &class.module, range)
            }
            Self::Method(class, index) => {
                let function = &class.definition.methods[*index].function;
                (address(function), &class.module, function.range)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub struct Running {
    definition: Definition,
    /// Scopes below this were there before the call.
    first_scope: ScopeId,
}

#[derive(Default)]
pub struct Sweep {
    pending: VecDeque<Candidate>,
    /// Those that bear on no option, as far as is known yet.
    parked: Vec<Candidate>,
    /// Made by a constructor that was given options, which they may hand on.
    near_options: FxHashSet<Definition>,
    remembered: FxHashSet<Definition>,
    called: FxHashSet<Definition>,
    instances: FxHashMap<Definition, Val>,
    evaluated_mentions: FxHashSet<(Definition, Range)>,
    running: Option<Running>,
    /// For each resource, the function whose sweep declared it.
    declared_by: Vec<Option<Definition>>,
    unchecked_by: FxHashMap<usize, Definition>,
    roots: FxHashSet<Box<Path>>,
    /// Constructors in progress that were given options.
    /// A function made in one may be how a component hands on its options.
    constructing: usize,
}

impl Sweep {
    pub fn new<'p>(roots: impl Iterator<Item = &'p PathBuf>) -> Self {
        Self {
            roots: roots.map(|root| root.as_path().into()).collect(),
            ..Self::default()
        }
    }

    pub fn add_root(&mut self, file: &Path) {
        self.roots.insert(file.into());
    }

    /// Whether an unchecked entry came from the sweep of a function that turned out to have a caller.
    pub fn is_superseded(&self, entry: usize) -> bool {
        self.unchecked_by
            .get(&entry)
            .is_some_and(|definition| self.called.contains(definition))
    }

    /// For an entry that says no more than that the caller is not seen.
    pub fn note_unseen_caller(&mut self, entry: usize) {
        self.unchecked_by
            .extend(self.running.map(|running| (entry, running.definition)));
    }

    pub fn begin_constructor_with_options(&mut self) {
        self.constructing += 1;
    }

    pub fn end_constructor_with_options(&mut self) {
        self.constructing -= 1;
    }

    pub fn is_in_constructor_with_options(&self) -> bool {
        self.constructing > 0
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn pause(&mut self) -> Option<Running> {
        self.running.take()
    }

    pub fn resume(&mut self, running: Option<Running>) {
        self.running = running;
    }

    fn note_use(&mut self, definition: Definition) {
        if self
            .running
            .is_none_or(|running| running.definition != definition)
        {
            self.called.insert(definition);
        }
    }

    pub fn note_call(&mut self, function: &Arc<ir::Function>) {
        self.note_use(address(function));
    }

    pub fn note_instance(&mut self, class: &Rc<Class>, instance: &Val) {
        for ancestor in class.lineage() {
            self.note_use(address(&ancestor.definition));
            self.instances
                .entry(address(&ancestor.definition))
                .or_insert_with(|| instance.clone());
        }
    }

    pub fn note_resource(&mut self) {
        self.declared_by
            .push(self.running.map(|running| running.definition));
    }

    /// Whether a resource came from the sweep of a function that turned out to have a caller.
    pub fn is_double(&self, resource: usize) -> bool {
        self.declared_by
            .get(resource)
            .copied()
            .flatten()
            .is_some_and(|definition| self.called.contains(&definition))
    }

    /// An uncalled function can run at any time, so it cannot rely on an outer variable that is assigned anywhere.
    pub fn may_have_reassigned(&self, scope: ScopeId, name: &str, module: &Module) -> bool {
        self.running
            .is_some_and(|running| scope < running.first_scope)
            && module.assigned_names.contains(name)
    }

    fn unevaluated_mentions<'s>(
        &'s self,
        module: &'s Arc<Module>,
        range: Range,
    ) -> impl Iterator<Item = Span> + 's {
        let values = module.mentions_in(range).map(|mention| mention.value);
        values
            .filter(|value| !self.evaluated_mentions.contains(&(address(module), *value)))
            .map(|value| module.file.span(value))
    }

    fn remember(&mut self, candidate: Candidate) {
        let (definition, module, _) = candidate.place();
        let is_wanted = || self.constructing > 0 || self.roots.contains(module.file.path.as_path());
        if self.constructing > 0
            && self.near_options.insert(definition)
            && self.remembered.contains(&definition)
        {
            self.parked.retain(|parked| parked.place().0 != definition);
            self.pending.push_back(candidate);
        } else if !self.remembered.contains(&definition) && is_wanted() {
            self.remembered.insert(definition);
            self.pending.push_back(candidate);
        }
    }
}

impl Machine<'_> {
    pub(super) fn note_evaluated(&mut self, value: Range) {
        let module = &self.frame.module;
        if module
            .mentions
            .binary_search_by_key(&value, |mention| mention.value)
            .is_ok()
        {
            self.sweep
                .evaluated_mentions
                .insert((address(module), value));
            self.demand.note_option_written();
            self.budget.promote_side_call();
        }
    }

    pub(super) fn remember_function(&mut self, closure: &Rc<Closure>) {
        self.sweep.remember(Candidate::Function(Rc::clone(closure)));
    }

    pub(super) fn remember_class(&mut self, class: &Rc<Class>) {
        self.sweep
            .remember(Candidate::Constructor(Rc::clone(class)));
        (0..class.definition.methods.len()).for_each(|index| {
            self.sweep
                .remember(Candidate::Method(Rc::clone(class), index))
        });
    }

    pub(super) fn sweep(&mut self) {
        let mut called = Vec::new();
        self.sweep.pending.extend(self.sweep.parked.drain(..));
        loop {
            while let Some(candidate) = self.sweep.pending.pop_front() {
                let (definition, module, range) = candidate.place();
                let is_needed = matches!(self.request.goal, Goal::Resources)
                    || self.sweep.near_options.contains(&definition)
                    || self.demand.is_relevant(module, candidate.extent());
                if !is_needed {
                    self.sweep.parked.push(candidate);
                } else if self.sweep.called.contains(&definition)
                    || self.transforms.is_registered(&module.file.span(range))
                {
                    self.demand.mark(module, range);
                    called.push(candidate);
                } else {
                    self.speculate(&candidate);
                }
            }
            // The callers that exist may never take the branch that sets an option.
            let Some(candidate) = called.pop() else {
                return;
            };
            let (_, module, range) = candidate.place();
            if self
                .sweep
                .unevaluated_mentions(module, range)
                .any(|mention| !self.transforms.encloses(&mention))
            {
                self.speculate(&candidate);
            }
        }
    }

    fn speculate(&mut self, candidate: &Candidate) {
        let (definition, module, range) = candidate.place();
        let span = module.file.span(Range {
            start: range.start,
            end: range.start,
        });
        let name = match candidate {
            Candidate::Function(closure) => closure.function.name.clone(),
            Candidate::Constructor(class) => class.definition.name.clone(),
            Candidate::Method(class, index) => Some(
                format!(
                    "{}.{}",
                    class.definition.name.as_deref().unwrap_or_default(),
                    class.definition.methods[*index].name
                )
                .into(),
            ),
        };
        let args = Args::unknown(Val::unknown(("parameters", &name), Origin::Caller, &span));
        self.sweep.running = Some(Running {
            definition,
            first_scope: self.scopes.next_id(),
        });
        let is_called = self.fresh(("called", &name));
        let before = self.tally();
        let result = self.with_own_budget(&span, |this| {
            this.assuming(&[is_called], false, |this| match candidate {
                Candidate::Function(closure) => {
                    this.call_closure(closure, None, &args, &mut |_| {})
                }
                Candidate::Constructor(class) => {
                    this.construct(&Val::new(V::Class(Rc::clone(class)), &span), &args)
                }
                Candidate::Method(class, index) => {
                    let method = &class.definition.methods[*index];
                    let receiver = if method.is_static {
                        Val::new(V::Class(Rc::clone(class)), &span)
                    } else {
                        this.any_instance(class, &span)
                    };
                    this.call_closure(
                        &class.closure(&method.function, &receiver),
                        None,
                        &args,
                        &mut |_| {},
                    )
                }
            })
        });
        self.sweep.running = None;
        if matches!(self.request.goal, Goal::Options { .. })
            && self.unmetered(|this| this.needs_callers(before, &result))
        {
            self.demand.mark(module, range);
        }
    }

    /// An instance on which any other methods may have run.
    fn any_instance(&mut self, class: &Rc<Class>, span: &Span) -> Val {
        let id = self.new_object_id();
        if let Some(Val {
            kind: V::Object(known),
            ..
        }) = self.sweep.instances.get(&address(&class.definition))
        {
            for (name, field) in self.heap[*known].fields.clone() {
                self.heap.insert_field(id, name, field);
            }
            self.heap.set_resource(id, self.heap[*known].resource);
        }
        self.heap.set_class(id, class);
        let others = Val::unknown(
            ("fields", &class.definition.name),
            Origin::OtherMethods,
            span,
        );
        self.open(id, self.as_unknown(&others));
        Val::new(V::Object(id), span)
    }
}
