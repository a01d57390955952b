//! What a Node project has installed, locked or declared.

use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::lock_file::{self, Request};
use super::{Projects, admits, within_repository};
use crate::catalog::is_generated_sdk;
use crate::catalog::read::node_sdk_info;
use crate::catalog::sdk::Sdk;
use crate::schema::version::Wanted;
use crate::source::paths;

const DEPENDENCY_GROUPS: [&str; 4] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
];

impl Projects {
    /// The SDK that `package` resolves to from `folder`, or would once the project is installed.
    pub fn node_sdk(&self, package: &str, folder: &Path) -> Option<Sdk> {
        if Path::new(package).is_absolute() {
            return self.node_sdk_at(Path::new(package));
        }
        // Some package managers copy a local SDK into `node_modules`, where it falls behind.
        if let Some(sdk) = self.linked_sdk(package, folder) {
            return Some(sdk);
        }
        for above in folder.ancestors() {
            if let Some(sdk) = self.node_sdk_at(&above.join("node_modules").join(package)) {
                return Some(sdk);
            }
        }
        self.generated_sdk(folder, |sdk| {
            sdk.info.node_packages.iter().any(|name| name == package)
        })
    }

    /// The nearest match among those that `pulumi package add` wrote under `sdks/`.
    pub fn generated_sdk(&self, folder: &Path, matches: impl Fn(&Sdk) -> bool) -> Option<Sdk> {
        within_repository(folder).find_map(|above| {
            let sdks = self.known.generated.get(above, || {
                let entries = self.entries(&above.join("sdks"));
                entries
                    .iter()
                    .filter_map(|entry| self.node_sdk_at(entry))
                    .collect()
            });
            sdks.iter().find(|sdk| matches(sdk)).cloned()
        })
    }

    /// The range of an alias, the locked version, or else the declared range.
    pub fn node_version(&self, package: &str, folder: &Path) -> Option<String> {
        if let Some((_, range)) = self.aliased(package, folder) {
            return Some(range);
        }
        let (home, range) = match self.declaration(package, folder) {
            Some((home, range)) => (home, Some(range)),
            None => (
                within_repository(folder).find(|above| self.manifest(above).is_some())?,
                None,
            ),
        };
        let key = (home.to_owned(), package.to_owned());
        let locked = self
            .known
            .locked
            .get(&key, || self.locked(package, range.as_deref(), home));
        locked.or_else(|| range.filter(|range| Wanted::new(range).is_some()))
    }

    /// Also for a dependency that is declared by an address, such as that of a git revision.
    pub fn node_version_or_source(&self, package: &str, folder: &Path) -> Option<String> {
        self.node_version(package, folder)
            .or_else(|| Some(self.declaration(package, folder)?.1))
    }

    /// The package and range behind a name that is declared as `npm:@pulumi/aws@^6`.
    pub fn aliased(&self, package: &str, folder: &Path) -> Option<(String, String)> {
        let (_, declared) = self.declaration(package, folder)?;
        match declared.strip_prefix("npm:")?.rsplit_once('@')? {
            ("", _) => None,
            (name, range) => Some((name.to_owned(), range.to_owned())),
        }
    }

    /// The declared packages, nearest first. None for a project in another language that lies within a Node one.
    pub fn dependencies(&self, folder: &Path) -> Vec<String> {
        if let Some((_, text)) = self.project_file(folder)
            && !text.lines().any(names_node_runtime)
        {
            return Vec::new();
        }
        let mut names = Vec::new();
        for manifest in within_repository(folder).filter_map(|above| self.manifest(above)) {
            for group in DEPENDENCY_GROUPS {
                if let Some(declared) = manifest[group].as_object() {
                    names.extend(declared.keys().cloned());
                }
            }
        }
        names
    }

    fn linked_sdk(&self, package: &str, folder: &Path) -> Option<Sdk> {
        let (declared_in, range) = self.declaration(package, folder)?;
        let path = ["file:", "link:", "portal:"]
            .iter()
            .find_map(|scheme| range.strip_prefix(scheme))?;
        self.node_sdk_at(&declared_in.join(path))
    }

    fn declaration<'a>(&self, package: &str, folder: &'a Path) -> Option<(&'a Path, String)> {
        within_repository(folder).find_map(|above| {
            let manifest = self.manifest(above)?;
            let range = DEPENDENCY_GROUPS
                .iter()
                .find_map(|group| manifest[group][package].as_str())?;
            Some((above, range.to_owned()))
        })
    }

    fn locked(&self, package: &str, range: Option<&str>, home: &Path) -> Option<String> {
        let manifest = self.manifest(home)?;
        let has_lock_file = |folder: &&Path| {
            let mut formats = lock_file::FORMATS.iter();
            formats.any(|(name, _)| self.text(&folder.join(name)).is_some())
        };
        let root = within_repository(home).find(has_lock_file)?;
        if root != home && !self.is_workspace_root(root) {
            return None;
        }
        let workspace = if root == home {
            String::new()
        } else {
            paths::relative(home, root)
        };
        let request = Request {
            package,
            range,
            workspace: &workspace,
            workspace_name: manifest["name"].as_str(),
        };
        for (name, read) in lock_file::FORMATS {
            // A version outside the declared range is stale, and the next install replaces it.
            if let Some(text) = self.text(&root.join(name))
                && let Some(version) = read(&text, &request)
                && admits(range, &version)
            {
                return Some(version);
            }
        }
        None
    }

    /// Only the lock file of such a folder binds the packages below it.
    fn is_workspace_root(&self, folder: &Path) -> bool {
        self.manifest(folder)
            .is_some_and(|manifest| manifest.get("workspaces").is_some())
            || self.resolve(&folder.join("pnpm-workspace.yaml")).is_some()
    }

    fn node_sdk_at(&self, folder: &Path) -> Option<Sdk> {
        self.sdk_in(folder, |projects, folder| {
            let manifest = projects.manifest(&folder)?;
            if !is_generated_sdk(&manifest) {
                return None;
            }
            Some(Sdk {
                folder,
                info: node_sdk_info(&manifest),
                is_parameterized: manifest["pulumi"].get("parameterization").is_some(),
                is_from_disk: false,
            })
        })
    }

    fn manifest(&self, folder: &Path) -> Option<Arc<Value>> {
        self.json(&folder.join("package.json"))
    }
}

/// Whether a line of a project file may name Node or Bun as the runtime.
fn names_node_runtime(line: &str) -> bool {
    let entry = line.split(['#', ',']).next().unwrap_or_default();
    entry.rsplit_once(':').is_some_and(|(_, value)| {
        matches!(value.trim_matches([' ', '"', '\'', '}']), "nodejs" | "bun")
    })
}
