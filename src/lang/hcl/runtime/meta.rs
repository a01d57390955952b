//! The meta-arguments that tie an instance to other blocks: its triggers and its provider.

use std::sync::Arc;

use super::here::Here;
use super::{named_files, providers};
use crate::eval::{Args, Machine, V, Val};
use crate::lang::hcl::files::is_override;
use crate::model::{Role, Trigger};

/// Takes the entries of `replace_triggered_by`, the provider's name, and the instance, which it gives back.
pub fn instance(machine: &mut Machine<'_>, here: &Here, args: &Args) -> Val {
    let [named, provider, instance] = [0, 1, 2].map(|index| machine.arg(args, index));
    let Some(index) = resource_index(machine, &instance) else {
        return instance;
    };
    if machine.wants_all_resources() {
        named_files::cover(machine, index);
    }
    let (mut triggers, mut has_unresolved) = (Vec::new(), false);
    for entry in machine.entries(&named) {
        match triggers_of(machine, &entry.val) {
            Some(found) => triggers.extend(found),
            None => has_unresolved = true,
        }
    }
    let resource = &machine.registry.resources()[index];
    let is_inherited = resource.role == Role::Custom && !resource.address.modules().is_empty();
    let implied = is_inherited.then(|| resource.package().into());
    let written = provider.as_str().cloned().or(implied);
    let provider = written.map(|written| providers::choice(machine, here, &written, &args.span));
    let options = &mut machine.registry.resources_mut()[index].options;
    options.triggers = triggers;
    options.has_unresolved_trigger = has_unresolved;
    options.provider = provider;
    instance
}

fn resource_index(machine: &Machine<'_>, val: &Val) -> Option<usize> {
    match val.kind {
        V::Object(id) => machine.heap[id].resource,
        _ => None,
    }
}

/// The resources in what a block's name stands for.
pub fn instances_in(machine: &mut Machine<'_>, block: &Val) -> Vec<usize> {
    let mut indexes = Vec::new();
    let mut pending = vec![block.clone()];
    while let Some(val) = pending.pop() {
        if let Some(index) = resource_index(machine, &val) {
            indexes.push(index);
            continue;
        }
        if !machine.spend(1) {
            break;
        }
        match &val.kind {
            V::Choice(choice) => pending.extend([choice.then.clone(), choice.otherwise.clone()]),
            V::List(_) => pending.extend(machine.entries(&val).into_iter().map(|entry| entry.val)),
            V::Object(id) => {
                let fields = machine.heap[*id].fields.values();
                pending.extend(fields.map(|field| field.val.clone()));
                // An instance under a key that is not known is in no field.
                if machine.heap[*id].rest.is_some() {
                    indexes.extend(instances_behind(machine, &val));
                }
            }
            _ => {}
        }
    }
    indexes.sort_unstable();
    indexes.dedup();
    indexes
}

/// The instances that the block at the place of `val` declared.
fn instances_behind(machine: &mut Machine<'_>, val: &Val) -> Vec<usize> {
    machine.spend(machine.registry.resources().len() / 16);
    let place = machine.here();
    let mut indexes = Vec::new();
    for (index, resource) in machine.registry.resources().iter().enumerate() {
        if resource.declaration == val.span && resource.address.modules() == place.calls() {
            indexes.push(index);
        }
    }
    indexes
}

/// `None` if it is not known what the entry names.
fn triggers_of(machine: &mut Machine<'_>, named: &Val) -> Option<Vec<Trigger>> {
    let trigger = |resource, attribute| Trigger {
        resource,
        attribute,
        span: named.span.clone(),
    };
    match &named.kind {
        V::Reference(reference) => {
            let attribute = Some(Arc::clone(&reference.attribute));
            return Some(vec![trigger(reference.resource, attribute)]);
        }
        V::Object(id) if machine.heap[*id].rest.is_none() => {}
        V::List(_) => {
            machine.known_items(named)?;
        }
        V::Null => {}
        _ => return None,
    }
    let instances = instances_in(machine, named).into_iter();
    Some(instances.map(|index| trigger(index, None)).collect())
}

/// The body of a block, or an unknown if an override file changes it.
pub fn overridable(machine: &mut Machine<'_>, here: &Here, name: &str, body: Val) -> Val {
    if is_override(body.span.path()) {
        return body;
    }
    let mut parts = Vec::new();
    for name in here.folder().overrides_of(name) {
        parts.extend(machine.read_if_declared(&name, &body.span));
    }
    if parts.is_empty() {
        return body;
    }
    let span = body.span.clone();
    parts.push(body);
    machine.derive("overridden", &parts, &span)
}
