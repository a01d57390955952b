//! One round that stands for any number. In a check of edits, what it leaves for the next one is part of its condition.

use indexmap::IndexSet;

use super::Machine;
use super::branches::Truth;
use super::state::{Moment, Round, Slot, Touched, Variable};
use super::val::{Literal, V, Val};
use crate::ir::{Capture, Expr, Outline, Root, Stmt, always_throws};
use crate::model::{Origin, Symbol, UnreadKind};
use crate::source::Span;

impl Machine<'_> {
    /// For code that may run any number of times. `over` stands for what decides how many.
    pub(super) fn repeating<T>(
        &mut self,
        over: Symbol,
        guard: &[Literal],
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.assuming(guard, |this| {
            let start = this.assumptions.now();
            let is_run = this.fresh(("round", over));
            this.assumptions.assume(is_run, true);
            if !this.is_tracking() {
                return body(this);
            }
            let (watch, first_exit) = (this.heap.begin_watch(start), this.frame.exits.len());
            this.rounds.push(Round {
                start,
                ..Round::default()
            });
            let result = body(this);
            let round = this.rounds.pop().unwrap_or_default();
            let touched = this.heap.end_watch(watch);
            let is_carried = |(variable, _): &(Variable, Symbol)| round.carried.contains(variable);
            if !touched.is_empty() || round.writes.iter().any(is_carried) {
                for (span, code) in &round.skipped {
                    this.note_unread(UnreadKind::Branch, span, Symbol::of("branch"), code);
                }
            }
            let left = Symbol::of((
                this.symbol_of_carried(&round, touched),
                &this.frame.exits[first_exit..],
            ));
            this.assumptions.refine(is_run, left);
            for changed in round.changed {
                this.changes.note(changed, left);
            }
            result
        })
    }

    /// For code that `test` rules out in this round.
    pub(super) fn note_skipped(&mut self, test: &Expr, code: &[Stmt]) {
        if self.rounds.is_empty() || self.seeks_chance() || code.is_empty() || always_throws(code) {
            return;
        }
        let file = &self.frame.module.file;
        let outlines = [
            Outline::of_exprs([test], file),
            Outline::of_block(code, file),
        ];
        self.spend(outlines[1].size / 4);
        let code = Symbol::of(
            outlines
                .each_ref()
                .map(|outline| self.symbol_of_code(outline)),
        );
        let span = self.span(test.range);
        if let Some(round) = self.rounds.last_mut() {
            round.skipped.push((span, code));
        }
    }

    fn symbol_of_carried(&mut self, round: &Round, touched: Vec<Touched>) -> Symbol {
        let mut symbol = Symbol::of("carried");
        if !self.has_counterpart() {
            return symbol;
        }
        for (variable, written) in &round.writes {
            if round.carried.contains(variable) {
                symbol = Symbol::of((symbol, written));
            }
        }
        for part in touched.into_iter().collect::<IndexSet<_>>() {
            symbol = Symbol::of((symbol, self.symbol_of_part(part)));
        }
        symbol
    }

    pub(super) fn symbol_of_part(&mut self, part: Touched) -> Symbol {
        let span = self.frame.module.file.start();
        let (name, val) = match part {
            Touched::List(id) => (None, Some(Val::new(V::List(id), &span))),
            Touched::Field(id, name) => {
                let val = self.heap[id]
                    .fields
                    .get(&name)
                    .map(|field| field.val.clone());
                (Some(name), val)
            }
            Touched::Rest(id) => {
                let rest = self.heap[id].rest.clone();
                (None, rest.map(|rest| Val::new(V::Unknown(rest), &span)))
            }
        };
        Symbol::of((name, val.map(|val| self.symbol(&val))))
    }

    /// Gives the value that the present round has surely written.
    pub(super) fn note_read_in_rounds(&mut self, variable: Variable, born: Moment) -> Option<Val> {
        let mut exact = None;
        for index in 0..self.rounds.len() {
            let round = &self.rounds[index];
            if born > round.start {
                continue;
            }
            let holds = |literal: &Literal| self.decide(*literal) == Truth::Known(true);
            match round.latest.get(&variable) {
                Some((guard, val)) if guard.iter().all(holds) => exact = Some(val.clone()),
                _ => {
                    self.rounds[index].carried.insert(variable.clone());
                }
            }
        }
        exact
    }

    pub(super) fn note_write_in_rounds(&mut self, variable: Variable, born: Moment, val: &Val) {
        let symbol = self.symbol(val);
        for round in &mut self.rounds {
            if born <= round.start {
                let (guard, _) = self.assumptions.since(round.start);
                let written = Symbol::of((symbol, self.assumptions.symbol_of(&guard)));
                round.writes.push((variable.clone(), written));
                round.latest.insert(variable.clone(), (guard, val.clone()));
            }
        }
    }

    /// What the code of a round assigns to may hold anything when the round starts. `by` stands for how it came to.
    pub(super) fn forget_carried(&mut self, writes: &[Capture], by: Symbol, span: &Span) {
        let Some(start) = self.rounds.last().map(|round| round.start) else {
            return;
        };
        for write in writes {
            match (&write.root, write.keys.split_last()) {
                (Root::Variable(name), None) => {
                    let Some((scope, Slot::Ready { val, born })) =
                        self.scopes.find(self.frame.scope, name)
                    else {
                        continue;
                    };
                    let (variable, old) = ((scope, name.clone()), val);
                    let is_written = |round: &Round| round.latest.contains_key(&variable);
                    if born > start || self.rounds.last().is_some_and(is_written) {
                        continue;
                    }
                    for round in &mut self.rounds {
                        round.latest.remove(&variable);
                    }
                    let val = self.or_carried(old, by);
                    self.scopes.set(scope, name, Slot::Ready { val, born });
                }
                (root, Some((last, keys))) => {
                    let mut holder = match root {
                        Root::Variable(name) => Some(self.peek(name, span)),
                        Root::This => self
                            .scopes
                            .receiver(self.frame.scope)
                            .map(|receiver| receiver.this.clone()),
                        Root::Import(_) => None,
                    };
                    for key in keys {
                        holder = holder.and_then(|holder| self.own_member(&holder, key));
                    }
                    if let Some(V::Object(id)) = holder.map(|holder| holder.kind)
                        && self.heap[id].born <= start
                        && let Some((position, _, field)) = self.heap[id].fields.get_full(last)
                    {
                        let val = self.or_carried(field.val.clone(), by);
                        self.heap.revise_field(id, position, val);
                    }
                }
                (Root::This | Root::Import(_), None) => {}
            }
        }
    }

    /// Outside the round, the write that may follow takes its place.
    fn or_carried(&mut self, old: Val, by: Symbol) -> Val {
        let symbol = Symbol::of((self.symbol(&old), by));
        let carried = Val::unknown(symbol, Origin::Loop, &old.span);
        self.choose(vec![(symbol, true)], old, carried)
    }
}
