//! What every front end needs while it lowers a tree.

use super::ir::Module;
use crate::model::Problem;
use crate::source::Range;
use crate::syntax::{self, MAX_NESTING};

/// Keeps the recursion of lowering within the limit.
#[derive(Default)]
pub struct Nesting {
    depth: usize,
    too_deep_at: Option<Range>,
}

impl Nesting {
    /// False past the limit. Otherwise [`Self::leave`] must follow.
    pub fn enter(&mut self, at: Range) -> bool {
        let has_room = self.depth < MAX_NESTING;
        self.too_deep_at = self.too_deep_at.or((!has_room).then_some(at));
        self.depth += usize::from(has_room);
        has_room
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
