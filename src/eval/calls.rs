//! Evaluates a call's arguments, and finds what it calls.

use super::val::{Entry, V, Val};
use super::{Callee, Machine};
use crate::ir::{Element, Expr, ExprKind};
use crate::model::Origin;
use crate::source::Span;

#[derive(Clone)]
pub struct Args {
    pub entries: Vec<Entry>,
    /// The whole call.
    pub span: Span,
    /// What is called.
    pub callee_span: Span,
}

impl Args {
    pub fn of(vals: impl IntoIterator<Item = Val>, span: &Span) -> Self {
        Self {
            entries: vals.into_iter().map(Entry::certain).collect(),
            span: span.clone(),
            callee_span: span.clone(),
        }
    }

    /// Any number of arguments, none of them known.
    pub fn unknown(any: Val) -> Self {
        Self {
            entries: vec![Entry {
                repeats: true,
                ..Entry::certain(any.clone())
            }],
            ..Self::of([], &any.span)
        }
    }

    pub fn vals(&self) -> impl Iterator<Item = &Val> {
        self.entries.iter().map(|entry| &entry.val)
    }

    pub fn after(&self, skipped: usize) -> Self {
        let certain = self
            .entries
            .iter()
            .take(skipped)
            .take_while(|entry| entry.is_certain())
            .count();
        Self {
            entries: self.entries[certain..].to_vec(),
            ..self.clone()
        }
    }
}

impl Machine<'_> {
    /// After a spread of unknown length, no position is known.
    pub fn arg(&mut self, args: &Args, index: usize) -> Val {
        match args
            .entries
            .iter()
            .take(index + 1)
            .position(|entry| !entry.is_certain())
        {
            None => args.entries.get(index).map_or_else(
                || Val::undefined(&args.span),
                |entry| self.settle(&entry.val),
            ),
            Some(first) => {
                for val in args.vals().skip(first) {
                    self.note_escape(val);
                }
                self.derive(("argument", index), args.vals().skip(first), &args.span)
            }
        }
    }

    pub(super) fn args(&mut self, callee: &Expr, elements: &[Element], span: &Span) -> Args {
        Args {
            entries: self.elements(elements),
            span: span.clone(),
            callee_span: self.span(callee.range),
        }
    }

    pub(super) fn eval_call(&mut self, callee: &Expr, elements: &[Element], span: &Span) -> Val {
        match &callee.kind {
            ExprKind::Super => {
                let args = self.args(callee, elements, span);
                self.call_super(&args)
            }
            ExprKind::Member(parts) => {
                let (receiver, key) = (self.eval(&parts[0]), self.eval(&parts[1]));
                let args = self.args(callee, elements, span);
                match key.as_key() {
                    Some(name) if matches!(parts[0].kind, ExprKind::Super) => {
                        self.call_super_method(&receiver, &name, &args)
                    }
                    Some(name) => {
                        self.run_handlers(&receiver, &name, &args);
                        let result = self.call_method(&receiver, &name, &args);
                        self.note_method_result(&parts[0], &receiver, &name, &result);
                        result
                    }
                    None => {
                        let function = match receiver.kind {
                            // It may be any method.
                            V::Object(id) if self.heap[id].class.is_some() && key.is_opaque() => {
                                self.derive("member", [&key, &receiver], span)
                            }
                            _ => self.member(&receiver, &key, span),
                        };
                        self.call(&function, Some(&receiver), &args)
                    }
                }
            }
            _ => {
                let function = self.eval(callee);
                let args = self.args(callee, elements, span);
                self.call(&function, None, &args)
            }
        }
    }

    /// A promise stands for its value, so nothing else would call what waits for its failure or its end.
    fn run_handlers(&mut self, promise: &Val, method: &str, args: &Args) {
        let handlers = match method {
            "then" if args.entries.len() > 1 => args.after(1),
            "catch" | "finally" if !promise.is_opaque() => args.clone(),
            _ => return,
        };
        let is_run_anyway = method != "then" && matches!(promise.kind, V::Object(_));
        if self.is_tracking() && !is_run_anyway && !self.has_own_method(promise, method) {
            let function = Val::unknown(method, Origin::Expression, &args.span);
            self.unknown_result(&function, &handlers, false);
        }
    }

    pub fn call_method(&mut self, receiver: &Val, name: &str, args: &Args) -> Val {
        if let Some(result) = self
            .runtime()
            .call(self, Callee::Method(receiver, name), args)
        {
            return result;
        }
        self.each(receiver, &mut |this, receiver| {
            this.runtime()
                .call(this, Callee::Method(receiver, name), args)
                .unwrap_or_else(|| {
                    let function = this.field(receiver, name);
                    match (&function.kind, &receiver.kind) {
                        // Inherited from the language, such as `toString`.
                        (V::Undefined, V::Object(_)) => {
                            let result = this.call_unknown_method(receiver, name, args);
                            if this.is_tracking() {
                                let call = this.symbol(&result);
                                this.note_unread_call(&function, Some(name), args, call);
                            }
                            result
                        }
                        _ => this.call_named(&function, Some(receiver), Some(name), args),
                    }
                })
        })
    }

    pub fn call(&mut self, function: &Val, this: Option<&Val>, args: &Args) -> Val {
        self.call_named(function, this, None, args)
    }

    fn call_named(
        &mut self,
        function: &Val,
        this: Option<&Val>,
        method: Option<&str>,
        args: &Args,
    ) -> Val {
        self.each(function, &mut |machine, function| match &function.kind {
            V::Function(closure) => machine.call_closure(closure, this, args, &mut |_| {}),
            V::Class(_) if machine.semantics().calls_construct => machine.construct(function, args),
            V::External(external) => {
                let known =
                    machine
                        .runtime()
                        .call(machine, Callee::Function(function, external), args);
                known.unwrap_or_else(|| machine.call_unknown(function, args, !external.is_in_sdk()))
            }
            V::Missing | V::Undefined | V::Null => Val::undefined(&args.span),
            // A method of a resource, such as `registerOutputs`, changes none of its arguments.
            V::Reference(_) => machine.pass_over(function, method, args, false),
            // A method of an instance that is not followed sees the fields that the program gave it.
            V::Unknown(_)
                if machine.is_tracking()
                    && this.is_some_and(|this| matches!(this.kind, V::Object(_))) =>
            {
                let bound = machine.derive("bound", [function].into_iter().chain(this), &args.span);
                machine.pass_over(&bound, method, args, true)
            }
            _ => machine.pass_over(function, method, args, true),
        })
    }

    pub fn call_with(
        &mut self,
        function: &Val,
        vals: impl IntoIterator<Item = Val>,
        span: &Span,
    ) -> Val {
        self.call(function, None, &Args::of(vals, span))
    }
}
