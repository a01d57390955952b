//! The output of `pulint plan`.

mod data;

pub use self::data::{Action, Cause, Plan, StackPlan, Step};
