//! Why a path, or an edit to a resource, gets no verdict.

use std::fmt;

use super::{Address, NoSchema, OptionName};

/// A provider and its version, such as "aws 7.51.1".
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Release {
    pub provider: String,
    pub version: String,
}

/// Why a string in `ignoreChanges` or `replaceOnChanges` is unchecked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PathDoubt {
    /// With the catalog's reason.
    NoSchema(NoSchema),
    /// By a component whose code was evaluated.
    OptionsHandedOn(Address),
    /// By a packaged component.
    Forwarded(Address),
    MayBeForwarded {
        component: Address,
        option: OptionName,
    },
    Escaped,
    MisfitEscaped(Address),
    SetButMisfit(Release),
    FitsOtherVersion {
        checked: Release,
        other: String,
    },
    /// The only table is of a major release that the project does not use.
    OtherMajor {
        table: Release,
        used: String,
    },
    BudgetHidesResources,
    BudgetHidesValue,
    BudgetHidesList,
}

/// Why it is not known what a deployment does to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditDoubt {
    OverBudget,
    OtherType,
    SharedAddress,
    LostSchema,
    UnknownAddress,
    RenameMayBeCovered,
    ClaimedTwice,
    MayBeAliased,
    MovedOutOfSight,
    ImpliedMove,
    Gap,
    Imported,
    Conditional,
    Uncalled,
    ModuleCall,
    PackagedComponent,
    InsidePackage,
    TransformEdited,
    OtherProvider,
    ProviderSettings,
    Stranded,
    MayBeTriggered,
    ConditionEdited,
    MayBeWeakened,
    OnlyInState,
    MayBeSame,
    MayReplace,
    MayFail,
    MayBeRetained,
}

/// Why it is not known what an edit to one input does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EffectDoubt {
    Incomparable,
    OptionsOrDefaults,
    NotInSchema,
    Reordered,
    Respelt,
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(format!("{} {}", self.provider, self.version).trim_end())
    }
}

impl fmt::Display for PathDoubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSchema(why) => write!(f, "{why}"),
            Self::OptionsHandedOn(component) => write!(
                f,
                "{component} hands its options to code that is not followed"
            ),
            Self::Forwarded(component) => {
                write!(f, "{component} forwards it to a child that is not seen")
            }
            Self::MayBeForwarded { component, option } => write!(
                f,
                "whether {component} forwards `{}` is not known",
                option.key()
            ),
            Self::Escaped => f.write_str("code that is not followed also receives it"),
            Self::MisfitEscaped(resource) => write!(
                f,
                "it does not fit {resource}, but code that is not followed also receives it"
            ),
            Self::SetButMisfit(release) => {
                write!(f, "the program sets it, but it does not fit {release}")
            }
            Self::FitsOtherVersion { checked, other } => write!(
                f,
                "it fits {} {other} but not {}, and the project's version is not known",
                checked.provider, checked.version
            ),
            Self::OtherMajor { table, used } => write!(
                f,
                "the project uses {used}, and the nearest schema is of another major: {table}"
            ),
            Self::BudgetHidesResources => {
                f.write_str("the evaluation budget ran out, so it may reach other resources")
            }
            Self::BudgetHidesValue => {
                f.write_str("the evaluation budget ran out, so its value is not known")
            }
            Self::BudgetHidesList => {
                f.write_str("the evaluation budget ran out, so the list is not known")
            }
        }
    }
}

impl fmt::Display for EditDoubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
Self::OverBudget => "the evaluation budget ran out",
Self::OtherType => "it was moved from another type, whose attributes the provider converts",
Self::SharedAddress => "several resources share its type and name",
Self::LostSchema => "without a schema for both versions, it is not known whether its type changed",
Self::UnknownAddress => "its name or parent is not known well enough to pair it",

Self::RenameMayBeCovered => "its name changed, and an alias or import that is not known may cover that",

Self::ClaimedTwice => "another resource claims the same earlier address",
Self::MayBeAliased => "an alias or a move that is not known may connect it to another address",
Self::MovedOutOfSight => "a `moved` or `removed` block connects it to something that is not seen",
Self::Gap => "code that was not evaluated may declare it",
Self::Imported => "it may be imported",
Self::Conditional => "it is declared under a condition that is not known",
Self::Uncalled => "it is declared by a function that nothing is seen to call",
Self::ImpliedMove => "its module call gains or loses `count`, so OpenTofu moves it and Terraform makes it anew; a `moved` block keeps it in both",
Self::ModuleCall => "the module's code is not at hand, or `init` has installed another version",
Self::PackagedComponent => "its inputs may have changed, and its children are not seen",
Self::InsidePackage => "it is the child of a component whose code is not seen",
Self::TransformEdited => "a transform is edited that may reach children which are not seen",
            Self::OtherProvider => "which provider manages it is not known, and that may have changed",
            Self::ProviderSettings => "its provider's settings may point to another place",
            Self::Stranded => "its provider points to another place, so what becomes of it turns on the state and the cloud",
            Self::MayBeTriggered => "a change to another resource, or to its trigger, may replace it",
            Self::ConditionEdited => "what decides whether it exists may have changed",
            Self::MayBeWeakened => "it was protected, and whether it still is cannot be told",
Self::OnlyInState => "the state has an input that may be a default, or may have been removed",
Self::MayBeSame => "the provider may see no change in its inputs",
Self::MayReplace => "an input that may have changed may replace it",
Self::MayFail => "the deployment may fail here",
Self::MayBeRetained => "whether it stays in the cloud is not known",

})
    }
}

impl fmt::Display for EffectDoubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Incomparable => "the values cannot be compared",
            Self::OptionsOrDefaults => "it turns on options or defaults that are not known",
            Self::NotInSchema => "no schema says whether it replaces the resource",
            Self::Reordered => "only the order changes, and the list may be a set",
            Self::Respelt => "the provider may take the two spellings for one value",
        })
    }
}
