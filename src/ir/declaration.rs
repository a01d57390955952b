//! Resources that a language writes as data or as blocks.

use super::{Expr, Name};
use crate::source::Range;

/// A resource in a language that declares them without calling a constructor.
#[derive(Debug)]
pub struct Declaration {
    pub token: Name,
    pub token_range: Range,
    pub version: Option<Name>,
    /// Set where a resource is addressed by its block, and not by a URN.
    pub block: Option<Block>,
    pub name: Expr,
    pub inputs: Expr,
    pub options: Expr,
    /// Keys that stand beside the inputs and options, and that the host does not know.
    pub stray_keys: Vec<(Name, Range)>,
}

#[derive(Debug)]
pub struct Block {
    pub kind: BlockKind,
    pub label: Name,
    pub key: Option<InstanceKey>,
}

#[derive(Debug)]
pub enum BlockKind {
    /// With the local name of its provider.
    Resource(Name),
    ModuleCall,
}

/// What tells the instances of a block apart.
#[derive(Debug)]
pub enum InstanceKey {
    Index(Expr),
    Text(Expr),
}
