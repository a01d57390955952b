//! The imports that bring in single names.

use std::sync::Arc;

use crate::eval::{Machine, V, Val};
use crate::ir::{Module, Name, Target};
use crate::source::Span;

fn resolve(machine: &Machine<'_>, importer: &Module, specifier: &str) -> Target {
    machine
        .request
        .loader
        .resolve(importer.language, &importer.file.path, specifier)
}

/// `from package import name`: a name that the package defines, or else a module inside it.
pub fn import_from(machine: &mut Machine<'_>, package: &str, name: &str, span: &Span) -> Val {
    let own = Arc::clone(machine.module());
    let joint = if package.ends_with('.') { "" } else { "." };
    let inner = format!("{package}{joint}{name}");
    if matches!(resolve(machine, &own, &inner), Target::File(_))
        && !defines(machine, &own, package, name)
    {
        return machine.import(&inner, span);
    }
    let module = machine.import(package, span);
    machine.member(&module, &Val::string(name, span), span)
}

fn defines(machine: &mut Machine<'_>, importer: &Module, package: &str, name: &str) -> bool {
    let Target::File(path) = resolve(machine, importer, package) else {
        return false;
    };
    if path == importer.file.path || !machine.may_export(&path, name) {
        return false;
    }
    let Some(id) = machine.load(&path) else {
        return false;
    };
    machine.modules[id]
        .module
        .exports
        .iter()
        .any(|(exported, _)| &**exported == name)
}

/// A name that `from module import *` brings in. A package is taken to have any class.
pub fn starred(machine: &mut Machine<'_>, name: &Name, span: &Span) -> Option<Val> {
    if machine.module().reexports.is_empty() {
        return None;
    }
    let own = Arc::clone(machine.module());
    let id = machine.modules.id_of(&own.file.path)?;
    let found = machine.export(id, name, span, &mut Vec::new())?;
    let is_from_file = |specifier: &str| match resolve(machine, &own, specifier) {
        Target::File(path) => machine.may_export(&path, name),
        Target::Package(..) | Target::Missing => false,
    };
    let is_likely = !matches!(found.kind, V::External(_))
        || name.starts_with(char::is_uppercase)
        || own
            .reexports
            .iter()
            .any(|(specifier, _)| is_from_file(specifier));
    is_likely.then_some(found)
}
