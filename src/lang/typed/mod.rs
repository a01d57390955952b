//! What the compiled, statically typed languages have in common.

pub mod companions;
pub mod format;
pub mod sdk;
pub mod spelling;
