//! The clock and random calls, which give another value at every deployment.

use crate::eval::{Args, Machine, V, Val};
use crate::ir::Intrinsic;
use crate::model::{Origin, Source, Symbol, Unknown};
use crate::source::Span;

/// `how` names the call. The value is exact to the second, or better.
pub fn clock(machine: &mut Machine<'_>, how: &str, span: &Span) -> Val {
    machine.library.has_drawn = true;
    let unknown = Unknown {
        symbol: Symbol::of_source(Source::Clock, how),
        origin: Origin::Clock,
    };
    Val::new(V::Unknown(unknown), span)
}

/// One of so many values that no two calls give the same.
pub fn random(machine: &mut Machine<'_>, how: &str, args: &Args) -> Val {
    machine.library.has_drawn = true;
    let call = machine.derive(how, args.vals(), &args.span);
    let call = machine.symbol(&call);
    let unknown = Unknown {
        symbol: Symbol::of_source(Source::Random, machine.fresh(call)),
        origin: Origin::Random,
    };
    Val::new(V::Unknown(unknown), &args.span)
}

/// One of a few values, so the next deployment may draw it again.
pub fn random_among_few(machine: &mut Machine<'_>, how: &str, args: &Args) -> Val {
    let drawn = random(machine, how, args);
    machine.derive(how, std::iter::once(&drawn).chain(args.vals()), &args.span)
}

/// For a call that gives another value each time, though the same ones at every deployment.
pub fn successive(machine: &mut Machine<'_>, how: &str, args: &Args) -> Val {
    let call = machine.derive(how, args.vals(), &args.span);
    let call_symbol = machine.symbol(&call);
    let nth = machine.fresh(call_symbol);
    machine.derive(nth, [&call], &args.span)
}

/// Takes the next value of an iterator, so that all that is read from it afterwards is another.
pub fn advance(machine: &mut Machine<'_>, iterator: &Val, args: &Args) -> Val {
    let call = Args::of(
        [iterator].into_iter().chain(args.vals()).cloned(),
        &args.span,
    );
    let taken = successive(machine, "next", &call);
    machine.visit_alternatives(iterator, &mut |machine, iterator| {
        if matches!(iterator.kind, V::List(_)) {
            super::call(
                machine,
                Intrinsic::PopFirst,
                iterator,
                &Args::of([], &args.span),
            );
        } else {
            machine.note_change(iterator, "next");
        }
    });
    taken
}

/// Later draws from the generator that this seeds are the same at every deployment.
pub fn set_seed(machine: &mut Machine<'_>, seed: &Val) {
    machine.library.seed = (!seed.is_nullish()).then(|| machine.symbol(seed));
}

/// `None` while no seed is set.
pub fn seeded(machine: &mut Machine<'_>, how: &str, args: &Args) -> Option<Val> {
    let drawn = machine.derive((machine.library.seed?, how), args.vals(), &args.span);
    machine.library.seed = Some(machine.symbol(&drawn));
    Some(drawn)
}

/// Whether the value is a reading of the clock as it was taken.
pub fn is_clock(val: &Val) -> bool {
    matches!(&val.kind, V::Unknown(unknown) if unknown.symbol.follows(&Source::Clock))
}
