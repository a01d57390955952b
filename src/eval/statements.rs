//! Statements, and the ways in which control leaves them.

use std::hash::Hash;

use super::Machine;
use super::branches::{Truth, opposite};
use super::val::{Guard, Literal, Val};
use super::variables::Binding;
use crate::ir::{Case, Expr, Stmt, always_throws};
use crate::model::{Symbol, UnreadKind};

/// Ordered by how far control goes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flow {
    /// The next statement may run. If it only may, an assumption has been left in force.
    Next,
    Continue,
    Break,
    Return,
    /// The program fails, so nothing after it needs to allow for this way.
    Throw,
}

type Body<'b, 'a> = &'b mut dyn FnMut(&mut Machine<'a>) -> Flow;

impl<'a> Machine<'a> {
    /// Runs statements in the current scope.
    pub(super) fn run(&mut self, body: &[Stmt]) -> Flow {
        self.hoist(body);
        let mut flow = Flow::Next;
        for statement in body {
            flow = self.exec(statement);
            // What follows an error that is sure to stop the program is planned as it would be once that is mended.
            if flow != Flow::Next && !(flow == Flow::Throw && self.is_sure_to_run()) {
                break;
            }
        }
        flow
    }

    fn is_sure_to_run(&self) -> bool {
        self.request.starts_at_entry && self.assumptions.is_empty()
    }

    /// For a jump out of the statements around it.
    fn note_exit(&mut self, how: impl Hash) {
        if self.wants_all_resources() {
            let guard = self.assumptions.after(self.frame.assumed_before);
            let exit = Symbol::of((how, self.assumptions.symbol_of(&guard)));
            self.frame.exits.push(exit);
        }
    }

    pub(super) fn block(&mut self, body: &[Stmt]) -> Flow {
        if body.is_empty() {
            Flow::Next
        } else {
            self.in_new_scope(|this| this.run(body))
        }
    }

    pub(super) fn exec(&mut self, statement: &Stmt) -> Flow {
        self.deeper(|this| this.exec_kind(statement))
            .unwrap_or(Flow::Next)
    }

    fn exec_kind(&mut self, statement: &Stmt) -> Flow {
        match statement {
            Stmt::Expr(expr) => {
                let result = self.eval(expr);
                self.note_statement(expr, &result);
            }
            Stmt::Declare(pattern, value) => {
                let val = self.eval(value);
                self.bind(pattern, val, Binding::Declare);
            }
            Stmt::Lazy(..) => {}
            Stmt::Load(load) => self.run_import(load),
            Stmt::If(arms, otherwise) => return self.arms(arms, otherwise),
            Stmt::ForEach(each) => return self.for_each_loop(each),
            Stmt::While(repeat) => return self.while_loop(repeat),
            Stmt::Switch(subject, cases) => return self.switch(subject, cases),
            Stmt::Try(attempt) => return self.attempt(attempt),
            Stmt::Block(body) => return self.block(body),
            Stmt::Return(value) => {
                let val = self.eval(value);
                self.frame
                    .returns
                    .push((self.assumptions.after(self.frame.assumed_before), val));
                self.note_exit("return");
                return Flow::Return;
            }
            Stmt::Throw(error) => {
                self.eval(error);
                self.note_throw("throw");
                if self.is_sure_to_run() {
                    let span = self.span(error.range);
                    self.note_unread(UnreadKind::Throw, &span, Symbol::of("throw"), ());
                }
                return Flow::Throw;
            }
            Stmt::Break => {
                self.frame.breaks += 1;
                self.note_exit("break");
                return Flow::Break;
            }
            Stmt::Continue => return Flow::Continue,
            Stmt::Jump(label) => {
                self.note_exit(label);
                self.frame.jumps += 1;
                return Flow::Continue;
            }
        }
        Flow::Next
    }

    /// Runs `body`, and gives what it leaves assumed because control may have left it early.
    pub(super) fn noting_exits(&mut self, body: impl FnOnce(&mut Self) -> Flow) -> (Flow, Guard) {
        let before = self.assumptions.len();
        (body(self), self.assumptions.after(before))
    }

    fn side(&mut self, literal: Literal, body: Body<'_, 'a>) -> (Flow, Guard) {
        self.assuming(&[literal], |this| this.noting_exits(body))
    }

    pub(super) fn branch(
        &mut self,
        truth: Truth,
        then: Body<'_, 'a>,
        otherwise: Body<'_, 'a>,
    ) -> Flow {
        let literal = match truth {
            Truth::Known(holds) => return if holds { then(self) } else { otherwise(self) },
            Truth::Depends(literal) => literal,
        };
        let (then, stays_in_then) = self.side(literal, then);
        let (otherwise, stays_in_otherwise) = self.side(opposite(literal), otherwise);
        match (then, otherwise) {
            (Flow::Next, Flow::Next | Flow::Throw) | (Flow::Throw, Flow::Next) => {}
            (Flow::Next, _) => self.assumptions.assume(literal, false),
            (_, Flow::Next) => self.assumptions.assume(opposite(literal), false),
            _ => return then.min(otherwise),
        }
        if !stays_in_then.is_empty() || !stays_in_otherwise.is_empty() {
            let conditions = [&stays_in_then[..], &[literal], &stays_in_otherwise].concat();
            self.assume_not_left(&conditions, self.frame.exits.len());
        }
        Flow::Next
    }

    /// `conditions`, and the exits from `first_exit` on, decide whether control has left.
    pub(super) fn assume_not_left(&mut self, conditions: &[Literal], first_exit: usize) {
        let exits = Symbol::of(&self.frame.exits[first_exit..]);
        let stayed = self.fresh(("not left", self.assumptions.symbol_of(conditions), exits));
        self.assumptions.assume(stayed, false);
    }

    fn arms(&mut self, mut arms: &[(Expr, Vec<Stmt>)], otherwise: &[Stmt]) -> Flow {
        while let Some(((written, body), rest)) = arms.split_first() {
            let test = self.eval(written);
            let truth = match self.truth(&test) {
                // A way that ends in an error deploys nothing, so the other is no less certain for it.
                Truth::Depends(fails) if self.wants_all_resources() && always_throws(body) => {
                    self.note_throw(fails);
                    Truth::Known(false)
                }
                Truth::Depends(passes)
                    if self.wants_all_resources()
                        && always_throws(otherwise)
                        && rest.iter().all(|(_, arm)| always_throws(arm)) =>
                {
                    self.note_throw(opposite(passes));
                    Truth::Known(true)
                }
                truth => truth,
            };
            if truth == Truth::Known(false) {
                self.note_skipped(written, body);
            } else if truth == Truth::Known(true) {
                for (test, arm) in rest {
                    self.note_skipped(test, arm);
                }
                self.note_skipped(written, otherwise);
            }
            if truth != Truth::Known(false) {
                let mut others = |this: &mut Self| {
                    this.deeper(|this| this.arms(rest, otherwise))
                        .unwrap_or(Flow::Next)
                };
                return self.branch(truth, &mut |this| this.block(body), &mut others);
            }
            arms = rest;
        }
        self.block(otherwise)
    }

    /// Runs a statement that `break` leaves.
    /// Assumptions made inside end with it, unless the function may have been left too.
    pub(super) fn breakable(&mut self, body: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let first_exit = self.frame.exits.len();
        let (breaks, exits) = (
            self.frame.breaks,
            self.frame.returns.len() + self.frame.jumps,
        );
        let (flow, stays) = self.assuming(&[], |this| this.noting_exits(body));
        let may_have_broken = std::mem::replace(&mut self.frame.breaks, breaks) > breaks;
        if flow >= Flow::Return && !may_have_broken {
            return flow;
        }
        if self.frame.returns.len() + self.frame.jumps > exits {
            self.assume_not_left(&stays, first_exit);
        }
        if flow == Flow::Continue && !may_have_broken {
            flow
        } else {
            Flow::Next
        }
    }

    fn switch(&mut self, subject: &Expr, cases: &[Case]) -> Flow {
        let subject = self.eval(subject);
        self.breakable(|this| this.cases(&subject, cases, 0))
    }

    fn cases(&mut self, subject: &Val, cases: &[Case], first: usize) -> Flow {
        for (index, case) in cases.iter().enumerate().skip(first) {
            let Some(test) = &case.test else { continue };
            let test = self.eval(test);
            let truth = self.equals(subject, &test);
            if truth != Truth::Known(false) {
                let mut others = |this: &mut Self| {
                    this.deeper(|this| this.cases(subject, cases, index + 1))
                        .unwrap_or(Flow::Next)
                };
                return self.branch(
                    truth,
                    &mut |this| this.fall_through(&cases[index..]),
                    &mut others,
                );
            }
        }
        cases
            .iter()
            .position(|case| case.test.is_none())
            .map_or(Flow::Next, |default| self.fall_through(&cases[default..]))
    }

    fn fall_through(&mut self, cases: &[Case]) -> Flow {
        self.in_new_scope(|this| {
            for case in cases {
                let flow = this.run(&case.body);
                if flow != Flow::Next {
                    return flow;
                }
            }
            Flow::Next
        })
    }
}
