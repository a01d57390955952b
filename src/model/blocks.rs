//! What a Terraform configuration says besides its resources' inputs.

use std::sync::Arc;

use super::{Address, Answer, BlockName, Symbol};
use crate::source::Span;

/// A `resource` or `module` block, even one that has no instance.
#[derive(Clone, Debug)]
pub struct DeclaredBlock {
    pub name: BlockName,
    pub span: Span,
    pub protect: Answer,
    pub protect_span: Option<Span>,
    /// OpenTofu's `destroy = false`.
    pub retains: Answer,
    pub repetition: Repetition,
    /// Whether the tool moves an instance by itself when `count` comes or goes.
    pub implies_moves: Answer,
}

/// An instance of a module call that is followed. Only what it holds has steps.
#[derive(Clone, Debug)]
pub struct FollowedCall {
    pub address: Address,
    /// What its `providers` gives the module, by the names that the module's own blocks would have.
    pub providers: Vec<String>,
    pub is_certain: bool,
}

/// A `moved` block. An address without a key stands for every instance.
#[derive(Clone, Debug)]
pub struct Move {
    /// The labels of the calls that lead to its module. It applies in each instance of that, where its addresses start.
    pub within: Vec<Arc<str>>,
    pub from: Address,
    pub to: Address,
    pub span: Span,
}

/// A `removed` block.
#[derive(Clone, Debug)]
pub struct Removal {
    pub from: BlockName,
    /// Terraform and OpenTofu differ where the block does not say.
    pub destroys: Answer,
    pub span: Span,
}

/// The meta-argument that gives a block its instances.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Repetition {
    Single,
    Count,
    ForEach,
}

/// A setting that decides which state, or which provider's code, the blocks are held against.
#[derive(Clone, Debug)]
pub struct Foundation {
    pub kind: FoundationKind,
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FoundationKind {
    Backend,
    /// With the provider's local name.
    ProviderSource(Arc<str>),
    /// The `version` of a call, by its address, whose two versions may read one installed copy.
    ModuleVersion(Arc<str>),
    /// What a Terragrunt file says that is not followed.
    Wrapper,
    /// All that a Terragrunt file says, when its `source` cannot be read.
    UnreadSource,
}

/// An instance that `replace_triggered_by` names.
#[derive(Clone, Debug)]
pub struct Trigger {
    /// An index into the program's resources, below that of the resource that has the trigger.
    pub resource: usize,
    /// `None` for the whole instance.
    pub attribute: Option<Arc<str>>,
    pub span: Span,
}
