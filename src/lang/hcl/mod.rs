//! Terraform and OpenTofu files.

mod files;
mod lower;
mod moved;
pub mod roots;
mod runtime;
mod scan;

use std::sync::Arc;

pub use self::files::is_json;
use super::literals::Escapes;
use crate::ir::{Cure, Frontend, Module, Renaming, Scan};
use crate::model::{FileNames, Language, Linking, Problem, Quoting, Tool};
use crate::source::SourceFile;
use crate::syntax::Grammar;
use crate::syntax::layout::Trees;

static LANGUAGE: Language = Language {
    name: "HCL",
    tool: Tool::Terraform,
    runtime: None,
    linking: Linking::ByFolder,
    files: FileNames {
        extensions: &["tf", "tofu", "tfvars", "hcl", "json"],
        manifests: &[".terraform.lock.hcl"],
        skipped_folders: &[".terraform", ".terragrunt-cache"],
        ..FileNames::NONE
    },
    comments: &["#", "//"],
    quoting: Quoting::Bare,
    option_names: ["ignore_changes", "replace_on_changes"],
    home_of_options: "into a `lifecycle` block",
    aliases: None,
    input_names: None,
    adds_sdk_replacements_from: None,
};

const ESCAPES: Escapes = Escapes {
    has_long_codes: true,
    keeps_backslash: false,
};

/// The package of Terraform's own functions.
const FUNCTIONS: &str = "terraform";
/// The package of the functions that stand for its syntax and its meta-arguments.
const SYNTAX: &str = "hcl";

pub struct Hcl;

impl Frontend for Hcl {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn is_source(&self, file_name: &str) -> bool {
        files::is_source(file_name)
    }

    /// Terragrunt includes such files.
    fn is_importable(&self, file_name: &str) -> bool {
        file_name.ends_with(".hcl")
    }

    fn grammar(&self, file_name: &str) -> Grammar {
        if file_name.ends_with(".json") {
            Grammar::DATA
        } else {
            Grammar::Hcl
        }
    }

    fn scan(&self, file_name: &str, text: &str) -> Scan {
        scan::scan(file_name, text)
    }

    fn cures(&self, renamings: &[&Renaming], trees: &Trees) -> Vec<Cure> {
        moved::cures(renamings, trees)
    }

    fn lower(&self, file: &Arc<SourceFile>) -> Result<Module, Problem> {
        lower::lower(file)
    }
}
