//! Code that is handed to a host which only runs it, as the Automation API does a program and a provider its components.
//!
//! Such code is followed, so an edit to it is none to the call that takes it.

use crate::eval::{Args, Machine, V, Val};
use crate::ir::Host;
use crate::model::{Origin, Symbol, UnreadKind};
use crate::source::Span;

const PROGRAM_FIELD: &str = "program";

pub struct Hosted {
    program: Val,
    /// Tells its host from the others.
    host: Symbol,
}

/// Calls the host with its arguments but for their code.
pub(in crate::eval) fn hand_over(
    machine: &mut Machine<'_>,
    (function, host): (&Val, Host),
    args: &Args,
) -> Val {
    let (mut programs, mut others) = (Vec::new(), args.clone());
    for entry in &mut others.entries {
        entry.val = without_code(machine, &entry.val, &mut programs);
    }
    // Two hosts that are given the same besides may still serve different stacks.
    let given = machine.derive(
        "host",
        [function].into_iter().chain(others.vals()),
        &args.span,
    );
    let given = machine.symbol(&given);
    let nth = Symbol::of(machine.fresh(given));
    let (result, call) = machine.unknown_result(function, &others, true);
    machine.note_unread_call(function, None, &others, call);

    // A check of the options sweeps them once, however many calls lead here.
    if machine.wants_all_resources() {
        for program in programs {
            let hosted = Hosted { program, host: nth };
            match host {
                Host::OfStack => machine.library.waiting_programs.push_back(hosted),
                Host::OfService => serve(machine, &hosted, &args.span),
            }
        }
    }
    machine.derive(nth, [&result], &args.span)
}

/// For `up`. Stacks are taken to be deployed in the order in which they were made.
pub(in crate::eval) fn run_waiting(machine: &mut Machine<'_>, span: &Span) {
    if let Some(hosted) = machine.library.waiting_programs.pop_front() {
        run(machine, &hosted, span);
    }
}

/// A program that is not seen to be deployed still may be. Without an entry point, the sweep has evaluated it.
pub(in crate::eval) fn note_unrun(machine: &mut Machine<'_>) {
    if !machine.request.starts_at_entry {
        return;
    }
    for Hosted { program, .. } in std::mem::take(&mut machine.library.waiting_programs) {
        let code = machine.symbol(&program);
        machine.note_unread(
            UnreadKind::Definition,
            &program.span,
            Symbol::of("program"),
            code,
        );
    }
}

/// The host fills in the arguments by what their types say, such as tags and defaults.
fn serve(machine: &mut Machine<'_>, hosted: &Hosted, span: &Span) {
    if let V::Function(closure) = &hosted.program.kind {
        let mut types = machine.captured_by(closure);
        types.retain(|val| matches!(val.kind, V::Class(_)));
        let symbols: Vec<Symbol> = types.iter().map(|class| machine.symbol(class)).collect();
        machine.note_unread(UnreadKind::Definition, span, Symbol::of("types"), symbols);
    }
    run(machine, hosted, span);
}

fn run(machine: &mut Machine<'_>, hosted: &Hosted, span: &Span) {
    let arguments = Args::unknown(Val::unknown("program", Origin::Caller, span));
    let call = |machine: &mut Machine<'_>| machine.call(&hosted.program, None, &arguments);
    // A plan has one stack, so the resources of further programs must not pass for those of the first.
    let returned = if std::mem::replace(&mut machine.library.has_hosted_program, true) {
        machine.repeating(hosted.host, &[], call)
    } else {
        call(machine)
    };
    machine.note_escape(&returned);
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
