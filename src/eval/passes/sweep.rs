//! Evaluates the functions and classes that nothing calls, with unknown arguments, so that libraries are checked too.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::calls::Args;
use crate::eval::passes::demand;
use crate::eval::state::ScopeId;
use crate::eval::val::{Class, Closure, V, Val};
use crate::eval::{Goal, Machine};
use crate::ir::{self, Module};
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
        if let Some(running) = self.running {
            self.unchecked_by.insert(entry, running.definition);
        }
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

    pub fn is_called(&self, definition: Definition) -> bool {
        self.called.contains(&definition)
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
        self.is_outside(scope) && module.assigned_names.contains(name)
    }

    /// Whether a scope was there before the uncalled function that is running.
    pub fn is_outside(&self, scope: ScopeId) -> bool {
        self.running
            .is_some_and(|running| scope < running.first_scope)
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

pub fn note_evaluated(machine: &mut Machine<'_>, value: Range) {
    let module = &machine.frame.module;
    if module
        .mentions
        .binary_search_by_key(&value, |mention| mention.value)
        .is_ok()
    {
        machine
            .sweep
            .evaluated_mentions
            .insert((address(module), value));
        machine.demand.note_option_written();
        machine.budget.promote_side_call();
    }
}

pub fn remember_function(machine: &mut Machine<'_>, closure: &Rc<Closure>) {
    machine
        .sweep
        .remember(Candidate::Function(Rc::clone(closure)));
}

pub fn remember_class(machine: &mut Machine<'_>, class: &Rc<Class>) {
    machine
        .sweep
        .remember(Candidate::Constructor(Rc::clone(class)));
    for index in 0..class.definition.methods.len() {
        machine
            .sweep
            .remember(Candidate::Method(Rc::clone(class), index));
    }
}

pub fn run(machine: &mut Machine<'_>) {
    let mut called = Vec::new();
    machine.sweep.pending.extend(machine.sweep.parked.drain(..));
    loop {
        while let Some(candidate) = machine.sweep.pending.pop_front() {
            let (definition, module, range) = candidate.place();
            let is_needed = machine.wants_all_resources()
                || machine.sweep.near_options.contains(&definition)
                || machine.demand.is_relevant(module, candidate.extent());
            if !is_needed {
                machine.sweep.parked.push(candidate);
            } else if machine.sweep.called.contains(&definition)
                || machine.transforms.is_registered(&module.file.span(range))
            {
                machine.demand.mark(module, range);
                called.push(candidate);
            } else {
                speculate(machine, &candidate);
            }
        }
        // The callers that exist may never take the branch that sets an option.
        let Some(candidate) = called.pop() else {
            return;
        };
        let (_, module, range) = candidate.place();
        if machine
            .sweep
            .unevaluated_mentions(module, range)
            .any(|mention| !machine.transforms.encloses(&mention))
        {
            speculate(machine, &candidate);
        }
    }
}

fn speculate(machine: &mut Machine<'_>, candidate: &Candidate) {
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
    machine.sweep.running = Some(Running {
        definition,
        first_scope: machine.scopes.next_id(),
    });
    let is_called = machine.fresh(("called", &name));
    let before = demand::tally(machine);
    let result = machine.on_behalf_of(module, |machine| {
        machine.with_own_budget(&span, |machine| {
            machine.assuming(&[is_called], |machine| call(machine, candidate, &args))
        })
    });
    machine.sweep.running = None;
    if matches!(machine.request.goal, Goal::Options { .. })
        && machine.unmetered(|machine| demand::needs_callers(machine, before, &result))
    {
        machine.demand.mark(module, range);
    }
}

fn call(machine: &mut Machine<'_>, candidate: &Candidate, args: &Args) -> Val {
    let as_val = |class: &Rc<Class>| Val::new(V::Class(Rc::clone(class)), &args.span);
    match candidate {
        Candidate::Function(closure) => machine.call_closure(closure, None, args, &mut |_| {}),
        Candidate::Constructor(class) => machine.construct(&as_val(class), args),
        Candidate::Method(class, index) => {
            let method = &class.definition.methods[*index];
            let receiver = if method.is_static {
                as_val(class)
            } else {
                any_instance(machine, class, &args.span)
            };
            machine.call_closure(
                &class.closure(&method.function, &receiver),
                None,
                args,
                &mut |_| {},
            )
        }
    }
}

/// An instance on which any other methods may have run.
fn any_instance(machine: &mut Machine<'_>, class: &Rc<Class>, span: &Span) -> Val {
    let id = machine.new_object_id();
    if let Some(Val {
        kind: V::Object(known),
        ..
    }) = machine.sweep.instances.get(&address(&class.definition))
    {
        for (name, field) in machine.heap[*known].fields.clone() {
            machine.heap.insert_field(id, name, field);
        }
        machine.heap.set_resource(id, machine.heap[*known].resource);
    }
    machine.heap.set_class(id, class);
    let others = Val::unknown(
        ("fields", &class.definition.name),
        Origin::OtherMethods,
        span,
    );
    let unknown = machine.as_unknown(&others);
    machine.open(id, unknown);
    Val::new(V::Object(id), span)
}
