//! Picks the overload that fits a call's arguments best.

use std::rc::Rc;
use std::sync::Arc;

use super::hierarchy::{class_of, family, qualified, simple_name};
use super::maps;
use crate::eval::{Args, Class, Entry, Machine, V, Val};
use crate::ir::Function;
use crate::lang::typed::classes::facts::{self, Signature};
use crate::lang::typed::classes::types::{HASH_MAP, MAP};
use crate::lang::typed::classes::{Type, last_step};
use crate::model::Scalar;

#[derive(Clone)]
pub struct Overload {
    pub class: Rc<Class>,
    pub function: Arc<Function>,
    pub is_static: bool,
}

impl Overload {
    pub fn signature(&self) -> Option<&Signature> {
        facts::signature(&self.class, &self.function)
    }

    pub fn call(&self, machine: &mut Machine<'_>, receiver: &Val, args: &Args) -> Val {
        let class = Val::new(V::Class(Rc::clone(&self.class)), &args.span);
        let closure = self.class.closure(
            &self.function,
            if self.is_static { &class } else { receiver },
        );
        machine.call(&Val::new(V::Function(closure), &args.span), None, args)
    }
}

/// Without those that a nearer class overrides.
pub fn overloads(classes: &[Rc<Class>], name: &str, is_getter: bool) -> Vec<Overload> {
    let mut found: Vec<Overload> = Vec::new();
    for class in classes {
        for method in class
            .definition
            .methods
            .iter()
            .filter(|method| &*method.name == name && method.is_getter == is_getter)
        {
            let overload = Overload {
                class: Rc::clone(class),
                function: Arc::clone(&method.function),
                is_static: method.is_static,
            };
            let takes = |overload: &Overload| {
                overload
                    .signature()
                    .map(|signature| signature.parameters.clone())
            };
            if !found.iter().any(|nearer| {
                qualified(&nearer.class) != qualified(class) && takes(nearer) == takes(&overload)
            }) {
                found.push(overload);
            }
        }
    }
    found
}

/// How well a value fits a type: `None` if it cannot, and more for a closer fit.
pub fn fit(machine: &Machine<'_>, val: &Val, written: &Type) -> Option<usize> {
    let is_promise = matches!(val.kind, V::Reference(_) | V::Secret(_));
    let fits = match (written, &val.kind) {
        (Type::Any, _) => return Some(0),
        (Type::Promised(_), _) if is_promise => return Some(2),
        (_, V::Unknown(_) | V::External(_) | V::Choice(_) | V::Reference(_) | V::Secret(_)) => {
            return Some(0);
        }
        (Type::Promised(inner) | Type::Nullable(inner), _) => {
            return val
                .is_nullish()
                .then_some(0)
                .or(fit(machine, val, inner).map(|fit| fit.min(1)));
        }
        (Type::Number | Type::Fraction | Type::Bool, _) if val.is_nullish() => false,
        _ if val.is_nullish() => return Some(0),
        (Type::Named(name), _) if machine.enum_member(val).is_some() => {
            machine.enum_member(val).is_some_and(|(class, _)| {
                family(machine, class)
                    .iter()
                    .any(|own| own.definition.name.as_deref() == Some(last_step(name)))
            })
        }
        (Type::Text, kind) => {
            matches!(kind, V::Scalar(Scalar::String(_)) | V::Text(_))
                && machine.enum_member(val).is_none()
        }
        (Type::Number, _) => {
            val.as_number().is_some() && !crate::lang::typed::numbers::is_fraction(machine, val)
        }
        (Type::Fraction, _) => return val.as_number().map(|_| 1),
        (Type::Bool, kind) => matches!(kind, V::Scalar(Scalar::Bool(_))),
        (Type::Function(_), kind) => matches!(kind, V::Function(_)),
        (Type::Collection(MAP | HASH_MAP, _), _) => maps::is_map(machine, val),
        (Type::Collection(..), V::List(_)) => true,
        (Type::Collection(..) | Type::Tuple(_), kind) => {
            return matches!(kind, V::Object(_) | V::List(_))
                .then_some(0)
                .filter(|_| class_of(machine, val).is_none());
        }
        (Type::Named(name), V::Object(id)) => {
            let name = last_step(name);
            let own_name = match machine.heap[*id]
                .resource
                .filter(|_| machine.heap[*id].class.is_none())
            {
                Some(index) => machine.registry.resources()[index]
                    .token()
                    .rsplit(':')
                    .next()
                    .unwrap_or_default()
                    .to_owned(),
                None => machine
                    .tag_of(val)
                    .map(|tag| simple_name(&tag).to_owned())
                    .unwrap_or_default(),
            };
            let classes = class_of(machine, val)
                .map(|class| family(machine, &class))
                .unwrap_or_default();
            let distance = classes
                .iter()
                .position(|class| class.definition.name.as_deref() == Some(name));
            return Some(
                distance.map_or(if own_name == name { 2 } else { 0 }, |distance| {
                    100 - distance
                }),
            );
        }
        (Type::Named(_), _) => return Some(0),
    };
    fits.then_some(2)
}

pub fn rank(machine: &mut Machine<'_>, overload: &Overload, args: &Args) -> Option<(usize, bool)> {
    let signature = overload.signature()?;
    if !args.entries.iter().all(Entry::is_certain) {
        return Some((0, false));
    }
    let (given, named) = machine.split_keywords(args);
    let mut named = machine.written_fields(&named);
    named.retain(|(name, _)| !name.contains(' '));
    let (count, taken) = (
        given.entries.len() + named.len(),
        signature.parameters.len(),
    );
    let names = overload
        .function
        .keywords
        .as_ref()
        .map_or(&[][..], |keywords| &keywords.names);
    if count < signature.required
        || (count > taken && !signature.is_variadic)
        || !named.iter().all(|(name, _)| names.contains(name))
    {
        return None;
    }
    let mut total = 0;
    for (val, written) in given
        .vals()
        .zip(&signature.parameters)
        .take(taken - usize::from(signature.is_variadic))
    {
        total += fit(machine, val, written)?;
    }
    Some((total, count == taken && !signature.is_variadic))
}

/// `None` if none takes the arguments. Where several fit as well, which is called is not known.
pub fn call_best(
    machine: &mut Machine<'_>,
    candidates: &[Overload],
    receiver: &Val,
    args: &Args,
) -> Option<Val> {
    let mut fitting: Vec<_> = candidates
        .iter()
        .filter_map(|overload| Some((rank(machine, overload, args)?, overload)))
        .collect();
    // An output stands for its value, so an overload that hands one on to its namesake would seem to call itself.
    let holds_call = |overload: &Overload| {
        overload
            .class
            .module
            .file
            .span(overload.function.range)
            .contains(&args.span)
    };
    if fitting.iter().any(|(_, overload)| !holds_call(overload)) {
        fitting.retain(|(_, overload)| !holds_call(overload));
    }
    let best = fitting.iter().map(|(rank, _)| *rank).max()?;
    let tied: Vec<&Overload> = fitting
        .into_iter()
        .filter(|(rank, _)| *rank == best)
        .map(|(_, overload)| overload)
        .collect();
    Some(call_any(machine, &tied, receiver, args))
}

fn call_any(machine: &mut Machine<'_>, tied: &[&Overload], receiver: &Val, args: &Args) -> Val {
    match tied {
        [] => Val::undefined(&args.span),
        [only] => only.call(machine, receiver, args),
        [first, others @ ..] => {
            let is_first = machine.derive(("overload", others.len()), args.vals(), &args.span);
            let is_first = machine.truth(&is_first);
            machine.either(
                is_first,
                |machine| first.call(machine, receiver, args),
                |machine| {
                    machine
                        .deeper(|machine| call_any(machine, others, receiver, args))
                        .unwrap_or(Val::undefined(&args.span))
                },
            )
        }
    }
}
