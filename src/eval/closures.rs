//! Runs one of the program's own functions, anew at each call.

use std::rc::Rc;

use super::Args;
use super::Machine;
use super::metering::over_budget;
use super::statements::Flow;
use super::val::{Closure, V, Val};
use super::variables::Binding;
use crate::eval::passes::sweep::address;
use crate::eval::passes::{costly, demand, repeats};
use crate::eval::state::Receiver;
use crate::model::Unknown;
use crate::model::{Origin, Reason, Symbol, UnreadKind};
use crate::source::Span;

impl Machine<'_> {
    /// `prologue` runs once the parameters are bound.
    pub(super) fn call_closure(
        &mut self,
        closure: &Rc<Closure>,
        this: Option<&Val>,
        args: &Args,
        prologue: &mut dyn FnMut(&mut Self),
    ) -> Val {
        if closure.function.is_generator {
            self.note_handed_over(&Val::new(
                V::Function(Rc::clone(closure)),
                &args.callee_span,
            ));
            return self.generator(&args.span, |inner| {
                inner.call_at_once(closure, this, args, prologue)
            });
        }
        self.call_at_once(closure, this, args, prologue)
    }

    fn call_at_once(
        &mut self,
        closure: &Rc<Closure>,
        this: Option<&Val>,
        args: &Args,
        prologue: &mut dyn FnMut(&mut Self),
    ) -> Val {
        if !demand::is_side_call(self, closure, args) {
            self.budget.promote_side_call();
            if closure.function.is_cached {
                return self.call_cached(closure, args, |inner| {
                    inner.enter(closure, this, args, prologue)
                });
            }
            if self.wants_all_resources() {
                let result = costly::unless_costly(self, (closure, args), |inner| {
                    inner.enter(closure, this, args, prologue)
                });
                return result.unwrap_or_else(|| {
                    costly::leave_unread(self, args, |inner| inner.leave_out(closure, this, args))
                });
            }
            let result = repeats::unless_repeated(self, (closure, this, args), |inner| {
                inner.enter(closure, this, args, prologue)
            });
            return result.unwrap_or_else(|| self.leave_out(closure, this, args));
        }
        if !self.demand.is_long_call(&closure.function)
            && let Some(result) =
                self.as_side_call(|inner| inner.enter(closure, this, args, prologue))
        {
            return result;
        }
        self.demand.note_long_call(&closure.function);
        self.leave_out(closure, this, args)
    }

    /// For a call that is not worth following. It may change its receiver too.
    fn leave_out(&mut self, closure: &Rc<Closure>, this: Option<&Val>, args: &Args) -> Val {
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
        let likeness = self.likeness_of_call(closure, args);
        if self.shows_nothing_new(args, likeness) {
            let result = self.result_of(closure, this, args);
            self.note_recursion(closure, &args.callee_span, &result);
            return result;
        }
        if self.is_too_deep(closure, args) {
            let is_listed = !self.is_tracking() && !demand::is_side_call(self, closure, args);
            if is_listed {
                self.registry
                    .leave_unchecked(&args.callee_span, Reason::CallsTooDeep);
            }
            let result = self.give_up(closure, this, args);
            let call = self.symbol(&result);
            self.note_unread(
                UnreadKind::Call,
                &args.callee_span,
                Symbol::of("deep"),
                call,
            );
            return result;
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
        self.note_entered(closure);
        let outer_unknown_calls = self.unknown_calls.len();
        self.unknown_calls.extend(likeness);
        let (flow, mut returns) = self.in_frame(&closure.module, scope, |this| {
            let flow = this.deeper(|this| {
                this.forget_carried_by(closure, &args.span);
                this.bind_parameters(closure, args);
                prologue(this);
                this.run(&function.body)
            });
            (flow, std::mem::take(&mut this.frame.returns))
        });
        self.callers.pop();
        self.entered.pop();
        self.unknown_calls.truncate(outer_unknown_calls);
        self.close_scope(scope);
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
        if function.decorators.is_empty()
            || !self.wants_all_resources()
            || self.passed.has_applied_decorators(address(function))
        {
            return result;
        }
        let decorated = self.result_of(closure, this, args);
        let is_kept = self.decide_by(&decorated);
        self.either(is_kept, |_| result, |_| decorated)
    }

    /// For a function that is called in a round which stands for many.
    fn forget_carried_by(&mut self, closure: &Closure, span: &Span) {
        if self.rounds.is_empty() {
            return;
        }
        let outline = closure.function.outline(&closure.module.file);
        if !outline.writes.is_empty() {
            let mut code = outline.symbol;
            for val in self.captured_by(closure) {
                code = Symbol::of((code, self.symbol(&val)));
            }
            self.forget_carried(&outline.writes, code, span);
        }
    }

    fn bind_parameters(&mut self, closure: &Closure, args: &Args) {
        let function = &closure.function;
        if let Some(name) = &function.all_arguments {
            let all = self.new_list(args.entries.clone(), false, &args.span);
            self.declare(name, all);
        }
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
