//! Loads the modules of one version of the file system, each at most once.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Assembly, Frontend, Load, Module, Resolver, Target};
use crate::catalog::{Catalog, is_manifest};
use crate::model::{Language, Problem, Reason, Unchecked};
use crate::source::{Files, Memo, ReadError, SourceFile, paths};

pub type Loaded = Result<Arc<Module>, Problem>;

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
        let known = versions
            .iter()
            .position(|version| version.file.has_content_of(&file));
        let version = match known {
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
    readers: Vec<Reader>,
}

struct Reader {
    frontend: &'static dyn Frontend,
    resolver: Option<Box<dyn Resolver>>,
}

impl Loader {
    pub fn new(
        files: Arc<dyn Files>,
        catalog: Catalog,
        cache: Arc<ModuleCache>,
        frontends: impl Iterator<Item = &'static dyn Frontend>,
    ) -> Self {
        let remembered: Arc<dyn Files> = Arc::new(crate::source::Remembered::new(&files));
        let reader = |frontend: &'static dyn Frontend| Reader {
            frontend,
            resolver: frontend.resolver(&remembered),
        };
        Self {
            readers: frontends.map(reader).collect(),
            files,
            catalog,
            cache,
            read: Memo::default(),
        }
    }

    /// The front end that lowers a file.
    pub fn frontend_of(&self, path: &Path) -> Option<&'static dyn Frontend> {
        let name = paths::file_name(path);
        let frontends = || self.readers.iter().map(|reader| reader.frontend);
        frontends()
            .find(|frontend| frontend.is_source(name))
            .or_else(|| frontends().find(|frontend| frontend.is_importable(name)))
            .or_else(|| frontends().find(|frontend| frontend.may_be_source(name)))
    }

    fn resolver(&self, language: &Language) -> Option<&dyn Resolver> {
        let reader = self
            .readers
            .iter()
            .find(|reader| reader.frontend.language() == language)?;
        reader.resolver.as_deref()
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
        let lower = || match self.frontend_of(path) {
            Some(frontend) => frontend.lower(&version.file).map(Arc::new),
            None => Err(Problem::new(
                version.file.start(),
                "it is in no language that pulint reads",
            )),
        };
        version.module.get_or_init(lower).clone()
    }

    pub fn resolve(&self, language: &Language, importer: &Path, specifier: &str) -> Target {
        match self.resolver(language) {
            Some(resolver) => resolver.resolve(importer, specifier),
            None => Target::Missing,
        }
    }

    pub fn implied_imports(&self, language: &Language, importer: &Path) -> Vec<Box<str>> {
        (self.resolver(language))
            .map_or_else(Vec::new, |resolver| resolver.implied_imports(importer))
    }

    pub fn companions(&self, language: &Language, file: &Path) -> Arc<[PathBuf]> {
        (self.resolver(language)).map_or_else(Arc::default, |resolver| resolver.companions(file))
    }

    pub fn assembly(&self, language: &Language, file: &Path) -> Option<Arc<Assembly>> {
        self.resolver(language)?.assembly(file)
    }

    pub fn brings_sdk(&self, language: &Language, file: &Path) -> bool {
        self.resolver(language)
            .is_some_and(|resolver| resolver.brings_sdk(file))
    }

    /// The specifiers of all the modules that an import runs, in order.
    pub fn modules_run(&self, importer: &Module, load: &Load) -> Vec<String> {
        let is_read = |name| importer.used_names.contains(name);
        let is_used = load.bound.is_empty() || load.bound.iter().any(is_read);
        match self.resolver(importer.language) {
            Some(resolver) => resolver.modules_run(&importer.file.path, &load.specifier, is_used),
            None => Vec::new(),
        }
    }

    /// An entry for each file that steers the imports of these and cannot be read.
    pub fn broken_settings<'p>(&self, files: impl Iterator<Item = &'p Path>) -> Vec<Unchecked> {
        let (mut seen, mut problems) = (FxHashSet::default(), BTreeSet::new());
        for file in files {
            let folder = paths::parent(file);
            if seen.insert((folder, file.extension()))
                && let Some(frontend) = self.frontend_of(file)
                && let Some(resolver) = self.resolver(frontend.language())
            {
                problems.extend(resolver.broken_settings(folder));
            }
        }
        let entry =
            |problem: Problem| Unchecked::new(problem.span, Reason::BrokenSettings(problem.cause));
        problems.into_iter().map(entry).collect()
    }

    pub fn is_in_generated_sdk(&self, language: &Language, file: &Path) -> bool {
        self.resolver(language)
            .is_some_and(|resolver| resolver.is_in_generated_sdk(file))
    }
}
