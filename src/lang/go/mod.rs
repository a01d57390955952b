//! Go.

mod aliases;
mod lower;
mod resolve;
mod runtime;
mod scan;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::sdk_reach::{lists, starts_with_word};
use super::typed::sdk::reach_of_sdk;
use crate::ir::{
    Cure, Frontend, Host, Loader, Module, Name, Reach, Renaming, Resolver, Scan, Standing,
    Surroundings,
};
use crate::model::{AliasWords, FileNames, Language, Linking, Problem, Quoting, Tool};
use crate::source::{Files, SourceFile};
use crate::syntax::Grammar;
use crate::syntax::layout::Trees;

static LANGUAGE: Language = Language {
    name: "Go",
    tool: Tool::Pulumi,
    runtime: Some("go"),
    linking: Linking::ByFile,
    files: FileNames {
        extensions: &["go", "mod", "work"],
        entry_stem: Some("main"),
        package_file: Some("go.mod"),
        import_settings: &["go.mod", "go.work"],
        manifests: &["go.mod", "go.work"],
        are_compiled_together: true,
        ..FileNames::NONE
    },
    comments: &["//"],
    quoting: Quoting::Required,
    option_names: ["IgnoreChanges", "ReplaceOnChanges"],
    home_of_options: "to the options that follow the resource's arguments",
    aliases: Some(AliasWords {
        around_name: [
            "pulumi.Aliases([]pulumi.Alias{{Name: pulumi.String(",
            ")}})",
        ],
        had_parent: "pulumi.Aliases([]pulumi.Alias{{Parent: …}})",
        had_no_parent: "pulumi.Aliases([]pulumi.Alias{{NoParent: pulumi.Bool(true)}})",
    }),
    input_names: None,
    adds_sdk_replacements_from: None,
};

/// The package of Go's own functions, and of those that lowered code calls.
const BUILTINS: &str = "go";
/// The specifier of a file's own package.
const OWN_PACKAGE: &str = ".";

/// How the names start of the functions that run before `main`. No name in a program has a space.
const VARIABLE_START: &str = "var ";
const PACKAGE_START: &str = "init ";

/// What a lowered file tells the runtime.
#[derive(Default)]
struct Facts {
    package: String,
    /// Whether it is built depends on tags that are not known.
    is_constrained: bool,
    imports: Vec<Name>,
    /// Those whose names are used without a qualifier.
    dot_imports: Vec<Name>,
}

pub struct Go;

/// The file that has `main`.
pub fn entry(folder: &Path, loader: &Loader) -> Option<PathBuf> {
    let has_main = |file: &&PathBuf| {
        loader
            .source(file)
            .is_ok_and(|file| file.text.contains("func main("))
    };
    loader
        .companions(&LANGUAGE, &folder.join("main.go"))
        .iter()
        .find(has_main)
        .cloned()
}

impl Frontend for Go {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn is_source(&self, file_name: &str) -> bool {
        resolve::is_source(file_name)
    }

    fn grammar(&self, _file_name: &str) -> Grammar {
        Grammar::Go
    }

    fn scan(&self, _file_name: &str, text: &str) -> Scan {
        scan::scan(text)
    }

    fn lower(&self, file: &Arc<SourceFile>) -> Result<Module, Problem> {
        lower::lower(file)
    }

    fn resolver(&self, files: &Arc<dyn Files>) -> Option<Box<dyn Resolver>> {
        Some(Box::new(resolve::GoResolver::new(Arc::clone(files))))
    }

    fn reach_of(&self, package: &str, path: &[Name]) -> Reach {
        const PLAIN: &str =
            "errors lo uuid yaml yaml.v2 yaml.v3 semver cases language slices maps go-cidr cidr";
        let name = path.last().map_or("", |name| name);
        let is_standard = !package.split('/').next().unwrap_or(package).contains('.');
        let last = package.rsplit('/').next().unwrap_or(package);
        match reach_of_sdk(package, path) {
            Some(reach) => reach,
            None if package == BUILTINS && name == "store" => Reach::State,
            None if lists("log log/slog", package)
                || starts_with_word(name, "Print Printf Println") =>
            {
                Reach::Log
            }
            None if package == "os" && lists("Setenv Unsetenv Chdir WriteFile", name) => {
                Reach::State
            }
            None if lists("reflect plugin unsafe", package) => Reach::Resources,
            None if is_standard || lists(PLAIN, last) => Reach::Container,
            None => Reach::Resources,
        }
    }

    fn host(&self, package: &str, path: &[Name]) -> Option<Host> {
        const OF_AUTOMATION: &str =
            "NewStackInlineSource SelectStackInlineSource UpsertStackInlineSource Program";
        let name = path.last()?;
        let is_service = match package {
            "github.com/pulumi/pulumi/sdk/v3/go/auto" => {
                return lists(OF_AUTOMATION, name).then_some(Host::OfStack);
            }
            "github.com/pulumi/pulumi-go-provider/infer" => {
                lists("Component ComponentF Config Function Resource", name)
            }
            // What protoc writes for a gRPC service.
            _ => name.starts_with("Register") && name.ends_with("Server"),
        };
        is_service.then_some(Host::OfService)
    }

    fn is_changing_method(&self, name: &str) -> bool {
        starts_with_word(name, "Write Add Set Store Delete Reset Push Insert")
    }

    /// A method can declare a resource only if it has the context, and it may have kept that.
    fn is_plain_method(&self, name: &str) -> bool {
        !starts_with_word(
            name,
            "New Add Create Register Deploy Provision Run Build Apply Attach Grant \
            Up Destroy Import SetConfig SetAllConfig RemoveConfig",
        )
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
