//! Python.

mod aliases;
mod lower;
mod reach;
mod resolve;
mod runtime;
mod scan;
mod search_path;

use std::path::Path;
use std::sync::Arc;

use super::literals::Escapes;
use crate::ir::{
    Cure, Frontend, Host, Module, Name, Reach, Renaming, Resolver, Scan, Standing, Surroundings,
};
use crate::model::{AliasWords, FileNames, InputNames, Language, Linking, Problem, Quoting, Tool};
use crate::schema::Property;
use crate::source::{Files, SourceFile};
use crate::syntax::Grammar;
use crate::syntax::layout::Trees;

static LANGUAGE: Language = Language {
    name: "Python",
    tool: Tool::Pulumi,
    runtime: Some("python"),
    linking: Linking::ByFile,
    files: FileNames {
        extensions: &["py", "toml", "lock", "txt"],
        index_stem: Some("__init__"),
        entry_stem: Some("__main__"),
        manifests: &[
            ".venv",
            "poetry.lock",
            "pyproject.toml",
            "requirements.txt",
            "uv.lock",
            "venv",
        ],
        skipped_folders: &[".tox", ".venv", "__pycache__", "site-packages", "venv"],
        has_search_path: true,
        ..FileNames::NONE
    },
    comments: &["#"],
    quoting: Quoting::Required,
    option_names: ["ignore_changes", "replace_on_changes"],
    home_of_options: "into `opts=pulumi.ResourceOptions(…)`",
    aliases: Some(AliasWords {
        around_name: ["aliases=[pulumi.Alias(name=", ")]"],
        had_parent: "aliases=[pulumi.Alias(parent=…)]",
        had_no_parent: "aliases=[pulumi.Alias(parent=pulumi.ROOT_STACK_RESOURCE)]",
    }),
    input_names: Some(InputNames {
        is_named: Property::is_named_in_python,
        note: "the Python SDK translates snake_case only when the whole path is the name of one input",
    }),
    adds_sdk_replacements_from: None,
};

const ESCAPES: Escapes = Escapes {
    has_long_codes: true,
    keeps_backslash: true,
};

/// The package of Python's builtins, and of the functions that lowered code calls.
const BUILTINS: &str = "builtins";

pub struct Python;

impl Frontend for Python {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn is_source(&self, file_name: &str) -> bool {
        file_name.ends_with(".py")
    }

    fn grammar(&self, _file_name: &str) -> Grammar {
        Grammar::Python
    }

    fn scan(&self, _file_name: &str, text: &str) -> Scan {
        scan::scan(text)
    }

    fn lower(&self, file: &Arc<SourceFile>) -> Result<Module, Problem> {
        lower::lower(file)
    }

    fn reach_of(&self, package: &str, path: &[Name]) -> Reach {
        reach::reach_of(package, path)
    }

    fn source_marks(&self) -> &'static [&'static str] {
        &["__doc__", "getdoc(", "getsource("]
    }

    fn reflective_marks(&self) -> Option<&'static [&'static str]> {
        Some(&[
            "eval(",
            "exec(",
            "globals",
            "__globals__",
            "locals",
            "vars()",
            "modules",
        ])
    }

    fn host(&self, package: &str, path: &[Name]) -> Option<Host> {
        super::sdk_reach::host_in_sdk(package, path)
    }

    fn is_changing_method(&self, name: &str) -> bool {
        reach::is_changing_method(name)
    }

    fn is_plain_method(&self, name: &str) -> bool {
        reach::is_plain_method(name)
    }

    fn resolver(&self, files: &Arc<dyn Files>) -> Option<Box<dyn Resolver>> {
        Some(Box::new(resolve::PythonResolver::new(Arc::clone(files))))
    }

    fn cures(&self, renamings: &[&Renaming], trees: &Trees) -> Vec<Cure> {
        super::aliases::cures::<aliases::Aliases>(renamings, trees)
    }

    fn standing(&self, file: &Path, around: &Surroundings<'_>) -> Standing {
        if around.loader.is_in_generated_sdk(&LANGUAGE, file) {
            Standing::GeneratedSdk
        } else {
            Standing::Program
        }
    }
}

/// The keywords of a class that name the type of a dynamic resource.
const DYNAMIC_KEYWORDS: [&str; 2] = ["module", "name"];

/// The name under which a class keeps one of them, which no attribute can have.
fn keyword_field(keyword: &str) -> crate::ir::Name {
    format!("keyword {keyword}").into()
}
