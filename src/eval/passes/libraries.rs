//! Files of other projects and packages that bear on this project's options.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::eval::{Goal, Machine};
use crate::ir::Target;
use crate::model::{Linking, OptionName};
use crate::source::paths;

/// Runs the outside files that write an option, so that the importers here that use their names are wanted.
pub fn run(machine: &mut Machine<'_>) {
    let Goal::Options { importers } = machine.request.goal else {
        return;
    };
    let loader = machine.request.loader;
    let own: BTreeSet<&PathBuf> = importers.iter().chain(machine.request.roots).collect();
    let is_own = |file: &PathBuf| own.contains(file);
    let mut imported_by: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
    let (mut pending, mut writers) = (
        own.iter().map(|file| (*file).clone()).collect::<Vec<_>>(),
        Vec::new(),
    );
    while let Some(path) = pending.pop() {
        let Ok(file) = loader.source(&path) else {
            continue;
        };
        let Some(frontend) = loader.frontend_of(&path) else {
            continue;
        };
        let language = frontend.language();
        if language.linking != Linking::ByFile {
            continue;
        }
        if OptionName::ALL
            .iter()
            .any(|option| file.text.contains(language.option(*option)))
        {
            writers.push(path.clone());
        }
        let written = frontend.scan(paths::file_name(&path), &file.text).imports;
        for specifier in written
            .into_iter()
            .chain(loader.implied_imports(language, &path))
        {
            let Target::File(target) = loader.resolve(language, &path, &specifier) else {
                continue;
            };
            if !is_own(&target) {
                if !imported_by.contains_key(&target) {
                    pending.push(target.clone());
                }
                imported_by.entry(target).or_default().push(path.clone());
            }
        }
    }
    let mut between = BTreeSet::new();
    pending.clone_from(&writers);
    while let Some(path) = pending.pop() {
        for importer in imported_by.get(&path).into_iter().flatten() {
            if !is_own(importer) && between.insert(importer.clone()) {
                pending.push(importer.clone());
            }
        }
    }
    for file in writers.iter().chain(&between) {
        machine.sweep.add_root(file);
    }
    for file in between {
        if !writers.contains(&file) {
            machine.demand.wait_for(file);
        }
    }
    for file in &writers {
        machine.run_root(file);
    }
}
