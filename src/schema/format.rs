//! The formats in which providers publish their schemas, and what each leaves unsaid.

use std::borrow::Cow;

use super::version::terraform::as_npm_range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    PulumiPackage,
    TerraformProvider,
}

impl Format {
    /// Only Terraform names a provider by its source, such as `hashicorp/aws`.
    pub(super) fn of_provider(name: &str) -> Self {
        if name.contains('/') {
            Self::TerraformProvider
        } else {
            Self::PulumiPackage
        }
    }

    /// A Pulumi token always has colons.
    pub(super) fn of_token(token: &str) -> Self {
        if token.contains(':') {
            Self::PulumiPackage
        } else {
            Self::TerraformProvider
        }
    }

    /// Every resource has these, though no schema lists them.
    pub(super) fn unlisted_outputs(self) -> &'static [&'static str] {
        match self {
            Self::PulumiPackage => &["id", "urn"],
            Self::TerraformProvider => &[],
        }
    }

    pub(crate) fn tells_sets_from_lists(self) -> bool {
        self == Self::TerraformProvider
    }

    /// The versions that a project asks for, in npm's syntax.
    pub(crate) fn range(self, written: &str) -> Cow<'_, str> {
        match self {
            Self::PulumiPackage => written.into(),
            Self::TerraformProvider => as_npm_range(written).into(),
        }
    }
}
