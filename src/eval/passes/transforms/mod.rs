//! `transforms`, `transformations` and their stack-wide forms, applied to the resources that they are seen to reach.

mod probe;

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::eval::calls::Args;
use crate::eval::state::{MAX_ALTERNATIVES, ModuleId};
use crate::eval::val::{V, Val};
use crate::eval::{Goal, Machine};
use crate::eval::{resources, sdk};
use crate::ir::Module;
use crate::model::{
    Answer, Field, Kind, Object, OptionName, Origin, Role, Route, Symbol, Unknown, Value,
};
use crate::source::Span;

#[derive(Clone)]
struct Transform {
    function: Val,
    /// The module that registered it, whose SDK calls it.
    module: Arc<Module>,
    route: Route,
    /// The resource whose option it is. `None` for a stack-wide one.
    owner: Option<usize>,
    /// For a stack-wide one, the module that registered it and the resources that had been declared by then.
    registered: (Option<ModuleId>, usize),
    is_certain: bool,
    /// For one that is registered for a class. It is handed the inputs and options as two arguments.
    only_type: Option<Arc<str>>,
}

#[derive(Default)]
struct Probe {
    /// The type that is tried, or `None` for one that the transform does not name.
    token: Option<Arc<str>>,
    tested: Vec<Arc<str>>,
}

#[derive(Default)]
pub struct Transforms {
    stack_wide: Vec<Transform>,
    /// For each resource, its own transforms and the module that was running.
    by_resource: Vec<(Vec<Transform>, Option<ModuleId>)>,
    functions: FxHashSet<Span>,
    probe: Option<Probe>,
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
        let other = if is_probe(left) {
            right
        } else {
            is_probe(right).then_some(left)?
        };
        self.test_probe(other.as_str()?)
    }

    pub fn is_probe_of_type(&mut self, val: &Val, token: &Arc<str>) -> Option<bool> {
        has_origin(val, Origin::ProbedResource).then(|| self.test_probe(token))?
    }
}

/// What one call of a transform gave.
struct Outcome {
    inputs: Value,
    options: Val,
}

fn transform(
    machine: &mut Machine<'_>,
    function: Val,
    route: Route,
    owner: Option<usize>,
    is_certain: bool,
) -> Transform {
    if let V::Function(closure) = &function.kind {
        machine
            .transforms
            .functions
            .insert(closure.module.file.span(closure.function.range));
    }
    let registered = (
        machine.modules.running(),
        machine.registry.resources().len(),
    );
    Transform {
        function,
        module: Arc::clone(machine.module()),
        route,
        owner,
        registered,
        is_certain,
        only_type: None,
    }
}

pub fn register_stack_transform(machine: &mut Machine<'_>, args: &Args, route: Route) -> Val {
    let function = machine.arg(args, 0);
    let transform = transform(
        machine,
        function,
        route,
        None,
        machine.assumptions.is_empty(),
    );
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
    let transform = transform(machine, function, Route::Transformation, None, false);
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
                own.push(transform(
                    machine,
                    entry.val.clone(),
                    route,
                    Some(index),
                    entry.is_certain(),
                ));
            }
        }
    }
    machine
        .transforms
        .by_resource
        .push((own, machine.modules.running()));
}

pub fn apply(machine: &mut Machine<'_>) {
    let count = machine.registry.resources().len();
    let held_back = machine.budget.hold_back_from_transforms(count);
    for index in 0..count {
        let lineage = std::iter::successors(Some(index), |child| {
            machine.registry.resources()[*child].parent
        });
        let own = lineage.flat_map(|ancestor| &machine.transforms.by_resource[ancestor].0);
        let mut reaching: Vec<Transform> =
            own.chain(&machine.transforms.stack_wide).cloned().collect();
        reaching.sort_by_key(|transform| transform.route == Route::Transform);
        for transform in reaching {
            let at = machine.registry.resources()[index].span.clone();
            let is_finished = machine.with_own_budget(&at, |machine| {
                machine.on_behalf_of(&transform.module, |machine| {
                    apply_transform(machine, index, &transform)
                });
                machine.spend(0)
            });
            if !is_finished {
                let resource = &mut machine.registry.resources_mut()[index];
                resource.inputs = Value::unknown(Origin::OverBudget, at);
                resource.is_incomplete = true;
                break;
            }
        }
    }
    machine.budget.give_back(held_back);
    // A probe declares no resource that could be compared.
    if matches!(machine.request.goal, Goal::Resources) {
        return;
    }
    let own = machine
        .transforms
        .by_resource
        .iter()
        .take(count)
        .flat_map(|(own, _)| own);
    let mut probed = FxHashSet::default();
    for transform in own
        .chain(&machine.transforms.stack_wide)
        .cloned()
        .collect::<Vec<_>>()
    {
        let owner_type = transform
            .owner
            .map(|owner| machine.registry.resources()[owner].type_info.token.clone());
        // One function can make many transforms, each for a type of its own.
        let scope = if let V::Function(closure) = &transform.function.kind {
            Some(closure.scope)
        } else {
            None
        };
        let identity = (
            transform.function.span.clone(),
            scope,
            transform.only_type.clone(),
        );
        if probed.insert((identity, transform.route, owner_type)) {
            machine.with_own_budget(&transform.function.span, |machine| {
                machine.on_behalf_of(&transform.module, |machine| {
                    probe::probe_transform(machine, &transform)
                })
            });
        }
    }
}

fn call_transform(
    machine: &mut Machine<'_>,
    transform: &Transform,
    [token, name, resource]: [Val; 3],
    inputs: &Value,
) -> Outcome {
    let span = &transform.function.span;
    let props = machine.thaw(inputs);
    let opts = machine.shallow_copy(&Val::unknown(Origin::OwnOptions, Origin::OwnOptions, span));
    let opts = sdk::as_options(machine, opts);
    let args = match transform.only_type {
        Some(_) => vec![props.clone(), opts.clone(), name],
        None => {
            let custom = Val::unknown("custom", Origin::Engine, span);
            vec![machine.new_object(
                [
                    ("type", token),
                    ("name", name),
                    ("resource", resource),
                    ("custom", custom),
                    ("props", props.clone()),
                    ("opts", opts.clone()),
                ],
                span,
            )]
        }
    };
    let args: Vec<Val> = args
        .into_iter()
        .map(|arg| sdk::as_options(machine, arg))
        .collect();
    let result = machine.call_with(&transform.function, args, span);
    let [inputs, options] = [("props", props), ("opts", opts)].map(|(key, given)| {
        machine.each(&result, &mut |machine, result| {
            if result.is_nullish() || transform.only_type.is_some() {
                given.clone()
            } else {
                machine.field(result, key)
            }
        })
    });
    Outcome {
        inputs: machine.freeze(&inputs),
        options,
    }
}

fn apply_transform(machine: &mut Machine<'_>, index: usize, transform: &Transform) {
    let resource = &machine.registry.resources()[index];
    if matches!(resource.role, Role::LocalComponent { .. })
        || transform
            .only_type
            .as_deref()
            .is_some_and(|only| only != resource.token())
    {
        return;
    }
    let span = resource.span.clone();
    let is_in_time = transform.registered.0 == machine.transforms.by_resource[index].1
        && transform.registered.1 <= index;
    let is_certain = transform.is_certain && (transform.owner.is_some() || is_in_time);
    let is_typed = resource.found().is_some() || resource.is_component();
    let token = if is_typed {
        Val::string(resource.type_info.token.clone(), &span)
    } else {
        Val::unknown(resource.token(), Origin::UnknownType, &span)
    };
    let (name, before) = (resource.name.clone(), resource.inputs.clone());
    let (name, object) = (machine.thaw(&name), machine.new_object_id());
    machine.heap.set_resource(object, Some(index));
    let outcome = call_transform(
        machine,
        transform,
        [token, name, Val::new(V::Object(object), &span)],
        &before,
    );
    let (mut added, open_lists) = machine.read_paths(&outcome.options, transform.route);
    added
        .iter_mut()
        .for_each(|entry| entry.is_certain &= is_certain);
    let replaced: Vec<OptionName> = OptionName::ALL
        .into_iter()
        .filter(|option| !keeps_own(machine, &outcome.options, option.key()))
        .collect();
    let protects = (!keeps_own(machine, &outcome.options, "protect"))
        .then(|| machine.flag(&outcome.options, "protect"));
    let [keeps_import, keeps_aliases] = ["import", "aliases"].map(|key| {
        keeps_own(machine, &outcome.options, key)
            && machine
                .written_fields(&outcome.options)
                .iter()
                .all(|(written, _)| **written != *key)
    });
    let resource = &mut machine.registry.resources_mut()[index];
    if !outcome.inputs.is_same_as(&before) {
        resource.inputs = transformed(before, outcome.inputs, is_certain);
    }
    let options = &mut resource.options;
    options
        .paths
        .iter_mut()
        .filter(|entry| replaced.contains(&entry.option))
        .for_each(|entry| entry.is_certain = false);
    options.open_lists.extend(open_lists);
    if let Some(protects) = protects.filter(|protects| *protects != options.protect) {
        options.protect = if is_certain { protects } else { Answer::Maybe };
    }
    options.imports = if keeps_import {
        options.imports
    } else {
        Answer::Maybe
    };
    options.may_have_other_aliases |= !keeps_aliases;
    // On a component, a path is meant for the children, which the probe stands for.
    if resource.role == Role::Custom {
        resource.options.paths.extend(added);
    }
}

/// Whether the resource's own value of an option is still there in every alternative.
fn keeps_own(machine: &mut Machine<'_>, options: &Val, key: &str) -> bool {
    let val = machine.field(options, key);
    let leaves = machine.leaves(&val);
    leaves.iter().all(|(_, leaf)| {
        machine
            .contents(leaf)
            .iter()
            .any(|part| machine.transforms.is_own_option(part))
    })
}

/// A transform that changes anything may also set what is not seen, so the result is open.
fn transformed(before: Value, after: Value, is_certain: bool) -> Value {
    let span = before.span.clone();
    let options: Vec<&Value> = after
        .alternatives()
        .iter()
        .chain((!is_certain).then_some(&before))
        .collect();
    let Some(objects) = options
        .iter()
        .map(|option| option.as_object())
        .collect::<Option<Vec<_>>>()
    else {
        let symbol = Symbol::of((before.fingerprint(), after.fingerprint()));
        return Value {
            kind: Kind::Unknown(Unknown {
                symbol,
                origin: Origin::Transform,
            }),
            span,
        };
    };
    let mut merged = Object {
        rest: Some(Unknown {
            symbol: Symbol::of("transform"),
            origin: Origin::Transform,
        }),
        ..Default::default()
    };
    for (key, field) in objects.iter().flat_map(|object| &object.fields) {
        if !merged.fields.contains_key(key) {
            let kind = one_of(
                options.iter().map(|option| option.field_or_absent(key)),
                key,
            );
            let value = Value {
                kind,
                span: field.value.span.clone(),
            };
            merged.fields.insert(
                key.clone(),
                Field {
                    key_span: field.key_span.clone(),
                    value,
                },
            );
        }
    }
    Value {
        kind: Kind::Object(merged),
        span,
    }
}

/// Keeps each alternative once, or else every further transform would multiply them.
fn one_of(values: impl Iterator<Item = Value>, key: &str) -> Kind {
    let mut seen = FxHashSet::default();
    let mut values: Vec<Value> = values
        .filter(|value| seen.insert(value.fingerprint()))
        .collect();
    if values.len() == 1 {
        return values.remove(0).kind;
    }
    seen.clear();
    let alternatives = values
        .iter()
        .flat_map(Value::alternatives)
        .filter(|value| seen.insert(value.fingerprint()));
    let alternatives: Vec<Value> = alternatives.cloned().collect();
    if alternatives.len() <= MAX_ALTERNATIVES {
        return Kind::OneOf(alternatives, Symbol::of(key));
    }
    let symbol = Symbol::of(
        alternatives
            .iter()
            .map(Value::fingerprint)
            .collect::<Vec<_>>(),
    );
    Kind::Unknown(Unknown {
        symbol,
        origin: Origin::Transform,
    })
}
