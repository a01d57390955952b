//! The form that every language is lowered to, the trait that lowers it, and the loading of a project's files.

mod assembly;
mod build;
mod data;
mod declaration;
mod deployment;
mod environment;
mod frontend;
mod intrinsic;
mod loader;
mod module;
mod outline;
mod parts;
pub mod project;
mod renaming;
mod tree;

pub use declaration::{Block, BlockKind, Declaration, InstanceKey};
pub use deployment::Deployment;
pub use frontend::{
    Frontend, Host, ImportKind, Reach, Resolver, Scan, Standing, Surroundings, Target,
};
pub use intrinsic::Intrinsic;
pub use loader::{Loader, ModuleCache};
pub use module::{Mention, Module};
pub use outline::{Capture, Outline, Root};
pub use parts::{Form, Part};
pub use renaming::{Cure, Declared, Insertion, Renaming};
pub use tree::*;

/// The package by which every language's imports name Pulumi's own SDK.
pub const PULUMI_SDK: &str = "@pulumi/pulumi";

/// The name of an export that each importer names for itself.
pub const DEFAULT_EXPORT: &str = "default";

pub use self::assembly::{Assembly, Using};
