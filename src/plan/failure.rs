//! Why a deployment stops at a resource.

use std::fmt;

use crate::model::Answer;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Failure {
    /// Protection forbids the deletion or the replacement.
    Protected,
    /// A protected block stays, and loses this instance.
    ProtectedInstance,
    /// The cloud refuses the update.
    Refused,
    /// The tool cannot apply an ignored path to the two sets of inputs.
    InapplicablePath,
    /// The tool rejects a path as it is written.
    InvalidPath,
    /// The new one is made while the old one still has its fixed name.
    NameTaken,
    /// It must be replaced, but its options still say to import it.
    Imported,
    /// The provider block that must delete it is gone too.
    ProviderGone,
    /// The tool rejects an alias, or a `moved` or `removed` block, that concerns it.
    InvalidMove,
    /// Its deletion protection is on.
    DeletionRefused,
}

/// A failure that will come, or may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Risk {
    pub failure: Failure,
    pub is_certain: bool,
}

impl Risk {
    /// `None` if it cannot come.
    pub(super) fn of(failure: Failure, comes: Answer) -> Option<Self> {
        if comes == Answer::No {
            return None;
        }
        Some(Self {
            failure,
            is_certain: comes == Answer::Yes,
        })
    }
}

impl Failure {
    /// What to do before the edit can be deployed.
    pub fn remedy(self) -> &'static str {
        match self {
            Self::Protected => "undo the edit, or take the protection off first",
            Self::ProtectedInstance => {
                "undo the edit, add a `moved` block, or turn `prevent_destroy` off"
            }
            Self::Refused => "undo the edit, or have the resource replaced",
            Self::InapplicablePath => "take the path out of the ignored ones for this update",
            Self::InvalidPath => "correct the path",
            Self::NameTaken => {
                "keep the old resource under its new address, give the new one another name, or have the old one deleted first"
            }
            Self::Imported => "undo the edit, or take `import` out of its options",
            Self::ProviderGone => "keep the provider block until its resources are deleted",
            Self::InvalidMove => "let only one resource claim the old address",
            Self::DeletionRefused => "undo the edit, or deploy with deletion protection off first",
        }
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Protected => "it is protected",
            Self::ProtectedInstance => "its block still has `prevent_destroy`",
            Self::Refused => "the cloud refuses to update this input",
            Self::InapplicablePath => "an ignored path cannot be applied",
            Self::InvalidPath => "a path in its options is rejected",
            Self::NameTaken => "the old one still has its fixed name when the new one is made",
            Self::Imported => "a resource with the `import` option cannot be replaced",
            Self::ProviderGone => "the provider block that must delete it is gone too",
            Self::InvalidMove => {
                "an alias, or a `moved` or `removed` block, conflicts with another address"
            }
            Self::DeletionRefused => "its deletion protection is on",
        })
    }
}
