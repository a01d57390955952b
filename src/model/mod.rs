//! Resources and values as plain data, the same for every language.

mod address;
mod answer;
mod blocks;
mod cli_version;
mod compare;
mod conversions;
mod doubt;
pub(crate) mod finding;
mod gap;
mod json;
mod language;
mod origin;
mod program;
mod provider;
mod reason;
mod reset;
mod resource;
pub mod secrets;
mod sources;
mod symbol;
mod tool;
mod typed_objects;
mod value;

pub use address::{Address, BlockName, Instance, Key, Name, Parent, Token};
pub use answer::Answer;
pub use blocks::{
    DeclaredBlock, FollowedCall, Foundation, FoundationKind, Move, Removal, Repetition, Trigger,
};
pub use cli_version::{CliVersion, NotAVersion};
pub use compare::Comparison;
pub use conversions::{exact_number, to_bool};
pub use doubt::{EditDoubt, EffectDoubt, PathDoubt, Release};
pub use gap::{Gap, GapChange, OpenSetting, Unread, UnreadKind, UnreadPackage};
pub use language::{AliasWords, FileNames, InputNames, Language, Linking, Quoting};
pub use origin::Origin;
pub use program::{Misplaced, Misplacement, Problem, Program};
pub use provider::{ProviderChoice, ProviderSettings};
pub use reason::{Reason, Unchecked};
pub use reset::{Outcome, reset};
pub use resource::{
    Alias, NoSchema, OptionName, Options, PathEntry, Resource, Role, Route, Slip, TypeInfo,
    package_of,
};
pub use sources::{Source, Target};
pub use symbol::{Bond, Symbol, Unknown};
pub use tool::{Conventions, PathSyntax, Tool};
pub use typed_objects::visit_typed_objects;
pub use value::{Field, Item, Kind, List, Object, Presence, Reference, Scalar, TextPart, Value};
