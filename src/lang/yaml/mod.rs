//! Pulumi YAML.

mod aliases;
mod expressions;
mod functions;
mod host;
mod program;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::eval::{
    Args, Arithmetic, Callee, Machine, Runtime, Semantics, Truthiness, V, Val, files,
};
use crate::ir::project::{PROJECT_FILES, ProjectFile};
use crate::ir::{Cure, Frontend, Loader, Module, Operator, Renaming, Scan, Standing, Surroundings};
use crate::model::{AliasWords, FileNames, Language, Linking, Problem, Quoting, Tool, Unchecked};
use crate::source::{SourceFile, Span};
use crate::syntax::Grammar;
use crate::syntax::layout::Trees;

static LANGUAGE: Language = Language {
    name: "YAML",
    tool: Tool::Pulumi,
    runtime: Some(host::RUNTIME),
    linking: Linking::Alone,
    files: FileNames {
        extensions: &["yaml", "yml", "json"],
        ..FileNames::NONE
    },
    comments: &["#"],
    quoting: Quoting::Optional,
    option_names: ["ignoreChanges", "replaceOnChanges"],
    home_of_options: "under `options`",
    aliases: Some(AliasWords {
        around_name: ["aliases: [{ name: ", " }]"],
        had_parent: "aliases: [{ parent: … }]",
        had_no_parent: "aliases: [{ parent: … }]",
    }),
    input_names: None,
    adds_sdk_replacements_from: Some(229),
};

pub struct Yaml;

impl Frontend for Yaml {
    fn language(&self) -> &'static Language {
        &LANGUAGE
    }

    fn is_source(&self, file_name: &str) -> bool {
        host::PROGRAM_FILES.contains(&file_name)
    }

    /// Pulumi reads its own JSON files as YAML too.
    fn may_be_source(&self, file_name: &str) -> bool {
        file_name.ends_with(".yaml")
            || file_name.ends_with(".yml")
            || matches!(file_name, "Pulumi.json" | "Main.json")
    }

    fn grammar(&self, _file_name: &str) -> Grammar {
        Grammar::Yaml
    }

    fn scan(&self, file_name: &str, text: &str) -> Scan {
        if !self.is_source(file_name) && !PROJECT_FILES.contains(&file_name) {
            return Scan::default();
        }
        let lower = text.to_ascii_lowercase();
        let has_program_word = ["yaml", "resources", "components"]
            .iter()
            .any(|word| lower.contains(word));
        Scan {
            may_be_entry: has_program_word || !text.contains("runtime"),
            ..Scan::default()
        }
    }

    fn lower(&self, file: &Arc<SourceFile>) -> Result<Module, Problem> {
        program::lower(file)
    }

    fn cures(&self, renamings: &[&Renaming], _trees: &Trees) -> Vec<Cure> {
        aliases::cure(renamings).into_iter().collect()
    }

    fn standing(&self, file: &Path, around: &Surroundings<'_>) -> Standing {
        host::standing(file, around)
    }

    fn choose_roots(
        &self,
        roots: &mut Vec<PathBuf>,
        project: Result<Option<&ProjectFile>, &Problem>,
        loader: &Loader,
    ) -> Vec<Unchecked> {
        host::choose_roots(roots, project, loader)
    }
}

/// The language has no operators, conditions, classes or imports, so little of this is ever asked.
static SEMANTICS: Semantics = Semantics {
    truthiness: Truthiness::Loose,
    arithmetic: Arithmetic::JoinsText,
    equality: Operator::LooseEqual,
    compares_by_content: true,
    length_members: &[],
    has_functions: true,
    calls_construct: false,
    instances_share_statics: false,
    record_initialisers: &[],
    component_initialiser: None,
    export_variables: None,
    reexport_marks: &[],
    sdk_spelling: None,
};

impl Runtime for Yaml {
    fn semantics(&self) -> &'static Semantics {
        &SEMANTICS
    }

    fn provider_asked(
        &self,
        machine: &mut Machine<'_>,
        function: &crate::eval::External,
        args: &Args,
    ) -> Option<String> {
        let mut token = function.dotted();
        if token == "invoke" {
            let call = machine.arg(args, 0);
            token = machine.field(&call, "function").as_str()?.to_string();
        }
        Some(token.split_once(':')?.0.to_owned())
    }

    fn computed_member(
        &self,
        machine: &mut Machine<'_>,
        holder: &Val,
        name: &str,
        span: &Span,
    ) -> Option<Val> {
        match &holder.kind {
            V::External(global) if global.package.is_empty() && global.dotted() == "pulumi" => {
                functions::of_pulumi(machine, name, span)
            }
            _ => None,
        }
    }

    fn call(&self, machine: &mut Machine<'_>, callee: Callee<'_>, args: &Args) -> Option<Val> {
        let Callee::Function(function, external) = callee else {
            return None;
        };
        let result = functions::call(machine, &external.dotted(), args).unwrap_or_else(|| {
            let read = files::reach::of_arguments(machine, args.vals());
            let settings = machine.settings_behind(function, args);
            machine.derive(
                (read, settings),
                std::iter::once(function).chain(args.vals()),
                &args.span,
            )
        });
        Some(result)
    }
}
