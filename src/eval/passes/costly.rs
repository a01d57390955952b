//! A library has no entry point, so each of its functions is evaluated with all that it calls. One that many others
//! call would take the whole budget, so after a while its calls count as code that is not read.

use rustc_hash::FxHashMap;

use super::sweep::{Definition, address};
use super::transforms;
use crate::eval::files::reach;
use crate::eval::state::SIDE_STEPS;
use crate::eval::{Args, Closure, Machine, Val};
use crate::model::{Origin, Symbol, UnreadKind};

#[derive(Clone, Copy, Default)]
struct Cost {
    calls: usize,
    steps: usize,
}

const FOLLOWED: Cost = Cost {
    calls: 8,
    steps: 100_000,
};
const FOLLOWED_FOR_EDITS: Cost = Cost {
    calls: 24,
    steps: 300_000,
};

/// Of each function's long calls. Those that an edit may bear on are counted apart, so that it moves no other's turn.
#[derive(Default)]
pub struct Costs(FxHashMap<(Definition, bool), Cost>);

/// `None` if the call is not worth following.
pub fn unless_costly<'m>(
    machine: &mut Machine<'m>,
    (closure, args): (&Closure, &Args),
    call: impl FnOnce(&mut Machine<'m>) -> Val,
) -> Option<Val> {
    let is_in_library = !machine.request.starts_at_entry && !machine.assumptions.is_empty();
    if !is_in_library || machine.seeks_chance() || !machine.is_tracking() {
        return Some(call(machine));
    }
    let function = address(&closure.function);
    let has_had = |is_edited: bool, most: Cost| {
        let cost = machine.costs.0.get(&(function, is_edited));
        cost.is_some_and(|cost| cost.calls >= most.calls && cost.steps >= most.steps)
            && is_from_edited_file(machine, args) == is_edited
    };
    if has_had(false, FOLLOWED) || has_had(true, FOLLOWED_FOR_EDITS) {
        return None;
    }
    let before = machine.budget.steps_taken();
    let result = call(machine);
    let taken = machine.budget.steps_taken().saturating_sub(before);
    if taken > SIDE_STEPS {
        let key = (function, is_from_edited_file(machine, args));
        let cost = machine.costs.0.entry(key).or_default();
        cost.calls += 1;
        cost.steps += taken;
    }
    Some(result)
}

fn is_from_edited_file(machine: &Machine<'_>, args: &Args) -> bool {
    let mut callers = machine.callers.iter().chain([&args.callee_span]);
    callers.any(|caller| machine.request.edited.contains(caller.path()))
}

/// `leave_out` gives what stands for the function and its arguments, but not for its files or for what it inherits.
pub fn leave_unread<'m>(
    machine: &mut Machine<'m>,
    args: &Args,
    leave_out: impl FnOnce(&mut Machine<'m>) -> Val,
) -> Val {
    let inherited = transforms::inherited_through(machine, args);
    let files = reach::of_name(machine, &Val::unknown("any", Origin::File, &args.span));
    let result = leave_out(machine);
    let given = (machine.symbol(&result), inherited, files);
    machine.note_unread(
        UnreadKind::Repeat,
        &args.callee_span,
        Symbol::of("repeat"),
        given,
    );
    result
}
