//! The files of one module's folder, and what they say together.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::eval::Machine;
use crate::ir::{BlockKind, Declaration, Module};
use crate::lang::hcl::files::{is_json, is_override, is_source, optional_kind};
use crate::lang::hcl::lower::ModuleFacts;
use crate::model::{Reference, Target};
use crate::schema::TypeName;
use crate::source::paths;

#[derive(Default)]
pub struct Folder {
    /// Later definitions win, so overrides come last.
    pub lowered: Vec<Arc<Module>>,
    /// A file of variables is there that cannot be read.
    pub has_unread_values: bool,
    /// The module's JSON files other than those of variables. They may move or override any resource.
    pub unread: Vec<PathBuf>,
    /// By the hash of the symbol that stands for each in a text.
    pub references_in_text: RefCell<FxHashMap<Target, Reference>>,
    has_overrides: bool,
}

pub fn facts_of(module: &Module) -> Option<&ModuleFacts> {
    module.facts.as_ref()?.downcast_ref()
}

impl Folder {
    pub fn load(machine: &mut Machine<'_>, path: &Path) -> Self {
        let listed = machine.request.loader.files.list(path);
        let is_replaced = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending == "tf")
                && listed.contains(&path.with_extension("tofu"))
        };
        let mut sources: Vec<&PathBuf> = listed
            .iter()
            .filter(|path| is_source(paths::file_name(path)) && !is_replaced(path))
            .collect();
        sources.sort_by_key(|path| {
            let is_auto = paths::file_name(path).ends_with(".auto.tfvars");
            (is_override(path), is_auto)
        });
        let mut folder = Self::default();
        for path in sources {
            folder.has_overrides |= is_override(path);
            match machine.load(path) {
                Some(id) => folder.lowered.push(Arc::clone(&machine.modules[id].module)),
                None => folder.has_unread_values = true,
            }
        }
        for path in listed.iter().filter(|path| is_json(paths::file_name(path))) {
            if paths::file_name(path).ends_with(".tfvars.json") {
                folder.has_unread_values = true;
            } else {
                folder.unread.push(path.clone());
            }
        }
        folder
    }

    pub fn facts(&self) -> impl Iterator<Item = &ModuleFacts> {
        self.lowered.iter().filter_map(|module| facts_of(module))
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

    /// The names that a definition mentions, at any remove.
    pub fn all_dependencies(&self, name: &str) -> Vec<String> {
        let mut unseen: FxHashMap<&str, &Vec<String>> = self
            .facts()
            .flat_map(|facts| &facts.dependencies)
            .map(|(name, others)| (name.as_str(), others))
            .collect();
        let (mut found, mut pending) = (Vec::new(), vec![name]);
        while let Some(name) = pending.pop() {
            for other in unseen.remove(name).into_iter().flatten() {
                found.push(other.clone());
                pending.push(other);
            }
        }
        found
    }

    /// The names under which an optional `.tfvars` file or an override would give a variable its value.
    pub fn optional_values(&self, variable: &str) -> Vec<String> {
        self.lowered
            .iter()
            .map(|module| format!("{}.{variable}", optional_kind(&module.file.path)))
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
