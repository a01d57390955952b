//! Generated SDKs, and the tables that are made from them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::read::{node_sdk_files, python_sdk_files, read_node_sdk, read_python_package};
use super::{SchemaError, cache, files};
use crate::schema::{PackageInfo, Table};
use crate::source::{Disk, Files, Memo};

#[derive(Clone, Debug)]
pub(super) struct Sdk {
    /// With links resolved.
    pub folder: PathBuf,
    pub info: PackageInfo,
    pub is_parameterized: bool,
    /// It is no part of the version being checked: a package manager installed it, or git does not track it.
    pub is_from_disk: bool,
}

/// Whether a package manager put `path` there.
pub(super) fn is_installed(path: &Path) -> bool {
    path.iter()
        .any(|step| step == "node_modules" || step == "site-packages")
}

impl Sdk {
    fn is_python(&self) -> bool {
        !self.info.python_package.is_empty()
    }

    /// A hash of the files in which a version differs from the disk. `None` if it differs in none.
    fn edits(&self, files: &dyn Files) -> Option<u64> {
        if self.is_from_disk {
            return None;
        }
        let mut contents = Vec::new();
        for path in files.changed_below(&self.folder) {
            let bytes = files::read(files, &path, files::MAX_FILE_BYTES).ok();
            contents.push((path, cache::hash(bytes)));
        }
        if contents.is_empty() {
            return None;
        }
        Some(cache::hash(contents))
    }

    /// The few files that tell one install of a published release from another. None for any other SDK, which can
    /// be regenerated or edited under the same version.
    fn telltales(&self) -> Option<&'static [&'static str]> {
        if self.is_parameterized {
            return None;
        }
        if self.is_python() {
            // pip writes these anew at every install.
            let is_from_pip = self.folder.parent()?.ends_with("site-packages");
            return is_from_pip.then_some(&["pulumi-plugin.json", "__init__.py"]);
        }
        let has = |name: &str| Disk::default().is_file(&self.folder.join(name));
        let is_published = is_installed(&self.folder) && !has("index.ts") && has("index.d.ts");
        is_published.then_some(&[
            "package.json",
            "index.d.ts",
            "types/input.d.ts",
            "types/output.d.ts",
        ])
    }

    fn fingerprint(&self, files: &dyn Files) -> Result<u64, SchemaError> {
        // Listing the thousands of files of a published release would slow every run.
        if let Some(names) = self.telltales() {
            let stamp = |name| cache::stamp(&self.folder.join(name));
            return Ok(cache::hash(names.iter().map(stamp).collect::<Vec<_>>()));
        }
        let sources = if self.is_python() {
            python_sdk_files(files, &self.folder)?
        } else {
            node_sdk_files(files, &self.folder)?
        };
        let stamps: Vec<_> = sources
            .iter()
            .map(|(relative, path)| (relative, cache::stamp(path)))
            .collect();
        Ok(cache::hash((&self.info.name, stamps)))
    }
}

type Loaded = Result<Arc<Table>, Arc<SchemaError>>;

/// Shared by every version of a project.
#[derive(Default)]
pub(super) struct SdkTables {
    cache: Option<PathBuf>,
    /// By folder and edits. Reading an SDK can take seconds, so one thread does it while the others wait.
    tables: Memo<(PathBuf, Option<u64>), Arc<OnceLock<Loaded>>>,
}

impl SdkTables {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            cache,
            tables: Memo::default(),
        }
    }

    /// The table of `sdk` as `files` holds it.
    pub fn get(&self, sdk: &Sdk, files: &dyn Files) -> Loaded {
        let edits = sdk.edits(files);
        let cell = self.tables.get(&(sdk.folder.clone(), edits), Arc::default);
        let read = || {
            let table = match edits {
                None => self.read(sdk, &Disk::default(), None),
                Some(_) => self.read(sdk, files, edits),
            };
            Ok(Arc::new(table?))
        };
        cell.get_or_init(read).clone()
    }

    fn read(&self, sdk: &Sdk, files: &dyn Files, edits: Option<u64>) -> Result<Table, SchemaError> {
        let key = cache::Key {
            package: sdk.info.node_packages.first().unwrap_or(&sdk.info.name),
            version: &sdk.info.version,
            location: &sdk.folder,
            is_edited: edits.is_some(),
            fingerprint: cache::hash((sdk.fingerprint(files)?, edits)),
        };
        cache::table(self.cache.as_deref(), &key, || {
            if sdk.is_python() {
                read_python_package(files, &sdk.folder, sdk.info.clone())
            } else {
                read_node_sdk(files, &sdk.folder, sdk.info.clone())
            }
        })
    }
}
