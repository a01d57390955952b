//! The output of `pulint plan`.

mod data;
mod links;
mod markdown;
mod markup;
mod parts;
mod text;
mod verdict;

use std::path::Path;

pub use self::data::{Cause, Plan, StackPlan, Step};
pub use self::links::Links;
pub use self::markdown::write_markdown;
pub use self::parts::{Titles, other_doubts, split_stacks};
pub use self::text::{cause_in_words, tally, write_text};
use crate::engine::Options;

pub struct PlanStyle<'a> {
    /// File names are given from here.
    pub folder: &'a Path,
    pub has_color: bool,
    pub shows_all: bool,
    /// For the command that approves steps.
    pub options: &'a Options,
}
