//! Writes to what a callback or a resource was given. They are evaluated at once, but really read it later.

use std::rc::Rc;

use super::Machine;
use super::state::HandedOver;
use super::val::{Closure, V, Val};
use crate::model::{Symbol, UnreadKind};
use crate::source::Span;

impl Machine<'_> {
    /// For a callback that has been run, although it may really run only after later statements.
    pub fn note_handed_over(&mut self, callback: &Val) {
        if let V::Function(closure) = &callback.kind
            && self.has_counterpart()
            && self.is_tracking()
        {
            let handed_over = HandedOver {
                captured: self.symbols_of_captured_data(closure),
                closure: Rc::clone(closure),
                span: callback.span.clone(),
            };
            self.passed.notes().handed_over.push(handed_over);
        }
    }

    /// The SDKs copy a resource's inputs at once, but what lies within them only when they send it.
    pub(super) fn note_sent(&mut self, inputs: &Val, resource: &Span) {
        self.note_given(inputs, 1, resource);
    }

    /// For a value that code at `reader` may read later, but for its `skipped` outermost parts.
    pub fn note_given(&mut self, val: &Val, skipped: usize, reader: &Span) {
        if self.has_counterpart()
            && self.is_tracking()
            && matches!(val.kind, V::List(_) | V::Object(_))
        {
            for part in self.contents(val).iter().skip(skipped) {
                self.heap.note_sent(part, reader);
            }
        }
    }

    /// Code and packages have no symbol here: they seldom change, and theirs are dear.
    fn symbols_of_captured_data(&mut self, closure: &Closure) -> Vec<Option<Symbol>> {
        let mut symbols = Vec::new();
        for val in self.captured_by(closure) {
            symbols.push(match val.kind {
                V::Function(_) | V::Class(_) | V::Module(_) | V::External(_) | V::Config(_) => None,
                V::Object(id) if self.heap[id].class.is_some() => None,
                V::Unknown(unknown) => Some(unknown.symbol),
                _ => Some(self.symbol(&val)),
            });
        }
        symbols
    }

    /// For the end of the program's own code. A transform is meant to write to the inputs.
    pub(super) fn note_writes_to_inputs(&mut self) {
        for (part, span) in self.heap.take_late_writes() {
            let written = self.symbol_of_part(part);
            self.note_unread(UnreadKind::LateWrite, &span, Symbol::of("inputs"), written);
        }
    }

    pub(super) fn note_late_writes(&mut self) {
        for callback in std::mem::take(&mut self.passed.notes().handed_over) {
            let now = self.symbols_of_captured_data(&callback.closure);
            let mut changed = Vec::new();
            for (position, symbol) in now.into_iter().enumerate() {
                if callback.captured.get(position) != Some(&symbol) {
                    changed.push(symbol);
                }
            }
            if !changed.is_empty() {
                let subject = Symbol::of("callback");
                self.note_unread(UnreadKind::LateWrite, &callback.span, subject, changed);
            }
        }
    }
}
