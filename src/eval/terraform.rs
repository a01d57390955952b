//! A Terraform module: the files of one folder, which share their names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Evaluator, Goal};
use crate::frontend::hcl::{self, ModuleFacts, is_override};
use crate::frontend::ir::{Declaration, Module, Stmt};
use crate::model::{Alias, Answer, Field, Kind, Origin, Resource, Symbol, Unknown, Value};
use crate::schema::TypeName;
use crate::source::paths;

#[derive(Default)]
pub struct Terraform {
    files: Vec<Arc<Module>>,
    /// A file of variables is there that cannot be read.
    pub has_unread_values: bool,
    /// The module's JSON files other than those of variables. They may move or override any resource.
    unread: Vec<PathBuf>,
}

/// What follows `address` in `full`: nothing, or an index.
fn within<'a>(full: &'a str, address: &str) -> Option<&'a str> {
    full.strip_prefix(address)
        .filter(|rest| rest.is_empty() || rest.starts_with('['))
}

impl Terraform {
    fn facts(&self) -> impl Iterator<Item = &ModuleFacts> {
        self.files.iter().map(|file| &file.terraform)
    }

    /// The type, and the version constraint of its provider.
    pub fn type_of(&self, declaration: &Declaration, provider: &str) -> (TypeName, Option<String>) {
        let required = self
            .facts()
            .flat_map(|facts| &facts.providers)
            .filter(|(name, ..)| name == provider)
            .last();
        let implied = format!(
            "{}/{provider}",
            if provider == "terraform" {
                "builtin"
            } else {
                "hashicorp"
            }
        );
        let source = required
            .and_then(|(_, source, _)| source.as_deref())
            .unwrap_or(&implied)
            .to_lowercase();
        let source = match source.split('/').collect::<Vec<_>>()[..] {
            [.., namespace, name] => format!("{namespace}/{name}"),
            _ => format!("hashicorp/{source}"),
        };
        let name = declaration.token.to_string();
        (
            TypeName::Terraform { source, name },
            required.and_then(|(.., version)| version.clone()),
        )
    }

    /// The names under which an optional `.tfvars` file or an override would give a variable its value.
    pub fn optional_values(&self, variable: &str) -> Vec<String> {
        self.files
            .iter()
            .map(|module| format!("{}.{variable}", hcl::optional_kind(&module.file.path)))
            .collect()
    }

    /// Applies `create_before_destroy` and `replace_triggered_by` to the resources from `first` on.
    fn note_dependencies(&self, resources: &mut [Resource], first: usize) {
        let mut instances: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, resource) in resources.iter().enumerate().skip(first) {
            instances.entry(resource.block()).or_default().push(index);
        }
        let instances_of = |name: &String| instances.get(name).into_iter().flatten().copied();
        for (name, triggers) in self.facts().flat_map(|facts| &facts.triggers) {
            // The instances of a block share their triggers, so the first speaks for all.
            if let Some(index) = instances_of(name).next() {
                resources[index]
                    .options
                    .replace_triggered_by
                    .clone_from(triggers);
            }
        }
        // `create_before_destroy` passes to all that a resource depends on, at any remove.
        let mut dependencies: FxHashMap<&String, &Vec<String>> = self
            .facts()
            .flat_map(|facts| &facts.dependencies)
            .map(|(name, others)| (name, others))
            .collect();
        let is_made_first =
            |index: usize| resources[index].options.delete_before_replace == Answer::No;
        let mut pending: Vec<&String> = instances
            .keys()
            .filter(|name| instances_of(name).any(is_made_first))
            .collect();
        while let Some(name) = pending.pop() {
            let Some(others) = dependencies.remove(name) else {
                continue;
            };
            instances_of(name)
                .for_each(|index| resources[index].options.delete_before_replace = Answer::No);
            pending.extend(others);
        }
    }

    /// Applies the `moved`, `import` and `removed` blocks.
    fn note_history(&self, resource: &mut Resource, moves_by_callers: &[&str]) {
        let (token, name) = (
            resource.token().to_owned(),
            resource.display_name().unwrap_or_default(),
        );
        let mut addresses = vec![format!("{token}.{name}")];
        let moves: Vec<&(String, String)> = self.facts().flat_map(|facts| &facts.moved).collect();
        for at in 0..=moves.len() {
            let Some(address) = addresses.get(at).cloned() else {
                break;
            };
            addresses.extend(
                moves
                    .iter()
                    .filter_map(|(from, to)| Some(format!("{from}{}", within(&address, to)?))),
            );
        }
        for (token, name) in addresses[1..]
            .iter()
            .filter_map(|address| address.split_once('.'))
        {
            let names = [
                name.to_owned(),
                format!("{name}[0]"),
                name.trim_end_matches("[0]").to_owned(),
            ];
            let alias = |name: String| Alias {
                name: Some(Value::from_json(&name.into(), &resource.span)),
                token: Some(token.into()),
                changes_parent: false,
            };
            resource.options.aliases.extend(names.map(alias));
        }
        let whole = &resource.block();
        let in_module = format!(".{whole}");
        let is_of_type = |address: &String| address.split('.').next() == Some(&token);
        resource.options.may_have_other_aliases |= !self.unread.is_empty()
            || moves_by_callers
                .iter()
                .any(|target| target.contains(&in_module))
            || self
                .facts()
                .any(|facts| facts.removed.iter().any(is_of_type))
            || (resource.name.as_str().is_none()
                && moves.iter().any(|(_, to)| within(to, whole).is_some()));
        if self
            .facts()
            .flat_map(|facts| &facts.imported)
            .any(|to| within(to, whole).is_some())
        {
            resource.options.imports = Answer::Yes;
        }
    }
}

impl Evaluator<'_> {
    /// Runs the module that a file belongs to, once.
    pub(super) fn run_terraform(&mut self, file: &Path) {
        if self.module_ids.contains_key(file) {
            return;
        }
        let listed = self.request.loader.files.list(paths::parent(file));
        let is_replaced = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending == "tf")
                && listed.contains(&path.with_extension("tofu"))
        };
        let mut sources: Vec<&PathBuf> = listed
            .iter()
            .filter(|path| hcl::is_source(paths::file_name(path)) && !is_replaced(path))
            .collect();
        // Later definitions win.
        sources.sort_by_key(|path| {
            (
                is_override(path),
                paths::file_name(path).ends_with(".auto.tfvars"),
            )
        });
        let ids: Vec<usize> = sources.iter().filter_map(|path| self.load(path)).collect();
        self.module_ids.entry(file.to_owned()).or_default();
        let json = listed
            .iter()
            .filter(|path| hcl::is_json(paths::file_name(path)))
            .cloned();
        let (values, unread): (Vec<_>, _) =
            json.partition(|path| paths::file_name(path).ends_with(".tfvars.json"));
        self.terraform = Terraform {
            unread,
            files: ids
                .iter()
                .map(|id| Arc::clone(&self.modules[*id].module))
                .collect(),
            has_unread_values: ids.len() < sources.len() || !values.is_empty(),
        };
        let (scope, first, files) = (
            self.new_scope(None),
            self.program.resources.len(),
            self.terraform.files.clone(),
        );
        for module in &files {
            self.in_frame(module, scope, |this| this.hoist(&module.body));
        }
        for module in &files {
            self.in_frame(module, scope, |this| this.declare_resources(module));
        }
        if matches!(self.request.goal, Goal::Resources) && self.request.is_called_module {
            for module in &files {
                self.in_frame(module, scope, |this| this.declare_outputs(module));
            }
        }
        self.finish_terraform(first);
    }

    fn declare_outputs(&mut self, module: &Module) {
        for (name, at) in &module.terraform.outputs {
            let key_span = module.file.span(*at);
            let value = self.as_unit(&key_span, |this| {
                let val = this.read(&name.as_str().into(), &key_span);
                this.freeze(&val)
            });
            self.program
                .outputs
                .insert(name.clone(), Field { key_span, value });
        }
    }

    fn declare_resources(&mut self, module: &Module) {
        for (definition, statement) in module.body.iter().zip(module.body.iter().skip(1)) {
            let (Stmt::Lazy(name, value), Stmt::Expr(read)) = (definition, statement) else {
                continue;
            };
            if matches!(self.request.goal, Goal::Resources)
                || module.mentions_in(read.range).next().is_some()
            {
                // The name of an overridden resource stands for the override.
                let is_own = self.is_defined_as(name, value)
                    || !self
                        .terraform
                        .files
                        .iter()
                        .any(|other| is_override(&other.file.path));
                self.as_unit(&module.file.span(read.range), |this| {
                    this.eval(if is_own { read } else { value })
                });
            }
        }
    }

    fn finish_terraform(&mut self, first: usize) {
        let resources = &mut self.program.resources;
        let address = |resource: &Resource| (resource.token().to_owned(), resource.display_name());
        let overridden: Vec<_> = resources[first..]
            .iter()
            .filter(|resource| is_override(resource.span.path()))
            .map(address)
            .collect();
        let may_be_overridden = self.terraform.unread.iter().any(|path| is_override(path));
        for resource in &mut resources[first..] {
            self.terraform
                .note_history(resource, &self.request.moves_by_callers);
            if may_be_overridden || overridden.contains(&address(resource)) {
                let symbol = Symbol::of(("overridden", resource.inputs.fingerprint()));
                resource.inputs.kind = Kind::Unknown(Unknown {
                    symbol,
                    origin: Origin::Override,
                });
            }
        }
        self.terraform.note_dependencies(resources, first);
        let moves = self.terraform.facts().flat_map(|facts| &facts.moved);
        self.program
            .moved_away
            .extend(moves.map(|(from, _)| from.clone()));
    }
}
