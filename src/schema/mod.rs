//! Provider schemas: one table format, its readers, and the look-up order.

mod cache;
mod catalog;
pub mod commands;
mod embedded;
pub mod facts;
mod files;
mod lookup;
mod memo;
mod overlay;
mod package;
mod project;
mod python_name;
pub mod read;
mod resource;
mod sources;
mod stored;
mod table;
mod version;
mod walk;

pub use catalog::{Catalog, CatalogOptions, Found, Query, TypeName, is_generated_sdk};
pub use embedded::{embedded_tables, package_of_unbound_name};
pub use files::UserFolders;
pub use package::{Package, PackageInfo, Resource, camel_case, snake_case};
pub use resource::{Object, ObjectId, Property, Replacement, ResourceSchema, Shape};
pub use table::{Entry, TABLE_FORMAT, Table};
pub use walk::{Fit, Miss, MissKind, Trail};
