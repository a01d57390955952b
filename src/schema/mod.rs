//! Provider schemas: one table format, its readers, and the look-up order.

mod catalog;
mod resource;

pub use catalog::{Catalog, CatalogOptions, Found, Query, TypeName, is_generated_sdk, package_of_unbound_name};
pub use resource::{Object, ObjectId, Property, Replacement, ResourceSchema, Shape};
