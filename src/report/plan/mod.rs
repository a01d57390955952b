//! The output of `pulint plan`.

mod data;
mod entries;
mod ids;
mod text;

pub use self::data::{Action, Cause, Plan, StackPlan, Step};
pub use self::text::{TextStyle, write_text};
