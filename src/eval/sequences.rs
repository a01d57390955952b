//! Generators and iterators. Their entries are evaluated at once, but really made only as far as something asks for them.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Machine;
use super::state::ListId;
use super::val::{V, Val};
use crate::ir::{Expr, Outline, Stmt};
use crate::model::{Symbol, UnreadKind};
use crate::source::Span;

#[derive(Default)]
pub struct Sequences {
    /// Those that do something as their entries are made, and that nothing has gone through yet.
    waiting: BTreeMap<Span, Val>,
    /// How many have ceased to wait.
    taken: usize,
    /// The results of generator functions.
    generators: FxHashSet<Symbol>,
    /// The lists that stand for iterators, and whether something has gone through each.
    iterators: FxHashMap<ListId, bool>,
}

impl Machine<'_> {
    pub(super) fn lazy_sequence(&mut self, entries: &Expr) -> Val {
        // One that is made from another takes over what that has yet to do.
        let progress = |this: &Self| this.registry.resources().len() + this.library.sequences.taken;
        let earlier = progress(self);
        let val = self.eval(entries);
        if !self.is_tracking() {
            return val;
        }
        if progress(self) > earlier {
            self.library
                .sequences
                .waiting
                .insert(val.span.clone(), val.clone());
        }
        if let V::List(id) = val.kind {
            self.library.sequences.iterators.insert(id, false);
        }
        val
    }

    /// `call` runs the whole body of a generator function.
    pub(super) fn generator(&mut self, span: &Span, call: impl FnOnce(&mut Self) -> Val) -> Val {
        let (val, effects) = self.with_effects(call);
        let val = Val::new(val.kind, span);
        if effects.are_any() {
            self.library
                .sequences
                .waiting
                .insert(val.span.clone(), val.clone());
        }
        if let V::Unknown(unknown) = &val.kind
            && self.has_counterpart()
        {
            self.library.sequences.generators.insert(unknown.symbol);
        }
        val
    }

    /// Whether it does something as its entries are made, and nothing has asked for them yet.
    pub fn is_waiting(&self, sequence: &Val) -> bool {
        self.library.sequences.waiting.contains_key(&sequence.span)
    }

    pub(super) fn note_gone_through(&mut self, sequence: &Val) {
        let sequences = &mut self.library.sequences;
        sequences.taken += usize::from(sequences.waiting.remove(&sequence.span).is_some());
        self.advance_generator(sequence, "gone through");
        // An instance's own code gives its entries, and is not run.
        if let V::Object(id) = sequence.kind
            && let Some(class) = &self.heap[id].class
            && class
                .lineage()
                .any(|class| !class.definition.unfollowed.is_empty())
            && self.is_tracking()
        {
            self.note_left_early(sequence, "its own");
        }
    }

    /// Whatever is read from a generator afterwards depends on `how_far`.
    fn advance_generator(&mut self, sequence: &Val, how_far: impl Hash) {
        if self.is_generator(sequence) {
            self.note_change(sequence, how_far);
        }
    }

    fn is_generator(&self, val: &Val) -> bool {
        matches!(&val.kind, V::Unknown(unknown) if self.library.sequences.generators.contains(&unknown.symbol))
    }

    /// For code that may stop before the end of a sequence that was waiting. `how_far` stands for where.
    fn note_left_early(&mut self, sequence: &Val, how_far: impl Hash) {
        let given = (self.symbol(sequence), how_far);
        self.note_unread(
            UnreadKind::Sequence,
            &sequence.span,
            Symbol::of("sequence"),
            given,
        );
    }

    /// For a loop with this body, which may have been left before the end of its sequence.
    pub(super) fn note_loop_left(&mut self, sequence: &Val, was_waiting: bool, body: &[Stmt]) {
        if was_waiting || self.is_generator(sequence) {
            let how_far = self.symbol_of_code(&Outline::of_block(body, &self.frame.module.file));
            if was_waiting {
                self.note_left_early(sequence, how_far);
            }
            self.advance_generator(sequence, how_far);
        }
    }

    /// For a function, named `how`, that is about to take only as many entries as it needs.
    pub fn note_partial_read(&mut self, sequence: &Val, how: impl Hash) {
        if self.is_waiting(sequence) {
            self.note_left_early(sequence, how);
        }
    }

    /// A list keeps the entries that an iterator has given away, so a read after a pass sees too many.
    pub fn note_iterator_read(&mut self, sequence: &Val, is_pass: bool, span: &Span) {
        let V::List(id) = sequence.kind else { return };
        let Some(is_used) = self.library.sequences.iterators.get_mut(&id) else {
            return;
        };
        if std::mem::replace(is_used, *is_used || is_pass) {
            self.note_unfollowed("what an iterator has left after a loop", span);
        }
    }

    pub(super) fn note_waiting_sequences(&mut self) {
        for sequence in std::mem::take(&mut self.library.sequences.waiting).into_values() {
            self.note_left_early(&sequence, "unread");
        }
    }
}
