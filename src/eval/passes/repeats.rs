//! Passes over a long call that a check of the options has already seen with the same arguments, since it would declare
//! the same resources with the same paths.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;
use rustc_hash::FxHashSet;

use super::demand;
use super::sweep::{Definition, address};
use crate::eval::state::SIDE_STEPS;
use crate::eval::{Args, Closure, Machine, V, Val};
use crate::model::TextPart;

const MAX_PARTS: usize = 1_000;

#[derive(Default)]
pub struct Repeats {
    /// Only these are worth the look at their arguments.
    long_functions: FxHashSet<Definition>,
    seen: FxHashSet<u64>,
}

/// `None` if the call is a repeat.
pub fn unless_repeated<'m>(
    machine: &mut Machine<'m>,
    (closure, this, args): (&Closure, Option<&Val>, &Args),
    call: impl FnOnce(&mut Machine<'m>) -> Val,
) -> Option<Val> {
    if !machine.semantics().has_functions {
        return Some(call(machine));
    }
    let function = address(&closure.function);
    let mut form = None;
    if machine.repeats.long_functions.contains(&function) {
        form = form_of_call(machine, closure, this, args);
    }
    if form.is_some_and(|form| machine.repeats.seen.contains(&form)) {
        return None;
    }
    let before = machine.budget.steps_taken();
    let result = call(machine);
    let is_long = machine.budget.steps_taken() > before + SIDE_STEPS && !machine.budget.is_spent();
    if is_long && !demand::carries_options(machine, &result) {
        machine.repeats.long_functions.insert(function);
        machine.repeats.seen.extend(form);
    }
    Some(result)
}

/// Covers all that is known of what the call is given. `None` if that is too much.
fn form_of_call(
    machine: &Machine<'_>,
    closure: &Closure,
    this: Option<&Val>,
    args: &Args,
) -> Option<u64> {
    let mut hasher = FixedState::default().build_hasher();
    (address(&closure.function), closure.scope).hash(&mut hasher);
    let mut pending: Vec<&Val> = closure.this.iter().chain(this).chain(args.vals()).collect();
    let mut objects = FxHashSet::default();
    for _ in 0..MAX_PARTS {
        let Some(val) = pending.pop() else {
            return Some(hasher.finish());
        };
        std::mem::discriminant(&val.kind).hash(&mut hasher);
        match &val.kind {
            V::Scalar(scalar) => scalar.symbol().hash(&mut hasher),
            V::Text(parts) => {
                for part in parts.iter() {
                    if let TextPart::Literal(text) = part {
                        text.hash(&mut hasher);
                    }
                }
            }
            V::List(id) => {
                machine.heap[*id].entries.len().hash(&mut hasher);
                for entry in &machine.heap[*id].entries {
                    // It may be a path, and each place gets its own finding.
                    let place = entry.val.as_str().map(|_| &entry.val.span);
                    (entry.is_certain(), place).hash(&mut hasher);
                    pending.push(&entry.val);
                }
            }
            V::Object(id) if objects.insert(*id) => {
                let object = &machine.heap[*id];
                let class = object.class.as_ref().map(|class| class.scope);
                let resource = object.resource.map(|index| {
                    let resource = &machine.registry.resources()[index];
                    (resource.token(), resource.options.paths.len())
                });
                (class, resource, object.rest.is_some(), object.fields.len()).hash(&mut hasher);
                for (key, field) in &object.fields {
                    key.hash(&mut hasher);
                    pending.push(&field.val);
                }
            }
            V::Function(given) => {
                (address(&given.function), given.scope).hash(&mut hasher);
                pending.extend(&given.this);
            }
            V::Class(class) => class.scope.hash(&mut hasher),
            V::Module(id) => id.hash(&mut hasher),
            V::External(external) => external.hash(&mut hasher),
            V::Choice(choice) => pending.extend([&choice.then, &choice.otherwise]),
            V::Unknown(unknown) => unknown.origin.is_from_caller().hash(&mut hasher),
            _ => {}
        }
    }
    None
}
