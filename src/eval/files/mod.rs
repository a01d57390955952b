//! The files that a program reads as data. Only a check of edits opens them.

pub mod assets;
pub mod documents;
pub mod inputs;
pub mod names;
pub mod reach;

use std::path::{Path, PathBuf};

use super::state::MAX_STRING_BYTES;
use super::{Machine, V, Val};
use crate::model::{Origin, Symbol};
use crate::source::{EntryKind, Files, SourceFile, Span, paths};

/// For all the files of one evaluation.
const MAX_BYTES_READ: usize = 64 << 20;
const MAX_WALKED_ENTRIES: usize = 4_000;
const MAX_FOLDER_DEPTH: usize = 32;
const STEPS_TO_LOOK_UP: usize = 8;
const GIT: &str = ".git";

/// The stored file or folder that a name leads to, which is listed as read. `None` also if the program wrote it.
pub fn locate(machine: &mut Machine<'_>, name: &Val) -> Option<PathBuf> {
    if !machine.wants_all_resources()
        || !machine.spend(STEPS_TO_LOOK_UP + machine.library.writes.paths.len() / 16)
    {
        return None;
    }
    let path = names::to_path(machine, name)?;
    machine.registry.note_data_file(&path);
    let overlaps = |written: &PathBuf| written.starts_with(&path) || path.starts_with(written);
    let is_written = machine.library.writes.paths.iter().any(overlaps);
    (!is_written && is_in_repository(machine, &path)).then_some(path)
}

/// A plan prints values, so it opens nothing that belongs to the machine. Without git, it goes one folder up.
fn is_in_repository(machine: &mut Machine<'_>, path: &Path) -> bool {
    let (files, folder) = (&machine.request.loader.files, machine.request.folder);
    let (root, real_root) = machine.library.repository.get_or_insert_with(|| {
        let root = folder
            .ancestors()
            .find(|folder| files.kind(&folder.join(GIT)).is_some());
        let root = root.unwrap_or(paths::parent(folder));
        (root.to_owned(), files.follow_links(root))
    });
    let is_below = |path: &Path, root: &Path| {
        path.strip_prefix(root)
            .is_ok_and(|way| way.iter().all(|step| step != GIT))
    };
    let stays_inside = |real: PathBuf| {
        is_below(&real, root) || real_root.as_ref().is_some_and(|root| is_below(&real, root))
    };
    is_below(path, root) && files.follow_links(path).is_none_or(stays_inside)
}

/// `None` if the file is missing or too large, or its name is not known. [`unread`] then stands for it.
pub fn read_bytes(machine: &mut Machine<'_>, name: &Val) -> Option<Vec<u8>> {
    let path = locate(machine, name)?;
    bytes_at(machine, &path)
}

fn bytes_at(machine: &mut Machine<'_>, path: &Path) -> Option<Vec<u8>> {
    if machine.library.bytes_read > MAX_BYTES_READ {
        return None;
    }
    let bytes = machine.request.loader.files.read(path).ok()?;
    machine.library.bytes_read += bytes.len();
    Some(bytes)
}

/// An unknown that changes with the name, and with whatever the name may lead to.
pub fn unread(machine: &mut Machine<'_>, name: &Val, span: &Span) -> Val {
    let content = reach::of_name(machine, name);
    let symbol = Symbol::of((machine.symbol(name), content));
    match name.kind {
        V::Secret(_) => Val::new(V::Secret(symbol), span),
        _ => Val::unknown(symbol, Origin::File, span),
    }
}

/// The text lies at the start of its own file, which is where an edit to it is shown.
pub fn read_text(machine: &mut Machine<'_>, name: &Val, span: &Span) -> Val {
    machine.each(name, &mut |machine, name| {
        let Some(path) = locate(machine, name) else {
            return unread(machine, name, span);
        };
        let Some(bytes) = bytes_at(machine, &path) else {
            return unread(machine, name, span);
        };
        match std::str::from_utf8(&bytes) {
            Ok(text) if may_be_secret(&path, text) => Val::new(V::Secret(Symbol::of(text)), span),
            Ok(text) if text.len() < MAX_STRING_BYTES => {
                Val::string(text, &SourceFile::new(path, text).start())
            }
            _ => Val::unknown(bytes, Origin::File, span),
        }
    })
}

/// Nothing marks a secret in a plain file, so its name and its looks have to.
fn may_be_secret(path: &Path, text: &str) -> bool {
    const WORDS: [&str; 7] = [
        "secret",
        "password",
        "passwd",
        "token",
        "credential",
        "kubeconfig",
        ".env",
    ];
    let name = paths::file_name(path).to_ascii_lowercase();
    let is_one_word = !text.trim().contains(char::is_whitespace);
    text.contains("PRIVATE KEY")
        || WORDS.iter().any(|word| name.contains(word))
        || (is_one_word && name.contains("key"))
}

/// A missing file may be made by a build or kept out of the repository, so only "yes" is ever certain.
pub fn exists(machine: &mut Machine<'_>, name: &Val, kind: Option<EntryKind>, span: &Span) -> Val {
    machine.each(name, &mut |machine, name| {
        let stored = &*machine.request.loader.files;
        let found = locate(machine, name).and_then(|path| {
            stored
                .kind(&path)
                .filter(|kind| is_in_checkout(stored, &path, *kind))
        });
        if let Some(found) = found {
            return Val::bool(kind.is_none_or(|kind| kind == found), span);
        }
        let unknown = unread(machine, name, span);
        machine.derive(("exists", kind.map(|kind| kind as u8)), [&unknown], span)
    })
}

/// Git keeps no empty folder, so one is all that is left of files that this version lacks.
fn is_in_checkout(files: &dyn Files, path: &Path, kind: EntryKind) -> bool {
    if kind != EntryKind::Folder {
        return true;
    }
    let mut pending = files.list(path);
    for _ in 1..MAX_WALKED_ENTRIES {
        let Some(next) = pending.pop() else {
            return false;
        };
        if files.kind(&next) != Some(EntryKind::Folder) {
            break;
        }
        pending.extend(files.list(&next));
    }
    true
}

/// The entries of a folder, or all below it, each by its path from there. `None` if they are not known.
pub fn list(
    machine: &mut Machine<'_>,
    name: &Val,
    is_recursive: bool,
) -> Option<Vec<(String, EntryKind)>> {
    let folder = locate(machine, name)?;
    entries_at(machine, &folder, is_recursive)
}

fn entries_at(
    machine: &mut Machine<'_>,
    folder: &Path,
    is_recursive: bool,
) -> Option<Vec<(String, EntryKind)>> {
    let request = machine.request;
    let files = &request.loader.files;
    if files.kind(folder)? != EntryKind::Folder {
        return None;
    }
    let (mut entries, mut pending) = (Vec::new(), vec![(folder.to_owned(), 0)]);
    while let Some((inner, depth)) = pending.pop() {
        for path in files.list(&inner) {
            if entries.len() == MAX_WALKED_ENTRIES || depth == MAX_FOLDER_DEPTH || !machine.spend(1)
            {
                return None;
            }
            let kind = files.kind(&path)?;
            if !is_in_checkout(&**files, &path, kind) {
                continue;
            }
            entries.push((paths::relative(&path, folder), kind));
            if kind == EntryKind::Folder && is_recursive {
                pending.push((path, depth + 1));
            }
        }
    }
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Some(entries)
}

/// For a call that makes or changes the file `name`, if that is given, from `content`.
pub fn note_write<'v>(
    machine: &mut Machine<'_>,
    name: Option<&Val>,
    content: impl IntoIterator<Item = &'v Val>,
) {
    if !machine.wants_all_resources() {
        return;
    }
    let mut symbol = Symbol::of(machine.library.writes.content);
    for val in content {
        symbol = Symbol::of((symbol, machine.symbol(val)));
    }
    for (_, leaf) in name.map(|name| machine.leaves(name)).unwrap_or_default() {
        let path = names::to_path(machine, &leaf);
        machine.library.writes.paths.extend(path);
    }
    machine.library.writes.content = Some(symbol);
}

/// For code that is not followed, and that may read the files which its arguments name. `None` if they name none.
pub fn call_reader(
    machine: &mut Machine<'_>,
    function: &Val,
    args: &super::Args,
    may_change_arguments: bool,
) -> Option<Val> {
    let files = reach::of_arguments(machine, args.vals())?;
    let result = machine.call_unknown(function, args, may_change_arguments);
    Some(machine.derive(files, [&result], &args.span))
}

/// For a call that is not followed, and that reads whatever `name` leads to.
pub fn call_on(machine: &mut Machine<'_>, function: &Val, name: &Val, args: &super::Args) -> Val {
    let (files, result) = (
        unread(machine, name, &args.span),
        machine.call_unknown(function, args, false),
    );
    machine.derive("call on files", [&files, &result], &args.span)
}

/// The paths from `folder` that fit a pattern with `*` and `**`. `None` if they are not known.
pub fn matching(machine: &mut Machine<'_>, folder: &Val, pattern: &str) -> Option<Vec<String>> {
    let matcher = globset::GlobBuilder::new(pattern)
        .literal_separator(true)
        .build()
        .ok()?
        .compile_matcher();
    let entries = list(
        machine,
        folder,
        pattern.contains('/') || pattern.contains("**"),
    )?;
    Some(
        entries
            .into_iter()
            .map(|(path, _)| path)
            .filter(|path| matcher.is_match(path))
            .collect(),
    )
}
