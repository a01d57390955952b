//! What a project has installed, locked or declared.

mod lock_file;
mod python;
mod requirements;
mod terraform;

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use serde_json::Value;

use super::read::{
    node_sdk_files, node_sdk_info, python_sdk_files, read_node_sdk, read_python_package,
};
use super::{SchemaError, UserFolders, cache, files, is_generated_sdk};
use crate::schema::{PackageInfo, Table, version};
use crate::source::Memo;
use lock_file::Request;

const DEPENDENCY_GROUPS: [&str; 4] = [
    "dependencies",
    "devDependencies",
    "optionalDependencies",
    "peerDependencies",
];

/// A generated SDK on disk.
#[derive(Clone, Debug)]
pub(super) struct Sdk {
    /// With links resolved.
    folder: PathBuf,
    pub info: PackageInfo,
    is_parameterized: bool,
}

#[derive(Default)]
pub(super) struct Projects {
    /// With links resolved.
    confine_to: Option<PathBuf>,
    cache: Option<PathBuf>,
    active_environment: Option<PathBuf>,
    manifests: Memo<PathBuf, Option<Arc<Value>>>,
    texts: Memo<PathBuf, Option<Arc<String>>>,
    generated: Memo<PathBuf, Arc<[Sdk]>>,
    locked: Memo<(PathBuf, String), Option<String>>,
    python_declared: Memo<(PathBuf, String), Option<String>>,
    python_locked: Memo<(PathBuf, String), Vec<String>>,
    tables: Memo<PathBuf, Arc<SdkTable>>,
}

/// Reading an SDK can take seconds, so one thread does it while the others wait.
type SdkTable = OnceLock<Result<Arc<Table>, Arc<SchemaError>>>;

impl Projects {
    pub fn new(confine_to: Option<&Path>, folders: &UserFolders) -> Self {
        Self {
            confine_to: confine_to
                .map(|root| root.canonicalize().unwrap_or_else(|_| root.to_owned())),
            cache: folders.cache.clone().filter(|_| confine_to.is_none()),
            active_environment: folders.virtual_env.clone().filter(|_| confine_to.is_none()),
            ..Self::default()
        }
    }

    /// The SDK that `package` resolves to from `folder`, or would once the project is installed.
    pub fn sdk(&self, package: &str, folder: &Path) -> Option<Sdk> {
        if Path::new(package).is_absolute() {
            return self.sdk_at(Path::new(package));
        }
        let linked = || {
            let (declared_in, range) = self.declaration(package, folder)?;
            let path = ["file:", "link:", "portal:"]
                .iter()
                .find_map(|scheme| range.strip_prefix(scheme))?;
            self.sdk_at(&declared_in.join(path))
        };
        // Some package managers copy a local SDK into `node_modules`, where it falls behind.
        linked()
            .or_else(|| {
                folder
                    .ancestors()
                    .find_map(|above| self.sdk_at(&above.join("node_modules").join(package)))
            })
            .or_else(|| {
                self.generated_sdk(folder, |sdk| {
                    sdk.info.node_packages.iter().any(|name| name == package)
                })
            })
    }

    /// The nearest match among those that `pulumi package add` wrote under `sdks/`.
    pub fn generated_sdk(&self, folder: &Path, matches: impl Fn(&Sdk) -> bool) -> Option<Sdk> {
        within_repository(folder).find_map(|above| {
            let list = || {
                let entries = self
                    .resolve(&above.join("sdks"))
                    .map(|sdks| files::entries(&sdks))
                    .unwrap_or_default();
                entries
                    .iter()
                    .filter_map(|entry| self.sdk_at(entry))
                    .collect()
            };
            self.generated
                .get(above, list)
                .iter()
                .find(|sdk| matches(sdk))
                .cloned()
        })
    }

    pub fn table(&self, sdk: &Sdk) -> Result<Arc<Table>, Arc<SchemaError>> {
        let cell = self.tables.get(&sdk.folder, Arc::default);
        cell.get_or_init(|| Ok(Arc::new(self.read_table(sdk)?)))
            .clone()
    }

    fn read_table(&self, sdk: &Sdk) -> Result<Table, SchemaError> {
        let key = cache::Key {
            package: sdk.info.node_packages.first().unwrap_or(&sdk.info.name),
            version: &sdk.info.version,
            origin: &sdk.folder,
            fingerprint: sdk.fingerprint()?,
        };
        cache::table(self.cache.as_deref(), &key, || {
            if sdk.is_python() {
                read_python_package(&sdk.folder, sdk.info.clone())
            } else {
                read_node_sdk(&sdk.folder, sdk.info.clone())
            }
        })
    }

    /// The locked version, or else the declared range.
    pub fn version(&self, package: &str, folder: &Path) -> Option<String> {
        let declaration = self.declaration(package, folder);
        let range = declaration.as_ref().map(|(_, range)| range.as_str());
        let home = match &declaration {
            Some((declared_in, _)) => declared_in,
            None => within_repository(folder).find(|above| self.manifest(above).is_some())?,
        };
        let locked = self.locked.get(&(home.to_owned(), package.to_owned()), || {
            self.locked(package, range, home)
        });
        locked.or_else(|| {
            range
                .filter(|range| version::Wanted::new(range).is_some())
                .map(str::to_owned)
        })
    }

    /// What the nearest `.terraform.lock.hcl` says of a provider.
    pub fn terraform_version(&self, source: &str, folder: &Path) -> Option<String> {
        let text = within_repository(folder)
            .find_map(|above| self.text(&above.join(".terraform.lock.hcl")))?;
        terraform::locked_version(&text, source)
    }

    /// The package and range behind a name that is declared as `npm:@pulumi/aws@^6`.
    pub fn aliased(&self, package: &str, folder: &Path) -> Option<(String, String)> {
        let (_, range) = self.declaration(package, folder)?;
        let (name, range) = range
            .strip_prefix("npm:")?
            .rsplit_once('@')
            .filter(|(name, _)| !name.is_empty())?;
        Some((name.to_owned(), range.to_owned()))
    }

    /// The declared packages, nearest first. None for a project in another language that lies within a Node one.
    pub fn dependencies(&self, folder: &Path) -> Vec<String> {
        let project_file = |above: &Path| {
            ["Pulumi.yaml", "Pulumi.yml"]
                .iter()
                .find_map(|n| self.text(&above.join(n)))
        };
        let is_node = |line: &str| match line
            .split(['#', ','])
            .next()
            .unwrap_or_default()
            .rsplit_once(':')
        {
            Some((_, value)) => {
                matches!(value.trim_matches([' ', '"', '\'', '}']), "nodejs" | "bun")
            }
            None => false,
        };
        if within_repository(folder)
            .find_map(project_file)
            .is_some_and(|text| !text.lines().any(is_node))
        {
            return Vec::new();
        }
        let mut names = Vec::new();
        for manifest in within_repository(folder).filter_map(|above| self.manifest(above)) {
            let groups = DEPENDENCY_GROUPS
                .iter()
                .filter_map(|group| manifest[group].as_object());
            names.extend(groups.flat_map(|group| group.keys().cloned()));
        }
        names
    }

    fn declaration<'a>(&self, package: &str, folder: &'a Path) -> Option<(&'a Path, String)> {
        within_repository(folder).find_map(|above| {
            let manifest = self.manifest(above)?;
            DEPENDENCY_GROUPS
                .iter()
                .find_map(|group| Some((above, manifest[group][package].as_str()?.to_owned())))
        })
    }

    fn locked(&self, package: &str, range: Option<&str>, home: &Path) -> Option<String> {
        let manifest = self.manifest(home)?;
        let (root, texts) = within_repository(home).find_map(|above| {
            let present = lock_file::FORMATS
                .iter()
                .filter_map(|(name, read)| Some((self.text(&above.join(name))?, read)));
            Some((above, present.collect::<Vec<_>>())).filter(|(_, texts)| !texts.is_empty())
        })?;
        // A lock file further up binds this folder only if it is the root of a workspace.
        let has_workspaces = self
            .manifest(root)
            .is_some_and(|manifest| manifest.get("workspaces").is_some());
        if root != home
            && !has_workspaces
            && self.resolve(&root.join("pnpm-workspace.yaml")).is_none()
        {
            return None;
        }
        let workspace = home
            .strip_prefix(root)
            .ok()?
            .to_string_lossy()
            .replace('\\', "/");
        let request = Request {
            package,
            range,
            workspace: &workspace,
            workspace_name: manifest["name"].as_str(),
        };
        // A version outside the declared range is stale, and the next install replaces it.
        texts.iter().find_map(|(text, read)| {
            read(text, &request).filter(|found| lock_file::admits(&request, found))
        })
    }

    fn sdk_at(&self, folder: &Path) -> Option<Sdk> {
        let manifest = self
            .manifest(folder)
            .filter(|manifest| is_generated_sdk(manifest))?;
        let is_parameterized = manifest["pulumi"].get("parameterization").is_some();
        Some(Sdk {
            folder: self.resolve(folder)?,
            info: node_sdk_info(&manifest),
            is_parameterized,
        })
    }

    fn manifest(&self, folder: &Path) -> Option<Arc<Value>> {
        let read = || files::read_json(&self.resolve(&folder.join("package.json"))?).map(Arc::new);
        self.manifests.get(folder, read)
    }

    fn text(&self, path: &Path) -> Option<Arc<String>> {
        self.texts.get(path, || {
            files::read_text(&self.resolve(path)?).ok().map(Arc::new)
        })
    }

    /// The real path, if it exists and may be read. Every read of a project's files starts here.
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let real = path.exists().then(|| path.canonicalize().ok())??;
        self.confine_to
            .as_ref()
            .is_none_or(|root| real.starts_with(root))
            .then_some(real)
    }
}

impl Sdk {
    fn is_python(&self) -> bool {
        !self.info.python_package.is_empty()
    }

    /// A published release does not change, and listing its thousands of files would slow every run.
    /// Any other SDK can be regenerated or edited under the same version.
    fn fingerprint(&self) -> Result<u64, SchemaError> {
        let is_installed = self
            .folder
            .components()
            .any(|part| part.as_os_str() == "node_modules");
        let is_published = !self.is_parameterized && !self.folder.join("index.ts").exists();
        if is_installed && is_published && self.folder.join("index.d.ts").exists() {
            let names = [
                "package.json",
                "index.d.ts",
                "types/input.d.ts",
                "types/output.d.ts",
            ];
            return Ok(cache::hash(
                names.map(|name| cache::stamp(&self.folder.join(name))),
            ));
        }
        // pip writes these anew at every install.
        let is_from_pip = self
            .folder
            .parent()
            .is_some_and(|parent| parent.ends_with("site-packages"));
        if self.is_python() && is_from_pip && !self.is_parameterized {
            let names = ["pulumi-plugin.json", "__init__.py"];
            return Ok(cache::hash(
                names.map(|name| cache::stamp(&self.folder.join(name))),
            ));
        }
        let sources = if self.is_python() {
            python_sdk_files(&self.folder)?
        } else {
            node_sdk_files(&self.folder)?
        };
        let stamps: Vec<_> = sources
            .iter()
            .map(|(relative, path)| (relative, cache::stamp(path)))
            .collect();
        Ok(cache::hash((&self.info.name, stamps)))
    }
}

/// `folder` and those above it, up to the root of its repository.
fn within_repository(folder: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(folder), |folder| {
        folder.parent().filter(|_| !folder.join(".git").exists())
    })
}
