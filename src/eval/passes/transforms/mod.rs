//! `transforms`, `transformations` and their stack-wide forms, applied to the resources that they are seen to reach.

mod calling;
mod inputs;
mod options;
mod probe;
mod relevance;
mod unseen;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::unseen::inherited_through;
use crate::eval::Machine;
use crate::eval::calls::Args;
use crate::eval::resources;
use crate::eval::state::ModuleId;
use crate::eval::val::{Literal, V, Val};
use crate::ir::{Module, Name};
use crate::model::{Origin, Resource, Route, Symbol, UnreadKind, Value};
use crate::schema::ResourceSchema;
use crate::source::Span;

#[derive(Clone)]
struct Transform {
    function: Val,
    /// The module that registered it, whose SDK calls it.
    module: Arc<Module>,
    route: Route,
    /// The resource whose option it is. `None` for a stack-wide one.
    owner: Option<usize>,
    /// The module that was running when it was registered.
    registered_in: Option<ModuleId>,
    /// How many resources had been declared by then.
    declared_before: usize,
    /// Stands for what decides whether it is registered, if that is not known.
    condition: Option<Symbol>,
    /// For one that is registered for a class. It is handed the inputs and options as two arguments.
    only_type: Option<Arc<str>>,
}

#[derive(Default)]
struct Probe {
    /// The type that is tried, or `None` for one that the transform does not name.
    token: Option<Arc<str>>,
    tested: Vec<Arc<str>>,
}

struct OfResource {
    own: Vec<Transform>,
    /// As they were declared, and then as each transform leaves them.
    options: Val,
    /// They, or those that it inherits, are no longer as they were declared.
    has_new_options: bool,
    /// The module that declares it, by whose rules its options are read.
    module: Arc<Module>,
    /// The module that was running when the resource was declared.
    declared_in: Option<ModuleId>,
}

#[derive(Default)]
pub struct Transforms {
    stack_wide: Vec<Transform>,
    by_resource: Vec<OfResource>,
    functions: FxHashSet<Span>,
    probe: Option<Probe>,
    /// What was found to lead to no option.
    without_options: FxHashSet<relevance::Code>,
    /// By a schema's address and whether the SDK respells it: the schema, kept alive, and the names of its inputs.
    input_keys: FxHashMap<(usize, bool), (Arc<ResourceSchema>, Vec<Name>)>,
}

fn has_origin(val: &Val, origin: Origin) -> bool {
    matches!(&val.kind, V::Unknown(unknown) if unknown.origin == origin)
}

impl Transforms {
    pub fn is_registered(&self, function: &Span) -> bool {
        self.functions.contains(function)
    }

    /// A transform is evaluated last, so the options that it writes are not yet known to be unreached.
    pub fn encloses(&self, place: &Span) -> bool {
        self.functions
            .iter()
            .any(|function| function.contains(place))
    }

    pub fn is_own_option(&self, val: &Val) -> bool {
        has_origin(val, Origin::OwnOptions)
    }

    fn test_probe(&mut self, token: &Arc<str>) -> Option<bool> {
        let probe = self.probe.as_mut()?;
        if !probe.tested.contains(token) {
            probe.tested.push(Arc::clone(token));
        }
        Some(probe.token.as_ref() == Some(token))
    }

    pub fn compare_with_probe(&mut self, left: &Val, right: &Val) -> Option<bool> {
        let is_probe = |val: &Val| matches!(&val.kind, V::Unknown(unknown) if unknown.symbol == Symbol::of(Origin::ProbedType));
        self.probe.as_ref()?;
        if is_probe(left) {
            self.test_probe(right.as_str()?)
        } else if is_probe(right) {
            self.test_probe(left.as_str()?)
        } else {
            None
        }
    }

    pub fn is_probe_of_type(&mut self, val: &Val, token: &Arc<str>) -> Option<bool> {
        if has_origin(val, Origin::ProbedResource) {
            self.test_probe(token)
        } else {
            None
        }
    }
}

fn transform(
    machine: &mut Machine<'_>,
    function: Val,
    route: Route,
    owner: Option<usize>,
    guard: &[Literal],
) -> Transform {
    if let V::Function(closure) = &function.kind {
        machine
            .transforms
            .functions
            .insert(closure.module.file.span(closure.function.range));
    }

    Transform {
        function,
        module: Arc::clone(machine.module()),
        route,
        owner,
        registered_in: machine.modules.running(),
        declared_before: machine.registry.resources().len(),
        condition: (!guard.is_empty()).then(|| machine.assumptions.symbol_of(guard)),
        only_type: None,
    }
}

pub fn register_stack_transform(machine: &mut Machine<'_>, args: &Args, route: Route) -> Val {
    let function = machine.arg(args, 0);
    let guard = machine.assumptions.after(0);
    let transform = transform(machine, function, route, None, &guard);
    machine.transforms.stack_wide.push(transform);
    Val::undefined(&args.span)
}

pub fn register_for_class(machine: &mut Machine<'_>, class: &Val, function: Val) {
    let V::External(external) = &class.kind else {
        return;
    };
    let Some(name) = machine.runtime().type_of_class(external) else {
        return;
    };
    let only_type = Some(
        resources::look_up(machine, &name, None, &class.span)
            .0
            .token,
    );
    let is_applied = (Symbol::of("is applied"), true);
    let transform = transform(
        machine,
        function,
        Route::Transformation,
        None,
        &[is_applied],
    );
    machine.transforms.stack_wide.push(Transform {
        only_type,
        ..transform
    });
}

pub fn note_transforms(machine: &mut Machine<'_>, index: usize, options: &Val) {
    let mut own = Vec::new();
    for (key, field) in machine.written_fields(options) {
        let route = match &*key {
            "transformations" => Route::Transformation,
            "transforms" => Route::Transform,
            _ => continue,
        };
        for entry in machine.entries(&field.val) {
            // Those of a caller that is not seen are no more certain than the rest of its options.
            if machine.origin(&entry.val) != Origin::Caller {
                let mut guard = entry.when;
                if entry.repeats {
                    guard.push((Symbol::of("is listed"), true));
                }
                own.push(transform(machine, entry.val, route, Some(index), &guard));
            }
        }
    }
    let options = options::copied(machine, options);
    machine.transforms.by_resource.push(OfResource {
        own,
        options,
        has_new_options: false,
        module: Arc::clone(machine.module()),
        declared_in: machine.modules.running(),
    });
}

pub fn apply(machine: &mut Machine<'_>) {
    let count = machine.registry.resources().len();
    if machine.wants_all_resources() {
        unseen::note(machine);
    }
    let held_back = machine.budget.hold_back_from_transforms(count);
    let mut idle = FxHashSet::default();
    for index in 0..count {
        if machine.seeks_chance() {
            apply_unless_idle(machine, index, has_chance, &mut idle);
        } else if !machine.wants_all_resources() {
            apply_unless_idle(machine, index, has_paths, &mut idle);
        } else {
            apply_all_to(machine, index, reaching(machine, index));
        }
    }
    // Those that the transforms themselves declared, such as a provider that is made on first use.
    for index in count..machine.registry.resources().len() {
        apply_all_to(machine, index, reaching(machine, index));
    }
    machine.budget.give_back(held_back);
    // A probe declares no resource that could be compared.
    if !machine.wants_all_resources() {
        probe::probe_all(machine, count);
    }
}

fn has_chance(resource: &Resource) -> bool {
    Symbol::of((resource.name.fingerprint(), resource.inputs.fingerprint())).has_chance()
}

fn has_paths(resource: &Resource) -> bool {
    !resource.options.paths.is_empty() || !resource.options.open_lists.is_empty()
}

/// For a pass that looks only at some resources. `idle` has each type, with its transforms, that they were seen to
/// leave of no interest.
fn apply_unless_idle(
    machine: &mut Machine<'_>,
    index: usize,
    is_of_interest: fn(&Resource) -> bool,
    idle: &mut FxHashSet<(Arc<str>, Vec<Span>)>,
) {
    let (transforms, mut functions) = (reaching(machine, index), Vec::new());
    for transform in &transforms {
        functions.push(match &transform.function.kind {
            V::Function(closure) => closure.module.file.span(closure.function.range),
            _ => transform.function.span.clone(),
        });
    }
    // Each component around it may bring the same ones.
    functions.sort();
    functions.dedup();
    let resource = &machine.registry.resources()[index];
    let kind = (Arc::clone(&resource.type_info.token), functions);
    if kind.1.is_empty() || (idle.contains(&kind) && !is_of_interest(resource)) {
        return;
    }
    apply_all_to(machine, index, transforms);
    if !is_of_interest(&machine.registry.resources()[index]) {
        idle.insert(kind);
    }
}

/// In the order in which they run.
fn reaching(machine: &Machine<'_>, index: usize) -> Vec<Transform> {
    let resources = machine.registry.resources();
    let lineage = std::iter::successors(Some(index), |child| resources[*child].parent);
    let own = lineage.flat_map(|ancestor| &machine.transforms.by_resource[ancestor].own);
    let mut reaching: Vec<Transform> = own.chain(&machine.transforms.stack_wide).cloned().collect();
    reaching.sort_by_key(|transform| transform.route == Route::Transform);
    reaching
}

fn apply_all_to(machine: &mut Machine<'_>, index: usize, transforms: Vec<Transform>) {
    for transform in transforms {
        let at = machine.registry.resources()[index].span.clone();
        let is_finished = machine.with_own_budget(&at, |machine| {
            machine.on_behalf_of(&transform.module, |machine| {
                let (is_changed, effects) =
                    machine.with_effects(|machine| calling::apply_to(machine, index, &transform));
                if let Some(written) = effects.written {
                    let (kind, span) = (UnreadKind::TransformWrite, &transform.function.span);
                    machine.note_unread(kind, span, Symbol::of("transform"), written);
                }
                machine.transforms.by_resource[index].has_new_options |= is_changed;
            });
            machine.spend(0)
        });
        if !is_finished {
            let resource = &mut machine.registry.resources_mut()[index];
            resource.inputs = Value::unknown(Origin::OverBudget, at);
            resource.is_incomplete = true;
            return;
        }
    }
    let (resource, all) = (
        &machine.registry.resources()[index],
        &machine.transforms.by_resource,
    );
    if all[index].has_new_options
        || resource
            .parent
            .is_some_and(|parent| all[parent].has_new_options)
    {
        let (at, module) = (resource.span.clone(), Arc::clone(&all[index].module));
        machine.transforms.by_resource[index].has_new_options = true;
        machine.with_own_budget(&at, |machine| {
            machine.on_behalf_of(&module, |machine| options::read_again(machine, index))
        });
    }
}
