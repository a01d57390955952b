//! Finds the schema of a resource type for one project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::version::{self, Wanted};
use super::{ResourceSchema, Table, UserFolders, embedded_tables, files, lookup, read};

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
pub struct Catalog {
    local: Vec<(&'static str, Arc<Table>)>,
}

impl Catalog {
    /// Fails with one line that names the supplied file and what is wrong with it.
    pub fn new(options: &CatalogOptions) -> Result<Self, String> {
        let mut local = Vec::new();
        for path in &options.supplied {
            local.push(("supplied", Arc::new(read::load(path)?)));
        }
        let imported = UserFolders::from_environment().data.map(|folder| files::entries(&folder)).unwrap_or_default();
        local.extend(imported.iter().filter_map(|path| Some(("imported", Arc::new(read::load(path).ok()?)))));
        Ok(Self { local })
    }

    /// Fails with the reason to list the resource as unchecked, such as "no schema for provider acme".
    pub fn find(&self, query: &Query<'_>) -> Result<Found, String> {
        let name = match query.name {
            TypeName::Token(token) => lookup::provider_of_token(token),
            TypeName::Node { package, .. } => package,
        };
        let tables = self.candidates(name, query.version)?;
        let by_former_token = || {
            let TypeName::Token(token) = query.name else { return None };
            tables.iter().find_map(|one| Some((one, lookup::by_former_token(&one.1, token)?)))
        };
        let ((source, table), entry) = (tables.iter())
            .find_map(|one| Some((one, lookup::by_name(&one.1, query.name)?)))
            .or_else(by_former_token)
            .ok_or_else(|| format!("the schema of {name} has no such type"))?;
        let info = table.info();
        Ok(Found {
            schema: Arc::new(table.resource(&entry).ok_or("the table is damaged")?),
            provider: info.name.clone(),
            version: info.version.clone(),
            project_version: query.version.map(str::to_owned),
            exact: *source == "supplied" || query.version.is_some_and(|pinned| version::same(pinned, &info.version)),
        })
    }

    pub(super) fn tables(&self) -> Vec<(&'static str, Arc<Table>)> {
        self.local.iter().cloned().chain(embedded_tables().iter().map(|t| ("embedded", Arc::clone(t)))).collect()
    }

    pub(super) fn provider_table(&self, name: &str, _folder: &Path) -> Result<Arc<Table>, String> {
        Ok(self.candidates(name, None)?.remove(0).1)
    }

    fn candidates(&self, name: &str, pinned: Option<&str>) -> Result<Vec<(&'static str, Arc<Table>)>, String> {
        let mut tables = self.tables();
        tables.retain(|(_, t)| t.info().name == name || t.info().node_packages.iter().any(|package| package == name));
        tables.sort_by_key(|(_, table)| std::cmp::Reverse(version::parse(&table.info().version)));
        let wanted = pinned.and_then(Wanted::new);
        tables
            .sort_by_key(|(source, t)| (*source != "supplied", wanted.as_ref().map(|w| w.distance(&t.info().version))));
        if tables.is_empty() { Err(format!("no schema for provider {name}")) } else { Ok(tables) }
    }
}

/// Whether a folder with this `package.json` is an SDK that Pulumi generated, to be read as a schema and not as a program.
pub fn is_generated_sdk(package_json: &serde_json::Value) -> bool {
    package_json["pulumi"]["resource"] == true
}
