//! A Terraform module: the files of one folder, which share their names.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::eval::{Goal, Machine};
use crate::ir::{BlockKind, Declaration, Module, Stmt};
use crate::lang::hcl::files::{is_json, is_override, is_source, optional_kind};
use crate::lang::hcl::lower::ModuleFacts;
use crate::model::{Address, Answer, BlockName, Field, Kind, Origin, Resource, Symbol, Unknown};
use crate::schema::TypeName;
use crate::source::paths;

#[derive(Default)]
pub struct Files {
    lowered: Vec<Arc<Module>>,
    /// A file of variables is there that cannot be read.
    pub has_unread_values: bool,
    /// The module's JSON files other than those of variables. They may move or override any resource.
    unread: Vec<PathBuf>,
}

fn facts_of(module: &Module) -> Option<&ModuleFacts> {
    module.facts.as_ref()?.downcast_ref()
}

impl Files {
    fn facts(&self) -> impl Iterator<Item = &ModuleFacts> {
        self.lowered.iter().filter_map(|module| facts_of(module))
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
        self.lowered
            .iter()
            .map(|module| format!("{}.{variable}", optional_kind(&module.file.path)))
            .collect()
    }

    /// Applies `create_before_destroy` and `replace_triggered_by` to the resources from `first` on.
    fn note_dependencies(&self, resources: &mut [Resource], first: usize) {
        let mut instances: FxHashMap<String, Vec<usize>> = FxHashMap::default();
        for (index, resource) in resources.iter().enumerate().skip(first) {
            if let Some(block) = resource.address.block_name() {
                instances.entry(block.to_string()).or_default().push(index);
            }
        }
        let instances_of = |name: &String| instances.get(name).into_iter().flatten().copied();
        for (name, triggers) in self.facts().flat_map(|facts| &facts.triggers) {
            // The instances of a block share their triggers, so the first speaks for all.
            if let Some(index) = instances_of(name).next() {
                let blocks: Vec<BlockName> = triggers
                    .iter()
                    .filter_map(|name| resources[instances_of(name).next()?].address.block_name())
                    .collect();
                resources[index].options.replace_triggered_by = blocks;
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

    /// Applies the `import` blocks, and notes where a move may be written that the program does not carry.
    fn note_history(&self, resource: &mut Resource, moves_by_callers: &[&str]) {
        let Some(block) = resource.address.block_name() else {
            return;
        };
        // Callers are searched, and not parsed.
        let in_module = format!(".{block}");
        resource.options.may_have_other_aliases |= !self.unread.is_empty()
            || moves_by_callers
                .iter()
                .any(|target| target.contains(&in_module));
        let mut imported = self.facts().flat_map(|facts| &facts.imported);
        if imported.any(|to| to.block_name().as_ref() == Some(&block)) {
            resource.options.imports = Answer::Yes;
        }
    }
}

impl Files {
    /// Loads those of one folder.
    fn load(machine: &mut Machine<'_>, folder: &Path) -> Self {
        let listed = machine.request.loader.files.list(folder);
        let is_replaced = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending == "tf")
                && listed.contains(&path.with_extension("tofu"))
        };
        let mut sources: Vec<&PathBuf> = listed
            .iter()
            .filter(|path| is_source(paths::file_name(path)) && !is_replaced(path))
            .collect();
        // Later definitions win.
        sources.sort_by_key(|path| {
            (
                is_override(path),
                paths::file_name(path).ends_with(".auto.tfvars"),
            )
        });
        let mut files = Self::default();
        for path in sources {
            match machine.load(path) {
                Some(id) => files.lowered.push(Arc::clone(&machine.modules[id].module)),
                None => files.has_unread_values = true,
            }
        }
        for path in listed.iter().filter(|path| is_json(paths::file_name(path))) {
            if paths::file_name(path).ends_with(".tfvars.json") {
                files.has_unread_values = true;
            } else {
                files.unread.push(path.clone());
            }
        }
        files
    }
}

/// Runs the module that a file belongs to, once.
pub fn run(machine: &mut Machine<'_>, file: &Path) {
    if machine.modules.was_tried(file) {
        return;
    }
    let files = Rc::new(Files::load(machine, paths::parent(file)));
    machine.modules.note_tried(file);
    let scope = machine.open_shared_scope(files.clone());
    let first = machine.registry.resources().len();
    for module in &files.lowered {
        machine.in_frame(module, scope, |machine| machine.hoist(&module.body));
    }
    for module in &files.lowered {
        machine.in_frame(module, scope, |machine| {
            declare_resources(machine, &files, module)
        });
    }
    if matches!(machine.request.goal, Goal::Resources) && machine.request.is_called_module {
        for module in &files.lowered {
            machine.in_frame(module, scope, |machine| declare_outputs(machine, module));
        }
    }
    finish(machine, &files, first);
}

fn declare_outputs(machine: &mut Machine<'_>, module: &Module) {
    let Some(facts) = facts_of(module) else {
        return;
    };
    for (name, at) in &facts.outputs {
        let key_span = module.file.span(*at);
        let value = machine.with_own_budget(&key_span, |machine| {
            let val = machine.read(&name.as_str().into(), &key_span);
            machine.freeze(&val)
        });
        machine
            .registry
            .add_output(name.clone(), Field { key_span, value });
    }
}

fn declare_resources(machine: &mut Machine<'_>, files: &Files, module: &Module) {
    for (definition, statement) in module.body.iter().zip(module.body.iter().skip(1)) {
        let (Stmt::Lazy(name, value), Stmt::Expr(read)) = (definition, statement) else {
            continue;
        };
        if matches!(machine.request.goal, Goal::Resources)
            || module.mentions_in(read.range).next().is_some()
        {
            // The name of an overridden resource stands for the override.
            let is_own = machine.is_defined_as(name, value)
                || !files
                    .lowered
                    .iter()
                    .any(|other| is_override(&other.file.path));
            machine.with_own_budget(&module.file.span(read.range), |machine| {
                machine.eval(if is_own { read } else { value })
            });
        }
    }
}

fn finish(machine: &mut Machine<'_>, files: &Files, first: usize) {
    let resources = machine.registry.resources_mut();
    let overridden: Vec<Address> = resources[first..]
        .iter()
        .filter(|resource| is_override(resource.span.path()))
        .map(|resource| resource.address.clone())
        .collect();
    // Keys that are not known may be the same.
    let is_overridden = |address: &Address| {
        overridden.iter().any(|other| {
            other == address
                || (!other.is_known()
                    && !address.is_known()
                    && other.block_name() == address.block_name())
        })
    };
    let may_be_overridden = files.unread.iter().any(|path| is_override(path));
    for resource in &mut resources[first..] {
        files.note_history(resource, &machine.request.moves_by_callers);
        if may_be_overridden || is_overridden(&resource.address) {
            let symbol = Symbol::of(("overridden", resource.inputs.fingerprint()));
            resource.inputs.kind = Kind::Unknown(Unknown {
                symbol,
                origin: Origin::Override,
            });
        }
    }
    files.note_dependencies(resources, first);
    for facts in files.facts() {
        machine.registry.note_history(&facts.moves, &facts.removals);
    }
}
