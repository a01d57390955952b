//! The look-up order: which tables may describe a provider for one project, best first.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::dependency::Dependency;
use super::project::Projects;
use super::sdk::{Sdk, SdkTables};
use super::stored::{CachedSchema, Stored};
use crate::schema::version::terraform::as_npm_range;
use crate::schema::version::{self, Distance, Wanted};
use crate::schema::{Format, Missing, Table, embedded_tables};
use crate::source::Files;

/// Where a table comes from, in order of precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Provenance {
    Supplied,
    Sdk,
    Imported,
    PulumiCache,
    Embedded,
}

#[derive(Clone, Copy)]
pub(super) enum Subject<'a> {
    Provider(&'a str),
    NodePackage(&'a str),
    /// By its import name.
    PythonPackage(&'a str),
    Compiled(crate::schema::Platform, &'a str),
    /// A provider's source.
    Terraform(&'a str),
}

#[derive(Clone)]
pub(super) struct Sources {
    pub supplied: Vec<Arc<Table>>,
    /// Each for the programs below one folder.
    pub configured: Vec<(PathBuf, Arc<Table>)>,
    pub stored: Arc<Stored>,
    pub sdk_tables: Arc<SdkTables>,
    /// The version being checked.
    pub files: Arc<dyn Files>,
    pub projects: Arc<Projects>,
}

/// A table that is not read until those before it have failed.
pub(super) enum Candidate<'a> {
    Ready(Provenance, &'a Arc<Table>),
    Sdk(Sdk),
    PulumiCache(&'a CachedSchema),
}

pub(super) struct Choice<'a> {
    pub provider: String,
    pub project_version: Option<String>,
    /// Never empty.
    pub candidates: Vec<Candidate<'a>>,
}

impl<'a> Choice<'a> {
    fn ranked(
        provider: String,
        project_version: Option<String>,
        wanted: Option<Wanted>,
        mut candidates: Vec<Candidate<'a>>,
    ) -> Result<Self, Missing> {
        if candidates.is_empty() {
            return Err(Missing::Provider(provider.into()));
        }
        rank(&mut candidates, wanted.as_ref());
        Ok(Self {
            provider,
            project_version,
            candidates,
        })
    }
}

impl Candidate<'_> {
    pub fn provenance(&self) -> Provenance {
        match self {
            Self::Ready(provenance, _) => *provenance,
            Self::Sdk(_) => Provenance::Sdk,
            Self::PulumiCache(_) => Provenance::PulumiCache,
        }
    }

    fn format(&self) -> Format {
        match self {
            Self::Ready(_, table) => table.info().format(),
            Self::Sdk(_) | Self::PulumiCache(_) => Format::PulumiPackage,
        }
    }

    fn version(&self) -> &str {
        match self {
            Self::Ready(_, table) => &table.info().version,
            Self::Sdk(sdk) => &sdk.info.version,
            Self::PulumiCache(schema) => &schema.version,
        }
    }
}

impl Sources {
    /// The tables that belong to no one project.
    fn ready(&self) -> impl Iterator<Item = (Provenance, &Arc<Table>)> {
        let groups = [
            (Provenance::Supplied, self.supplied.as_slice()),
            (Provenance::Imported, self.stored.imported()),
            (Provenance::Embedded, embedded_tables()),
        ];
        groups
            .into_iter()
            .flat_map(|(provenance, tables)| tables.iter().map(move |table| (provenance, table)))
    }

    /// Those, and the ones that a configuration gives this folder and no flag replaces.
    pub fn ready_in(&self, folder: &Path) -> impl Iterator<Item = (Provenance, &Arc<Table>)> {
        let applies = move |(governed, table): &&(PathBuf, Arc<Table>)| {
            folder.starts_with(governed)
                && self
                    .supplied
                    .iter()
                    .all(|other| other.info().name != table.info().name)
        };
        self.configured
            .iter()
            .filter(applies)
            .map(|(_, table)| (Provenance::Supplied, table))
            .chain(self.ready())
    }

    pub fn load(&self, provider: &str, candidate: &Candidate<'_>) -> Result<Arc<Table>, Missing> {
        match candidate {
            Candidate::Ready(_, table) => Ok(Arc::clone(table)),
            Candidate::Sdk(sdk) => {
                self.sdk_tables
                    .get(sdk, &*self.files)
                    .map_err(|cause| Missing::UnreadableSdk {
                        provider: provider.into(),
                        cause: cause.to_string().into(),
                    })
            }
            Candidate::PulumiCache(schema) => self
                .stored
                .table(schema)
                .ok_or_else(|| Missing::UnreadableCopy(provider.into())),
        }
    }

    pub fn choose(
        &self,
        subject: Subject<'_>,
        folder: &Path,
        pinned: Option<&str>,
    ) -> Result<Choice<'_>, Missing> {
        let dependency = match subject {
            Subject::Terraform(source) => return self.choose_terraform(source, folder, pinned),
            Subject::NodePackage(package) => self.node_package(package, folder)?,
            Subject::PythonPackage(package) => self.python_package(package, folder)?,
            Subject::Compiled(platform, package) => Dependency::compiled(platform, package)?,
            Subject::Provider(provider) if self.projects.is_python(folder) => {
                self.python_provider(provider, folder)
            }
            Subject::Provider(provider) => self.node_provider(provider, folder),
        };
        let project_version = match pinned {
            Some(pinned) => Some(pinned.to_owned()),
            None => dependency.version(&self.projects, folder),
        };
        let Dependency { provider, sdk, .. } = dependency;
        let mut candidates = self.ready_for(&provider, folder);
        candidates.retain(|candidate| candidate.format() == Format::PulumiPackage);
        for schema in self.stored.cached_by_pulumi() {
            if schema.provider == provider {
                candidates.push(Candidate::PulumiCache(schema));
            }
        }
        candidates.extend(sdk.map(Candidate::Sdk));
        let wanted = project_version.as_deref().and_then(Wanted::new);
        Choice::ranked(provider, project_version, wanted, candidates)
    }

    fn choose_terraform(
        &self,
        source: &str,
        folder: &Path,
        constraint: Option<&str>,
    ) -> Result<Choice<'_>, Missing> {
        let mut candidates = self.ready_for(source, folder);
        candidates.retain(|candidate| candidate.format() == Format::TerraformProvider);
        let locked = self.projects.terraform_version(source, folder, constraint);
        let project_version = locked.or(constraint.map(str::to_owned));
        let wanted = project_version
            .as_deref()
            .and_then(|text| Wanted::new(&as_npm_range(text)));
        Choice::ranked(source.to_owned(), project_version, wanted, candidates)
    }

    fn ready_for(&self, provider: &str, folder: &Path) -> Vec<Candidate<'_>> {
        self.ready_in(folder)
            .filter(|(_, table)| table.info().name == provider)
            .map(|(provenance, table)| Candidate::Ready(provenance, table))
            .collect()
    }
}

/// Smaller is better. The source decides among tables of a suitable version, and the version among the others.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Suits(Provenance, Distance),
    Differs(Distance, Provenance),
}

fn rank(candidates: &mut Vec<Candidate<'_>>, wanted: Option<&Wanted>) {
    let Some(wanted) = wanted else {
        candidates.sort_by_key(|candidate| {
            (
                candidate.provenance(),
                Reverse(version::parse(candidate.version())),
            )
        });
        return;
    };
    // What the user supplied, and what states no version, cannot be too far away.
    let is_unconditional = |candidate: &Candidate<'_>| {
        candidate.provenance() == Provenance::Supplied
            || version::parse(candidate.version()).is_none()
    };
    candidates.sort_by_key(|candidate| {
        let provenance = candidate.provenance();
        let distance = wanted.distance(candidate.version());
        if is_unconditional(candidate) || wanted.admits(candidate.version()) {
            Rank::Suits(provenance, distance)
        } else {
            Rank::Differs(distance, provenance)
        }
    });
    // A type that only a more distant major has is not the one that this project uses.
    let major = |candidate: &Candidate<'_>| {
        version::parse(candidate.version()).map(|version| version.major())
    };
    let nearest = candidates
        .iter()
        .find(|one| one.provenance() == Provenance::Embedded)
        .map(major);
    let best = candidates
        .iter()
        .find(|one| !is_unconditional(one))
        .map(major);
    candidates.retain(|one| {
        is_unconditional(one)
            || wanted.admits(one.version())
            || [nearest, best].contains(&Some(major(one)))
    });
}
