//! What one version of a project has installed, locked or declared.

mod compiled;
mod dotnet;
mod go;
mod jvm;
mod lock_file;
mod node;
mod python;
mod requirements;
mod specifiers;
mod terraform;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexSet;
use serde_json::Value;

pub use self::go::directives as go_directives;
use super::files;
use super::sdk::{self, Sdk};
use crate::schema::Platform;
use crate::schema::version::Wanted;
use crate::source::{Disk, Files, Memo, paths};

const PROJECT_FILES: [&str; 2] = ["Pulumi.yaml", "Pulumi.yml"];

/// Whether a file may decide which schema describes a resource.
pub fn is_manifest(path: &Path) -> bool {
    // A requirements file can include one of any name.
    let name = paths::file_name(path);
    is_named_as_manifest(path)
        || [".txt", ".in", ".pip"]
            .iter()
            .any(|end| name.ends_with(end))
}

/// Without the text files that are seldom one.
pub fn is_named_as_manifest(path: &Path) -> bool {
    const NAMES: [&str; 13] = [
        "Directory.Build.props",
        "Directory.Packages.props",
        "build.gradle",
        "build.gradle.kts",
        "gradle.properties",
        "libs.versions.toml",
        "pom.xml",
        "go.mod",
        "go.work",
        "package.json",
        "pnpm-workspace.yaml",
        "pulumi-plugin.json",
        "pyproject.toml",
    ];
    let name = paths::file_name(path);
    let holds_requirements = name.contains("requirements")
        && [".txt", ".in", ".pip"]
            .iter()
            .any(|end| name.ends_with(end));
    NAMES.contains(&name)
        || PROJECT_FILES.contains(&name)
        || holds_requirements
        || name.ends_with(".csproj")
        || is_lock_file(path)
}

/// The requirements files in `folder`, and all that they include.
pub fn requirements_of(files: &dyn Files, folder: &Path) -> IndexSet<PathBuf> {
    let mut found: IndexSet<PathBuf> = files.list(folder).into_iter().collect();
    found.retain(|path| is_manifest(path) && paths::file_name(path).contains("requirements"));
    requirements::follow_includes(
        &mut found,
        |path| {
            files
                .source(path)
                .map_or_else(|_| Vec::new(), |file| requirements::lines(&file.text))
        },
        |folder, name| Some(paths::join(folder, name)),
    );
    found
}

pub fn is_lock_file(path: &Path) -> bool {
    let name = paths::file_name(path);
    name == terraform::LOCK_FILE
        || python::LOCK_FILES.contains(&name)
        || lock_file::FORMATS.iter().any(|(known, _)| name == *known)
}

pub(super) struct Projects {
    files: Arc<dyn Files>,
    /// The same projects as the disk holds them. `None` if these are the disk's.
    disk: Option<Arc<Projects>>,
    /// With links resolved.
    confine_to: Option<PathBuf>,
    active_environment: Option<PathBuf>,
    known: Known,
}

#[derive(Default)]
struct Known {
    manifests: Memo<PathBuf, Option<Arc<Value>>>,
    texts: Memo<PathBuf, Option<Arc<String>>>,
    generated: Memo<PathBuf, Arc<[Sdk]>>,
    locked: Memo<(PathBuf, String), Option<String>>,
    compiled: Memo<(Platform, PathBuf, String), Option<String>>,
    python_declared: Memo<(PathBuf, String), Option<String>>,
    python_locked: Memo<(PathBuf, String), Vec<String>>,
}

impl Projects {
    pub fn on_disk(confine_to: Option<&Path>, active_environment: Option<PathBuf>) -> Self {
        let disk = Disk::default();
        let real = |root: &Path| disk.follow_links(root).unwrap_or_else(|| root.to_owned());
        Self {
            confine_to: confine_to.map(real),
            files: Arc::new(disk),
            disk: None,
            active_environment,
            known: Known::default(),
        }
    }

    /// A version whose manifests are the disk's shares what was read of them.
    pub fn in_version(self: &Arc<Self>, files: &Arc<dyn Files>) -> Arc<Self> {
        let disk = Arc::clone(self.disk.as_ref().unwrap_or(self));
        let changed = files.changed_below(Path::new(""));
        if !changed.iter().any(|path| is_manifest(path)) {
            return disk;
        }
        Arc::new(Self {
            files: Arc::clone(files),
            confine_to: disk.confine_to.clone(),
            active_environment: disk.active_environment.clone(),
            known: Known::default(),
            disk: Some(disk),
        })
    }

    /// The version of a package that the project uses: that of its SDK, or else the one that it `asks` for.
    ///
    /// What is installed was installed for the manifests on disk. Where this version asks for something else, and
    /// the SDK does not meet it, an install would replace the SDK.
    pub fn version_in_use(
        &self,
        sdk: Option<&Sdk>,
        asks: impl Fn(&Self) -> Option<String>,
    ) -> Option<String> {
        let Some(sdk) = sdk.filter(|sdk| !sdk.info.version.is_empty()) else {
            return asks(self);
        };
        if let Some(disk) = &self.disk
            && sdk.is_from_disk
            && let Some(asked) = asks(self)
            && !admits(Some(&asked), &sdk.info.version)
            && asks(disk).as_ref() != Some(&asked)
        {
            return Some(asked);
        }
        Some(sdk.info.version.clone())
    }

    pub fn compiled_version(
        &self,
        platform: Platform,
        package: &str,
        folder: &Path,
    ) -> Option<String> {
        self.known
            .compiled
            .get(
                &(platform, folder.to_owned(), package.to_owned()),
                || match platform {
                    Platform::Go => self.go_version(package, folder),
                    Platform::Dotnet => self.dotnet_version(package, folder),
                    Platform::Jvm => self.jvm_version(package, folder),
                },
            )
    }

    /// The SDK that `read` finds in `folder`. The disk supplies what is installed, and what this version lacks.
    fn sdk_in(&self, folder: &Path, read: impl Fn(&Self, PathBuf) -> Option<Sdk>) -> Option<Sdk> {
        let real = self.resolve(folder)?;
        if !sdk::is_installed(&real)
            && let Some(sdk) = read(self, real.clone())
        {
            return Some(sdk);
        }
        let sdk = read(self.disk.as_deref().unwrap_or(self), real)?;
        Some(Sdk {
            is_from_disk: true,
            ..sdk
        })
    }

    /// The nearest project file, with its folder.
    fn project_file<'a>(&self, folder: &'a Path) -> Option<(&'a Path, Arc<String>)> {
        for above in within_repository(folder) {
            for name in PROJECT_FILES {
                if let Some(text) = self.text(&above.join(name)) {
                    return Some((above, text));
                }
            }
        }
        None
    }

    fn json(&self, path: &Path) -> Option<Arc<Value>> {
        self.known.manifests.get(path, || {
            files::read_json(&*self.files, &self.resolve(path)?).map(Arc::new)
        })
    }

    fn text(&self, path: &Path) -> Option<Arc<String>> {
        self.known.texts.get(path, || {
            let text = files::read_text(&*self.files, &self.resolve(path)?);
            text.ok().map(Arc::new)
        })
    }

    fn entries(&self, folder: &Path) -> Vec<PathBuf> {
        match self.resolve(folder) {
            Some(real) => self.files.list(&real),
            None => Vec::new(),
        }
    }

    /// The real path, if it exists and may be read. Every read of a project's files starts here.
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let path = paths::join(path, "");
        self.files.kind(&path)?;
        // A file that only this version has is no link.
        let real = self.files.follow_links(&path).unwrap_or(path);
        let is_allowed = self
            .confine_to
            .as_ref()
            .is_none_or(|root| real.starts_with(root));
        is_allowed.then_some(real)
    }
}

/// No range, or one that names no version, admits any.
fn admits(range: Option<&str>, version: &str) -> bool {
    range
        .and_then(Wanted::new)
        .is_none_or(|wanted| wanted.admits(version))
}

/// `folder` and those above it, up to the root of its repository.
fn within_repository(folder: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(folder), |folder| {
        if Disk::default().kind(&folder.join(".git")).is_some() {
            return None;
        }
        folder.parent()
    })
}
