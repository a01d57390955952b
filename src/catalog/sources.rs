//! The look-up order: which tables may describe a provider for one project, best first.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::project::{Projects, Sdk};
use super::stored::{CachedSchema, Stored};
use crate::schema::version::terraform::as_npm_range;
use crate::schema::version::{self, Wanted};
use crate::schema::{Missing, Table, embedded_tables};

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
    /// A provider's source.
    Terraform(&'a str),
}

#[derive(Default)]
pub(super) struct Sources {
    pub supplied: Vec<Arc<Table>>,
    /// Each for the programs below one folder.
    pub configured: Vec<(PathBuf, Arc<Table>)>,
    pub projects: Projects,
    pub stored: Stored,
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

impl Candidate<'_> {
    pub fn provenance(&self) -> Provenance {
        match self {
            Self::Ready(provenance, _) => *provenance,
            Self::Sdk(_) => Provenance::Sdk,
            Self::PulumiCache(_) => Provenance::PulumiCache,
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
                self.projects
                    .table(sdk)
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
        let (package, sdk) = match subject {
            Subject::Terraform(source) => return self.choose_terraform(source, folder, pinned),
            Subject::PythonPackage(package) => {
                return self.choose_python(package, None, folder, pinned);
            }
            Subject::Provider(provider) if self.projects.is_python(folder) => {
                let listed = self
                    .ready_in(folder)
                    .map(|(_, table)| table.info())
                    .find(|info| info.name == provider);
                let package = listed
                    .map(|info| info.python_package.clone())
                    .filter(|name| !name.is_empty());
                let package =
                    package.unwrap_or_else(|| format!("pulumi_{}", provider.replace('-', "_")));
                return self.choose_python(&package, Some(provider), folder, pinned);
            }
            Subject::NodePackage(package) => {
                (Some(package.to_owned()), self.projects.sdk(package, folder))
            }
            Subject::Provider(provider) => {
                let mut dependencies = self.projects.dependencies(folder).into_iter();
                let package = dependencies.find(|package| {
                    let is_its_sdk = || {
                        self.projects
                            .sdk(package, folder)
                            .is_some_and(|sdk| sdk.info.name == provider)
                    };
                    self.provider_of(package, folder).as_deref() == Some(provider)
                        || (package.contains(provider) && is_its_sdk())
                });
                let sdk = package
                    .as_ref()
                    .and_then(|package| self.projects.sdk(package, folder));
                (
                    package,
                    sdk.or_else(|| {
                        self.projects
                            .generated_sdk(folder, |sdk| sdk.info.name == provider)
                    }),
                )
            }
        };
        let alias = package
            .as_ref()
            .and_then(|package| self.projects.aliased(package, folder));
        let provider = match subject {
            Subject::Provider(provider)
            | Subject::Terraform(provider)
            | Subject::PythonPackage(provider) => provider.to_owned(),
            Subject::NodePackage(package) => (sdk.as_ref().map(|sdk| sdk.info.name.clone()))
                .filter(|name| !name.is_empty())
                .or_else(|| {
                    self.provider_of(alias.as_ref().map_or(package, |(real, _)| real), folder)
                })
                .or_else(|| sdk.as_ref().map(|_| package.to_owned()))
                .ok_or_else(|| Missing::Package(package.into()))?,
        };

        let installed = sdk
            .as_ref()
            .map(|sdk| sdk.info.version.clone())
            .filter(|version| !version.is_empty());
        let mut candidates = self.candidates(&provider, sdk, folder)?;
        let project_version = (pinned.map(str::to_owned).or(installed))
            .or_else(|| alias.map(|(_, range)| range))
            .or_else(|| self.projects.version(package.as_ref()?, folder));
        rank(
            &mut candidates,
            project_version.as_deref().and_then(Wanted::new).as_ref(),
        );
        Ok(Choice {
            provider,
            project_version,
            candidates,
        })
    }

    fn choose_python(
        &self,
        package: &str,
        provider: Option<&str>,
        folder: &Path,
        pinned: Option<&str>,
    ) -> Result<Choice<'_>, Missing> {
        let sdk = self.projects.python_sdk(package, folder);
        let listed = self
            .ready_in(folder)
            .find(|(_, table)| table.info().python_package == package);
        let by_convention = || {
            let name = package
                .strip_prefix("pulumi_")
                .or_else(|| package.strip_prefix("pulumiverse_"))?;
            Some(name.replace('_', "-")).filter(|name| !is_embedded(name))
        };
        let provider = (provider
            .map(str::to_owned)
            .or_else(|| sdk.as_ref().map(|sdk| sdk.info.name.clone())))
        .or_else(|| listed.map(|(_, table)| table.info().name.clone()))
        .or_else(by_convention)
        .ok_or_else(|| Missing::Package(package.into()))?;
        let installed = sdk
            .as_ref()
            .map(|sdk| sdk.info.version.clone())
            .filter(|version| !version.is_empty());
        let mut candidates = self.candidates(&provider, sdk, folder)?;
        let project_version = (pinned.map(str::to_owned).or(installed))
            .or_else(|| self.projects.python_version(package, folder));
        rank(
            &mut candidates,
            project_version.as_deref().and_then(Wanted::new).as_ref(),
        );
        Ok(Choice {
            provider,
            project_version,
            candidates,
        })
    }

    /// Every table of a Pulumi provider, in no order.
    fn candidates(
        &self,
        provider: &str,
        sdk: Option<Sdk>,
        folder: &Path,
    ) -> Result<Vec<Candidate<'_>>, Missing> {
        let ready = self
            .ready_in(folder)
            .filter(|(_, table)| table.info().name == provider && !table.info().is_terraform());
        let cached = self
            .stored
            .cached_by_pulumi()
            .iter()
            .filter(|schema| schema.provider == provider);
        let candidates: Vec<_> = (ready
            .map(|(provenance, table)| Candidate::Ready(provenance, table)))
        .chain(cached.map(Candidate::PulumiCache))
        .chain(sdk.map(Candidate::Sdk))
        .collect();
        if candidates.is_empty() {
            return Err(Missing::Provider(provider.into()));
        }
        Ok(candidates)
    }

    fn choose_terraform(
        &self,
        source: &str,
        folder: &Path,
        constraint: Option<&str>,
    ) -> Result<Choice<'_>, Missing> {
        let ready = self
            .ready_in(folder)
            .filter(|(_, table)| table.info().name == source && table.info().is_terraform());
        let mut candidates: Vec<_> = ready
            .map(|(provenance, table)| Candidate::Ready(provenance, table))
            .collect();
        if candidates.is_empty() {
            return Err(Missing::Provider(source.into()));
        }
        let project_version = self
            .projects
            .terraform_version(source, folder)
            .or(constraint.map(str::to_owned));
        rank(
            &mut candidates,
            project_version
                .as_deref()
                .and_then(|text| Wanted::new(&as_npm_range(text)))
                .as_ref(),
        );
        Ok(Choice {
            provider: source.to_owned(),
            project_version,
            candidates,
        })
    }

    /// From a table that lists the package, or else from the usual ways of naming one.
    fn provider_of(&self, package: &str, folder: &Path) -> Option<String> {
        let listed = self.ready_in(folder).find(|(_, table)| {
            table
                .info()
                .node_packages
                .iter()
                .any(|name| name == package)
        });
        let by_convention = || match package.split_once('/').unwrap_or(("", package)) {
            ("@pulumi" | "@pulumiverse", name) => Some(name),
            (_, name) => name.strip_prefix("pulumi-"),
        };
        let name = listed.map(|(_, table)| table.info().name.as_str());
        name.or_else(|| by_convention().filter(|name| !is_embedded(name)))
            .map(str::to_owned)
    }
}

/// A package of helpers may be called `@acme/pulumi-aws`, so a name alone never selects an embedded table.
fn is_embedded(provider: &str) -> bool {
    embedded_tables()
        .iter()
        .any(|table| table.info().name == provider)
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
        let version = candidate.version();
        let suits = is_unconditional(candidate) || wanted.admits(version);
        (
            !suits,
            suits.then(|| candidate.provenance()),
            wanted.distance(version),
            candidate.provenance(),
        )
    });
    // A type that only a more distant major has is not the one that this project uses.
    let major = |candidate: &Candidate<'_>| {
        version::parse(candidate.version()).map(|version| version.major)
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
