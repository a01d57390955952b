//! Matches a Pulumi provider with the package through which a project uses it.

use std::path::Path;

use super::project::Projects;
use super::sdk::Sdk;
use super::sources::Sources;
use crate::schema::{COMPILED_SDK, Missing, PackageInfo, Platform, embedded_tables};

pub(super) struct Dependency {
    pub provider: String,
    pub sdk: Option<Sdk>,
    package: Option<PackageName>,
}

enum PackageName {
    Node(String),
    Python(String),
    Compiled(Platform, String),
}

impl Dependency {
    pub fn compiled(platform: Platform, package: &str) -> Result<Self, Missing> {
        let provider = package
            .strip_prefix(COMPILED_SDK)
            .ok_or_else(|| Missing::Package(package.into()))?;
        Ok(Self {
            provider: provider.to_owned(),
            sdk: None,
            package: Some(PackageName::Compiled(platform, package.to_owned())),
        })
    }

    /// The version or range that the project in `folder` uses.
    pub fn version(&self, projects: &Projects, folder: &Path) -> Option<String> {
        projects.version_in_use(self.sdk.as_ref(), |projects| {
            match self.package.as_ref()? {
                PackageName::Node(package) => projects.node_version(package, folder),
                PackageName::Python(package) => projects.python_version(package, folder),
                PackageName::Compiled(platform, package) => {
                    projects.compiled_version(*platform, package, folder)
                }
            }
        })
    }
}

impl Sources {
    pub fn node_package(&self, package: &str, folder: &Path) -> Result<Dependency, Missing> {
        let sdk = self.projects.node_sdk(package, folder);
        let provider = match &sdk {
            Some(sdk) if !sdk.info.name.is_empty() => sdk.info.name.clone(),
            _ => {
                let alias = self.projects.aliased(package, folder);
                let real = alias.as_ref().map_or(package, |(real, _)| real);
                match self.provider_of_node_package(real, folder) {
                    Some(provider) => provider,
                    // Old SDKs do not name their provider.
                    None if sdk.is_some() => package.to_owned(),
                    None => return Err(Missing::Package(package.into())),
                }
            }
        };
        Ok(Dependency {
            provider,
            sdk,
            package: Some(PackageName::Node(package.to_owned())),
        })
    }

    pub fn node_provider(&self, provider: &str, folder: &Path) -> Dependency {
        let sdk_of = |package: &str| self.projects.node_sdk(package, folder);
        let is_its_sdk = |sdk: &Sdk| sdk.info.name == provider;
        let package = self
            .projects
            .dependencies(folder)
            .into_iter()
            .find(|package| {
                self.provider_of_node_package(package, folder).as_deref() == Some(provider)
                    || (package.contains(provider)
                        && sdk_of(package).as_ref().is_some_and(is_its_sdk))
            });
        let sdk = package.as_deref().and_then(sdk_of);
        Dependency {
            provider: provider.to_owned(),
            sdk: sdk.or_else(|| self.projects.generated_sdk(folder, is_its_sdk)),
            package: package.map(PackageName::Node),
        }
    }

    pub fn python_package(&self, package: &str, folder: &Path) -> Result<Dependency, Missing> {
        let sdk = self.projects.python_sdk(package, folder);
        let provider = match &sdk {
            Some(sdk) => sdk.info.name.clone(),
            None => self
                .provider_of_python_package(package, folder)
                .ok_or_else(|| Missing::Package(package.into()))?,
        };
        Ok(Dependency {
            provider,
            sdk,
            package: Some(PackageName::Python(package.to_owned())),
        })
    }

    pub fn python_provider(&self, provider: &str, folder: &Path) -> Dependency {
        let package = match self.listed(folder, |info| info.name == provider) {
            Some(info) if !info.python_package.is_empty() => info.python_package.clone(),
            _ => format!("pulumi_{}", provider.replace('-', "_")),
        };
        Dependency {
            provider: provider.to_owned(),
            sdk: self.projects.python_sdk(&package, folder),
            package: Some(PackageName::Python(package)),
        }
    }

    /// From a table that lists the package, or else from the usual ways of naming one.
    fn provider_of_node_package(&self, package: &str, folder: &Path) -> Option<String> {
        let lists_it = |info: &PackageInfo| info.node_packages.iter().any(|name| name == package);
        if let Some(info) = self.listed(folder, lists_it) {
            return Some(info.name.clone());
        }
        let name = match package.split_once('/').unwrap_or(("", package)) {
            ("@pulumi" | "@pulumiverse", name) => name,
            (_, name) => name.strip_prefix("pulumi-")?,
        };
        unless_embedded(name.to_owned())
    }

    fn provider_of_python_package(&self, package: &str, folder: &Path) -> Option<String> {
        if let Some(info) = self.listed(folder, |info| info.python_package == package) {
            return Some(info.name.clone());
        }
        let name = package
            .strip_prefix("pulumi_")
            .or(package.strip_prefix("pulumiverse_"))?;
        unless_embedded(name.replace('_', "-"))
    }

    fn listed(
        &self,
        folder: &Path,
        matches: impl Fn(&PackageInfo) -> bool,
    ) -> Option<&PackageInfo> {
        self.ready_in(folder)
            .map(|(_, table)| table.info())
            .find(|info| matches(info))
    }
}

/// A package of helpers may be called `@acme/pulumi-aws`, so a name alone never selects an embedded table.
fn unless_embedded(provider: String) -> Option<String> {
    if embedded_tables()
        .iter()
        .any(|table| table.info().name == provider)
    {
        return None;
    }
    Some(provider)
}
