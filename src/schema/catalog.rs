//! Finds the schema of a resource type for one project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::ResourceSchema;

/// A resource type as a program names it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TypeName {
    /// A token, or YAML's shorthand for one: `aws:s3:Bucket`, `random:RandomPet`, `pulumi:providers:aws`.
    Token(String),
    /// A class of an npm package: `@pulumi/aws` and `["ec2", "Instance"]`.
    /// `package` is an absolute folder for a generated SDK that is imported by a relative path.
    Node { package: String, class: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Query<'a> {
    pub name: &'a TypeName,
    /// The absolute folder of the file that names the type.
    pub folder: &'a Path,
    /// The version that the program pins: YAML's `packages:`, or the `version` option.
    pub version: Option<&'a str>,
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

#[derive(Clone, Debug, Default)]
pub struct CatalogOptions {
    /// Pulumi package schemas or imported tables, which win over every other source.
    pub supplied: Vec<PathBuf>,
    /// For a repository that is not trusted: read no project file outside this folder, and cache nothing from it.
    pub confine_to: Option<PathBuf>,
}

#[derive(Debug, Default)]
pub struct Catalog {}

impl Catalog {
    /// Fails with one line that names the supplied file and what is wrong with it.
    pub fn new(_options: &CatalogOptions) -> Result<Self, String> {
        Ok(Self {})
    }

    /// Fails with the reason to list the resource as unchecked, such as "no schema for provider acme".
    pub fn find(&self, _query: &Query<'_>) -> Result<Found, String> {
        Err("no schema".into())
    }
}

/// The npm package that an unbound name such as `aws`, `k8s` or `azure_native` stands for.
pub fn package_of_unbound_name(_name: &str) -> Option<&'static str> {
    None
}

/// Whether a folder with this `package.json` is an SDK that Pulumi generated, to be read as a schema and not as a program.
pub fn is_generated_sdk(_package_json: &serde_json::Value) -> bool {
    false
}
