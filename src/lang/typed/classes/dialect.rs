//! What tells one such language from another, and the front end that is made of it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::assembly::{Build, Projects};
use super::facts::{self, Main};
use super::runtime::{ListOperation, MapOperation, TextOperation};
use super::{BUILTINS, STANDARD, lower};
use crate::eval::{Args, External, Machine, Val};
use crate::ir::{
    Cure, Frontend, Host, Loader, Module, Name, PULUMI_SDK, Reach, Renaming, Resolver, Scan,
    Standing, Surroundings,
};
use crate::lang::sdk_reach::{host_in_sdk, lists, starts_with_word};
use crate::lang::typed::sdk::reach_of_sdk;
use crate::model::{Language, Problem};
use crate::schema::Platform;
use crate::source::{Files, SourceFile, Span, paths};
use crate::syntax::Grammar;
use crate::syntax::layout::Trees;

pub struct Habits {
    pub language: &'static Language,
    pub platform: Platform,
    pub grammar: Grammar,
    /// Of a source file.
    pub ending: &'static str,
    /// A file that has this may declare resources.
    pub sdk_word: &'static str,
    /// A namespace sees the names of those around it.
    pub nests_namespaces: bool,
    /// Fields get their first values before the base's constructor runs.
    pub fills_fields_first: bool,
    /// A method's name is also a value, and a field can be called. If not, a field and its accessor may share a name.
    pub has_delegates: bool,
    /// It also has a `new()` that takes its type from a parameter.
    pub has_named_arguments: bool,
    /// A member of an enum is a number, so none is null.
    pub has_value_enums: bool,
    pub compares_text_by_identity: bool,
    /// Its SDKs give a few properties names of their own.
    pub renames_properties: bool,
    /// How `null`, `false` and `true` are written as text.
    pub literals: [&'static str; 3],
    pub text_method: &'static str,
    /// The names that need no qualifier, separated by white space.
    pub core_types: &'static str,
    pub standard_types: &'static str,
}

/// What a dotted name that the program does not declare leads to.
pub enum Outside {
    /// Only a further step tells.
    Namespace,
    /// A package, and how many of the steps name it.
    Package(String, usize),
    Other,
}

pub trait Dialect: Sync {
    fn habits(&self) -> &'static Habits;

    fn syntax(&self) -> &'static dyn lower::Syntax;

    fn build(&self) -> &'static dyn Build;

    fn cures(&self, renamings: &[&Renaming], trees: &Trees) -> Vec<Cure>;

    fn outside(&self, steps: &[&str]) -> Outside;

    fn list_operation(&self, method: &str) -> Option<ListOperation>;

    fn map_operation(&self, method: &str) -> Option<MapOperation>;

    fn text_operation(&self, method: &str) -> Option<TextOperation>;

    /// Of the SDK or the standard library.
    fn call_function(
        &self,
        machine: &mut Machine<'_>,
        function: &External,
        args: &Args,
    ) -> Option<Val>;

    /// For a class of the SDK or the standard library that is no resource.
    fn construct(&self, machine: &mut Machine<'_>, class: &External, args: &Args) -> Option<Val>;

    /// For a receiver that has no alternatives, and no method of the program by that name.
    fn call_method(
        &self,
        machine: &mut Machine<'_>,
        receiver: &Val,
        name: &str,
        args: &Args,
    ) -> Option<Val>;

    fn member(
        &self,
        machine: &mut Machine<'_>,
        holder: &Val,
        name: &str,
        span: &Span,
    ) -> Option<Val>;

    /// What a property may be in the schema, if the provider's SDK calls it otherwise.
    fn schema_names(&self, _provider: &str, _written: &str) -> Vec<String> {
        Vec::new()
    }
}

pub struct ClassBased(pub &'static dyn Dialect);

/// Each reads the program's types at run time, or runs code that is not seen.
const REFLECTION: &str = "Activator Assembly AppDomain Reflection Class ServiceLoader reflect";

impl ClassBased {
    /// The file that has `main`. Of several, the one that a manifest names, or else the one that names the SDK.
    pub fn entry(&self, folder: &Path, loader: &Loader) -> Option<PathBuf> {
        let habits = self.0.habits();
        let assembly = loader.assembly(habits.language, &folder.join("main"))?;
        let mut own: Vec<&PathBuf> = assembly.files[..assembly.own_count].iter().collect();
        own.sort_by_key(|file| !matches!(paths::stem(file), "Program" | "App" | "Main"));
        let (mut entries, mut broken) = (Vec::new(), None);
        for file in own {
            let module = loader.module(file).ok();
            if module
                .as_ref()
                .is_none_or(|module| !module.problems.is_empty())
            {
                broken.get_or_insert(file);
            }
            let Some(module) = module else { continue };
            match facts::of_module(&module).and_then(|facts| facts.main.as_ref()) {
                Some(Main::TopLevel) => return Some(file.clone()),
                Some(Main::Method { holder, .. }) => {
                    let names_it = |manifest: &PathBuf| {
                        loader.source(manifest).is_ok_and(|manifest| {
                            manifest
                                .text
                                .split(['<', '>', '"', '\''])
                                .any(|word| word.trim() == holder)
                        })
                    };
                    entries.push((
                        assembly.manifests.iter().any(names_it),
                        module.file.text.contains(habits.sdk_word),
                        file,
                    ));
                }
                None => {}
            }
        }
        entries.sort();
        match &entries[..] {
            [] => broken.cloned(),
            [.., other, best] if (other.0, other.1) == (best.0, best.1) => None,
            [.., best] => Some(best.2.clone()),
        }
    }
}

impl Frontend for ClassBased {
    fn language(&self) -> &'static Language {
        self.0.habits().language
    }

    fn is_source(&self, file_name: &str) -> bool {
        file_name.ends_with(self.0.habits().ending)
    }

    fn grammar(&self, _file_name: &str) -> Grammar {
        self.0.habits().grammar
    }

    fn scan(&self, _file_name: &str, text: &str) -> Scan {
        let may_declare = text.contains(self.0.habits().sdk_word);
        Scan {
            may_declare,
            registers_transform: text.contains("StackOptions"),
            ..Scan::default()
        }
    }

    fn lower(&self, file: &Arc<SourceFile>) -> Result<Module, Problem> {
        lower::lower(file, self.0)
    }

    fn resolver(&self, files: &Arc<dyn Files>) -> Option<Box<dyn Resolver>> {
        Some(Box::new(Projects::new(self.0.build(), files)))
    }

    fn host(&self, package: &str, path: &[Name]) -> Option<Host> {
        match path {
            [.., class, _] if package == PULUMI_SDK && &**class == "PulumiFn" => {
                Some(Host::OfStack)
            }
            _ => host_in_sdk(package, path),
        }
    }

    fn reach_of(&self, package: &str, path: &[Name]) -> Reach {
        let name = path.last().map_or("", |name| name);
        let has = |names: &str| path.iter().any(|step| lists(names, step));
        match reach_of_sdk(package, path) {
            Some(_) if has("log") => Reach::Log,
            Some(_) if has("Automation automation Experimental") => Reach::Resources,
            Some(reach) => reach,
            None if package == BUILTINS => Reach::Container,
            None if package != STANDARD || has(REFLECTION) => Reach::Resources,
            None if has("Console Debug Trace out err Logger") => Reach::Log,
            None if starts_with_word(
                name,
                "SetEnvironmentVariable SetCurrentDirectory setProperty WriteAll writeString",
            ) =>
            {
                Reach::State
            }
            None => Reach::Container,
        }
    }

    fn is_changing_method(&self, name: &str) -> bool {
        const CHANGES: &str = "Add Append Set Remove Insert Clear Push Pop Enqueue Dequeue Write Sort Reverse TryAdd Next \
            add append set put remove insert clear push pop offer poll write sort next compute merge retain replaceAll";
        starts_with_word(name, CHANGES)
    }

    fn is_plain_method(&self, name: &str) -> bool {
        const DEEDS: &str = "New Add Create Register Deploy Provision Run Build Attach Grant Invoke With \
            add create register deploy provision run attach grant invoke newInstance \
            Up Destroy SetConfig SetAllConfig RemoveConfig up destroy setConfig setAllConfig removeConfig";
        !starts_with_word(name, DEEDS)
    }

    fn cures(&self, renamings: &[&Renaming], trees: &Trees) -> Vec<Cure> {
        self.0.cures(renamings, trees)
    }

    fn standing(&self, file: &Path, around: &Surroundings<'_>) -> Standing {
        if around.loader.is_in_generated_sdk(self.language(), file) {
            Standing::GeneratedSdk
        } else {
            Standing::Program
        }
    }
}
