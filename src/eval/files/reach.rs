//! Symbols for all that a name may lead to, where the files are not read one by one.
//!
//! Both versions are told by how they differ from the disk, so those differences alone tell the versions apart.

use std::path::{Path, PathBuf};

use super::names;
use crate::catalog::is_named_as_manifest;
use crate::eval::{Args, Machine, V, Val};
use crate::ir::Loader;
use crate::ir::project::{PROJECT_FILES, stack_name};
use crate::model::{Symbol, TextPart};
use crate::source::{ReadError, paths};

const MAX_COMPARED_BYTES: u64 = 32 << 20;
const BYTES_PER_STEP: usize = 4096;
/// Commands that read no file of the project unless they are given its name.
const QUERIES: [&str; 11] = [
    "aws", "az", "cat", "curl", "date", "echo", "gcloud", "git", "hostname", "kubectl", "whoami",
];

/// Stands for the files at or below `path`.
pub fn of_path(machine: &mut Machine<'_>, path: &Path) -> Symbol {
    of_files_below(machine, path.to_owned(), None)
}

/// With an `end`, only for the files whose names have it.
fn of_files_below(machine: &mut Machine<'_>, path: PathBuf, end: Option<&str>) -> Symbol {
    let key = (path, end.map(str::to_owned));
    if let Some(symbol) = machine.library.reaches.get(&key) {
        return *symbol;
    }
    let symbol = of_changes(machine, &key.0, end);
    machine.library.reaches.insert(key, symbol);
    symbol
}

/// The program's own code and settings are followed as such, so they count only if the name ends as theirs do.
fn may_be_read(loader: &Loader, path: &Path, end: &str) -> bool {
    let name = paths::file_name(path);
    let is_source = || {
        loader
            .frontend_of(path)
            .is_some_and(|frontend| frontend.is_source(name))
    };
    let is_settings = || {
        PROJECT_FILES.contains(&name) || is_named_as_manifest(path) || stack_name(path).is_some()
    };
    name.ends_with(end) && !(end.is_empty() && (is_source() || is_settings()))
}

fn of_changes(machine: &mut Machine<'_>, path: &Path, end: Option<&str>) -> Symbol {
    machine.registry.note_data_file(path);
    let loader = machine.request.loader;
    let files = &loader.files;
    let mut changed = files.changed_below(path);
    changed.sort();
    changed.dedup();
    let mut symbol = Symbol::of("files");
    for file in changed
        .iter()
        .filter(|file| end.is_none_or(|end| may_be_read(loader, file, end)))
    {
        let content = match files.read_up_to(file, MAX_COMPARED_BYTES) {
            Ok(bytes) if machine.spend(bytes.len() / BYTES_PER_STEP) => Some(bytes),
            Err(ReadError::Missing) => None,
            _ => return Symbol::unique(),
        };
        symbol = Symbol::of((symbol, paths::relative(file, path), content));
    }
    symbol
}

/// Stands for the files that a name may lead to, however little of it is known, and for what the program wrote.
pub fn of_name(machine: &mut Machine<'_>, name: &Val) -> Symbol {
    let mut symbol = Symbol::of(machine.library.writes.content);
    if !machine.has_counterpart() {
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
    if let [first @ TextPart::Hole(_), .., TextPart::Literal(end)] = parts
        && *first != names::project_folder()
        && let Some((_, steps)) = end.split_once('/')
    {
        machine
            .registry
            .note_data_file_end(steps.trim_start_matches(['.', '/']));
    }
    let folder = known_folder(machine, parts)?;
    let end = match parts.last() {
        Some(TextPart::Literal(end)) => end.rsplit('/').next().unwrap_or_default(),
        _ => "",
    };
    Some(of_files_below(machine, folder, Some(end)))
}

/// The deepest folder that the start of a name fixes. `None` if that lies on the machine that deploys.
fn known_folder(machine: &Machine<'_>, parts: &[TextPart]) -> Option<PathBuf> {
    let (from, start) = match parts {
        [first, TextPart::Literal(start), ..] if *first == names::project_folder() => {
            (machine.request.folder, start.trim_start_matches('/'))
        }
        [TextPart::Literal(start), ..] if names::is_foreign(start) => return None,
        [TextPart::Literal(start), ..] => (&*machine.working_folder, &**start),
        _ => (&*machine.working_folder, ""),
    };
    let folders = start.rsplit_once('/').map_or("", |(folders, _)| folders);
    Some(paths::join(from, folders))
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
    if !machine.has_counterpart() {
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

/// For a call that runs a command, which may read the files that its words name.
pub fn call_command(machine: &mut Machine<'_>, function: &Val, args: &Args) -> Val {
    let mut words: Vec<Val> = args.vals().cloned().collect();
    for argument in args.vals() {
        for part in machine.contents(argument) {
            words.extend(words_of(machine, &part));
        }
    }
    let first = words
        .iter()
        .skip(args.entries.len())
        .find_map(|word| word.as_str().filter(|word| !word.is_empty()));
    if first.is_none_or(|command| !QUERIES.contains(&&**command)) {
        machine.registry.note_command();
    }
    let files = of_arguments(machine, &words);
    let result = machine.call_unknown(function, args, false);
    machine.derive(files, [&result], &args.span)
}

fn words_of(machine: &mut Machine<'_>, command: &Val) -> Vec<Val> {
    let parts = match (&command.kind, command.as_str()) {
        (V::Text(parts), _) => parts.to_vec(),
        (_, Some(text)) => vec![TextPart::Literal(text.clone())],
        _ => return Vec::new(),
    };
    let (span, mut words) = (&command.span, Vec::new());
    let mut word = Val::string("", span);
    for part in parts {
        let TextPart::Literal(text) = &part else {
            word = machine.concat(&word, &Val::new(V::Text([part].into()), span), span);
            continue;
        };
        for (nth, piece) in text
            .split(|c: char| c.is_whitespace() || "\"'<>|;&=".contains(c))
            .enumerate()
        {
            if nth > 0 {
                words.push(std::mem::replace(&mut word, Val::string("", span)));
            }
            word = machine.concat(&word, &Val::string(piece, span), span);
        }
    }
    words.push(word);
    words
}
