//! Code that is handed to a host which only runs it, as the Automation API does a program and a provider its components.
//!
//! Such code is followed, so an edit to it is none to the call that takes it.

use crate::eval::{Args, Machine, V, Val};
use crate::model::{Origin, Symbol};

const PROGRAM_FIELD: &str = "program";

/// Calls `host` with its arguments but for their code, and runs the programs among them.
pub(in crate::eval) fn run_programs(machine: &mut Machine<'_>, host: &Val, args: &Args) -> Val {
    let (mut programs, mut others) = (Vec::new(), args.clone());
    for entry in &mut others.entries {
        entry.val = without_code(machine, &entry.val, &mut programs);
    }
    // A check of the options sweeps them once, however many calls lead here.
    if !machine.is_comparing() {
        programs.clear();
    }
    // Two hosts that are given the same besides may still serve different stacks.
    let given = machine.derive("host", [host].into_iter().chain(others.vals()), &args.span);
    let given = machine.symbol(&given);
    let nth = machine.fresh(given);
    let (result, call) = machine.unknown_result(host, &others, true);
    machine.note_unread_call(host, None, &others, call);

    let arguments = Args::unknown(Val::unknown("program", Origin::Caller, &args.span));
    for program in &programs {
        let run = |machine: &mut Machine<'_>| machine.call(program, None, &arguments);
        // A plan has one stack, so the resources of further programs must not pass for those of the first.
        let returned = if std::mem::replace(&mut machine.library.has_hosted_program, true) {
            machine.repeating(Symbol::of(nth), &[], run)
        } else {
            run(machine)
        };
        machine.note_escape(&returned);
        machine.note_handed_over(program);
    }
    machine.derive(nth, [&result], &args.span)
}

fn without_code(machine: &mut Machine<'_>, val: &Val, programs: &mut Vec<Val>) -> Val {
    let stand_in = Val::string(PROGRAM_FIELD, &val.span);
    if matches!(val.kind, V::Function(_)) {
        programs.push(val.clone());
        return stand_in;
    }
    let V::Object(id) = val.kind else {
        return val.clone();
    };
    // Without an entry point each method is evaluated on its own.
    if let Some(class) = &machine.heap[id].class
        && !machine.request.starts_at_entry
    {
        let name = Val::string(class.definition.name.clone().unwrap_or_default(), &val.span);
        let fields = machine.shallow_copy(val);
        return machine.list_of([name, fields], &val.span);
    }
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
