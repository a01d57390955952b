//! What an editor can offer at a place in a file, in plain data.

mod completion;
mod describe;
mod half_typed;
mod hover;
mod next_steps;

pub use completion::complete;
pub use hover::{Hover, hover};
