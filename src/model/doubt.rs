//! Why a path, or an edit to a resource, gets no verdict.

use std::fmt;
use std::sync::Arc;

use super::{Address, OptionName};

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
    NoSchema(Arc<str>),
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
    BudgetHidesResources,
    BudgetHidesValue,
    BudgetHidesList,
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.provider, self.version)
    }
}

impl fmt::Display for PathDoubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoSchema(why) => f.write_str(why),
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
