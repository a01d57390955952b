//! Lowers each language to one expression form, and finds the files that imports name.

pub mod hcl;
pub mod ir;
mod layout;
mod literals;
mod loader;
mod lowering;
pub mod python;
pub mod typescript;
pub mod yaml;

use std::path::Path;
use std::sync::Arc;

pub use layout::{ListEntry, Lists, comments, first_syntax_error};
pub use loader::{Loader, ModuleCache, Target};

use crate::model::{Language, Problem};
use crate::source::{SourceFile, paths};

/// The language of a file that may hold a program, or part of one.
pub fn language_of(path: &Path) -> Option<Language> {
    let name = paths::file_name(path);
    if yaml::PROGRAM_FILES.contains(&name) {
        return Some(Language::Yaml);
    }
    if name.ends_with(".py") {
        return Some(Language::Python);
    }
    typescript::is_source(name)
        .then_some(Language::TypeScript)
        .or(hcl::is_source(name).then_some(Language::Hcl))
}

/// The name of a Pulumi language that has no front end here.
pub fn unread_language_of(path: &Path) -> Option<&'static str> {
    Some(match path.extension()?.to_str()? {
        "go" => "Go",
        "cs" => "C#",
        "fs" => "F#",
        "vb" => "Visual Basic",
        "java" => "Java",
        "kt" => "Kotlin",
        "scala" => "Scala",
        "json" if hcl::is_json(paths::file_name(path)) => "Terraform JSON",
        _ => return None,
    })
}

/// What a file may import, found without parsing. Pulumi's own packages are left out.
pub fn specifiers(text: &str, language: Language) -> Vec<Box<str>> {
    let mut found: Vec<Box<str>> = match language {
        Language::TypeScript => typescript::specifiers(text)
            .into_iter()
            .map(Box::from)
            .collect(),
        Language::Python => python::specifiers(text)
            .into_iter()
            .map(Box::from)
            .collect(),
        Language::Hcl => hcl::called_modules(text).map(Box::from).collect(),
        Language::Yaml => Vec::new(),
    };
    found.retain(|name| {
        !["@pulumi/", "node:", "pulumi."]
            .iter()
            .any(|start| name.starts_with(start))
            && &**name != "pulumi"
    });
    found
}

fn lower(file: &Arc<SourceFile>) -> Result<ir::Module, Problem> {
    match language_of(&file.path) {
        Some(Language::TypeScript) => typescript::lower(file),
        None if paths::file_name(&file.path).ends_with(".json") => typescript::lower_json(file),
        Some(Language::Hcl) => hcl::lower(file),
        Some(Language::Python) => python::lower(file),
        Some(Language::Yaml) | None => yaml::lower(file),
    }
}
