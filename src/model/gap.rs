//! Code that an evaluation passes over, and why it may hide a change.

use std::fmt;
use std::sync::Arc;

use super::{Address, Symbol};
use crate::source::Span;

/// Something that a program does and that is not followed. It hides no edit while its symbol stays the same.
#[derive(Clone, Debug)]
pub struct Unread {
    pub kind: UnreadKind,
    pub span: Span,
    /// What is called or written to, by which an edit is told from a removal and an addition.
    pub subject: Symbol,
    /// Covers all that it is given, and the conditions under which it runs.
    pub symbol: Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnreadKind {
    Call,
    /// Of a package, for its effects or for all its names.
    Import,
    /// Code that may run unseen: a decorator, a further base class, or a function that is stored out of sight.
    Definition,
    /// To the state of the runtime or of a package, such as the environment or a random seed.
    Write,
    /// To what a callback, or a resource's registration, may read afterwards.
    LateWrite,
    /// In a loop of unknown length, a branch that only a later round may take.
    Branch,
    /// In a library, a call of a long function that has been followed often.
    Repeat,
    /// A sequence whose entries declare resources as they are made, and that may be left early or never started.
    Sequence,
    /// An error that nothing catches.
    Throw,
    /// The errors that a promise's handler keeps from stopping the deployment.
    Swallowed,
    /// Transforms are evaluated last, so the program's own code has not seen such a write.
    TransformWrite,
}

impl UnreadKind {
    pub fn may_declare(self) -> bool {
        matches!(
            self,
            Self::Call
                | Self::Import
                | Self::Definition
                | Self::Branch
                | Self::Repeat
                | Self::Sequence
        )
    }
}

/// A package that is called and not read.
#[derive(Clone, Debug)]
pub struct UnreadPackage {
    pub name: Arc<str>,
    /// The version or range, if a manifest gives one.
    pub version: Option<String>,
    /// Its first call.
    pub span: Span,
}

/// A setting of the stack that an unread package may look up by itself.
#[derive(Clone, Debug)]
pub struct OpenSetting {
    pub key: Arc<str>,
    pub symbol: Symbol,
    pub span: Span,
    /// The program's own code reads it, so it is taken to be meant for that.
    pub is_read: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GapChange {
    Added,
    Removed,
    Edited,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gap {
    Changed(UnreadKind, GapChange),
    /// A state does not tell what the call was given.
    Uncompared,
    PackageVersion(Arc<str>),
    ProviderSource(Arc<str>),
    Setting(Arc<str>),
    /// One that the engine reads, and that may make the deployment fail.
    EngineSetting(&'static str),
    /// A second block of one name, outside an override file.
    RepeatedBlock,
    ComputedImport,
    /// A part of a language, in the words of a message.
    Unfollowed(Arc<str>),
    /// The state has an old object of this instance, which a replacement failed to delete.
    Deposed(Address),
    /// An argument that the state has and the block does not set, and how many other resources have one.
    OnlyInState {
        address: Address,
        path: String,
        others: usize,
    },
    UnrecordedSettings,
}

impl fmt::Display for Gap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Changed(kind, change) => {
                let what = match kind {
                    UnreadKind::Call => "this call into code that is not read",
                    UnreadKind::Import => "this import of a package that is not read",
                    UnreadKind::Definition => "this definition, whose use is not followed,",
                    UnreadKind::Write => "this change to the state of the runtime or a package",
                    UnreadKind::LateWrite => "a later write to what this reads",
                    UnreadKind::Branch => "this branch, which a later round of the loop may take,",
                    UnreadKind::Repeat => "this call, which is one too many to follow,",
                    UnreadKind::Sequence => "this sequence, which may not be run to its end,",
                    UnreadKind::Swallowed => "an error that this handler swallows",
                    UnreadKind::TransformWrite => "what this transform writes outside its resource",
                    UnreadKind::Throw => {
                        return f.write_str("the program now stops here with an error");
                    }
                };
                let how = match change {
                    GapChange::Added => "new",
                    GapChange::Removed => "removed",
                    GapChange::Edited => "edited",
                };
                write!(f, "{what} is {how}")
            }
            Self::Uncompared => f.write_str(
                "this code is not read, and a state does not tell which resources it declares",
            ),
            Self::Unfollowed(what) => write!(f, "pulint does not follow {what}"),
            Self::PackageVersion(name) => {
                write!(f, "`{name}` has another version, and is not read")
            }
            Self::ProviderSource(name) => {
                write!(
                    f,
                    "the provider `{name}` has another source, which may treat its resources otherwise"
                )
            }
            Self::Setting(key) => write!(
                f,
                "the setting `{key}` is edited, and a package that is not read may look it up"
            ),
            Self::EngineSetting(key) => write!(
                f,
                "the setting `{key}` is edited, which may make the deployment fail"
            ),
            Self::RepeatedBlock => {
                f.write_str("the module has another block of this name, so it cannot be deployed")
            }
            Self::Deposed(address) => write!(
                f,
                "the state has a deposed object of {address}, which the next apply deletes"
            ),
            Self::OnlyInState {
                address,
                path,
                others,
            } => {
                write!(
                    f,
                    "a state does not tell a removed argument from a default or a computed value, such as in `{path}` of {address}"
                )?;
                match others {
                    0 => Ok(()),
                    1 => f.write_str(" and in 1 other resource"),
                    _ => write!(f, " and in {others} other resources"),
                }
            }
            Self::UnrecordedSettings => f.write_str(
                "a state does not record a provider's settings, so an edit to them is not seen",
            ),
            Self::ComputedImport => f.write_str("which module this imports is not known"),
        }
    }
}
