//! What providers say about their resource types: shapes, the tables that hold them, and sourced facts.

mod embedded;
pub mod facts;
mod format;
mod found;
pub(crate) mod lookup;
mod package;
mod python_name;
mod resource;
mod table;
pub(crate) mod version;
mod walk;

pub use embedded::{embedded_tables, package_of_unbound_name};
pub use format::Format;
pub use found::{COMPILED_SDK, Platform};
pub use found::{Found, Major, Missing, TypeName};
pub(crate) use package::{MAX_SHAPE_DEPTH, each_object, map_objects};
pub use package::{Package, PackageInfo, Resource};
pub use python_name::{camel_case, snake_case};
pub use resource::{Object, ObjectId, Property, Replacement, ResourceSchema, Shape};
pub use table::{Entry, TABLE_FORMAT, Table, TableError};
pub use walk::{Fit, Miss, MissKind, Trail};
