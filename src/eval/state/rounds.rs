//! What a round that stands for any number of rounds reads and writes outside itself.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Moment, ScopeId};
use crate::eval::val::{Guard, Val};
use crate::ir::Name;
use crate::model::Symbol;
use crate::source::Span;

pub type Variable = (ScopeId, Name);

#[derive(Default)]
pub struct Round {
    /// What was born by then lies outside it.
    pub start: Moment,
    /// The latest write to each variable, with the conditions of that write.
    pub latest: FxHashMap<Variable, (Guard, Val)>,
    /// The variables that may have been read as the round before left them.
    pub carried: FxHashSet<Variable>,
    pub writes: Vec<(Variable, Symbol)>,
    /// The code of each branch that was not taken, and that a later round may take.
    pub skipped: Vec<(Span, Symbol)>,
    /// The unknown values that were changed.
    pub changed: Vec<Symbol>,
}
