//! Symbols for all that a name may lead to, where the files are not read one by one.
//!
//! Both versions are told by how they differ from the disk, so those differences alone tell the versions apart.

use std::path::{Path, PathBuf};

use super::names;
use crate::catalog::is_manifest;
use crate::eval::{Machine, V, Val};
use crate::ir::project::{PROJECT_FILES, stack_name};
use crate::model::{Symbol, TextPart};
use crate::source::{ReadError, paths};

const MAX_COMPARED_BYTES: u64 = 32 << 20;

/// Stands for the files at or below `path`.
pub fn of_path(machine: &mut Machine<'_>, path: &Path) -> Symbol {
    of_files_below(machine, path, &|_| true)
}

fn of_files_below(
    machine: &mut Machine<'_>,
    path: &Path,
    may_be_read: &dyn Fn(&Path) -> bool,
) -> Symbol {
    machine.registry.note_data_file(path);
    let files = &machine.request.loader.files;
    let mut changed = files.changed_below(path);
    changed.sort();
    changed.dedup();
    let mut symbol = Symbol::of("files");
    for file in changed.iter().filter(|file| may_be_read(file)) {
        let content = match files.read_up_to(file, MAX_COMPARED_BYTES) {
            Ok(bytes) => Some(bytes),
            Err(ReadError::Missing) => None,
            Err(_) => return Symbol::unique(),
        };
        symbol = Symbol::of((symbol, paths::relative(file, path), content));
    }
    symbol
}

/// Stands for the files that a name may lead to, however little of it is known, and for what the program wrote.
pub fn of_name(machine: &mut Machine<'_>, name: &Val) -> Symbol {
    let mut symbol = Symbol::of(machine.library.writes.content);
    if !machine.is_comparing() {
        return symbol;
    }
    for (_, leaf) in machine.leaves(name) {
        symbol = Symbol::of((symbol, of_alternative(machine, &leaf)));
    }
    symbol
}

fn of_alternative(machine: &mut Machine<'_>, name: &Val) -> Option<Symbol> {
    if let Some(path) = names::to_path(machine, name) {
        return Some(of_path(machine, &path));
    }
    let parts = match &name.kind {
        V::Text(parts) => &parts[..],
        _ if name.is_opaque() => &[],
        _ => return None,
    };
    let folder = known_folder(machine, parts)?;
    let end = match parts.last() {
        Some(TextPart::Literal(end)) => end.rsplit('/').next().unwrap_or_default(),
        _ => "",
    };
    let loader = machine.request.loader;
    // The program's own code and settings are followed as such, unless the name ends as theirs do.
    let is_program = |file: &str| {
        let is_source = loader
            .frontend_of(Path::new(file))
            .is_some_and(|frontend| frontend.is_source(file));
        is_source || PROJECT_FILES.contains(&file)
    };
    let may_be_read = |path: &Path| {
        let file = paths::file_name(path);
        let is_settings = is_manifest(path) || stack_name(path).is_some();
        file.ends_with(end) && (!end.is_empty() || !(is_program(file) || is_settings))
    };
    Some(of_files_below(machine, &folder, &may_be_read))
}

/// The deepest folder that the start of a name fixes. `None` if that lies on the machine that deploys.
fn known_folder(machine: &Machine<'_>, parts: &[TextPart]) -> Option<PathBuf> {
    let start = match parts {
        [first, TextPart::Literal(start), ..] if *first == names::project_folder() => {
            start.trim_start_matches('/')
        }
        [TextPart::Literal(start), ..] if names::is_foreign(start) => return None,
        [TextPart::Literal(start), ..] => start,
        _ => "",
    };
    let folders = start.rsplit_once('/').map_or("", |(folders, _)| folders);
    Some(paths::join(machine.request.folder, folders))
}

/// Whether text is written as the name of a file of the repository, and not as a word that happens to be one.
pub fn looks_like_name(val: &Val) -> bool {
    match val.as_str() {
        Some(text) => {
            let is_relative = text.starts_with("./") || text.starts_with("../");
            let has_extension = Path::new(&**text).extension().is_some();
            (is_relative || has_extension) && !text.contains(char::is_whitespace)
        }
        None => names::is_absolute(val),
    }
}

/// Stands for the files that are named anywhere in the arguments of code that is not followed, which may read them.
pub fn of_arguments<'v>(
    machine: &mut Machine<'_>,
    arguments: impl IntoIterator<Item = &'v Val>,
) -> Option<Symbol> {
    if !machine.is_comparing() {
        return None;
    }
    let mut symbols = Vec::new();
    for argument in arguments {
        for part in machine.contents(argument) {
            if looks_like_name(&part) && may_exist(machine, &part) {
                symbols.push(of_name(machine, &part));
            }
        }
    }
    (!symbols.is_empty()).then(|| Symbol::of(symbols))
}

pub(super) fn may_exist(machine: &Machine<'_>, name: &Val) -> bool {
    match names::to_path(machine, name) {
        Some(path) => machine.request.loader.files.kind(&path).is_some(),
        None => name.as_str().is_none(),
    }
}
