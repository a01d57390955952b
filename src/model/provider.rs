//! Which provider manages a resource, and how that provider is set up.

use std::sync::Arc;

use super::{Symbol, Value};
use crate::source::Span;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ProviderChoice {
    /// The name of a [`ProviderSettings`], which the program may lack: `aws`, or in Terraform also `aws.us`.
    Named(Arc<str>),
    /// An index into the program's resources.
    Resource(usize),
    Unknown(Symbol),
}

/// A Terraform `provider` block, or what a Pulumi stack sets for a default provider.
#[derive(Clone, Debug)]
pub struct ProviderSettings {
    pub name: Arc<str>,
    pub settings: Value,
    pub span: Span,
}
