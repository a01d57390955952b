//! Calls one transform with one resource, and writes the result into the resource.

use std::sync::Arc;

use super::Transform;
use super::inputs::transformed;
use crate::eval::{Machine, V, Val, sdk};
use crate::model::{Answer, OptionName, Origin, Role, Value};

/// What a transform is told of a resource.
pub(super) struct Subject<'a> {
    pub token: Val,
    pub name: Val,
    pub resource: Val,
    pub inputs: &'a Value,
}

/// What one call of a transform gave.
pub(super) struct Outcome {
    pub inputs: Value,
    pub options: Val,
}

pub(super) fn call(
    machine: &mut Machine<'_>,
    transform: &Transform,
    subject: Subject<'_>,
) -> Outcome {
    let span = &transform.function.span;
    let props = machine.thaw(subject.inputs);
    let opts = machine.shallow_copy(&Val::unknown(Origin::OwnOptions, Origin::OwnOptions, span));
    let opts = sdk::as_options(machine, opts);
    let args = if transform.only_type.is_some() {
        vec![props.clone(), opts.clone(), subject.name]
    } else {
        let fields = [
            ("type", subject.token),
            ("name", subject.name),
            ("resource", subject.resource),
            ("custom", Val::unknown("custom", Origin::Engine, span)),
            ("props", props.clone()),
            ("opts", opts.clone()),
        ];
        let argument = machine.new_object(fields, span);
        vec![sdk::as_options(machine, argument)]
    };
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

pub(super) fn apply_to(machine: &mut Machine<'_>, index: usize, transform: &Transform) {
    let resource = &machine.registry.resources()[index];
    let is_of_other_type = transform
        .only_type
        .as_deref()
        .is_some_and(|only| only != resource.token());
    if is_of_other_type || matches!(resource.role, Role::LocalComponent { .. }) {
        return;
    }
    let is_in_time = transform.registered_in == machine.transforms.by_resource[index].declared_in
        && transform.declared_before <= index;
    let is_certain = transform.is_certain && (transform.owner.is_some() || is_in_time);
    let span = resource.span.clone();
    let token = if resource.found().is_some() || resource.is_component() {
        Val::string(Arc::clone(&resource.type_info.token), &span)
    } else {
        Val::unknown(resource.token(), Origin::UnknownType, &span)
    };
    let (name, before) = (resource.name.clone(), resource.inputs.clone());
    let name = machine.thaw(&name);
    let object = machine.new_object_id();
    machine.heap.set_resource(object, Some(index));
    let subject = Subject {
        token,
        name,
        resource: Val::new(V::Object(object), &span),
        inputs: &before,
    };
    let outcome = call(machine, transform, subject);
    apply_paths(machine, index, transform, &outcome.options, is_certain);
    apply_flags(machine, index, &outcome.options, is_certain);
    if !outcome.inputs.is_same_as(&before) {
        machine.registry.resources_mut()[index].inputs =
            transformed(before, &outcome.inputs, is_certain);
    }
}

fn apply_paths(
    machine: &mut Machine<'_>,
    index: usize,
    transform: &Transform,
    options: &Val,
    is_certain: bool,
) {
    let (added, open_lists) = machine.read_paths(options, transform.route);
    let kept = OptionName::ALL.map(|option| keeps_own(machine, options, option.key()));
    let resource = &mut machine.registry.resources_mut()[index];
    for entry in &mut resource.options.paths {
        entry.is_certain &= kept[entry.option as usize];
    }
    resource.options.open_lists.extend(open_lists);
    // On a component, a path is meant for the children, which the probe stands for.
    if resource.role != Role::Custom {
        return;
    }
    for mut entry in added {
        entry.is_certain &= is_certain;
        resource.options.paths.push(entry);
    }
}

fn apply_flags(machine: &mut Machine<'_>, index: usize, options: &Val, is_certain: bool) {
    let protects = if keeps_own(machine, options, "protect") {
        None
    } else {
        Some(machine.flag(options, "protect"))
    };
    let [keeps_import, keeps_aliases] = ["import", "aliases"].map(|key| {
        keeps_own(machine, options, key)
            && machine
                .written_fields(options)
                .iter()
                .all(|(written, _)| **written != *key)
    });
    let own = &mut machine.registry.resources_mut()[index].options;
    if let Some(protects) = protects
        && protects != own.protect
    {
        own.protect = if is_certain { protects } else { Answer::Maybe };
    }
    if !keeps_import {
        own.imports = Answer::Maybe;
    }
    own.may_have_other_aliases |= !keeps_aliases;
}

/// Whether the resource's own value of an option is still there in every alternative.
fn keeps_own(machine: &mut Machine<'_>, options: &Val, key: &str) -> bool {
    let val = machine.field(options, key);
    machine.leaves(&val).iter().all(|(_, leaf)| {
        machine
            .contents(leaf)
            .iter()
            .any(|part| machine.transforms.is_own_option(part))
    })
}
