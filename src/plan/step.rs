//! A plan, and the step that it has for each resource.

use super::{Consequence, Distance, Earlier, Edit, Resize};
use crate::model::{Address, Answer, BlockName, EditDoubt, PathEntry, Reason, Resource, Unchecked};

pub struct StackPlan<'a> {
    pub stack: Option<&'a str>,
    /// One for each resource of either version: the program's in order, and then those that only the earlier has.
    pub steps: Vec<Step<'a>>,
    /// Code of either version that may hide resources.
    pub gaps: Vec<Unchecked>,
    /// The edits whose effect is not known. A step can also be unknown with no edit of its own.
    pub unchecked: Vec<Unchecked>,
}

pub struct Step<'a> {
    /// The new one, if the resource has two.
    pub address: &'a Address,
    pub action: Action,
    /// They are kept when the action is unknown, and then say what would happen if the doubt came to nothing.
    pub causes: Vec<Cause<'a>>,
    pub old: Option<&'a Earlier<'a>>,
    pub new: Option<&'a Resource>,
    /// The index of the step whose change brings this one about, if it has no edit of its own that does as much.
    pub follows: Option<usize>,
    /// How it would be replaced. Set when an edit concerns replacement.
    pub replacement: Option<Replacement>,
    /// Edits that are not deployed.
    pub ignored: Vec<Ignored<'a>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Same,
    Create,
    Update,
    Replace(Order),
    Delete,
    /// It leaves the state and stays in the cloud.
    Forget,
    /// It is adopted.
    Import,
    /// It has a new address, and is otherwise the same.
    Move {
        from: Address,
    },
    /// The deployment is certain to stop here.
    Fail(Failure),
    Unknown(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    DeleteFirst,
    CreateFirst,
    /// The new one is made first unless the provider asks otherwise, as many do when a name is fixed.
    ByProvider,
    /// The option that decides has a value that is not known.
    Unknown,
}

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
}

/// A failure that will come, or may.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Risk {
    pub failure: Failure,
    pub is_certain: bool,
}

pub enum Cause<'a> {
    /// An edit to an input that concerns replacement.
    Input(Box<Effect>),
    /// Any other input that is or may be edited.
    OtherInput(Box<Edit>),
    /// The entries of a list move under an ignored path.
    Resize(Box<Resize<'a>>),
    /// After the edit, a parent on an ignored path is missing or of another shape.
    Inapplicable(&'a PathEntry, Risk),
    /// A path that is at fault whatever the edit.
    BadPath(&'a PathEntry, Risk),
    /// An input is or may be an output of this resource, which changes.
    Upstream(&'a Address),
    /// `replace_triggered_by` names this block, which changes.
    Trigger(BlockName),
    Added,
    Removed,
    /// It is added, and resembles one that is removed.
    RenamedFrom(Rename<'a>),
    RenamedTo(&'a Address),
}

pub struct Effect {
    pub edit: Edit,
    pub consequence: Consequence,
    /// `None` for a refusal too, if another edit replaces the resource.
    pub risk: Option<Risk>,
}

pub struct Ignored<'a> {
    pub edit: Edit,
    pub entry: &'a PathEntry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Replacement {
    pub order: Order,
    pub is_forbidden: Answer,
    /// The old one stays in the cloud.
    pub is_retained: bool,
    /// The new one is given the very name that the old one has.
    pub keeps_fixed_name: bool,
    /// The program's own `replaceOnChanges` asks for it.
    pub is_requested: bool,
}

/// What the tool does with a resource that the program no longer has.
#[derive(Clone, Copy, Debug)]
pub struct Deletion {
    pub risk: Option<Risk>,
    pub is_retained: Answer,
}

/// A resemblance explains a delete and a create. It never pairs them.
pub struct Rename<'a> {
    pub old: &'a Earlier<'a>,
    pub deletion: Deletion,
    pub distance: Distance,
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

impl Cause<'_> {
    pub fn risk(&self) -> Option<Risk> {
        match self {
            Self::Input(effect) => effect.risk,
            Self::Resize(resize) => Risk::of(Failure::InapplicablePath, resize.fails),
            Self::Inapplicable(_, risk) | Self::BadPath(_, risk) => Some(*risk),
            _ => None,
        }
    }
}

impl Action {
    pub(super) fn unknown(address: &Address, doubt: EditDoubt) -> Self {
        Self::Unknown(Reason::Edit {
            address: address.clone(),
            doubt,
        })
    }
}

impl<'a> Step<'a> {
    fn at(address: &'a Address) -> Self {
        Self {
            address,
            action: Action::Same,
            causes: Vec::new(),
            old: None,
            new: None,
            follows: None,
            replacement: None,
            ignored: Vec::new(),
        }
    }

    pub(super) fn of_new(resource: &'a Resource) -> Self {
        Self {
            new: Some(resource),
            ..Self::at(&resource.address)
        }
    }

    pub(super) fn of_old(earlier: &'a Earlier<'a>) -> Self {
        Self {
            old: Some(earlier),
            ..Self::at(&earlier.address)
        }
    }

    /// Makes the action unknown, unless it is already so for a reason that was found first.
    pub(super) fn doubt(&mut self, doubt: EditDoubt) {
        if !matches!(self.action, Action::Unknown(_)) {
            self.action = Action::unknown(self.address, doubt);
        }
    }

    /// Makes the action unknown, and lists that. A component has no edits of its own to list.
    pub(super) fn unchecked(mut self, doubt: EditDoubt, list: &mut Vec<Unchecked>) -> Self {
        let reason = Reason::Edit {
            address: self.address.clone(),
            doubt,
        };
        if let Some(resource) = self.new
            && !resource.is_component()
        {
            list.push(Unchecked::new(resource.span.clone(), reason.clone()));
        }
        self.action = Action::Unknown(reason);
        self
    }

    /// A resource under a condition that is not known may be in either version, both or neither.
    pub(super) fn doubt_existence(&mut self) {
        let sides = [self.new, self.old.and_then(|old| old.resource)];
        for resource in sides.into_iter().flatten() {
            if resource.is_speculative {
                self.doubt(EditDoubt::Uncalled);
            } else if resource.condition.is_some() {
                self.doubt(EditDoubt::Conditional);
            }
        }
    }

    /// The tool acts on an input of its own, or may.
    pub(super) fn is_edited(&self) -> bool {
        self.causes
            .iter()
            .any(|cause| matches!(cause, Cause::Input(_) | Cause::OtherInput(_)))
    }
}
