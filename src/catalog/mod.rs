//! Chooses and reads the schemas that describe a project's resources.

mod cache;
pub mod commands;
mod dependency;
mod error;
mod files;
mod other_major;
mod overlay;
mod project;
pub mod read;
mod sdk;
mod sources;
mod stored;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::error::{LoadError, SchemaError};
pub use self::files::UserFolders;
use self::project::Projects;
pub use self::project::{is_lock_file, is_manifest, requirements_of};
use self::sdk::SdkTables;
use self::sources::{Choice, Provenance, Sources, Subject};
use self::stored::Stored;
use crate::schema::{
    Entry, Found, Missing, PackageInfo, ResourceSchema, Table, TypeName, lookup, version,
};
use crate::source::{Disk, Files, Memo};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Query<'a> {
    pub name: &'a TypeName,
    /// The absolute folder of the file that names the type, or for Terraform that of the root.
    pub folder: &'a Path,
    /// The version that the program pins: YAML's `packages:`, the `version` option, or a Terraform constraint.
    pub version: Option<&'a str>,
}

#[derive(Clone, Debug, Default)]
pub struct CatalogOptions {
    /// Pulumi package schemas or imported tables, which win over every other source.
    pub supplied: Vec<PathBuf>,
    /// For a repository that is not trusted: read no project file outside this folder, and cache nothing from it.
    pub confine_to: Option<PathBuf>,
}

/// Answers for one version of the file system, at first the disk. It is shared between threads and remembers every
/// answer, so make a new one to see files that have changed. The default one ignores the user's folders.
pub struct Catalog {
    sources: Sources,
    /// For the base of an edit, the version that it is compared with.
    successor: Option<Box<Catalog>>,
    answers: Memo<(TypeName, PathBuf, Option<String>), Result<Found, Missing>>,
}

impl Default for Catalog {
    fn default() -> Self {
        Self::on_disk(None, UserFolders::default())
    }
}

impl Catalog {
    pub fn new(options: &CatalogOptions) -> Result<Self, LoadError> {
        Self::with_folders(options, UserFolders::from_environment())
    }

    pub fn with_folders(options: &CatalogOptions, folders: UserFolders) -> Result<Self, LoadError> {
        let mut catalog = Self::on_disk(options.confine_to.as_deref(), folders);
        for path in &options.supplied {
            let tables = read::load_all(path)?.into_iter().map(Arc::new);
            catalog.sources.supplied.extend(tables);
        }
        Ok(catalog)
    }

    fn on_disk(confine_to: Option<&Path>, folders: UserFolders) -> Self {
        let (cache, environment) = match confine_to {
            Some(_) => (None, None),
            None => (folders.cache.clone(), folders.virtual_env.clone()),
        };
        Self::of(Sources {
            supplied: Vec::new(),
            configured: Vec::new(),
            stored: Arc::new(Stored::new(folders)),
            sdk_tables: Arc::new(SdkTables::new(cache)),
            files: Arc::new(Disk::default()),
            projects: Arc::new(Projects::on_disk(confine_to, environment)),
        })
    }

    fn of(sources: Sources) -> Self {
        Self {
            sources,
            successor: None,
            answers: Memo::default(),
        }
    }

    /// Supplies a schema to the programs below one folder.
    pub fn supply_below(&mut self, folder: &Path, schema: &Path) -> Result<(), LoadError> {
        for table in read::load_all(schema)? {
            self.sources
                .configured
                .push((folder.to_owned(), Arc::new(table)));
        }
        Ok(())
    }

    /// A catalog that reads manifests, lock files and generated SDKs from `files`, and shares this one's tables.
    pub fn for_version(&self, files: &Arc<dyn Files>) -> Self {
        Self::of(Sources {
            files: Arc::clone(files),
            projects: self.sources.projects.in_version(files),
            ..self.sources.clone()
        })
    }

    /// The same, for the version that this one is compared with. Where that version has no schema of a type, or does
    /// not say which release it uses, it takes this one's: a guess of its own would pass for an edit.
    pub fn for_base(&self, files: &Arc<dyn Files>) -> Self {
        Self {
            successor: Some(Box::new(Self::of(self.sources.clone()))),
            ..self.for_version(files)
        }
    }

    /// The version or range in which the project in `folder` has the package that `name` is from, whatever it is.
    pub fn package_version(&self, name: &TypeName, folder: &Path) -> Option<String> {
        let projects = &self.sources.projects;
        match name {
            TypeName::Node { package, .. } => projects.node_version_or_source(package, folder),
            TypeName::Python { package, .. } => projects.python_version(package, folder),
            TypeName::Compiled {
                platform, package, ..
            } => projects.compiled_version(*platform, package, folder),
            TypeName::Token(_) | TypeName::Terraform { .. } => None,
        }
    }

    pub fn find(&self, query: &Query<'_>) -> Result<Found, Missing> {
        let key = (
            query.name.clone(),
            query.folder.to_owned(),
            query.version.map(str::to_owned),
        );
        self.answers.get(&key, || {
            let own = self.search(query);
            let is_stated = own
                .as_ref()
                .is_ok_and(|found| found.exact || found.project_version.is_some());
            if !is_stated
                && let Some(successor) = &self.successor
                && let Ok(found) = successor.search(query)
            {
                return Ok(found);
            }
            own
        })
    }

    /// The table that a check in `folder` tries first. `None` if none can be read.
    fn provider_table(&self, provider: &str, folder: &Path) -> Result<Option<Arc<Table>>, Missing> {
        let subject = if provider.contains('/') {
            Subject::Terraform(provider)
        } else {
            Subject::Provider(provider)
        };
        let choice = self.sources.choose(subject, folder, None)?;
        let table = choice
            .candidates
            .iter()
            .find_map(|candidate| self.sources.load(provider, candidate).ok());
        Ok(table)
    }

    fn search(&self, query: &Query<'_>) -> Result<Found, Missing> {
        let (subject, written) = match query.name {
            TypeName::Token(token) => (
                Subject::Provider(lookup::provider_of_token(token)),
                token.clone(),
            ),
            TypeName::Node { package, class } => (Subject::NodePackage(package), class.join(".")),
            TypeName::Python { package, class } => {
                (Subject::PythonPackage(package), class.join("."))
            }
            TypeName::Compiled {
                platform,
                package,
                class,
            } => (Subject::Compiled(*platform, package), class.join(".")),
            TypeName::Terraform { source, name } => (Subject::Terraform(source), name.clone()),
        };
        let choice = self.sources.choose(subject, query.folder, query.version)?;
        let by_name = self.first_with(&choice, &written, |table| {
            lookup::by_name(table, query.name)
        });
        // An alias is the last resort: an older table may still have the type under that very name.
        if by_name.is_err()
            && let TypeName::Token(token) = query.name
            && let Ok(found) = self.first_with(&choice, token, |table| {
                lookup::by_former_token(table, token)
            })
        {
            return Ok(found);
        }
        by_name
    }

    /// The type in the first table that has it. The error is that of the first table.
    fn first_with(
        &self,
        choice: &Choice<'_>,
        written: &str,
        entry_in: impl Fn(&Table) -> Option<Entry<'_>>,
    ) -> Result<Found, Missing> {
        let mut first_failure = None;
        for candidate in &choice.candidates {
            let failure = match self.sources.load(&choice.provider, candidate) {
                Ok(table) => {
                    if let Some(schema) = entry_in(&table).and_then(|entry| table.resource(&entry))
                    {
                        return Ok(found(schema, table.info(), candidate.provenance(), choice));
                    }
                    Missing::Type {
                        release: table.info().release().into(),
                        name: written.into(),
                    }
                }
                Err(missing) => missing,
            };
            first_failure.get_or_insert(failure);
        }
        Err(first_failure.unwrap_or_else(|| Missing::Provider(choice.provider.as_str().into())))
    }
}

fn found(
    mut schema: ResourceSchema,
    info: &PackageInfo,
    provenance: Provenance,
    choice: &Choice<'_>,
) -> Found {
    if provenance != Provenance::Embedded {
        overlay::add_embedded_facts(&mut schema, info, provenance);
    }
    let exact = match &choice.project_version {
        _ if provenance == Provenance::Supplied => true,
        Some(own) => version::same(&info.format().range(own), &info.version),
        None => provenance == Provenance::Sdk,
    };
    let mut found = Found {
        schema: Arc::new(schema),
        provider: info.name.clone(),
        version: info.version.clone(),
        project_version: choice.project_version.clone(),
        exact,
    };
    let major = found.major();
    other_major::weaken_facts(Arc::make_mut(&mut found.schema), major);
    found
}

/// Whether a folder with this `package.json` is an SDK that Pulumi generated, to be read as a schema and not
/// as a program.
pub fn is_generated_sdk(package_json: &serde_json::Value) -> bool {
    package_json["pulumi"]["resource"] == true
}

/// For a file that the catalog reads and that may be far larger than a program, the most that it reads.
pub fn size_limit(path: &Path) -> Option<u64> {
    let is_large = project::is_lock_file(path) || path.iter().any(|step| step == "sdks");
    is_large.then_some(files::MAX_FILE_BYTES)
}

pub use project::{go_directives, is_named_as_manifest};
