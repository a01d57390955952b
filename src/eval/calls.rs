//! Evaluates a call's arguments, and finds what it calls.

use super::val::{Entry, V, Val};
use super::{Callee, Machine};
use crate::ir::{Element, Expr, ExprKind};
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
        self.with_entries(&self.entries[certain..])
    }

    pub(super) fn with_entries(&self, entries: &[Entry]) -> Self {
        Self {
            entries: entries.to_vec(),
            span: self.span.clone(),
            callee_span: self.callee_span.clone(),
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
                // A promise that is kept in a variable may be from any earlier call.
                let is_made_here = matches!(parts[0].kind, ExprKind::Call(..));
                let first_throw = if is_made_here {
                    self.passed.notes().throws.len()
                } else {
                    0
                };
                let (receiver, key) = (self.eval(&parts[0]), self.eval(&parts[1]));
                let args = self.args(callee, elements, span);
                if let Some(name) = key.as_str() {
                    self.run_handlers(&receiver, name, &args, first_throw);
                }
                self.call_member(&parts[0], (&receiver, &key), &args)
            }
            _ => {
                let function = self.eval(callee);
                let args = self.args(callee, elements, span);
                self.call(&function, None, &args)
            }
        }
    }

    /// `place` is what gave the receiver.
    fn call_member(&mut self, place: &Expr, (receiver, key): (&Val, &Val), args: &Args) -> Val {
        match key.as_key() {
            Some(name) if matches!(place.kind, ExprKind::Super) => {
                self.call_super_method(receiver, &name, args)
            }
            Some(name) => {
                let result = self.call_method(receiver, &name, args);
                self.note_method_result(place, receiver, &name, &result);
                result
            }
            None => {
                let function = match receiver.kind {
                    // It may be any method.
                    V::Object(id) if self.heap[id].class.is_some() && key.is_opaque() => {
                        self.derive("member", [key, receiver], &args.span)
                    }
                    _ => self.member(receiver, key, &args.span),
                };
                self.call(&function, Some(receiver), args)
            }
        }
    }

    pub(super) fn optional_call(&mut self, call: &Expr, span: &Span) -> Val {
        let ExprKind::Call(callee, elements) = &call.kind else {
            return self.eval(call);
        };
        let left_out = |_: &mut Self| Val::undefined(span);
        let ExprKind::Member(parts) = &callee.kind else {
            let function = self.eval(callee);
            let is_unset = self.is_nullish(&function);
            return self.either(is_unset, left_out, |this| {
                let args = this.args(callee, elements, span);
                this.call(&this.settle(&function), None, &args)
            });
        };
        let (receiver, key) = (self.eval(&parts[0]), self.eval(&parts[1]));
        let method = self.each(
            &receiver,
            &mut |this, leaf| match (&leaf.kind, key.as_str()) {
                // Any other method of an object may be one of the language.
                (V::Object(id), Some(name)) if this.heap[*id].fields.contains_key(name) => {
                    this.field(leaf, name)
                }
                _ => leaf.clone(),
            },
        );
        let is_unset = self.is_nullish(&method);
        self.either(is_unset, left_out, |this| {
            let args = this.args(callee, elements, span);
            this.call_member(&parts[0], (&this.settle(&receiver), &key), &args)
        })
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
