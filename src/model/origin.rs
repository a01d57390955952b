//! Why a value is unknown.

use std::fmt;
use std::sync::Arc;

use super::Symbol;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Expression,
    Unparsed,
    Undecoded,
    OverBudget,
    TooManyAlternatives,
    Loop,
    Cycle,
    Throw,
    /// With the symbol of the value that is the error, which tells it from the values that are derived from it.
    Error(Symbol),
    This,
    /// The arguments of a function that nothing calls.
    Caller,
    /// A field of the instance on which an uncalled method runs.
    OtherMethods,
    OtherFunctions,
    Clobbered,
    /// A package that is not followed, or a file that cannot be read.
    Package(Arc<str>),
    /// A name that nothing declares.
    Global(Arc<str>),
    MissingExport(Arc<str>),

    Resource,
    Secret,
    ResourceOrSecret,
    Configuration,
    StackName,
    Variable,
    Workspace,
    Count,
    Override,
    Ignored,

    Transform,
    /// The rest stand in for what a transform is handed.
    OwnOptions,
    UnknownType,
    Engine,
    ProbedType,
    ProbedName,
    ProbedResource,
    ProbedInputs,
    TransformTargets,

    UnfinishedUpdate,
    Asset,
    UnreadableState,
    Clock,
    Random,
    File,
    DataSource,
}

impl Origin {
    /// Whether the value would be known if its function were evaluated at a real call.
    pub fn is_from_caller(&self) -> bool {
        matches!(self, Self::Caller | Self::OtherMethods)
    }
}

/// Completes "it comes from …".
impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Package(name) => return write!(f, "the module `{name}`"),
            Self::Global(name) => return write!(f, "`{name}`"),
            Self::MissingExport(name) => {
                return write!(f, "`{name}`, which its module is not seen to export");
            }
            Self::Expression => "an expression that is not followed",
            Self::Unparsed => "text that could not be parsed",
            Self::Undecoded => "bytes that are not UTF-8",
            Self::OverBudget => "code beyond the evaluation budget",
            Self::TooManyAlternatives => "too many alternatives",
            Self::Loop => "a loop of unknown length",
            Self::Cycle => "a definition that refers to itself",
            Self::Throw => "a function that throws",
            Self::This => "`this`",
            Self::Caller => "a caller that is not seen",
            Self::OtherMethods => "a field that other methods may set",
            Self::OtherFunctions => "a variable that other functions assign",
            Self::Clobbered => "a value that code that is not followed may change",
            Self::Error(_) => "an expression that fails",
            Self::Clock => "the clock",
            Self::Random => "a random call",
            Self::File => "a file",
            Self::DataSource => "a data source",
            Self::Resource => "another resource",
            Self::Secret => "a secret",
            Self::ResourceOrSecret => "another resource or a secret",
            Self::Configuration => "configuration",
            Self::StackName => "the stack's name",
            Self::Variable => "a variable",
            Self::Workspace => "the workspace",
            Self::Count => "`count`",
            Self::Override => "an override file",
            Self::Ignored => "an ignored value",
            Self::Transform => "a transform",
            Self::OwnOptions => "the resource's own options",
            Self::UnknownType => "an unknown type",
            Self::Engine => "the engine",
            Self::ProbedType => "the type of any resource",
            Self::ProbedName => "the name of any resource",
            Self::ProbedResource => "any resource",
            Self::ProbedInputs => "the inputs of any resource",
            Self::TransformTargets => "the resources that the transform reaches",
            Self::UnfinishedUpdate => "an unfinished update",
            Self::Asset => "an asset or a resource reference",
            Self::UnreadableState => "a part of the state that cannot be read",
        })
    }
}
