//! The words for a step: its action, its resource's name and the kinds of its causes.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::model::Address;
use crate::plan::{self, CauseKind};

/// What happens to a resource. The worst sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// The deployment is certain to stop here.
    Fail,
    /// A new one takes its place.
    Replace,
    /// It is deleted.
    Delete,
    /// pulint cannot tell.
    Unknown,
    /// It leaves the state and stays in the cloud.
    Forget,
    /// It is adopted.
    Import,
    /// It is created.
    Create,
    /// It has a new address, and is otherwise the same.
    Move,
    /// It is changed in place.
    Update,
}

impl Action {
    /// `None` for a resource that stays the same.
    pub(crate) fn of(action: &plan::Action) -> Option<Self> {
        Some(match action {
            plan::Action::Same => return None,
            plan::Action::Create => Self::Create,
            plan::Action::Update => Self::Update,
            plan::Action::Replace(_) => Self::Replace,
            plan::Action::Delete => Self::Delete,
            plan::Action::Forget => Self::Forget,
            plan::Action::Import => Self::Import,
            plan::Action::Move { .. } => Self::Move,
            plan::Action::Fail(_) => Self::Fail,
            plan::Action::Unknown(_) => Self::Unknown,
        })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Fail => "fail",
            Self::Replace => "replace",
            Self::Delete => "delete",
            Self::Unknown => "unknown",
            Self::Forget => "forget",
            Self::Import => "import",
            Self::Create => "create",
            Self::Move => "move",
            Self::Update => "update",
        })
    }
}

pub fn name_of(address: &Address) -> String {
    match address {
        Address::Urn { name, .. } => name.to_string(),
        Address::Block { .. } => address.to_string(),
    }
}

pub fn kind_of(kind: CauseKind) -> &'static str {
    match kind {
        CauseKind::Input => "input",
        CauseKind::Upstream => "upstream",
        CauseKind::Provider => "provider",
        CauseKind::Trigger => "trigger",
        CauseKind::Path => "ignored-path",
        CauseKind::Added => "added",
        CauseKind::Removed => "removed",
        CauseKind::RenamedFrom => "renamed-from",
        CauseKind::RenamedTo => "renamed-to",
        CauseKind::Moved => "moved",
    }
}
