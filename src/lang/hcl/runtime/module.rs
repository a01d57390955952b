//! Runs a Terraform root: its own files, which share one scope, and the modules that they call.

use std::path::Path;
use std::sync::Arc;

use super::folder::{Folder, facts_of};
use super::here::Here;
use super::tree::Tree;
use super::values::{Values, automatic_files};
use super::{blocks, calls, foundations, imports, links, terragrunt};
use crate::eval::Machine;
use crate::ir::{Module, Stmt};
use crate::lang::hcl::files::is_configuration;
use crate::model::{Field, ProviderSettings};
use crate::source::paths;

/// Runs the module that a file belongs to, once.
pub fn run(machine: &mut Machine<'_>, file: &Path) {
    let path = paths::parent(file);
    let wants_all_resources = machine.wants_all_resources();
    if !wants_all_resources && !is_configuration(paths::file_name(file)) {
        // To report it, if it is broken.
        machine.load(file);
    }
    if machine.modules.was_tried(path) {
        return;
    }
    machine.modules.note_tried(path);
    let Some((folder, values, backend)) = read_root(machine, path) else {
        return;
    };
    let tree = Tree::load(machine, folder);
    let root = Here::open_root(machine, tree, values);
    let first = machine.registry.resources().len();
    declare(machine, &root);
    if wants_all_resources {
        if machine
            .request
            .deployment
            .is_some_and(|own| own.has_read_outputs)
        {
            declare_outputs(machine, &root);
        }
        blocks::declare(machine, &root);
        imports::apply(machine, &root, first);
        foundations::note(machine, &root, backend);
    }
    links::apply(root.tree(), &mut machine.registry.resources_mut()[first..]);
}

/// `None` if there is no configuration to run.
fn read_root(
    machine: &mut Machine<'_>,
    path: &Path,
) -> Option<(Folder, Values, Option<foundations::Backend>)> {
    let deployment = machine.request.deployment;
    let wrapped = match deployment.and_then(|_| terragrunt::file_in(machine, path)) {
        Some(file) => terragrunt::read(machine, &file)?,
        None => terragrunt::Wrapped::plain(path),
    };
    machine.registry.note_module_folder(&wrapped.source);
    if deployment.is_some_and(|deployment| deployment.is_survey) {
        return None;
    }
    let over = Some(path).filter(|path| *path != wrapped.source);
    let folder = Folder::load(machine, &wrapped.source, over);
    let folders: Vec<&Path> = [&*wrapped.source].into_iter().chain(over).collect();
    let mut files = automatic_files(machine, &folders);
    files.extend(wrapped.variable_files);
    files.extend(deployment.iter().flat_map(|own| own.variable_files.clone()));
    let mut values = wrapped.values;
    values.add_files(machine, &files);
    machine.working_folder = wrapped.source;
    Some((folder, values, wrapped.backend))
}

/// Declares the resources and the providers of one instance of a module, and of those that it calls.
fn declare(machine: &mut Machine<'_>, here: &Here) {
    let place = &here.instance().place;
    for module in &here.folder().lowered {
        machine.at(place, module, |machine| {
            declare_resources(machine, here, module)
        });
    }
    if machine.wants_all_resources() {
        for module in &here.folder().lowered {
            machine.at(place, module, |machine| {
                declare_providers(machine, here, module)
            });
        }
    }
}

fn declare_resources(machine: &mut Machine<'_>, here: &Here, module: &Module) {
    for pair in module.body.windows(2) {
        let [Stmt::Lazy(name, value), Stmt::Expr(read)] = pair else {
            continue;
        };
        let is_wanted =
            machine.wants_all_resources() || module.mentions_in(read.range).next().is_some();
        if !is_wanted {
            continue;
        }
        let label = name.strip_prefix("module.");
        if let Some(expanded) = label.and_then(|label| calls::expand(machine, here, label)) {
            for (_, index) in &expanded.instances {
                let called = here.other(*index);
                if !called.instance().is_declared.replace(true) {
                    declare(machine, &called);
                }
            }
            continue;
        }
        // The name of an overridden resource stands for the override.
        let is_own = machine.is_defined_as(name, value) || !here.folder().has_overrides();
        machine.with_own_budget(&module.file.span(read.range), |machine| {
            machine.eval(if is_own { read } else { value })
        });
    }
}

fn declare_providers(machine: &mut Machine<'_>, here: &Here, module: &Module) {
    for block in facts_of(module).iter().flat_map(|facts| &facts.configured) {
        let span = module.file.span(block.at);
        let settings = machine.with_own_budget(&span, |machine| {
            let val = machine.read(&format!("provider.{}", block.name).into(), &span);
            machine.freeze(&val)
        });
        machine.registry.add_provider(ProviderSettings {
            name: here.tree().qualified(here.node(), &block.name).into(),
            settings,
            span,
        });
    }
}

fn declare_outputs(machine: &mut Machine<'_>, root: &Here) {
    for module in &root.folder().lowered {
        for (name, at) in facts_of(module).iter().flat_map(|facts| &facts.outputs) {
            let key_span = module.file.span(*at);
            let value = machine.at(&root.instance().place, module, |machine| {
                machine.with_own_budget(&key_span, |machine| {
                    let val = machine.read(&Arc::from(name.as_str()), &key_span);
                    machine.freeze(&val)
                })
            });
            machine
                .registry
                .add_output(name.clone(), Field { key_span, value });
        }
    }
}
