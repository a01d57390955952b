//! Checks `ignoreChanges` and `replaceOnChanges` against provider schemas, without running the program.

#[doc(hidden)]
pub mod schema;
