//! Statements, and the ways in which control leaves them.

use super::Machine;
use super::branches::{Truth, opposite};
use super::metering::over_budget;
use super::state::MAX_LOOP_ROUNDS;
use super::val::{Entry, Guard, Literal, Val};
use super::variables::Binding;
use crate::ir::{Case, Expr, ForEach, Outline, Stmt, Try, While};
use crate::model::Origin;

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
        for statement in body {
            let flow = self.exec(statement);
            if flow != Flow::Next {
                return flow;
            }
        }
        Flow::Next
    }

    fn block(&mut self, body: &[Stmt]) -> Flow {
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
                return Flow::Return;
            }
            Stmt::Throw(error) => {
                self.eval(error);
                return Flow::Throw;
            }
            Stmt::Break => {
                self.frame.breaks += 1;
                return Flow::Break;
            }
            Stmt::Continue => return Flow::Continue,
            Stmt::Jump(_) => {
                self.frame.jumps += 1;
                return Flow::Continue;
            }
        }
        Flow::Next
    }

    fn attempt(&mut self, attempt: &Try) -> Flow {
        let succeeds = if attempt.handler.is_empty() {
            Truth::Known(true)
        } else if self.is_comparing() {
            // An edit to any part of the body may change whether it throws.
            let code = self.symbol_of_code(attempt.outline(&self.frame.module.file));
            Truth::Depends(self.fresh(("try", code)))
        } else {
            Truth::Depends(self.fresh("try"))
        };
        let flow = self.branch(
            succeeds,
            &mut |this| this.block(&attempt.body),
            &mut |this| this.block(&attempt.handler),
        );
        flow.max(self.block(&attempt.finalizer))
    }

    /// Runs `body`, and gives what it leaves assumed because control may have left it early.
    fn noting_exits(&mut self, body: impl FnOnce(&mut Self) -> Flow) -> (Flow, Guard) {
        let before = self.assumptions.len();
        (body(self), self.assumptions.after(before))
    }

    fn side(&mut self, literal: Literal, body: Body<'_, 'a>) -> (Flow, Guard) {
        self.assuming(&[literal], |this| this.noting_exits(body))
    }

    fn branch(&mut self, truth: Truth, then: Body<'_, 'a>, otherwise: Body<'_, 'a>) -> Flow {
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
            self.assume_not_left(&[&stays_in_then[..], &[literal], &stays_in_otherwise].concat());
        }
        Flow::Next
    }

    /// `conditions` are those that decide whether control has left.
    fn assume_not_left(&mut self, conditions: &[Literal]) {
        let stayed = self.fresh(("not left", self.assumptions.symbol_of(conditions)));
        self.assumptions.assume(stayed, false);
    }

    fn arms(&mut self, mut arms: &[(Expr, Vec<Stmt>)], otherwise: &[Stmt]) -> Flow {
        while let Some(((test, body), rest)) = arms.split_first() {
            let test = self.eval(test);
            let truth = self.truth(&test);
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
    fn breakable(&mut self, body: impl FnOnce(&mut Self) -> Flow) -> Flow {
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
            self.assume_not_left(&stays);
        }
        if flow == Flow::Continue && !may_have_broken {
            flow
        } else {
            Flow::Next
        }
    }

    /// Runs one round of a loop. `Some` ends the loop.
    fn round(&mut self, entry: &Entry, body: impl FnOnce(&mut Self, Val) -> Flow) -> Option<Flow> {
        let exits = |this: &Self| this.frame.breaks + this.frame.jumps + this.frame.returns.len();
        let before = exits(self);
        let (flow, stays) = self.with_entry(entry, |this, val| {
            this.noting_exits(|this| this.in_new_scope(|this| body(this, val)))
        });
        if flow >= Flow::Break && entry.is_certain() && stays.is_empty() {
            return Some(flow);
        }
        if exits(self) > before {
            self.assume_not_left(&[&entry.when[..], &stays].concat());
        }
        None
    }

    fn for_each_loop(&mut self, each: &ForEach) -> Flow {
        let mut collection = self.eval(&each.collection);
        if each.over_keys {
            collection = self.pair_parts(&collection, 0, &collection.span.clone());
        }
        let entries = self.entries(&collection);
        let flow = self.breakable(|this| {
            let round = |entry: &Entry| {
                this.round(entry, |this, val| {
                    this.bind(&each.target, val, Binding::Declare);
                    this.run(&each.body)
                })
            };
            entries.iter().find_map(round).unwrap_or(Flow::Next)
        });
        if each.keeps_target && flow == Flow::Next {
            let mut names = Vec::new();
            each.target.names(&mut names);
            let over = self.symbol(&collection);
            for (position, name) in names.iter().enumerate() {
                self.assign(
                    name,
                    Val::unknown((over, position), Origin::Expression, &collection.span),
                );
            }
        }
        flow
    }

    fn while_loop(&mut self, repeat: &While) -> Flow {
        self.breakable(|this| {
            for count in 0.. {
                let test = this.eval(&repeat.test);
                let truth = this.truth(&test);
                if truth == Truth::Known(false) {
                    break;
                }
                let is_past_limit = count == MAX_LOOP_ROUNDS;
                let repeats = truth != Truth::Known(true) || is_past_limit;
                // How many rounds remain is then not seen at all.
                let test = if is_past_limit {
                    over_budget(&test.span)
                } else if repeats
                    && this.is_comparing()
                    && let Some(step) = &repeat.step
                {
                    this.with_step(&test, step)
                } else {
                    test
                };
                let step = |this: &mut Self| {
                    if let Some(step) = &repeat.step {
                        this.eval(step);
                    }
                };
                let ended = this.round(
                    &Entry {
                        repeats,
                        ..Entry::certain(test)
                    },
                    |this, _| {
                        // A round that stands for all the remaining ones must not see the counter of the first.
                        if repeats {
                            step(this);
                        }
                        this.run(&repeat.body)
                    },
                );
                match ended {
                    Some(flow) => return flow,
                    None if repeats => break,
                    None => step(this),
                }
            }
            Flow::Next
        })
    }

    /// A loop's step decides how many rounds remain as much as its test does.
    fn with_step(&mut self, test: &Val, step: &Expr) -> Val {
        let step = self.symbol_of_code(&Outline::of_expr(step, &self.frame.module.file));
        Val::unknown((self.symbol(test), step), Origin::Expression, &test.span)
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
