//! The files of one module's folder, and what they say together.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::eval::Machine;
use crate::ir::{BlockKind, Declaration, Module};
use crate::lang::hcl::files::{is_configuration, is_json, is_override, override_kind};
use crate::lang::hcl::lower::{Argument, CallFacts, ModuleFacts, ProviderBlock};
use crate::schema::TypeName;
use crate::source::paths;

#[derive(Default)]
pub struct Folder {
    pub path: PathBuf,
    /// Later definitions win, so overrides come last.
    pub lowered: Vec<Arc<Module>>,
    /// The module's JSON files. They may move or override any resource.
    pub unread: Vec<PathBuf>,
    pub has_broken_file: bool,
    pub calls: IndexMap<Arc<str>, Call>,
    has_overrides: bool,
    dependencies: OnceCell<FxHashMap<String, Vec<String>>>,
}

/// A `module` block and then its overrides, each by its file and its position there.
#[derive(Default)]
pub struct Call(Vec<(Arc<Module>, usize)>);

impl Call {
    /// What the last block says that has something to say, with its file.
    pub fn last<'c, T>(
        &'c self,
        part: impl Fn(&'c CallFacts) -> Option<T>,
    ) -> Option<(&'c Arc<Module>, T)> {
        self.0.iter().rev().find_map(|(module, position)| {
            Some((module, part(facts_of(module)?.calls.get(*position)?)?))
        })
    }

    pub fn argument(&self, name: &str) -> Option<(&Arc<Module>, &Argument)> {
        self.last(|call| {
            let (_, argument) = call.arguments.iter().find(|(own, _)| own == name)?;
            Some(argument)
        })
    }

    pub fn depends_on(&self) -> &[String] {
        let written = self.last(|call| Some(&call.depends_on).filter(|names| !names.is_empty()));
        written.map_or(&[], |(_, names)| names)
    }

    pub fn providers(&self) -> &[(String, String)] {
        let written = self.last(|call| call.providers.as_deref());
        written.map_or(&[], |(_, pairs)| pairs)
    }
}

pub fn facts_of(module: &Module) -> Option<&ModuleFacts> {
    module.facts.as_ref()?.downcast_ref()
}

impl Folder {
    /// Terragrunt copies the files of its own folder, `over`, on top of the module's.
    pub fn load(machine: &mut Machine<'_>, path: &Path, over: Option<&Path>) -> Self {
        let mut listed = BTreeMap::new();
        for folder in [path].into_iter().chain(over) {
            for file in machine.request.loader.files.list(folder) {
                listed.insert(paths::file_name(&file).to_owned(), file);
            }
        }
        let is_replaced = |name: &str| {
            let stem = name.strip_suffix(".tf");
            stem.is_some_and(|stem| listed.contains_key(&format!("{stem}.tofu")))
        };
        let mut folder = Self {
            path: path.to_owned(),
            ..Self::default()
        };
        let mut sources = Vec::new();
        for (name, file) in &listed {
            if is_json(name) {
                folder.unread.push(file.clone());
            } else if is_configuration(name) && !is_replaced(name) {
                sources.push(file);
            }
        }
        sources.sort_by_key(|file| is_override(file));
        for file in sources {
            folder.has_overrides |= is_override(file);
            match machine.load(file) {
                Some(id) => folder.add(Arc::clone(&machine.modules[id].module)),
                None => folder.has_broken_file = true,
            }
        }
        folder
    }

    fn add(&mut self, module: Arc<Module>) {
        let calls = facts_of(&module).map_or(&[][..], |facts| &facts.calls);
        for (position, call) in calls.iter().enumerate() {
            let blocks = self.calls.entry(call.label.as_str().into()).or_default();
            blocks.0.push((Arc::clone(&module), position));
        }
        self.lowered.push(module);
    }

    pub fn is_empty(&self) -> bool {
        self.lowered.is_empty() && self.is_all_read()
    }

    pub fn is_all_read(&self) -> bool {
        self.unread.is_empty() && !self.has_broken_file
    }

    pub fn facts(&self) -> impl Iterator<Item = &ModuleFacts> {
        self.lowered.iter().filter_map(|module| facts_of(module))
    }

    pub fn provider_blocks(&self) -> impl Iterator<Item = &ProviderBlock> {
        self.facts().flat_map(|facts| &facts.configured)
    }

    pub fn has_overrides(&self) -> bool {
        self.has_overrides
    }

    /// The type, and the version constraint of its provider.
    pub fn type_of(&self, declaration: &Declaration) -> (TypeName, Option<String>) {
        let provider = match declaration.block.as_ref().map(|block| &block.kind) {
            Some(BlockKind::Resource(provider)) => &**provider,
            _ => "",
        };
        let required = self
            .facts()
            .flat_map(|facts| &facts.providers)
            .filter(|required| required.local_name == provider)
            .last();
        let written = required.and_then(|required| required.source.as_deref());
        let name = TypeName::Terraform {
            source: provider_source(provider, written),
            name: declaration.token.to_string(),
        };
        (name, required.and_then(|required| required.version.clone()))
    }

    /// Each name that is defined here, with those that its definition mentions.
    pub fn dependencies(&self) -> &FxHashMap<String, Vec<String>> {
        self.dependencies.get_or_init(|| {
            let all = self.facts().flat_map(|facts| &facts.dependencies);
            all.cloned().collect()
        })
    }

    /// The names under which override files would change a variable or a block.
    pub fn overrides_of(&self, name: &str) -> Vec<String> {
        let files = self.lowered.iter().map(|module| &module.file.path);
        files
            .filter(|path| self.has_overrides && is_override(path))
            .map(|path| format!("{}.{name}", override_kind(path)))
            .collect()
    }
}

/// `namespace/name`, without a registry's host.
pub fn provider_source(local_name: &str, written: Option<&str>) -> String {
    let source = match written {
        Some(source) => source.to_lowercase(),
        None if local_name == "terraform" => "builtin/terraform".to_owned(),
        None => format!("hashicorp/{local_name}").to_lowercase(),
    };
    match source.split('/').collect::<Vec<_>>()[..] {
        [.., namespace, name] => format!("{namespace}/{name}"),
        _ => format!("hashicorp/{source}"),
    }
}
