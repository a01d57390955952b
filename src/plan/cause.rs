//! Why a resource has the step that it has.

use super::{Consequence, Distance, Earlier, Edit, Failure, Resize, Risk, Rivals};
use crate::model::{Address, Answer, PathEntry, Value};
use crate::source::Span;

pub enum Cause<'a> {
    /// An edit to an input that concerns replacement.
    Input(Box<Effect>),
    /// Any other input that is or may be edited.
    OtherInput(Box<Edit>),
    Provider(Box<ProviderEdit>),
    Trigger(Box<Trigger>),
    /// The entries of a list move under an ignored path.
    Resize(Box<Resize<'a>>),
    /// After the edit, a parent on an ignored path is missing or of another shape.
    Inapplicable(&'a PathEntry, Risk),
    /// A path that is at fault whatever the edit.
    BadPath(&'a PathEntry, Risk),
    Added,
    Removed(Deletion),
    /// It is added, and resembles one that is removed.
    RenamedFrom(Rename<'a>),
    RenamedTo(&'a Address),
    /// It has a new address through an alias or a `moved` block.
    Moved(&'a Address),
}

pub struct Effect {
    pub edit: Edit,
    pub consequence: Consequence,
    /// A rule about the values gives the consequence, and no list of create-only inputs.
    pub is_one_way: bool,
    /// `None` for a refusal too, if another edit replaces the resource.
    pub risk: Option<Risk>,
}

/// What changes a value that is not itself edited.
#[derive(Clone, Debug)]
pub enum Through {
    Resource(Upstream),
    /// The clock, or a random call.
    Chance,
}

#[derive(Clone, Debug)]
pub struct Upstream {
    /// An index into the plan's steps.
    pub step: usize,
    pub address: Address,
}

/// An edit to a setting of the resource's provider.
pub struct ProviderEdit {
    pub edit: Edit,
    pub effect: ProviderEffect,
}

/// The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum ProviderEffect {
    Replaces,
    /// It is made again in the new place, and the old one is left behind.
    Recreates,
    /// The state goes on pointing at an object in the old place.
    Strands,
    Unknown,
    Updates,
}

pub struct Trigger {
    pub kind: TriggerKind,
    pub through: Option<Through>,
    /// The old and the new value of an option that is edited.
    pub values: Option<(Value, Value)>,
    pub span: Span,
    pub is_certain: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TriggerKind {
    ReplacementTrigger,
    ReplaceWith,
    DeletedWith,
    TriggeredBy,
    /// Another object is imported in place of the present one.
    ImportId,
    /// It takes an input from a resource that is deleted before it is made again.
    DeletedFirst,
    /// It moves between a default and an explicit provider, on a CLI that replaces it for that.
    ProviderSwitch,
    /// The state marks it to be replaced.
    Tainted,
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
    pub rivals: Rivals,
    pub overlap: Option<Overlap>,
}

/// How the two halves of a rename meet in the cloud.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overlap {
    /// The cloud refuses the new one.
    NameTaken,
    /// They are one object, so deleting the old one undoes the making of the new.
    OneObject,
    /// The new one imports an object, which may be the one that is deleted.
    Imported,
}

/// A guard against deletion that the edit turns off.
pub struct Weakening {
    pub guard: Guard,
    /// Where its new value is written.
    pub span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Guard {
    Protect,
    Retain,
    /// Deletion protection, with the input's name.
    Input(String),
}

impl TriggerKind {
    /// The option, as the engine spells it.
    pub fn option(self) -> &'static str {
        match self {
            Self::ReplacementTrigger => "replacementTrigger",
            Self::ReplaceWith => "replaceWith",
            Self::DeletedWith => "deletedWith",
            Self::TriggeredBy => "replace_triggered_by",
            Self::ImportId => "import",
            Self::DeletedFirst => "deleteBeforeReplace",
            Self::ProviderSwitch => "provider",
            Self::Tainted => "tainted",
        }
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

    pub fn through(&self) -> Option<&Through> {
        match self {
            Self::Input(effect) => effect.edit.through.as_ref(),
            Self::OtherInput(edit) => edit.through.as_ref(),
            Self::Provider(provider) => provider.edit.through.as_ref(),
            Self::Trigger(trigger) => trigger.through.as_ref(),
            _ => None,
        }
    }

    /// The lower, the more it has to do with the step's action. An edit of the resource's own comes before a knock-on.
    pub(super) fn rank(&self) -> (u8, bool) {
        let weight = match self {
            _ if self.risk().is_some_and(|risk| risk.is_certain) => 0,
            Self::Input(effect) if matches!(effect.consequence, Consequence::Replaces(_)) => 1,
            Self::Provider(provider) if provider.effect <= ProviderEffect::Recreates => 1,
            Self::Trigger(trigger) if trigger.is_certain => 1,
            Self::Added | Self::Removed(_) | Self::RenamedFrom(_) | Self::RenamedTo(_) => 1,
            Self::Provider(provider) if provider.effect == ProviderEffect::Updates => 3,
            Self::Input(_) | Self::Provider(_) | Self::Trigger(_) => 2,
            Self::OtherInput(edit) if edit.is_certain => 3,
            Self::OtherInput(_) => 4,
            Self::Resize(_) | Self::Inapplicable(..) | Self::BadPath(..) | Self::Moved(_) => 5,
        };
        (weight, self.through().is_some())
    }
}
