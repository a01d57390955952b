//! TypeScript, TSX and JavaScript, as ES modules or CommonJS.

mod aliases;
mod lower;
mod manifests;
mod reach;
mod resolve;
mod runtime;
mod scan;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::literals::Escapes;
use crate::ir::{
    Cure, Frontend, Host, ImportKind, Module, Name, Reach, Renaming, Resolver, Scan, Standing,
    Surroundings,
};
use crate::model::{AliasWords, FileNames, Language, Linking, Problem, Quoting, Tool};
use crate::source::{Files, SourceFile, paths};
use crate::syntax::Grammar;
use crate::syntax::layout::Trees;

static LANGUAGE: Language = Language {
    name: "TypeScript",
    tool: Tool::Pulumi,
    runtime: Some("nodejs"),
    linking: Linking::ByFile,
    files: FileNames {
        extensions: &[
            "ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs", "json", "lock",
        ],
        index_stem: Some("index"),
        entry_stem: Some("index"),
        package_file: Some("package.json"),
        import_settings: &["package.json", "tsconfig.json", "jsconfig.json"],
        manifests: &[
            "bun.lock",
            "node_modules",
            "package-lock.json",
            "package.json",
            "pnpm-lock.yaml",
            "tsconfig.json",
            "yarn.lock",
        ],
        installed_sdks: Some("node_modules/@pulumi"),
        skipped_folders: &[
            ".next",
            ".nuxt",
            ".pnpm-store",
            ".sst",
            ".turbo",
            ".yarn",
            "node_modules",
        ],
        has_search_path: false,
        are_compiled_together: false,
    },
    comments: &["//"],
    quoting: Quoting::Required,
    option_names: ["ignoreChanges", "replaceOnChanges"],
    home_of_options: "to the resource's options, its third argument",
    aliases: Some(AliasWords {
        around_name: ["aliases: [{ name: ", " }]"],
        had_parent: "aliases: [{ parent: … }]",
        had_no_parent: "aliases: [{ parent: pulumi.rootStackResource }]",
    }),
    input_names: None,
    adds_sdk_replacements_from: None,
};

const ESCAPES: Escapes = Escapes {
    has_long_codes: false,
    keeps_backslash: false,
};

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "mts", "cts", "js", "jsx", "mjs", "cjs"];

fn is_source(file_name: &str) -> bool {
    let is_declaration = |stem: &str| stem.ends_with(".d") || stem.ends_with(".min");
    file_name
        .rsplit_once('.')
        .is_some_and(|(stem, extension)| EXTENSIONS.contains(&extension) && !is_declaration(stem))
}

pub struct TypeScript;

impl Frontend for TypeScript {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn is_source(&self, file_name: &str) -> bool {
        is_source(file_name)
    }

    fn is_importable(&self, file_name: &str) -> bool {
        file_name.ends_with(".json")
    }

    fn grammar(&self, file_name: &str) -> Grammar {
        if file_name.ends_with("ts") {
            Grammar::TypeScript
        } else {
            Grammar::Tsx
        }
    }

    fn scan(&self, _file_name: &str, text: &str) -> Scan {
        scan::scan(text)
    }

    fn lower(&self, file: &Arc<SourceFile>) -> Result<Module, Problem> {
        let name = paths::file_name(&file.path);
        if self.is_importable(name) {
            lower::lower_json(file)
        } else {
            lower::lower(file, self.grammar(name))
        }
    }

    fn resolver(&self, files: &Arc<dyn Files>) -> Option<Box<dyn Resolver>> {
        Some(Box::new(resolve::NodeResolver::new(Arc::clone(files))))
    }

    fn reach_of(&self, package: &str, path: &[Name]) -> Reach {
        reach::reach_of(package, path)
    }

    fn reflective_marks(&self) -> Option<&'static [&'static str]> {
        Some(&["eval("])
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

    fn import_kind(&self, specifier: &str) -> ImportKind {
        if specifier.starts_with('.') {
            ImportKind::Relative
        } else {
            ImportKind::Package
        }
    }

    fn likely_files(&self, named: &Path) -> Vec<PathBuf> {
        vec![named.with_extension("ts"), named.join("index.ts")]
    }

    fn cures(&self, renamings: &[&Renaming], trees: &Trees) -> Vec<Cure> {
        super::aliases::cures::<aliases::Aliases>(renamings, trees)
    }

    fn standing(&self, file: &Path, around: &Surroundings<'_>) -> Standing {
        if around.loader.is_in_generated_sdk(&LANGUAGE, file) {
            Standing::GeneratedSdk
        } else if paths::file_name(file).ends_with(".js")
            && (around.has_file)(&file.with_extension("ts"))
        {
            Standing::BuildOutput
        } else {
            Standing::Program
        }
    }
}
