//! Loads the modules of one version of the file system, each at most once.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::ir::Module;
use super::typescript::NodeResolver;
use super::{language_of, python};
use crate::catalog::{Catalog, is_manifest};
use crate::model::{Language, Problem};
use crate::source::{Files, Memo, ReadError, SourceFile, paths};

pub type Loaded = Result<Arc<Module>, Problem>;

/// What an import names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    File(PathBuf),
    /// A package that is not followed, and the path inside it.
    Package(String, Vec<String>),
    /// A file of the project that is not there.
    Missing,
}

struct Version {
    file: Arc<SourceFile>,
    module: OnceLock<Loaded>,
}

/// Lowered modules, shared between revisions and between runs of the editor's server.
#[derive(Default)]
pub struct ModuleCache {
    versions: Mutex<FxHashMap<PathBuf, Vec<Arc<Version>>>>,
}

impl ModuleCache {
    /// The base's text, the current one, and one that is mended for a completion.
    const VERSIONS_KEPT: usize = 3;

    fn version_of(&self, file: Arc<SourceFile>) -> Arc<Version> {
        let mut all = self.versions.lock().unwrap_or_else(PoisonError::into_inner);
        let versions = all.entry(file.path.clone()).or_default();
        let version = match versions
            .iter()
            .position(|version| version.file.has_content_of(&file))
        {
            Some(index) => versions.remove(index),
            None => Arc::new(Version {
                file,
                module: OnceLock::new(),
            }),
        };
        versions.insert(0, Arc::clone(&version));
        versions.truncate(Self::VERSIONS_KEPT);
        version
    }
}

pub struct Loader {
    pub files: Arc<dyn Files>,
    /// The schemas that this version of each project uses.
    pub catalog: Catalog,
    cache: Arc<ModuleCache>,
    read: Memo<PathBuf, Result<Arc<Version>, Problem>>,
    node: NodeResolver,
    generated_folders: Memo<PathBuf, bool>,
    python: Memo<(PathBuf, String), Target>,
}

impl Loader {
    pub fn new(files: Arc<dyn Files>, catalog: Catalog, cache: Arc<ModuleCache>) -> Self {
        Self {
            node: NodeResolver::new(Arc::clone(&files)),
            files,
            catalog,
            cache,
            read: Memo::default(),
            python: Memo::default(),
            generated_folders: Memo::default(),
        }
    }

    fn version(&self, path: &Path) -> Result<Arc<Version>, Problem> {
        let unreadable =
            |error: ReadError| Problem::new(SourceFile::new(path, "").start(), error.to_string());
        self.read.get(path, || {
            self.files
                .source(path)
                .map(|file| self.cache.version_of(file))
                .map_err(unreadable)
        })
    }

    /// For a file whose text has changed.
    pub fn forget(&mut self, path: &Path) {
        self.read.forget(&path.to_owned());
        if is_manifest(path) {
            self.catalog = self.catalog.for_version(&self.files);
        }
    }

    pub fn files_read(&self) -> Vec<PathBuf> {
        self.read.keys()
    }

    pub fn source(&self, path: &Path) -> Result<Arc<SourceFile>, Problem> {
        Ok(Arc::clone(&self.version(path)?.file))
    }

    pub fn module(&self, path: &Path) -> Loaded {
        let version = self.version(path)?;
        version
            .module
            .get_or_init(|| super::lower(&version.file).map(Arc::new))
            .clone()
    }

    pub fn resolve(&self, importer: &Path, specifier: &str) -> Target {
        if language_of(importer) != Some(Language::Python) {
            return self.node.resolve(importer, specifier);
        }
        let folder = paths::parent(importer);
        self.python
            .get(&(folder.to_owned(), specifier.to_owned()), || {
                python::resolve(&*self.files, folder, specifier)
            })
    }

    pub fn is_in_generated_sdk(&self, file: &Path) -> bool {
        match language_of(file) {
            Some(Language::Python) => self.generated_folders.get(paths::parent(file), || {
                file.ancestors()
                    .skip(1)
                    .take(4)
                    .any(|package| self.files.is_file(&package.join("pulumi-plugin.json")))
            }),
            _ => self.node.generated_sdk_holding(file).is_some(),
        }
    }
}
