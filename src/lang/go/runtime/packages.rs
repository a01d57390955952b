//! Packages: the names that their files share, and the start of a program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::catalog::go_directives;
use crate::eval::{Machine, V, Val};
use crate::ir::{Module, Name, Target};
use crate::lang::go::resolve::is_for_another_system;
use crate::lang::go::{Facts, LANGUAGE, PACKAGE_START, VARIABLE_START};
use crate::lang::typed::companions::{export, exported_names, owner};
use crate::model::{Symbol, UnreadKind};
use crate::source::{Span, paths};

fn facts(module: &Module) -> Option<&Facts> {
    module.facts.as_ref()?.downcast_ref()
}

/// The file of a package that declares a name.
fn owner_in(machine: &mut Machine<'_>, package: &Val, name: &str, span: &Span) -> Option<Val> {
    let V::Module(id) = package.kind else {
        return None;
    };
    let module = Arc::clone(&machine.modules[id].module);
    owner(machine, &module.file.path, name, name, span)
}

/// The same, once the name has its first value.
pub fn started_owner(
    machine: &mut Machine<'_>,
    package: &Val,
    name: &Name,
    span: &Span,
) -> Option<Val> {
    let owner = owner_in(machine, package, name, span)?;
    export(machine, &owner, name, span);
    Some(owner)
}

pub fn member(machine: &mut Machine<'_>, package: &Val, name: &str, span: &Span) -> Option<Val> {
    if let Some(owner) = owner_in(machine, package, name, span) {
        return export(machine, &owner, &name.into(), span);
    }
    let importer = Arc::clone(machine.module());
    if !matches!(package.kind, V::Module(id) if Arc::ptr_eq(&machine.modules[id].module, &importer))
    {
        return None;
    }
    let facts = facts(&importer)?;
    // A package need not be named as its folder is.
    for import in &facts.imports {
        let target = machine
            .request
            .loader
            .resolve(&LANGUAGE, &importer.file.path, import);
        if let Some(id) = target.into_file().and_then(|file| machine.load(&file))
            && self::facts(&machine.modules[id].module).is_some_and(|facts| facts.package == name)
        {
            return Some(Val::new(V::Module(id), span));
        }
    }
    let mut outside = Vec::new();
    for import in &facts.dot_imports {
        let other = machine.import(import, span);
        match owner_in(machine, &other, name, span) {
            Some(owner) => return export(machine, &owner, &name.into(), span),
            None => outside.extend(matches!(other.kind, V::External(_)).then_some(other)),
        }
    }
    match &outside[..] {
        [only] => Some(machine.field(only, name)),
        _ => None,
    }
}

/// Loads a package after all that it imports, so that a file which cannot be read is reported whether or not it is used.
fn load_package(
    machine: &mut Machine<'_>,
    file: &Path,
    seen: &mut BTreeSet<PathBuf>,
    loaded: &mut Vec<Val>,
) {
    let files = machine.request.loader.companions(&LANGUAGE, file);
    if !files
        .first()
        .is_some_and(|first| seen.insert(first.clone()))
    {
        return;
    }
    let ids: Vec<_> = files.iter().filter_map(|file| machine.load(file)).collect();
    for &id in &ids {
        let module = Arc::clone(&machine.modules[id].module);
        for import in facts(&module).iter().flat_map(|facts| &facts.imports) {
            if let Target::File(other) =
                machine
                    .request
                    .loader
                    .resolve(&LANGUAGE, &module.file.path, import)
            {
                machine.deeper(|machine| load_package(machine, &other, seen, loaded));
            }
        }
    }
    note_build_choices(machine, file, &ids);
    for id in ids {
        loaded.push(Val::new(
            V::Module(id),
            &machine.modules[id].module.file.start(),
        ));
    }
}

/// Tags and the system that deploys choose among some files, so an edit to any of them may count.
fn note_build_choices(machine: &mut Machine<'_>, file: &Path, ids: &[crate::eval::ModuleId]) {
    let files = &machine.request.loader.files;
    let mut chosen: Vec<_> = ids
        .iter()
        .map(|id| &machine.modules[*id].module)
        .filter(|module| facts(module).is_some_and(|facts| facts.is_constrained))
        .map(|module| Arc::clone(&module.file))
        .collect();
    let others = files
        .list(paths::parent(file))
        .into_iter()
        .filter(|other| is_for_another_system(paths::file_name(other)));
    chosen.extend(others.filter_map(|other| files.source(&other).ok()));
    for file in chosen {
        machine.registry.note_data_file(&file.path);
        machine.note_unread(
            UnreadKind::Definition,
            &file.start(),
            Symbol::of(paths::file_name(&file.path)),
            &file.text,
        );
    }
}

/// Before Go 1.22 the rounds of a loop share its variables.
fn note_language_version(machine: &mut Machine<'_>, file: &Path) {
    let Some(manifest) = file.ancestors().find_map(|folder| {
        machine
            .request
            .loader
            .files
            .source(&folder.join("go.mod"))
            .ok()
    }) else {
        return;
    };
    let minor = go_directives(&manifest.text, "go")
        .first()
        .and_then(|words| words.first()?.split('.').nth(1)?.parse::<u32>().ok());
    machine.registry.note_file(&manifest.path);
    if minor.is_some_and(|minor| minor < 22) {
        machine.note_unread(
            UnreadKind::Definition,
            &manifest.start(),
            Symbol::of("loop variables"),
            (),
        );
    }
}

fn call_export(machine: &mut Machine<'_>, module: &Val, name: &Name) {
    let V::Module(id) = module.kind else { return };
    let own = Arc::clone(&machine.modules[id].module);
    machine.on_behalf_of(&own, |machine| {
        machine.with_own_budget(&module.span, |machine| {
            if let Some(function) = export(machine, module, name, &module.span) {
                machine.call_with(&function, [], &module.span);
            }
        });
    });
}

/// Away from the entry point, `main` is a function like any other that nothing calls.
pub fn run(machine: &mut Machine<'_>, file: &Path) {
    machine.run_file(file);
    if !machine.request.starts_at_entry {
        return;
    }
    note_language_version(machine, file);
    let mut loaded = Vec::new();
    load_package(machine, file, &mut BTreeSet::new(), &mut loaded);
    for start in [VARIABLE_START, PACKAGE_START] {
        for module in &loaded {
            for name in exported_names(machine, module) {
                if name.starts_with(start) {
                    call_export(machine, module, &name);
                }
            }
        }
    }
    if let Some(id) = machine.load(file) {
        let start = machine.modules[id].module.file.start();
        call_export(machine, &Val::new(V::Module(id), &start), &"main".into());
    }
}
