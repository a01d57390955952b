//! Resources and values as plain data, the same for every language.

mod cli_version;
mod compare;
pub(crate) mod finding;
mod json;
mod language;
mod origin;
mod program;
mod reason;
mod reset;
mod resource;
mod value;

pub use cli_version::CliVersion;
pub use compare::Comparison;
pub use language::Language;
pub use origin::Origin;
pub use program::{Misplaced, Misplacement, Problem, Program};
pub use reason::{Reason, Unchecked};
pub use reset::{Outcome, reset};
pub use resource::{Alias, OptionName, Options, PathEntry, Resource, Role, Route, Slip, TypeInfo};
pub use value::{
    Answer, Field, Item, Kind, List, Object, Presence, Reference, Scalar, Symbol, TextPart,
    Unknown, Value,
};
