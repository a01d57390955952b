//! Finds the schema of a resource type for one project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::memo::Memo;
use super::project::Projects;
use super::project::terraform::as_npm_range;
use super::sources::{Origin, Sources, Subject};
use super::stored::Stored;
use super::version::Wanted;
use super::{
    Fit, ResourceSchema, Table, UserFolders, embedded_tables, lookup, overlay, read, version,
};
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
    /// A provider's source, in lower case and without a host, and a type: `hashicorp/aws` and `aws_instance`.
    Terraform { source: String, name: String },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Query<'a> {
    pub name: &'a TypeName,
    /// The absolute folder of the file that names the type.
    pub folder: &'a Path,
    /// The version that the program pins: YAML's `packages:`, the `version` option, or a Terraform constraint.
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

impl Found {
    /// Another embedded release that the project may be using, in which the path names an input.
    pub fn other_release_with(&self, path: &PropertyPath) -> Option<&'static str> {
        if self.exact {
            return None;
        }
        let is_admitted = |version: &str| {
            self.project_version.as_deref().is_none_or(|text| {
                let range = if self.schema.is_terraform() {
                    as_npm_range(text)
                } else {
                    text.to_owned()
                };
                Wanted::new(&range).is_some_and(|wanted| wanted.admits(version))
            })
        };
        let mut others = embedded_tables().iter().filter(|table| {
            let info = table.info();
            info.name == self.provider && info.version != self.version && is_admitted(&info.version)
        });
        let schema_in =
            |table: &Table| table.resource(&lookup::by_token(table, &self.schema.token)?);
        let other = others.find(|table| {
            schema_in(table).is_some_and(|schema| matches!(schema.fit(path), Fit::Input(_)))
        });
        other.map(|table| table.info().version.as_str())
    }
}

#[derive(Clone, Debug, Default)]
pub struct CatalogOptions {
    /// Pulumi package schemas or imported tables, which win over every other source.
    pub supplied: Vec<PathBuf>,
    /// For a repository that is not trusted: read no project file outside this folder, and cache nothing from it.
    pub confine_to: Option<PathBuf>,
}

/// Shared between threads. It remembers every answer, so make a new one to see files that have changed.
/// The default one ignores the user's folders.
#[derive(Debug, Default)]
pub struct Catalog {
    pub(super) sources: Sources,
    answers: Memo<(TypeName, PathBuf, Option<String>), Result<Found, String>>,
}

impl Catalog {
    /// Fails with one line that names the supplied file and what is wrong with it.
    pub fn new(options: &CatalogOptions) -> Result<Self, String> {
        Self::with_folders(options, UserFolders::from_environment())
    }

    pub fn with_folders(options: &CatalogOptions, folders: UserFolders) -> Result<Self, String> {
        let mut supplied = Vec::new();
        for path in &options.supplied {
            supplied.extend(read::load_all(path)?.into_iter().map(Arc::new));
        }
        let sources = Sources {
            supplied,
            configured: Vec::new(),
            projects: Projects::new(options.confine_to.as_deref(), &folders),
            stored: Stored::new(folders),
        };
        Ok(Self {
            sources,
            answers: Memo::default(),
        })
    }

    /// Supplies a schema to the programs below one folder.
    pub fn supply_below(&mut self, folder: &Path, schema: &Path) -> Result<(), String> {
        let tables = read::load_all(schema)?.into_iter();
        self.sources
            .configured
            .extend(tables.map(|table| (folder.to_owned(), Arc::new(table))));
        Ok(())
    }

    /// Fails with the reason to list the resource as unchecked, such as "no schema for provider acme".
    pub fn find(&self, query: &Query<'_>) -> Result<Found, String> {
        let key = (
            query.name.clone(),
            query.folder.to_owned(),
            query.version.map(str::to_owned),
        );
        self.answers.get(key, || self.search(query))
    }

    /// The table that a check in `folder` tries first.
    pub(super) fn provider_table(
        &self,
        provider: &str,
        folder: &Path,
    ) -> Result<Arc<Table>, String> {
        let subject = if provider.contains('/') {
            Subject::Terraform(provider)
        } else {
            Subject::Provider(provider)
        };
        let choice = self.sources.choose(subject, folder, None)?;
        let table = choice
            .candidates
            .iter()
            .find_map(|candidate| self.sources.load(candidate).ok());
        table.ok_or_else(|| format!("no readable schema for provider {provider}"))
    }

    fn search(&self, query: &Query<'_>) -> Result<Found, String> {
        let (subject, written) = match query.name {
            TypeName::Token(token) => (
                Subject::Provider(lookup::provider_of_token(token)),
                token.clone(),
            ),
            TypeName::Node { package, class } => (Subject::NodePackage(package), class.join(".")),
            TypeName::Python { package, class } => {
                (Subject::PythonPackage(package), class.join("."))
            }
            TypeName::Terraform { source, name } => (Subject::Terraform(source), name.clone()),
        };
        let choice = self.sources.choose(subject, query.folder, query.version)?;
        let mut first_failure = None;
        // An alias is the last resort: an older table may still have the type under that very name.
        for by_alias in [false, true] {
            for candidate in &choice.candidates {
                let table = match self.sources.load(candidate) {
                    Ok(table) => table,
                    Err(reason) => {
                        first_failure.get_or_insert(format!(
                            "no schema for provider {}: {reason}",
                            choice.provider
                        ));
                        continue;
                    }
                };
                let info = table.info();
                let entry = match query.name {
                    TypeName::Token(token) if by_alias => lookup::by_former_token(&table, token),
                    _ if by_alias => None,
                    name => lookup::by_name(&table, name),
                };
                let Some(mut schema) = entry.and_then(|entry| table.resource(&entry)) else {
                    let release = format!("{} {}", info.name, info.version);
                    first_failure.get_or_insert(format!(
                        "the schema of {} has no type {written}",
                        release.trim_end()
                    ));
                    continue;
                };
                let origin = candidate.origin();
                if origin != Origin::Embedded {
                    overlay::add_embedded_facts(&mut schema, info, origin);
                }
                let is_same = |project: &String| match subject {
                    Subject::Terraform(_) => version::same(&as_npm_range(project), &info.version),
                    _ => version::same(project, &info.version),
                };
                let exact = origin == Origin::Supplied
                    || choice
                        .project_version
                        .as_ref()
                        .map_or(origin == Origin::Sdk, is_same);
                return Ok(Found {
                    schema: Arc::new(schema),
                    provider: info.name.clone(),
                    version: info.version.clone(),
                    project_version: choice.project_version,
                    exact,
                });
            }
        }
        Err(first_failure.unwrap_or_else(|| format!("no schema for provider {}", choice.provider)))
    }
}

/// Whether a folder with this `package.json` is an SDK that Pulumi generated, to be read as a schema and not
/// as a program.
pub fn is_generated_sdk(package_json: &serde_json::Value) -> bool {
    package_json["pulumi"]["resource"] == true
}
