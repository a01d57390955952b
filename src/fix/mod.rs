//! Turns the changes that rules ask for into text, and writes it.

mod edits;
mod literal;
mod rewrite;

pub use edits::resolve;
pub use literal::{escaped, unquoted};
pub use rewrite::{Rewrite, SaveError};
