//! A plan, and the step that it has for each resource.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::{Cause, Earlier, Edit, Failure, Risk, Weakening};
use crate::model::{Address, EditDoubt, PathEntry, Reason, Resource, Symbol, Unchecked};

pub struct StackPlan<'a> {
    pub stack: Option<&'a str>,
    /// One for each resource of either version: the program's in order, and then those that only the earlier has.
    pub steps: Vec<Step<'a>>,
    /// The indexes of the steps that fail.
    pub(super) failures: Vec<usize>,
    /// Stands for the files and lines through which the program still declares something.
    pub(super) kept_code: OnceCell<FxHashSet<Symbol>>,
    /// Code of either version that may hide resources.
    pub gaps: Vec<Unchecked>,
    /// At least one entry for each step that is unknown, and the edits whose effect is not known.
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
    /// How it would be replaced. Set when a cause concerns replacement.
    pub replacement: Option<Replacement>,
    /// Edits that are not deployed.
    pub ignored: Vec<Ignored<'a>>,
    pub weakened: Vec<Weakening>,
    /// The action, if the only doubt is whether the resource exists at all.
    pub if_it_exists: Option<Action>,
    /// For an update that is the most that can happen: the values may be equal, or the resource not there.
    pub may_be_same: bool,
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
    /// The new one is made first unless the provider asks otherwise, which is not known.
    ByProvider,
    /// The option that decides has a value that is not known.
    Unknown,
}

pub struct Ignored<'a> {
    pub edit: Edit,
    pub entry: &'a PathEntry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Replacement {
    pub order: Order,
    /// No option chooses the order.
    pub is_order_of_provider: bool,
    /// What stops it.
    pub obstacle: Option<Risk>,
    /// The old one stays in the cloud.
    pub is_retained: bool,
    /// The new one is given the very name that the old one has.
    pub keeps_fixed_name: bool,
    /// The program's own `replaceOnChanges` asks for it.
    pub is_requested: bool,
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
            weakened: Vec::new(),
            if_it_exists: None,
            may_be_same: false,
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

    pub(super) fn with_doubt(mut self, doubt: EditDoubt) -> Self {
        self.doubt(doubt);
        self
    }

    /// For a resource under a condition that is not known. Nothing happens to one that is not there.
    pub(super) fn doubt_existence(&mut self) {
        if self.action == Action::Update {
            self.may_be_same = true;
        } else if !matches!(
            self.action,
            Action::Same | Action::Move { .. } | Action::Unknown(_)
        ) {
            self.if_it_exists = Some(self.action.clone());
            self.doubt(EditDoubt::Conditional);
        }
    }

    /// The action, as far as the resource exists.
    pub fn outcome(&self) -> &Action {
        self.if_it_exists.as_ref().unwrap_or(&self.action)
    }

    /// The cause that decides the action.
    pub fn main_cause(&self) -> Option<&Cause<'a>> {
        self.causes.iter().min_by_key(|cause| cause.rank())
    }

    /// The action, if any cause fails the deployment or may.
    pub(super) fn failure(&self) -> Option<Action> {
        let risks = || self.causes.iter().filter_map(Cause::risk);
        // The tool reads the paths before it asks the provider anything.
        let stage = |risk: &Risk| {
            !matches!(
                risk.failure,
                Failure::InvalidPath | Failure::InapplicablePath
            )
        };
        if let Some(risk) = risks().filter(|risk| risk.is_certain).min_by_key(stage) {
            return Some(Action::Fail(risk.failure));
        }
        risks().next()?;
        Some(Action::unknown(self.address, EditDoubt::MayFail))
    }
}
