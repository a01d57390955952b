//! Calls: of the program's own functions, which are evaluated at each call, and of code that is not followed.

use std::hash::Hash;
use std::rc::Rc;

use super::metering::over_budget;
use super::state::{MAX_CALL_DEPTH, MAX_RECURSION};
use super::statements::Flow;
use super::val::{Closure, Entry, V, Val};
use super::variables::Binding;
use super::{Callee, Machine};
use crate::eval::passes::demand;
use crate::eval::state::Receiver;
use crate::ir::{Element, Expr, ExprKind};
use crate::model::Unknown;
use crate::model::{Origin, Reason};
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
                    Some(name) => self.call_method(&receiver, &name, &args),
                    None => {
                        let function = self.member(&receiver, &key, span);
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

    pub(super) fn call_method(&mut self, receiver: &Val, name: &str, args: &Args) -> Val {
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
                            this.call_unknown_method(receiver, name, args)
                        }
                        _ => this.call(&function, Some(receiver), args),
                    }
                })
        })
    }

    pub fn call(&mut self, function: &Val, this: Option<&Val>, args: &Args) -> Val {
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
            V::Reference(_) => machine.call_unknown(function, args, false),
            _ => machine.call_unknown(function, args, true),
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

    /// For a method that leaves its receiver and its arguments as they are.
    pub(super) fn call_unknown_method(
        &mut self,
        receiver: &Val,
        method: impl Hash,
        args: &Args,
    ) -> Val {
        let function = self.derive(method, [receiver], &args.span);
        self.call_unknown(&function, args, false)
    }

    /// Code that is not followed may call any function that it is given, any number of times.
    pub fn call_unknown(&mut self, function: &Val, args: &Args, may_change_arguments: bool) -> Val {
        let result = self.derive(
            "call",
            std::iter::once(function).chain(args.vals()),
            &args.span,
        );
        let (callee, call) = (self.symbol(function), self.symbol(&result));
        let keywords = args
            .vals()
            .last()
            .map(|last| self.read_keywords(last))
            .unwrap_or_default();
        for val in args.vals().chain(
            keywords
                .iter()
                .filter(|val| matches!(val.kind, V::Function(_))),
        ) {
            if matches!(val.kind, V::Function(_)) {
                let data = args
                    .vals()
                    .filter(|val| !matches!(val.kind, V::Function(_)));
                let any = Args::unknown(self.derive(
                    "callback",
                    std::iter::once(function).chain(data),
                    &args.span,
                ));
                let returned = self.repeating(callee, &[], |this| this.call(val, None, &any));
                self.note_escape(&returned);
            } else if may_change_arguments {
                self.clobber(val, call);
            } else {
                self.note_escape(val);
            }
        }
        result
    }

    /// `prologue` runs once the parameters are bound.
    pub(super) fn call_closure(
        &mut self,
        closure: &Rc<Closure>,
        this: Option<&Val>,
        args: &Args,
        prologue: &mut dyn FnMut(&mut Self),
    ) -> Val {
        if !demand::is_side_call(self, closure, args) {
            self.budget.promote_side_call();
            return self.enter(closure, this, args, prologue);
        }
        if !self.demand.is_long_call(&closure.function)
            && let Some(result) =
                self.as_side_call(|inner| inner.enter(closure, this, args, prologue))
        {
            return result;
        }
        self.demand.note_long_call(&closure.function);
        let result = self.give_up(closure, this, args);
        if let Some(Val {
            kind: V::Object(id),
            ..
        }) = closure.this.as_ref().or(this)
        {
            let unknown = self.as_unknown(&result);
            self.open(*id, unknown);
        }
        result
    }

    /// Treats a call as one of code that is not followed.
    fn give_up(&mut self, closure: &Rc<Closure>, this: Option<&Val>, args: &Args) -> Val {
        let result = self.result_of(closure, this, args);
        let unknown = Unknown {
            symbol: self.symbol(&result),
            origin: Origin::OverBudget,
        };
        for val in args.vals() {
            self.clobber(val, unknown.symbol);
        }
        Val::new(V::Unknown(unknown), &args.span)
    }

    /// An unknown that stands for whatever a call of the program's own function gives.
    fn result_of(&mut self, closure: &Rc<Closure>, this: Option<&Val>, args: &Args) -> Val {
        let bound = Closure {
            this: closure.this.as_ref().or(this).cloned(),
            ..Closure::clone(closure)
        };
        let function = self.symbol(&Val::new(V::Function(Rc::new(bound)), &args.span));
        self.derive(("result", function), args.vals(), &args.span)
    }

    fn enter(
        &mut self,
        closure: &Rc<Closure>,
        this: Option<&Val>,
        args: &Args,
        prologue: &mut dyn FnMut(&mut Self),
    ) -> Val {
        let function = &closure.function;
        // Recursion into a value that is not known shows nothing that the round before it did not.
        if !args.entries.is_empty()
            && args.vals().all(Val::is_opaque)
            && self.callers.contains(&args.callee_span)
        {
            return self.result_of(closure, this, args);
        }
        if self.callers.len() >= MAX_CALL_DEPTH
            || self
                .callers
                .iter()
                .filter(|caller| **caller == args.callee_span)
                .count()
                >= MAX_RECURSION
        {
            if !demand::is_side_call(self, closure, args) {
                self.registry
                    .leave_unchecked(&args.callee_span, Reason::CallsTooDeep);
            }
            return self.give_up(closure, this, args);
        }
        self.sweep.note_call(function);
        let scope = self.new_scope(Some(closure.scope));
        if !function.is_arrow {
            let unbound = || Val::unknown("this", Origin::This, &args.span);
            let this = closure
                .this
                .as_ref()
                .or(this)
                .cloned()
                .unwrap_or_else(unbound);
            self.scopes.set_receiver(
                scope,
                Receiver {
                    this,
                    home: closure.home.clone(),
                },
            );
        }
        self.callers.push(args.callee_span.clone());
        let (flow, mut returns) = self.in_frame(&closure.module, scope, |this| {
            let flow = this.deeper(|this| {
                this.bind_parameters(closure, args);
                prologue(this);
                this.run(&function.body)
            });
            (flow, std::mem::take(&mut this.frame.returns))
        });
        self.callers.pop();
        let flow = match flow {
            Some(flow) if self.spend(0) => flow,
            _ => return over_budget(&args.span),
        };
        let last = if flow == Flow::Next {
            None
        } else {
            returns.pop()
        };
        let fallback = match (last, flow) {
            (Some((_, val)), _) => val,
            (None, Flow::Throw) => Val::unknown("throws", Origin::Throw, &args.span),
            (None, _) => Val::undefined(&args.span),
        };
        let result = returns
            .into_iter()
            .rev()
            .fold(fallback, |later, (when, val)| self.choose(when, val, later));
        if function.has_opaque_result {
            return self.result_of(closure, this, args);
        }
        if function.decorators.is_empty() || !self.is_comparing() {
            return result;
        }
        let decorated = self.result_of(closure, this, args);
        let is_kept = self.decide_by(&decorated);
        self.either(is_kept, |_| result, |_| decorated)
    }

    fn bind_parameters(&mut self, closure: &Closure, args: &Args) {
        let function = &closure.function;
        for name in &function.locals {
            self.declare(name, Val::undefined(&args.span));
        }
        let others = match &function.keywords {
            Some(keywords) => self.bind_by_name(function, keywords, args),
            None => {
                for (index, parameter) in function.parameters.iter().enumerate() {
                    let val = self.arg(args, index);
                    self.bind(parameter, val, Binding::Declare);
                }
                args.after(function.parameters.len())
            }
        };
        if let Some(rest) = &function.rest {
            let others = self.new_list(others.entries, false, &args.span);
            self.bind(rest, others, Binding::Declare);
        }
    }
}
