//! A library has no entry point, so each of its functions is evaluated with all that it calls. One that many others
//! call would take the whole budget, so after a while its calls count as code that is not read, unless an edit may bear
//! on them.

use rustc_hash::FxHashMap;

use super::sweep::{Definition, address};
use crate::eval::state::SIDE_STEPS;
use crate::eval::{Args, Closure, Machine, Val};

const FOLLOWED_CALLS: usize = 8;
const FOLLOWED_STEPS: usize = 100_000;

/// For each function, how many long calls it has had, and their steps.
#[derive(Default)]
pub struct Costs(FxHashMap<Definition, (usize, usize)>);

/// `None` if the call is not worth following.
pub fn unless_costly<'m>(
    machine: &mut Machine<'m>,
    (closure, args): (&Closure, &Args),
    call: impl FnOnce(&mut Machine<'m>) -> Val,
) -> Option<Val> {
    let is_in_library = !machine.request.starts_at_entry && !machine.assumptions.is_empty();
    if !is_in_library
        || machine.seeks_chance()
        || !machine.is_tracking()
        || is_from_edited_file(machine, args)
    {
        return Some(call(machine));
    }
    let function = address(&closure.function);
    let (calls, steps) = machine.costs.0.get(&function).copied().unwrap_or_default();
    if calls >= FOLLOWED_CALLS && steps >= FOLLOWED_STEPS {
        return None;
    }
    let before = machine.budget.steps_taken();
    let result = call(machine);
    let taken = machine.budget.steps_taken().saturating_sub(before);
    if taken > SIDE_STEPS {
        let (calls, steps) = machine.costs.0.entry(function).or_default();
        *calls += 1;
        *steps += taken;
    }
    Some(result)
}

fn is_from_edited_file(machine: &Machine<'_>, args: &Args) -> bool {
    let mut callers = machine.callers.iter().chain([&args.callee_span]);
    callers.any(|caller| machine.request.edited.contains(caller.path()))
}
