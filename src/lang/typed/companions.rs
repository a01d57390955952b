//! Files that are compiled together, and see each other's names.

use std::path::{Path, PathBuf};

use crate::eval::{Machine, V, Val};
use crate::ir::{Name, Target};
use crate::source::Span;

/// The specifier by which each file imports the next. The ring makes each an importer of all.
pub const NEXT: &str = "+";

/// `files` are sorted.
pub fn next_after(file: &Path, files: &[PathBuf]) -> Target {
    let after = files.partition_point(|other| **other <= *file);
    (files.get(after).or(files.first())).map_or(Target::Missing, |next| Target::File(next.clone()))
}

/// Those of the companions of a file whose text has the word, as modules. No other is parsed.
pub fn with_word(machine: &mut Machine<'_>, file: &Path, word: &str, span: &Span) -> Vec<Val> {
    let mut modules = Vec::new();
    for other in machine.companions_with(file, word).iter() {
        modules.extend(machine.load(other).map(|id| Val::new(V::Module(id), span)));
    }
    modules
}

/// The names that a module exports.
pub fn exported_names(machine: &Machine<'_>, module: &Val) -> Vec<Name> {
    let V::Module(id) = module.kind else {
        return Vec::new();
    };
    let exports = &machine.modules[id].module.exports;
    exports.iter().map(|(name, _)| name.clone()).collect()
}

pub fn export(machine: &mut Machine<'_>, module: &Val, name: &Name, span: &Span) -> Option<Val> {
    let V::Module(id) = module.kind else {
        return None;
    };
    machine.export(id, name, span, &mut Vec::new())
}

/// The companion of a file that declares a name. `word` is what its text must have.
pub fn owner(
    machine: &mut Machine<'_>,
    file: &Path,
    name: &str,
    word: &str,
    span: &Span,
) -> Option<Val> {
    for other in machine.companions_with(file, word).iter() {
        if let Some(id) = machine.load(other)
            && machine.modules[id]
                .module
                .exports
                .iter()
                .any(|(own, _)| **own == *name)
        {
            return Some(Val::new(V::Module(id), span));
        }
    }
    None
}
