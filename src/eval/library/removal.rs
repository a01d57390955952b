//! Taking entries out of a list. A path that may be gone is never blamed for not fitting.

use crate::eval::Machine;
use crate::eval::branches::Truth;
use crate::eval::calls::Args;
use crate::eval::lists::clamp_index;
use crate::eval::val::{Entry, V, Val};

impl Machine<'_> {
    /// A test that is not followed may be what keeps this string from a resource that it does not fit.
    pub(in crate::eval) fn note_tested(&mut self, val: &Val) {
        if val.as_str().is_some() {
            self.registry.note_escaped(val.span.clone());
        }
    }

    /// A component that reads the paths that it is given may hand on others that it makes from them.
    pub(in crate::eval) fn note_inspected(&mut self, val: &Val) {
        if self.sweep.is_in_constructor_with_options() {
            self.note_tested(val);
        }
    }

    /// The position of the first entry that passes, or -1. `None` when that is not known.
    pub(super) fn position(tests: &[(Entry, Truth)]) -> Option<f64> {
        for (index, (entry, truth)) in tests.iter().enumerate() {
            match truth {
                Truth::Known(true) if entry.is_certain() => return Some(index as f64),
                Truth::Known(false) if entry.is_certain() => {}
                _ => return None,
            }
        }
        Some(-1.0)
    }

    /// `pop`, `shift`, `splice`, `delete` or `clear`, with its result. `None` when the entries that go are not known.
    pub(super) fn remove_exactly(&mut self, list: &Val, name: &str, args: &Args) -> Option<Val> {
        let V::List(id) = list.kind else { return None };
        let (cell, span) = (&self.heap[id], &args.span);
        let length = cell.entries.len();
        if !self.assumptions.since(cell.born).0.is_empty()
            || !cell.entries.iter().all(Entry::is_certain)
        {
            return None;
        }
        let (start, count) = match name {
            "pop" => (length.saturating_sub(1), 1),
            "shift" => (0, 1),
            "clear" => (0, length),
            "splice" => {
                let count = if args.entries.len() > 1 {
                    self.arg(args, 1).as_number()? as usize
                } else {
                    length
                };
                (clamp_index(self.arg(args, 0).as_number()?, length), count)
            }
            "delete" => {
                let index = Self::position(&self.compared(list, args))?;
                (index as usize, usize::from(index >= 0.0))
            }
            _ => return None,
        };
        self.spend(length / 8);

        let gone = start..length.min(start.saturating_add(count));
        let removed = self
            .heap
            .splice(id, gone, args.entries.iter().skip(2).cloned().collect());
        Some(match name {
            "splice" => self.new_list(removed, true, span),
            "delete" => Val::bool(!removed.is_empty(), span),
            "clear" => Val::undefined(span),
            _ => removed
                .into_iter()
                .next()
                .map_or(Val::undefined(span), |entry| entry.val),
        })
    }
}
