//! The files that a build compiles into one program, and what a byte search tells of their names.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Debug, Default)]
pub struct Assembly {
    /// Its own, and then those of the projects that it refers to.
    pub files: Vec<PathBuf>,
    pub own_count: usize,
    pub manifests: Vec<PathBuf>,
    /// By the simple name of a type, the files that may declare it.
    pub declaring: FxHashMap<String, Vec<PathBuf>>,
    /// Those that may add methods to other types.
    pub extending: Vec<PathBuf>,
    /// With every namespace that holds one of them.
    pub namespaces: FxHashSet<String>,
    /// In force in each of its own files.
    pub usings: Vec<Using>,
}

/// Brings names into sight. Each target is a dotted name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Using {
    /// All the types of a namespace.
    Namespace(String),
    /// All the static members of a type.
    Members(String),
    Alias {
        name: String,
        target: String,
    },
    /// One static member of a type.
    Member {
        name: String,
        holder: String,
    },
}
