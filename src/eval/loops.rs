//! Loops: unrolled while their rounds are known, and then one round that stands for the rest.

use super::Machine;
use super::branches::Truth;
use super::metering::over_budget;
use super::state::{EDIT_LOOP_ROUNDS, MAX_DOUBTFUL_ROUNDS, MAX_LOOP_ROUNDS};
use super::statements::Flow;
use super::val::{Entry, Val};
use super::variables::Binding;
use crate::ir::{ExprKind, ForEach, Outline, Stmt, While};
use crate::model::{Origin, Symbol};

impl Machine<'_> {
    /// Runs one round of a loop whose code is `code`. `Some` ends the loop.
    fn round(
        &mut self,
        entry: &Entry,
        code: &[Stmt],
        body: impl FnOnce(&mut Self, Val) -> Flow,
    ) -> Option<Flow> {
        let exits = |this: &Self| this.frame.breaks + this.frame.jumps + this.frame.returns.len();
        let (before, first_exit) = (exits(self), self.frame.exits.len());
        let (flow, stays) = self.with_entry(entry, |this, val| {
            if entry.repeats && this.is_tracking() {
                let outline = Outline::of_block(code, &this.frame.module.file);
                this.spend(outline.size / 4);
                this.forget_carried(&outline.writes, Symbol::of("loop"), &val.span);
            }
            this.noting_exits(|this| this.in_new_scope(|this| body(this, val)))
        });
        if flow >= Flow::Break && entry.is_certain() && stays.is_empty() {
            return Some(flow);
        }
        if exits(self) > before {
            self.assume_not_left(&[&entry.when[..], &stays].concat(), first_exit);
        }
        None
    }

    pub(super) fn for_each_loop(&mut self, each: &ForEach) -> Flow {
        let mut collection = self.eval(&each.collection);
        if each.over_keys {
            collection = self.pair_parts(&collection, 0, &collection.span.clone());
        }
        let was_waiting = self.is_waiting(&collection);
        let entries = self.entries_to_visit(&collection);

        let (assumed, first_exit) = (self.assumptions.len(), self.frame.exits.len());
        let mut is_target_kept = each.keeps_target && self.wants_all_resources();
        let flow = self.breakable(|this| {
            let round = |entry: &Entry| {
                this.round(entry, &each.body, |this, val| {
                    is_target_kept &= this.assumptions.len() == assumed;
                    if is_target_kept {
                        this.bind(&each.target, val, Binding::Assign);
                    } else {
                        this.bind(&each.target, val, Binding::Declare);
                    }
                    this.run(&each.body)
                })
            };
            entries.iter().find_map(round).unwrap_or(Flow::Next)
        });
        if self.frame.exits.len() > first_exit {
            self.note_loop_left(&collection, was_waiting, &each.body);
        }
        if each.keeps_target && !is_target_kept && flow == Flow::Next {
            let mut names = Vec::new();
            each.target.names(&mut names);
            let over = Symbol::of((self.symbol(&collection), &self.frame.exits[first_exit..]));
            for (position, name) in names.iter().enumerate() {
                self.assign(
                    name,
                    Val::unknown((over, position), Origin::Expression, &collection.span),
                );
            }
        }
        flow
    }

    pub(super) fn while_loop(&mut self, repeat: &While) -> Flow {
        // Only an exit ends a loop with a constant test, so once one is in doubt no later round tells more.
        let is_endless = matches!(repeat.test.kind, ExprKind::Scalar(_));
        let limit = if self.wants_all_resources()
            && (!is_endless || repeat.body.iter().any(Stmt::may_leave))
        {
            EDIT_LOOP_ROUNDS
        } else {
            MAX_LOOP_ROUNDS
        };
        let most_doubtful = if is_endless { 1 } else { MAX_DOUBTFUL_ROUNDS };
        self.breakable(|this| {
            let assumed = this.assumptions.len();
            for count in 0.. {
                let test = if count == 0 && repeat.starts_untested {
                    Val::bool(true, &this.span(repeat.test.range))
                } else {
                    this.eval(&repeat.test)
                };
                let truth = this.truth(&test);
                if truth == Truth::Known(false) {
                    break;
                }
                let repeats = truth != Truth::Known(true)
                    || count == limit
                    || this.assumptions.len() >= assumed + most_doubtful;
                // How many rounds remain is then not seen at all.
                let test = if count == limit {
                    over_budget(&test.span)
                } else if repeats && this.wants_all_resources() {
                    this.with_later_tests(&test, repeat)
                } else {
                    test
                };
                let step = |this: &mut Self| {
                    if let Some(step) = &repeat.step {
                        this.eval(step);
                    }
                };
                let entry = Entry {
                    repeats,
                    ..Entry::certain(test)
                };
                let ended = this.round(&entry, &repeat.body, |this, _| {
                    // A round that stands for all the remaining ones must not see the counter of the first.
                    if repeats {
                        this.step_to_any_round(repeat);
                    }
                    this.run(&repeat.body)
                });
                match ended {
                    Some(flow) => return flow,
                    None if repeats => break,
                    None => step(this),
                }
            }
            Flow::Next
        })
    }

    fn step_to_any_round(&mut self, repeat: &While) {
        if self.is_tracking() {
            let file = &self.frame.module.file;
            let outline = Outline::of_exprs(repeat.step.iter().chain([&repeat.test]), file);
            let span = self.span(repeat.test.range);
            self.forget_carried(&outline.writes, outline.symbol, &span);
            // The test reads what the round before left.
            self.eval(&repeat.test);
        }
        if let Some(step) = &repeat.step {
            self.eval(step);
        }
    }

    /// How many rounds remain depends on the step, and on parts of the test that decide nothing yet.
    fn with_later_tests(&mut self, test: &Val, repeat: &While) -> Val {
        let parts = repeat.step.iter().chain([&repeat.test]);
        let code = self.symbol_of_code(&Outline::of_exprs(parts, &self.frame.module.file));
        Val::unknown((self.symbol(test), code), Origin::Expression, &test.span)
    }
}
