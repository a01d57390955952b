//! Calls one transform with one resource, and writes the result into the resource.

use std::sync::Arc;

use super::{Transform, inputs, options};
use crate::eval::{Machine, V, Val, sdk};
use crate::model::{NoSchema, Origin, Resource, Role, Route, Symbol, TextPart};

/// What a transform is told of a resource.
pub(super) struct Subject {
    pub token: Val,
    pub name: Val,
    pub resource: Val,
    pub is_custom: Val,
    pub inputs: Val,
    pub options: Val,
}

/// What one call of a transform gave.
pub(super) struct Outcome {
    pub inputs: Val,
    pub options: Val,
}

/// `unchanged` counts where the transform returns nothing.
pub(super) fn call(
    machine: &mut Machine<'_>,
    transform: &Transform,
    subject: Subject,
    unchanged: Outcome,
) -> Outcome {
    let span = &transform.function.span;
    if transform.only_type.is_some() {
        machine.call_with(
            &transform.function,
            [subject.inputs, subject.options, subject.name],
            span,
        );
        return unchanged;
    }
    let fields = [
        ("type", subject.token),
        ("name", subject.name),
        ("resource", subject.resource),
        ("custom", subject.is_custom),
        ("props", subject.inputs),
        ("opts", subject.options),
    ];
    let argument = machine.new_object(fields, span);
    let argument = sdk::as_options(machine, argument);
    let result = machine.call_with(&transform.function, [argument], span);
    let [inputs, options] =
        [("props", unchanged.inputs), ("opts", unchanged.options)].map(|(key, kept)| {
            machine.each(&result, &mut |machine, result| {
                if result.is_nullish() {
                    kept.clone()
                } else {
                    machine.field(result, key)
                }
            })
        });
    Outcome { inputs, options }
}

fn token_of(resource: &Resource) -> Val {
    let is_known = resource.is_component()
        || resource.token().starts_with(sdk::PROVIDER_PREFIX)
        || matches!(
            resource.type_info.schema,
            Ok(_) | Err(NoSchema::DynamicProvider)
        );
    if is_known {
        return Val::string(Arc::clone(&resource.type_info.token), &resource.span);
    }
    // Without a schema, the name of the SDK still tells the package.
    let Some(package) = resource
        .token()
        .split(':')
        .next()
        .and_then(sdk::provider_of)
    else {
        return Val::unknown(resource.token(), Origin::UnknownType, &resource.span);
    };
    let parts = [
        TextPart::Literal(format!("{package}:").into()),
        TextPart::Hole(Symbol::of(resource.token())),
    ];
    Val::new(V::Text(parts.into()), &resource.span)
}

/// Whether a stack-wide transform was there when the resource was declared. `None` if that cannot be told.
fn is_in_time(machine: &Machine<'_>, index: usize, transform: &Transform) -> Option<bool> {
    let is_order_known = machine.request.starts_at_entry
        || transform.registered_in == machine.transforms.by_resource[index].declared_in;
    if transform.owner.is_some() || (is_order_known && transform.declared_before <= index) {
        return Some(true);
    }
    // A callback may run later than it is evaluated, and the engine is told of a resource only after a while.
    let is_too_late = machine.request.starts_at_entry
        && transform.route == Route::Transformation
        && machine.registry.resources()[index].callers.is_empty();
    is_too_late.then_some(false)
}

/// Whether each alternative of a value is one of these very objects.
fn is_among(val: &Val, objects: [&Val; 2]) -> bool {
    match &val.kind {
        V::Choice(choice) => {
            is_among(&choice.then, objects) && is_among(&choice.otherwise, objects)
        }
        V::Object(id) => objects
            .iter()
            .any(|object| matches!(object.kind, V::Object(own) if own == *id)),
        _ => false,
    }
}

/// True if the options have changed.
pub(super) fn apply_to(machine: &mut Machine<'_>, index: usize, transform: &Transform) -> bool {
    let resource = &machine.registry.resources()[index];
    let is_of_other_type = transform
        .only_type
        .as_deref()
        .is_some_and(|only| only != resource.token());
    let is_local = matches!(resource.role, Role::LocalComponent { .. });
    if is_of_other_type || (is_local && !machine.wants_all_resources()) {
        return false;
    }
    let doubt = match is_in_time(machine, index, transform) {
        Some(true) => transform.condition,
        Some(false) => return false,
        None => Some(Symbol::of(("is in time", transform.condition))),
    };
    let (span, token, name) = (
        resource.span.clone(),
        token_of(resource),
        resource.name.clone(),
    );
    let is_custom = match resource.role {
        Role::Custom if resource.found().is_none() => Val::unknown("custom", Origin::Engine, &span),
        _ => Val::bool(!resource.is_component(), &span),
    };
    let object = machine.new_object_id();
    machine.heap.set_resource(object, Some(index));
    let own_options = machine.transforms.by_resource[index].options.clone();
    let cells = machine.heap.next_cells();
    let handed = match is_local {
        true => Val::unknown("arguments", Origin::Engine, &span),
        false => inputs::handed_over(machine, index, transform.route),
    };
    let input_cells = machine.heap.seal(cells);
    let cells = machine.heap.next_cells();
    let copy = options::copied(machine, &own_options);
    let option_cells = machine.heap.seal(cells);
    let subject = Subject {
        token,
        name: machine.thaw(&name),
        resource: Val::new(V::Object(object), &span),
        is_custom,
        inputs: handed.clone(),
        options: copy.clone(),
    };
    // A transformation works on the real objects. A transform gets copies, which count only if it returns them.
    let as_declared = machine.new_object([], &span);
    let unchanged = match transform.route {
        Route::Transform => Outcome {
            inputs: as_declared.clone(),
            options: own_options.clone(),
        },
        _ => Outcome {
            inputs: handed.clone(),
            options: copy.clone(),
        },
    };
    let outcome = call(machine, transform, subject, unchanged);

    let keeps_inputs =
        machine.heap.is_intact(&input_cells) && is_among(&outcome.inputs, [&handed, &as_declared]);
    if !is_local && !keeps_inputs {
        let fresh = inputs::handed_over(machine, index, transform.route);
        let left = machine.each(&outcome.inputs, &mut |_, leaf| {
            if is_among(leaf, [&as_declared; 2]) {
                fresh.clone()
            } else {
                leaf.clone()
            }
        });
        let [given, after] = [&fresh, &left].map(|props| inputs::taken_back(machine, index, props));
        if !after
            .alternatives()
            .iter()
            .all(|after| after.is_same_as(&given))
        {
            let own = &mut machine.registry.resources_mut()[index].inputs;
            *own = inputs::transformed(own, &given, &after, doubt);
        }
    }
    if machine.heap.is_intact(&option_cells) && is_among(&outcome.options, [&copy, &own_options]) {
        return false;
    }
    let Some(changed) = options::changed(machine, &own_options, &outcome.options, doubt) else {
        return false;
    };
    options::update_paths(machine, index, transform, &changed);
    machine.transforms.by_resource[index].options = changed;
    true
}
