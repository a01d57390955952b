//! `open`, `os.path`, `pathlib` and `glob`. A path stands for its name, and an open file for its text.

use crate::eval::files::{self, names};
use crate::eval::{Args, Entry, Machine, V, Val};
use crate::source::{EntryKind, Span};

pub fn open(machine: &mut Machine<'_>, args: &Args) -> Val {
    let args = machine.in_order(args, &["file", "mode"]);
    let (name, mode) = (machine.arg(&args, 0), machine.arg(&args, 1));
    if mode
        .as_str()
        .is_some_and(|mode| mode.contains(['w', 'a', 'x', '+']))
    {
        files::note_write(machine, Some(&name), []);
    }
    files::read_text(machine, &name, &args.span)
}

/// By the dotted name, with its module.
pub fn call(machine: &mut Machine<'_>, function: &Val, name: &str, args: &Args) -> Option<Val> {
    let (span, by_position) = (&args.span, machine.split_keywords(args).0);
    let parts: Vec<Val> = by_position
        .entries
        .iter()
        .map(|entry| entry.is_certain().then(|| entry.val.clone()))
        .collect::<Option<_>>()?;
    let here = Val::string(".", span);
    let first = parts.first().unwrap_or(&here);
    Some(match name {
        "io.open" | "codecs.open" => open(machine, args),
        "os.getcwd" | "pathlib.Path.cwd" => names::working_folder(machine, span),
        "os.path.join" => names::join(machine, &parts, true, span),
        "pathlib.Path" | "pathlib.PurePath" | "pathlib.PosixPath" | "pathlib.PurePosixPath" => {
            joined(machine, &parts, span)
        }
        "os.fspath" | "os.path.expanduser" => first.clone(),
        "os.path.normpath" => names::normal(machine, first, span),
        "os.path.abspath" | "os.path.realpath" => names::absolute(machine, &parts, span),

        "os.path.dirname" => match first.as_str() {
            Some(name) if !name.starts_with('/') => {
                Val::string(name.rsplit_once('/').unwrap_or_default().0, span)
            }
            _ => names::parent(first, span)?,
        },
        "os.path.basename" if !first.as_str().is_some_and(|name| name.ends_with('/')) => {
            names::last_step(machine, first, span)?
        }
        "os.path.splitext" => {
            let extension = names::stem_and_extension(machine, first)?.1;
            let start = first.as_str()?.strip_suffix(&extension)?;
            machine.list_of(
                [start, &extension].map(|part| Val::string(part, span)),
                span,
            )
        }
        "os.path.relpath" if parts.len() == args.entries.len() => {
            names::relative(machine, first, parts.get(1).unwrap_or(&here), span)?
        }
        "os.path.exists" => files::exists(machine, first, None, span),
        "os.path.isfile" => files::exists(machine, first, Some(EntryKind::File), span),
        "os.path.isdir" => files::exists(machine, first, Some(EntryKind::Folder), span),
        "os.listdir" => match files::matching(machine, first, "*") {
            Some(found) => {
                machine.list_of(found.into_iter().map(|name| Val::string(name, span)), span)
            }
            None => files::call_on(machine, function, first, args),
        },
        "os.walk" => walk(machine, first, span)
            .unwrap_or_else(|| files::call_on(machine, function, first, args)),
        "os.scandir" | "os.stat" | "os.path.getsize" => {
            files::call_on(machine, function, first, args)
        }
        "glob.glob" | "glob.iglob" => glob(machine, function, first, args),
        "shutil.copy" | "shutil.copy2" | "shutil.copyfile" | "shutil.copytree" | "shutil.move" => {
            let source = files::unread(machine, first, span);
            files::note_write(machine, parts.get(1), [&source]);
            return None;
        }
        _ => return None,
    })
}

/// As `pathlib` joins: without `.`, but with every `..`.
pub fn joined(machine: &mut Machine<'_>, parts: &[Val], span: &Span) -> Val {
    let name = names::join(machine, parts, true, span);
    match name.as_str() {
        Some(text) if text.contains("..") => name,
        _ => names::normal(machine, &name, span),
    }
}

fn below(machine: &mut Machine<'_>, folder: &Val, found: Vec<String>, span: &Span) -> Val {
    let mut entries = Vec::new();
    for name in found {
        entries.push(Entry::certain(joined(
            machine,
            &[folder.clone(), Val::string(name, span)],
            span,
        )));
    }
    machine.new_list(entries, true, span)
}

/// For each folder its name, its folders and its files.
fn walk(machine: &mut Machine<'_>, top: &Val, span: &Span) -> Option<Val> {
    let all = files::list(machine, top, true)?;
    let inner = all
        .iter()
        .filter(|(_, kind)| *kind == EntryKind::Folder)
        .map(|(path, _)| path.as_str());
    let mut rows = Vec::new();
    for folder in std::iter::once("").chain(inner) {
        machine.spend(all.len() / 16).then_some(())?;
        let [folders, files] = [EntryKind::Folder, EntryKind::File].map(|wanted| {
            let own = all.iter().filter_map(|(path, kind)| {
                let (holder, name) = path.rsplit_once('/').unwrap_or(("", path));
                (holder == folder && *kind == wanted).then(|| Val::string(name, span))
            });
            machine.list_of(own, span)
        });
        let name = match folder {
            "" => top.clone(),
            _ => names::join(
                machine,
                &[top.clone(), Val::string(folder, span)],
                false,
                span,
            ),
        };
        rows.push(machine.list_of([name, folders, files], span));
    }
    Some(machine.list_of(rows, span))
}

fn glob(machine: &mut Machine<'_>, function: &Val, pattern: &Val, args: &Args) -> Val {
    let span = &args.span;
    let Some((folder, rest)) = names::split_at_wildcard(pattern) else {
        return files::call_on(machine, function, pattern, args);
    };
    // Keywords change what `**` and the start mean.
    let found = files::matching(machine, &folder, &rest)
        .filter(|_| args.entries.len() == 1 && !rest.contains("**"));
    let Some(found) = found else {
        return files::call_on(machine, function, &folder, args);
    };
    let mut entries = Vec::new();
    for name in found
        .into_iter()
        .filter(|name| !name.starts_with('.') && !name.contains("/."))
    {
        entries.push(Entry::certain(machine.concat(
            &folder,
            &Val::string(name, span),
            span,
        )));
    }
    machine.new_list(entries, true, span)
}

/// An attribute of a path, which no string has.
pub fn member(machine: &mut Machine<'_>, path: &Val, name: &str, span: &Span) -> Option<Val> {
    const MAX_PARENTS: usize = 16;
    match name {
        "parent" => names::parent(path, span),
        "parents" => {
            let parents =
                std::iter::successors(Some(path.clone()), |inner| names::parent(inner, span));
            let is_known = names::is_absolute(path)
                && path.as_str().is_none()
                && names::parent(path, span).is_some();
            is_known.then(|| machine.list_of(parents.skip(1).take(MAX_PARENTS), span))
        }
        "name" => names::last_step(machine, path, span),
        "stem" => Some(Val::string(
            names::stem_and_extension(machine, path)?.0,
            span,
        )),
        "suffix" => Some(Val::string(
            names::stem_and_extension(machine, path)?.1,
            span,
        )),
        _ => None,
    }
}

/// A method of a path or of an open file, which no string has.
pub fn method(machine: &mut Machine<'_>, path: &Val, name: &str, args: &Args) -> Option<Val> {
    let (span, first) = (&args.span, machine.arg(args, 0));
    let with_path = || Args {
        entries: [&[Entry::certain(path.clone())], &args.entries[..]].concat(),
        ..args.clone()
    };
    let is_text = matches!(path.kind, V::Scalar(_) | V::Text(_));
    Some(match name {
        "read_text" | "read_bytes" => files::read_text(machine, path, span),
        "write_text" | "write_bytes" => {
            files::note_write(machine, Some(path), args.vals());
            return None;
        }
        "write" | "writelines" => {
            files::note_write(machine, None, args.vals());
            return None;
        }
        "open" if is_text => open(machine, &with_path()),
        _ if !is_text => return None,
        "read" | "as_posix" | "expanduser" if args.entries.is_empty() => path.clone(),
        "resolve" | "absolute" => names::absolute(machine, std::slice::from_ref(path), span),
        "joinpath" => joined(
            machine,
            &with_path().vals().cloned().collect::<Vec<_>>(),
            span,
        ),
        "with_name" => joined(machine, &[names::parent(path, span)?, first], span),
        "with_suffix" => {
            let stem = names::stem_and_extension(machine, path)?.0;
            let last = Val::string(stem + first.as_str()?, span);
            joined(machine, &[names::parent(path, span)?, last], span)
        }
        "relative_to" => names::relative(machine, path, &first, span)?,
        "exists" => files::exists(machine, path, None, span),
        "is_file" => files::exists(machine, path, Some(EntryKind::File), span),
        "is_dir" => files::exists(machine, path, Some(EntryKind::Folder), span),
        "iterdir" | "glob" | "rglob" | "stat" | "walk" => {
            let pattern = match name {
                "iterdir" => Some("*".to_owned()),
                "glob" => first.as_str().map(|pattern| pattern.to_string()),
                "rglob" => first.as_str().map(|pattern| format!("**/{pattern}")),
                _ => None,
            };
            match pattern.and_then(|pattern| files::matching(machine, path, &pattern)) {
                Some(found) => below(machine, path, found, span),
                None => {
                    let content = files::unread(machine, path, span);
                    machine.derive(name, std::iter::once(&content).chain(args.vals()), span)
                }
            }
        }
        _ => return None,
    })
}
