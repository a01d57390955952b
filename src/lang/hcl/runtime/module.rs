//! Runs a Terraform module, whose files share one scope.

use std::path::Path;
use std::rc::Rc;

use super::blocks::Declarations;
use super::folder::{Folder, facts_of};
use super::{foundations, links};
use crate::eval::{Goal, Machine};
use crate::ir::{Module, Stmt};
use crate::model::Field;
use crate::source::paths;

/// Runs the module that a file belongs to, once.
pub fn run(machine: &mut Machine<'_>, file: &Path) {
    if machine.modules.was_tried(file) {
        return;
    }
    let folder = Rc::new(Folder::load(machine, paths::parent(file)));
    machine.modules.note_tried(file);
    let scope = machine.open_shared_scope(folder.clone());
    let first = machine.registry.resources().len();
    for module in &folder.lowered {
        machine.in_frame(module, scope, |machine| machine.hoist(&module.body));
    }
    for module in &folder.lowered {
        machine.in_frame(module, scope, |machine| {
            declare_resources(machine, &folder, module)
        });
    }
    if matches!(machine.request.goal, Goal::Resources) && machine.request.is_called_module {
        for module in &folder.lowered {
            machine.in_frame(module, scope, |machine| declare_outputs(machine, module));
        }
    }
    if matches!(machine.request.goal, Goal::Resources) {
        let mut declarations = Declarations::new(machine, &folder, paths::parent(file));
        for module in &folder.lowered {
            if let Some(facts) = facts_of(module) {
                machine.in_frame(module, scope, |machine| {
                    declarations.add_file(machine, module, facts)
                });
            }
        }
        declarations.finish(machine, first);
        if let Some(module) = folder.lowered.first() {
            machine.in_frame(module, scope, |machine| {
                machine.with_own_budget(&module.file.start(), |machine| {
                    foundations::note(machine, &folder, paths::parent(file), module)
                })
            });
        }
    }
    let resources = &mut machine.registry.resources_mut()[first..];
    links::apply(&folder, resources, &machine.request.moves_by_callers);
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

fn declare_resources(machine: &mut Machine<'_>, folder: &Folder, module: &Module) {
    for pair in module.body.windows(2) {
        let [Stmt::Lazy(name, value), Stmt::Expr(read)] = pair else {
            continue;
        };
        let is_wanted = matches!(machine.request.goal, Goal::Resources)
            || module.mentions_in(read.range).next().is_some();
        if !is_wanted {
            continue;
        }
        // The name of an overridden resource stands for the override.
        let is_own = machine.is_defined_as(name, value) || !folder.has_overrides();
        machine.with_own_budget(&module.file.span(read.range), |machine| {
            machine.eval(if is_own { read } else { value })
        });
    }
}
