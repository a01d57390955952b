//! The languages, each in a folder of its own behind `Frontend` and `Runtime`, and what their front ends share.

mod aliases;
mod brackets;
mod chance;
mod csharp;
mod entry;
mod go;
mod hcl;
mod java;
mod literals;
mod nesting;
mod python;
mod reads;
mod sdk_reach;
mod search;
mod typed;
mod typescript;
pub mod unread;
mod yaml;

use std::path::Path;

pub use self::chance::may_use_chance;
pub use self::entry::entry_of;
pub use self::hcl::roots;
pub use self::reads::Reads;
pub use self::unread::unread_language_of;
use crate::eval::Runtime;
use crate::ir::Frontend;
use crate::model::Language;
use crate::source::paths;
use crate::syntax::Grammar;

pub static ALL: &[&dyn Runtime] = &[
    &yaml::Yaml,
    &python::Python,
    &typescript::TypeScript,
    &hcl::Hcl,
    &go::Go,
    &csharp::C_SHARP,
    &java::JAVA,
];

pub fn frontends() -> impl Iterator<Item = &'static dyn Frontend> {
    ALL.iter().map(|runtime| *runtime as &dyn Frontend)
}

pub fn languages() -> impl Iterator<Item = &'static Language> {
    frontends().map(|frontend| frontend.language())
}

/// The front end of a file that may hold a program, or part of one.
pub fn frontend_of(path: &Path) -> Option<&'static dyn Frontend> {
    let name = paths::file_name(path);
    frontends().find(|frontend| frontend.may_be_source(name))
}

pub fn language_of(path: &Path) -> Option<&'static Language> {
    frontend_of(path).map(|frontend| frontend.language())
}

/// Whether its name alone makes it a program, or part of one.
pub fn is_source(path: &Path) -> bool {
    let name = paths::file_name(path);
    frontends().any(|frontend| frontend.is_source(name))
}

/// A file of no language holds settings.
pub fn grammar_of(path: &Path) -> Grammar {
    frontend_of(path).map_or(Grammar::DATA, |frontend| {
        frontend.grammar(paths::file_name(path))
    })
}

/// The names that mark the root of a package.
pub fn package_files() -> impl Iterator<Item = &'static str> {
    languages().filter_map(|language| language.files.package_file)
}

/// `None` for a runtime whose programs are not read.
pub fn language_of_runtime(name: &str) -> Option<&'static Language> {
    languages().find(|language| {
        language
            .runtime
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    })
}
