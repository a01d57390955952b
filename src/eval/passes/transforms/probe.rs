//! Tries a transform with every type that it tests for, which checks its paths for the resources that a plugin or a
//! file that was not evaluated declares.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::calling::{self, Outcome, Subject};
use super::relevance::may_add_path;
use super::{Probe, Transform};
use crate::eval::Machine;
use crate::eval::V;
use crate::eval::resources;
use crate::eval::resources::without_schema;
use crate::eval::sdk;
use crate::eval::val::Val;
use crate::model::{
    Address, Answer, Name, NoSchema, Options, Origin, Parent, PathEntry, Resource, Role, Route,
    Symbol, TypeInfo, Value,
};
use crate::schema::TypeName;
use crate::source::{Range, Span};

const MAX_PROBED_TYPES: usize = 200;

/// Probes each transform of the first `count` resources, and each stack-wide one, once.
pub(super) fn probe_all(machine: &mut Machine<'_>, count: usize) {
    let own = machine
        .transforms
        .by_resource
        .iter()
        .take(count)
        .flat_map(|of_resource| &of_resource.own);
    let transforms: Vec<Transform> = own.chain(&machine.transforms.stack_wide).cloned().collect();
    let (mut probed, mut explored) = (FxHashSet::default(), FxHashSet::default());
    let mut tried_code = FxHashSet::default();
    for transform in transforms {
        let owner_type = transform
            .owner
            .map(|owner| Arc::clone(&machine.registry.resources()[owner].type_info.token));
        // One function can make many transforms, each for a type of its own.
        let scope = match &transform.function.kind {
            V::Function(closure) => Some(closure.scope),
            _ => None,
        };
        let identity = (
            transform.function.span.clone(),
            scope,
            transform.only_type.clone(),
        );
        let is_first = tried_code.insert(transform.function.span.clone());
        if probed.insert((identity, transform.route, owner_type))
            && (is_first || may_add_path(machine, &transform.function))
        {
            machine.with_own_budget(&transform.function.span, |machine| {
                machine.on_behalf_of(&transform.module, |machine| {
                    probe_transform(machine, &transform, &mut explored)
                })
            });
        }
    }
}

/// The paths that a transform adds for one type, and the types that it tested for on the way.
fn probe_with(
    machine: &mut Machine<'_>,
    transform: &Transform,
    token: Option<&Arc<str>>,
) -> (Vec<PathEntry>, Vec<Arc<str>>) {
    let span = &transform.function.span;
    machine.transforms.probe = Some(Probe {
        token: token.cloned(),
        tested: Vec::new(),
    });
    let given = token.map_or_else(
        || Val::unknown(Origin::ProbedType, Origin::ProbedType, span),
        |token| Val::string(token.clone(), span),
    );
    let inputs = Val::unknown(Origin::ProbedInputs, Origin::ProbedInputs, span);
    let options = machine.shallow_copy(&Val::unknown(Origin::OwnOptions, Origin::OwnOptions, span));
    let options = sdk::as_options(machine, options);
    let subject = Subject {
        token: given,
        name: Val::unknown("name", Origin::ProbedName, span),
        resource: Val::unknown(Origin::ProbedResource, Origin::ProbedResource, span),
        is_custom: Val::unknown("custom", Origin::Engine, span),
        inputs: inputs.clone(),
        options: options.clone(),
    };
    // Even a path that a transform fails to return is meant for the type.
    let outcome = calling::call(machine, transform, subject, Outcome { inputs, options });
    let tested = machine.transforms.probe.take().unwrap_or_default().tested;
    (
        machine.read_paths(&outcome.options, transform.route).0,
        tested,
    )
}

/// Stands for what decides the paths that a transform gives the types it tests for. `None` if it has no code to go by.
///
/// A component makes its transform anew for each instance, around that instance's name.
fn likeness(
    machine: &mut Machine<'_>,
    transform: &Transform,
    tested: &[Arc<str>],
) -> Option<(Symbol, Vec<Span>)> {
    let V::Function(closure) = &transform.function.kind else {
        return None;
    };
    let role = transform
        .owner
        .map(|owner| std::mem::discriminant(&machine.registry.resources()[owner].role));
    let (mut symbol, mut texts) = (
        Symbol::of((&transform.function.span, transform.route, role, tested)),
        Vec::new(),
    );
    for val in machine.captured_by(closure) {
        let is_instance = matches!(val.kind, V::Object(id) if machine.heap[id].class.is_some());
        if val.as_str().is_some()
            || matches!(val.kind, V::Text(_))
            || is_instance
            || val.is_opaque()
        {
            texts.extend(machine.strings_in(&val));
        } else {
            symbol = Symbol::of((symbol, machine.symbol(&val), machine.strings_in(&val)));
        }
    }
    Some((symbol, texts))
}

/// `explored` has the likeness of each transform whose paths owe nothing to the texts that it captured.
fn probe_transform(
    machine: &mut Machine<'_>,
    transform: &Transform,
    explored: &mut FxHashSet<Symbol>,
) {
    let (untyped, mut tested) = if transform.only_type.is_some() {
        Default::default()
    } else {
        probe_with(machine, transform, None)
    };
    if let Some(only) = &transform.only_type {
        tested.push(Arc::clone(only));
    }
    let is_of_local = transform.owner.is_some_and(|owner| {
        matches!(
            machine.registry.resources()[owner].role,
            Role::LocalComponent { .. }
        )
    });
    let likeness = likeness(machine, transform, &tested).filter(|_| is_of_local);
    if likeness
        .as_ref()
        .is_some_and(|(symbol, _)| explored.contains(symbol))
    {
        tested.clear();
    }
    let mut found: Vec<_> = tested
        .iter()
        .take(MAX_PROBED_TYPES)
        .map(|token| (Some(token), probe_with(machine, transform, Some(token)).0))
        .collect();
    if let Some((symbol, texts)) = likeness
        && !found
            .iter()
            .flat_map(|(_, paths)| paths)
            .any(|entry| texts.contains(&entry.span))
    {
        explored.insert(symbol);
    }
    found.push((None, untyped));
    let span = &transform.function.span;
    let owner_role = transform
        .owner
        .map(|owner| machine.registry.resources()[owner].role.clone());
    let hides_children = transform
        .owner
        .is_none_or(|owner| may_hide_children(machine, owner));
    for (token, mut paths) in found {
        if let (
            Some(owner),
            Some(Role::PackagedComponent {
                runs_in_plugin: Answer::Yes,
                ..
            }),
            Route::Transformation,
        ) = (transform.owner, &owner_role, transform.route)
        {
            machine.registry.resources_mut()[owner]
                .options
                .paths
                .extend(paths);
            continue;
        }
        let reached = |entry: &PathEntry| {
            let mut of_type = machine
                .registry
                .resources()
                .iter()
                .filter(|resource| token.is_none_or(|token| **token == *resource.token()));
            of_type.any(|resource| {
                resource
                    .options
                    .paths
                    .iter()
                    .any(|seen| seen.span == entry.span)
            })
        };
        paths.retain(|entry| (hides_children && token.is_none()) || !reached(entry));
        let type_info = match token {
            Some(token) => {
                resources::look_up(machine, &TypeName::Token(token.to_string()), None, span).0
            }
            None => without_schema("resource", NoSchema::UntypedTransform),
        };
        if !paths.is_empty() {
            machine
                .registry
                .add_resource(transform_target(type_info, paths, transform));
        }
    }
}

fn may_hide_children(machine: &Machine<'_>, owner: usize) -> bool {
    let resources = machine.registry.resources();
    let is_below = |index| {
        std::iter::successors(Some(index), |child: &usize| resources[*child].parent)
            .any(|ancestor| ancestor == owner)
    };
    let is_opaque = |resource: &Resource| {
        matches!(resource.role, Role::PackagedComponent { .. }) || resource.is_speculative
    };
    resources
        .iter()
        .enumerate()
        .skip(owner)
        .any(|(index, resource)| is_opaque(resource) && is_below(index))
}

fn transform_target(type_info: TypeInfo, paths: Vec<PathEntry>, transform: &Transform) -> Resource {
    let span = &transform.function.span;
    let at = Span {
        range: Range {
            start: span.range.start,
            end: span.range.end.min(span.file.line_range(span.line()).end),
        },
        ..span.clone()
    };
    Resource {
        address: Address::Urn {
            parents: vec![Parent::Unknown],
            token: type_info.token.clone(),
            name: Name::Each,
        },
        type_info,
        role: Role::TransformTarget,
        language: transform.module.language,
        name: Value::unknown(Origin::Transform, at.clone()),
        declaration: span.clone(),
        callers: Vec::new(),
        inputs: Value::unknown(Origin::TransformTargets, at.clone()),
        span: at,
        options: Options {
            paths,
            ..Options::default()
        },
        parent: None,
        is_speculative: false,
        condition: Some(Symbol::unique()),
        is_double: false,
        is_incomplete: false,
    }
}
