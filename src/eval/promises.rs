//! A promise stands for its value, so what waits for its failure or its end needs a look of its own.

use super::val::{V, Val};
use super::{Args, Machine};
use crate::ir::always_throws;
use crate::model::{Origin, Symbol, UnreadKind};

impl Machine<'_> {
    /// `first_throw` is how many errors had been noted before the promise was made.
    pub(super) fn run_handlers(
        &mut self,
        promise: &Val,
        method: &str,
        args: &Args,
        first_throw: usize,
    ) {
        let handlers = match method {
            "then" if args.entries.len() > 1 => args.after(1),
            "catch" | "finally" => args.clone(),
            "allSettled" => return self.note_swallowed(args, first_throw),
            _ => return,
        };
        if !self.is_tracking() || self.has_own_method(promise, method) {
            return;
        }
        if method != "finally" {
            self.note_swallowed(&handlers, first_throw);
        }
        let is_run_anyway =
            method != "then" && (promise.is_opaque() || matches!(promise.kind, V::Object(_)));
        if !is_run_anyway {
            let function = Val::unknown(method, Origin::Expression, &args.span);
            self.unknown_result(&function, &handlers, false);
        }
    }

    /// A way that ends in an error is taken to deploy nothing, which is wrong if the program then goes on.
    fn note_swallowed(&mut self, handlers: &Args, first_throw: usize) {
        let Some(handler) = handlers.vals().next() else {
            return;
        };
        let fails =
            matches!(&handler.kind, V::Function(closure) if always_throws(&closure.function.body));
        let throws = &self.passed.notes().throws[first_throw..];
        if !fails && !throws.is_empty() {
            let throws = Symbol::of(throws);
            self.note_unread(
                UnreadKind::Swallowed,
                &handler.span,
                Symbol::of("handler"),
                throws,
            );
        }
    }
}
