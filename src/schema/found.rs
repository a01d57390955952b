//! How a program names a resource type, and what a search for its schema gives.

use std::sync::Arc;

use nodejs_semver::Version;

use super::version::{self, Wanted};
use super::{Fit, Format, ResourceSchema, embedded_tables, lookup};
use crate::path::PropertyPath;

/// A resource type as a program names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeName {
    /// A token, or YAML's shorthand for one: `aws:s3:Bucket`, `random:RandomPet`, `pulumi:providers:aws`.
    Token(String),
    /// A class of an npm package: `@pulumi/aws` and `["ec2", "Instance"]`.
    /// `package` is an absolute folder for a generated SDK that is imported by a relative path.
    Node { package: String, class: Vec<String> },
    /// A class of a Python package, by its import name: `pulumi_aws` and `["lambda_", "Function"]`.
    Python { package: String, class: Vec<String> },
    /// A class of a compiled SDK, with the modules that lead to it. `package` is `pulumi-aws` and the like for a
    /// provider's SDK, whatever its platform calls it.
    Compiled {
        platform: Platform,
        package: String,
        class: Vec<String>,
    },
    /// A provider's source, in lower case and without a host, and a type: `hashicorp/aws` and `aws_instance`.
    Terraform { source: String, name: String },
}

/// Whose manifests give the version of a compiled SDK.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Platform {
    Go,
    Dotnet,
    Jvm,
}

/// Starts the name that every compiled language gives a provider's SDK.
pub const COMPILED_SDK: &str = "pulumi-";

impl TypeName {
    /// The package and the dotted path that a class has in the SDK on npm, by which facts list it.
    pub(super) fn as_npm_class(&self) -> Option<(String, String)> {
        match self {
            Self::Node { package, class } => Some((package.clone(), class.join("."))),
            Self::Python { package, class } => {
                Some((package.replacen("pulumi_", "@pulumi/", 1), class.join(".")))
            }
            Self::Compiled { package, class, .. } => Some((
                package.replacen(COMPILED_SDK, "@pulumi/", 1),
                class.join("."),
            )),
            Self::Token(_) | Self::Terraform { .. } => None,
        }
    }
}

/// As the program writes it.
impl std::fmt::Display for TypeName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Token(name) | Self::Terraform { name, .. } => f.write_str(name),
            Self::Node { package, class }
            | Self::Python { package, class }
            | Self::Compiled { package, class, .. } => {
                write!(f, "{package}:{}", class.join("."))
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Found {
    pub schema: Arc<ResourceSchema>,
    pub provider: String,
    /// The version that `schema` describes.
    pub version: String,
    /// The version or range that the project uses, when it says.
    pub project_version: Option<String>,
    /// `schema` describes the very version that the project uses, or the user supplied it.
    pub exact: bool,
}

/// How the major release that a table describes stands to the project's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Major {
    /// Also where the project does not say.
    Same,
    Earlier,
    Later,
}

/// Why a type has no schema.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
pub enum Missing {
    /// Nothing says which provider this npm or Python package belongs to.
    #[error("no schema for package {0}")]
    Package(Arc<str>),
    #[error("no schema for provider {0}")]
    Provider(Arc<str>),
    /// `cause` is only for printing.
    #[error("no schema for provider {provider}: its SDK is unreadable: {cause}")]
    UnreadableSdk { provider: Arc<str>, cause: Arc<str> },
    /// The schema that the Pulumi CLI has cached.
    #[error("no schema for provider {0}: Pulumi's copy is unreadable")]
    UnreadableCopy(Arc<str>),
    /// `release` is the provider, with its version if the table states one.
    #[error("the schema of {release} has no type {name}")]
    Type { release: Arc<str>, name: Arc<str> },
}

impl Found {
    /// Another embedded release that the project may be using, in which the path names an input.
    pub fn other_release_with(&self, path: &PropertyPath) -> Option<&'static str> {
        if self.exact {
            return None;
        }
        for table in embedded_tables() {
            let info = table.info();
            if info.name == self.provider
                && info.version != self.version
                && self.project_admits(&info.version)
                && let Some(entry) = lookup::by_token(table, &self.schema.token)
                && let Some(schema) = table.resource(&entry)
                && let Fit::Input(_) = schema.fit(path)
            {
                return Some(&info.version);
            }
        }
        None
    }

    /// Whether the project's release surely has no such input. Within a major, releases only add inputs.
    pub fn rules_out(&self, path: &PropertyPath) -> bool {
        let is_pinned_earlier =
            || self.is_of_project_major() && self.likely_release() < version::parse(&self.version);
        matches!(self.schema.fit(path), Fit::Miss(_)) && (self.exact || is_pinned_earlier())
    }

    /// Whether the release that the project is taken to use is this one, such as `6.39`, or a later one.
    pub fn is_at_least(&self, release: &str) -> bool {
        self.likely_release() >= version::parse(&format!("{release}.0"))
    }

    /// Only for Terraform, which has no SDK that could stand in for a missing table.
    pub fn major(&self) -> Major {
        if self.exact || self.schema.format() != Format::TerraformProvider {
            return Major::Same;
        }
        let (Some(wanted), Some(own)) = (self.wanted(), version::parse(&self.version)) else {
            return Major::Same;
        };
        if wanted.admits_major_of(&self.version) {
            Major::Same
        } else if own < *wanted.lowest() {
            Major::Earlier
        } else {
            Major::Later
        }
    }

    /// Whether the project is of the major release that the schema describes, so that their defaults agree.
    pub fn is_of_project_major(&self) -> bool {
        let major = |version: Option<Version>| version.map(|version| version.major());
        major(self.likely_release()) == major(version::parse(&self.version))
    }

    /// The schema's, unless the project rules that out.
    fn likely_release(&self) -> Option<Version> {
        match self.wanted() {
            Some(wanted) if !wanted.admits(&self.version) => Some(wanted.lowest().clone()),
            _ => version::parse(&self.version),
        }
    }

    fn project_admits(&self, version: &str) -> bool {
        self.project_version.is_none()
            || self
                .wanted()
                .is_some_and(|wanted| wanted.admits_major_of(version))
    }

    fn wanted(&self) -> Option<Wanted> {
        Wanted::new(&self.schema.format().range(self.project_version.as_ref()?))
    }
}
