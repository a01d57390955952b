//! What a language must provide for its files to be found and read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::project::ProjectFile;
use super::{Assembly, Cure, Loader, Module, Name, Renaming};
use crate::model::{Language, Problem, Reason, Unchecked};
use crate::source::{Files, SourceFile};
use crate::syntax::Grammar;
use crate::syntax::layout::Trees;

pub trait Frontend: Sync {
    fn language(&self) -> &'static Language;

    /// Whether a file of this name is a program, or a part of one.
    fn is_source(&self, file_name: &str) -> bool;

    /// Also true where only [`Self::standing`] can tell.
    fn may_be_source(&self, file_name: &str) -> bool {
        self.is_source(file_name)
    }

    /// Data that a program can import, and that [`Self::lower`] reads.
    fn is_importable(&self, _file_name: &str) -> bool {
        false
    }

    fn grammar(&self, file_name: &str) -> Grammar;

    /// A byte search. Speed comes from not parsing.
    fn scan(&self, file_name: &str, text: &str) -> Scan;

    fn lower(&self, file: &Arc<SourceFile>) -> Result<Module, Problem>;

    /// For one version of the files. `None` for a language without imports.
    fn resolver(&self, _files: &Arc<dyn Files>) -> Option<Box<dyn Resolver>> {
        None
    }

    /// What a call of `path` in a package that is not read can do. The package of a global is empty.
    fn reach_of(&self, _package: &str, _path: &[Name]) -> Reach {
        Reach::Result
    }

    /// What code writes to get at a module's names without naming them. `None` for a language whose definitions may run
    /// although nothing names them.
    fn reflective_marks(&self) -> Option<&'static [&'static str]> {
        None
    }

    /// What code writes to read the documentation or the source of a definition, which lowering drops.
    fn source_marks(&self) -> &'static [&'static str] {
        &[]
    }

    /// Set if all that `path` does with a function, or with the methods of an instance, is to run them.
    fn host(&self, _package: &str, _path: &[Name]) -> Option<Host> {
        None
    }

    /// Whether a method of this name changes its receiver, even where its result is used.
    fn is_changing_method(&self, _name: &str) -> bool {
        false
    }

    /// Whether a method of this name is taken to give a result and do nothing else, whatever its receiver.
    fn is_plain_method(&self, _name: &str) -> bool {
        true
    }

    fn import_kind(&self, _specifier: &str) -> ImportKind {
        ImportKind::Searched
    }

    /// The files that a relative import of this path most often means.
    fn likely_files(&self, _named: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The ways to tie resources to their old addresses, best first. They come from one declaration, through the same
    /// calls. A cure may be wrong, since each is planned before it is kept.
    fn cures(&self, renamings: &[&Renaming], trees: &Trees) -> Vec<Cure>;

    fn standing(&self, _file: &Path, _around: &Surroundings<'_>) -> Standing {
        Standing::Program
    }

    /// Where the language's host picks the file to run, puts that file in place of those that it chooses between.
    /// Gives what is then left unread. `project` is an error if the project file cannot be read.
    fn choose_roots(
        &self,
        _roots: &mut Vec<PathBuf>,
        _project: Result<Option<&ProjectFile>, &Problem>,
        _loader: &Loader,
    ) -> Vec<Unchecked> {
        Vec::new()
    }
}

/// Follows the imports of one version of the files, and remembers its answers.
pub trait Resolver: Send + Sync {
    fn resolve(&self, importer: &Path, specifier: &str) -> Target;

    /// The specifiers of all the modules that an import runs, in order. `is_used` is false if nothing reads its names.
    fn modules_run(&self, importer: &Path, specifier: &str, is_used: bool) -> Vec<String>;

    /// For a language that compiles files together: specifiers that lead to the others, and to what they all refer to.
    fn implied_imports(&self, _importer: &Path) -> Vec<Box<str>> {
        Vec::new()
    }

    /// The files that are compiled with this one, itself included.
    fn companions(&self, _file: &Path) -> Arc<[PathBuf]> {
        Arc::default()
    }

    /// For a language whose files find each other by the names of their types.
    fn assembly(&self, _file: &Path) -> Option<Arc<Assembly>> {
        None
    }

    /// Whether the build gives a file the SDK's names, so that it may declare resources without naming the SDK.
    fn brings_sdk(&self, _file: &Path) -> bool {
        false
    }

    /// Whether a file belongs to an SDK that Pulumi generated, which is a schema and no program.
    fn is_in_generated_sdk(&self, file: &Path) -> bool;

    /// The files that steer the imports of a folder, and cannot be read.
    fn broken_settings(&self, _folder: &Path) -> Vec<Problem> {
        Vec::new()
    }
}

/// What a byte search tells about a file. It may say yes where parsing would say no, never the reverse.
#[derive(Clone, Debug, Default)]
pub struct Scan {
    pub may_declare: bool,
    pub registers_transform: bool,
    /// It may be a whole program, or point to one, whether or not it mentions an option.
    pub may_be_entry: bool,
    /// What it may import, without the tool's own packages.
    pub imports: Box<[Box<str>]>,
    /// The input variables that it may declare.
    pub variables: Box<[Box<str>]>,
}

/// What an import names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    File(PathBuf),
    /// A package that is not followed, and the path inside it.
    Package(String, Vec<String>),
    /// A file of the project that is not there.
    Missing,
}

impl Target {
    pub fn into_file(self) -> Option<PathBuf> {
        match self {
            Self::File(file) => Some(file),
            Self::Package(..) | Self::Missing => None,
        }
    }
}

/// What a function that is not read can do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// It does not even throw.
    Log,
    /// It declares nothing, and neither does any method of its result.
    Result,
    /// It declares nothing, but its result may hold the program's own objects.
    Container,
    /// It changes what later calls give.
    State,
    /// It may read, or call, any variable that is in scope.
    Variables,
    Resources,
}

/// How much can be told of an import without resolving it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImportKind {
    /// It is a path from the importer's folder, perhaps without an extension.
    Relative,
    /// It means the same in every file of a package.
    Package,
    Searched,
}

pub struct Surroundings<'a> {
    pub scan: &'a Scan,
    pub mentions_option: bool,
    /// The user asked for the file by name.
    pub is_named: bool,
    /// Whether a file is among those that are searched.
    pub has_file: &'a dyn Fn(&Path) -> bool,
    pub loader: &'a Loader,
}

/// What a file of a language is to a deployment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Program,
    /// Compiled from a source that lies beside it.
    BuildOutput,
    GeneratedSdk,
    /// No program is read from it, so an option in it is unchecked.
    NotLoaded(Reason),
}

/// When a package runs the code that it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Host {
    /// At the stack's `up`.
    OfStack,
    /// For callers that are not seen.
    OfService,
}
