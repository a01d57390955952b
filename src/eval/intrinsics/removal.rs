//! Taking entries out of a list. A path that may be gone is never blamed for not fitting.

use super::lists::compared;
use crate::eval::branches::Truth;
use crate::eval::lists::clamp_index;
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::ir::Intrinsic;

/// The position of the first entry that passes, or -1. `None` when that is not known.
pub fn position(tests: &[(Entry, Truth)]) -> Option<f64> {
    for (index, (entry, truth)) in tests.iter().enumerate() {
        match truth {
            Truth::Known(true) if entry.is_certain() => return Some(index as f64),
            Truth::Known(false) if entry.is_certain() => {}
            _ => return None,
        }
    }
    Some(-1.0)
}

/// Gives the operation's result. `None` when the entries that go are not known.
pub fn remove_exactly(
    machine: &mut Machine<'_>,
    list: &Val,
    intrinsic: Intrinsic,
    args: &Args,
) -> Option<Val> {
    let V::List(id) = list.kind else { return None };
    let (cell, span) = (&machine.heap[id], &args.span);
    let length = cell.entries.len();
    if !machine.assumptions.since(cell.born).0.is_empty()
        || !cell.entries.iter().all(Entry::is_certain)
    {
        return None;
    }
    let (start, count) = match intrinsic {
        Intrinsic::PopLast => (length.saturating_sub(1), 1),
        Intrinsic::PopFirst => (0, 1),
        Intrinsic::Clear => (0, length),
        Intrinsic::Splice => {
            let count = if args.entries.len() > 1 {
                machine.arg(args, 1).as_number()? as usize
            } else {
                length
            };
            (
                clamp_index(machine.arg(args, 0).as_number()?, length),
                count,
            )
        }
        Intrinsic::Remove => {
            let index = position(&compared(machine, list, args))?;
            (index as usize, usize::from(index >= 0.0))
        }
        _ => return None,
    };
    machine.spend(length / 8);

    let gone = start..length.min(start.saturating_add(count));
    let removed = machine
        .heap
        .splice(id, gone, args.entries.iter().skip(2).cloned().collect());
    Some(match intrinsic {
        Intrinsic::Splice => machine.new_list(removed, true, span),
        Intrinsic::Remove => Val::bool(!removed.is_empty(), span),
        Intrinsic::Clear => Val::undefined(span),
        _ => removed
            .into_iter()
            .next()
            .map_or(Val::undefined(span), |entry| entry.val),
    })
}
