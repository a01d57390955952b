//! The limit on the recursion of lowering.

use crate::ir::Module;
use crate::model::Problem;
use crate::source::Range;
use crate::syntax::{self, MAX_NESTING};

#[derive(Default)]
pub struct Nesting {
    depth: usize,
    too_deep_at: Option<Range>,
}

impl Nesting {
    /// False past the limit. Otherwise [`Self::leave`] must follow.
    pub fn enter(&mut self, at: Range) -> bool {
        if self.depth >= MAX_NESTING {
            self.too_deep_at.get_or_insert(at);
            return false;
        }
        self.depth += 1;
        true
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    pub fn finish(self, module: Module) -> Result<Module, Problem> {
        match self.too_deep_at {
            Some(at) => Err(syntax::too_deep(&module.file, at)),
            None => Ok(module),
        }
    }
}
