//! `try`. In a check of edits, code in its body is as certain as all that may throw before it.

use std::hash::Hash;

use super::Machine;
use super::branches::Truth;
use super::statements::Flow;
use super::val::{V, Val};
use crate::ir::{Expr, ExprKind, Outline, Try, always_throws};
use crate::model::Symbol;

impl Machine<'_> {
    pub(super) fn attempt(&mut self, attempt: &Try) -> Flow {
        let (first_return, assumed) = (self.frame.returns.len(), self.assumptions.len());
        let is_rethrown = self.wants_all_resources() && always_throws(&attempt.handler);
        let flow = if attempt.handler.is_empty() || is_rethrown {
            self.block(&attempt.body)
        } else if self.wants_all_resources() {
            self.compared_attempt(attempt)
        } else {
            let succeeds = Truth::Depends(self.fresh("try"));
            self.branch(
                succeeds,
                &mut |this| this.block(&attempt.body),
                &mut |this| this.block(&attempt.handler),
            )
        };
        if attempt.finalizer.is_empty() {
            return flow;
        }
        // It also runs where the body has returned, and then has the last word.
        let (stays, earlier) = (
            self.assumptions.suspend_after(assumed),
            self.frame.returns.len(),
        );
        let last = self.block(&attempt.finalizer);
        self.frame.returns[first_return..].rotate_left(earlier - first_return);
        self.assumptions.resume(stays);
        if last == Flow::Return {
            last
        } else {
            flow.max(last)
        }
    }

    /// For an error that the program raises itself, if `when` holds.
    pub(super) fn note_throw(&mut self, when: impl Hash) {
        self.note_risk(&when);
        if self.has_counterpart() {
            let guard = self.assumptions.symbol_of(&self.assumptions.after(0));
            self.passed.notes().throws.push(Symbol::of((when, guard)));
        }
    }

    fn compared_attempt(&mut self, attempt: &Try) -> Flow {
        // What a variable holds afterwards depends on where the body stops, and so on all its code.
        let file = &self.frame.module.file;
        let (code, caught) = (
            attempt.outline(file),
            Outline::of_exprs(&attempt.caught, file),
        );
        let (code, caught) = (self.symbol_of_code(code), self.symbol_of_code(&caught));
        let succeeds = self.fresh(("try", code));
        let mut body = |this: &mut Self| {
            this.passed.begin_attempt(succeeds.0);
            let flow = this.block(&attempt.body);
            if this.passed.risks_of(succeeds.0).flatten().is_some() {
                this.passed.note_risk(caught);
            }
            this.passed.end_attempt();
            flow
        };
        let mut handler = |this: &mut Self| match this.passed.risks_of(succeeds.0).flatten() {
            Some(_) => this.block(&attempt.handler),
            // Nothing leads here.
            None => Flow::Throw,
        };
        self.branch(Truth::Depends(succeeds), &mut body, &mut handler)
    }

    /// For something that may throw.
    pub(super) fn note_risk(&mut self, what: impl Hash) {
        if self.passed.is_attempting() {
            let mut guard = self.assumptions.after(0);
            guard.retain(|(condition, _)| self.passed.risks_of(*condition).is_none());
            let risk = Symbol::of((what, self.assumptions.symbol_of(&guard)));
            self.passed.note_risk(risk);
        }
    }

    /// An operation that gives a known value did not throw, and neither does naming a part of the SDK.
    pub(super) fn note_outcome(&mut self, expr: &Expr, result: &Val) {
        let is_operation = !matches!(
            expr.kind,
            ExprKind::Name(_)
                | ExprKind::This
                | ExprKind::Assign(..)
                | ExprKind::Template(_)
                | ExprKind::Import(_)
        );
        if !is_operation {
            return;
        }
        match (&result.kind, &expr.kind) {
            (V::External(external), _) if external.is_in_sdk() => {}
            (V::Unknown(_) | V::External(_) | V::Secret(_) | V::Choice(_), _) => {
                let symbol = self.symbol(result);
                if !self.passed.is_log(symbol) {
                    self.note_risk(symbol);
                }
            }
            (V::Missing | V::Undefined, ExprKind::Member(parts)) => {
                self.note_risk(("missing", parts[1].as_str()));
            }
            (V::Missing | V::Undefined, ExprKind::Intrinsic(..)) => self.note_risk("missing"),
            _ => {}
        }
    }
}
