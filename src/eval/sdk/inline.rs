//! Programs that are handed to Pulumi as a function, as the Automation API's and a provider's components are.
//!
//! Such a function is followed, so an edit to it is none to the call that takes it.

use crate::eval::{Args, Machine, V, Val};
use crate::model::Symbol;

const PROGRAM_FIELD: &str = "program";

/// Runs the programs among `args`. `None` if there is none.
pub(in crate::eval) fn run_programs(
    machine: &mut Machine<'_>,
    host: &Val,
    args: &Args,
) -> Option<Val> {
    let (mut programs, mut others) = (Vec::new(), args.clone());
    for entry in &mut others.entries {
        entry.val = without_program(machine, &entry.val, &mut programs);
    }
    if programs.is_empty() {
        return None;
    }
    // Two hosts that are given the same besides may still serve different stacks.
    let given = machine.derive("host", [host].into_iter().chain(others.vals()), &args.span);
    let given = machine.symbol(&given);
    let nth = machine.fresh(given);
    let (result, call) = machine.unknown_result(host, &others, true);
    machine.note_unread_call(host, None, &others, call);

    let arguments = machine.derive("callback", [host], &args.span);
    for program in &programs {
        let returned = machine.repeating(Symbol::of(nth), &[], |machine| {
            machine.call(program, None, &Args::unknown(arguments.clone()))
        });
        machine.note_escape(&returned);
        machine.note_handed_over(program);
    }
    Some(machine.derive(nth, [&result], &args.span))
}

fn without_program(machine: &mut Machine<'_>, val: &Val, programs: &mut Vec<Val>) -> Val {
    let stand_in = Val::string(PROGRAM_FIELD, &val.span);
    if matches!(val.kind, V::Function(_)) {
        programs.push(val.clone());
        return stand_in;
    }
    let V::Object(id) = val.kind else {
        return val.clone();
    };
    let Some((position, _, field)) = machine.heap[id].fields.get_full(PROGRAM_FIELD) else {
        return val.clone();
    };
    if !matches!(field.val.kind, V::Function(_)) {
        return val.clone();
    }
    programs.push(field.val.clone());
    let copy = machine.heap.copy_object(id, machine.assumptions.now());
    machine.heap.revise_field(copy, position, stand_in);
    Val::new(V::Object(copy), &val.span)
}
