//! What an editor can offer at a place in a file, in plain data.

mod completion;
mod describe;
mod effects;
mod half_typed;
mod hover;
mod next_steps;

pub use completion::complete;
pub use effects::{Effect, Place, declaration_of, effects};
pub use hover::{Hover, hover};
