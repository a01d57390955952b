//! Node's `fs`, `path` and `url`, and the packages that parse data.

use crate::eval::files::documents::{self, Booleans};
use crate::eval::files::{self, names};
use crate::eval::{Args, Entry, Machine, Val};
use crate::source::{EntryKind, Span};

/// Each writes the file that its argument at this position names.
const WRITERS: [(&str, usize); 9] = [
    ("writeFile", 0),
    ("appendFile", 0),
    ("outputFile", 0),
    ("writeJson", 0),
    ("createWriteStream", 0),
    ("copyFile", 1),
    ("copy", 1),
    ("cp", 1),
    ("rename", 1),
];

pub fn of_fs(machine: &mut Machine<'_>, function: &Val, name: &str, args: &Args) -> Option<Val> {
    let (span, file) = (&args.span, machine.arg(args, 0));
    let name = name.trim_end_matches("Sync");
    if let Some((_, target)) = WRITERS.iter().find(|(writer, _)| *writer == name) {
        let source = (*target > 0).then(|| files::unread(machine, &file, span));
        let target = machine.arg(args, *target);
        files::note_write(machine, Some(&target), args.vals().chain(&source));
        return None;
    }
    let takes_callback = args
        .vals()
        .any(|val| matches!(val.kind, crate::eval::V::Function(_)));
    let known = match name {
        _ if takes_callback => None,
        "readFile" => read_file(machine, &file, args),
        "exists" | "pathExists" => Some(files::exists(machine, &file, None, span)),
        "readdir" => read_folder(machine, &file, args),
        "stat" | "lstat" => {
            let kind = files::locate(machine, &file)
                .and_then(|path| machine.request.loader.files.kind(&path));
            kind.map(|kind| description(machine, kind, &file, span))
        }
        "realpath" => Some(names::absolute(machine, std::slice::from_ref(&file), span)),
        "mkdir" | "mkdtemp" | "chmod" | "rm" | "unlink" => return None,
        _ => None,
    };
    Some(known.unwrap_or_else(|| files::call_on(machine, function, &file, args)))
}

/// A buffer stands for its text.
fn read_file(machine: &mut Machine<'_>, file: &Val, args: &Args) -> Option<Val> {
    let options = machine.arg(args, 1);
    let encoding = match options.as_str() {
        Some(_) => options,
        None => machine.field(&options, "encoding"),
    };
    let text = files::read_text(machine, file, &args.span);
    super::text::encoded(machine, &text, &encoding, &args.span)
}

fn read_folder(machine: &mut Machine<'_>, folder: &Val, args: &Args) -> Option<Val> {
    let (span, options) = (&args.span, machine.arg(args, 1));
    let flags = ["recursive", "withFileTypes"].map(|key| match machine.field(&options, key) {
        _ if options.as_str().is_some() => Some(false),
        flag if flag.is_nullish() => Some(false),
        flag => flag.as_key().map(|flag| &*flag == "true"),
    });
    let [is_recursive, has_types] = [flags[0]?, flags[1]?];
    if is_recursive && has_types {
        return None;
    }
    let mut entries = Vec::new();
    for (name, kind) in files::list(machine, folder, is_recursive)? {
        let mut entry = Val::string(name, span);
        if has_types {
            let (path, name) = (
                names::join(machine, &[folder.clone(), entry.clone()], false, span),
                entry,
            );
            entry = description(machine, kind, &path, span);
            machine.set_member(&entry, &Val::string("name", span), &name);
        }
        entries.push(Entry::certain(entry));
    }
    Some(machine.new_list(entries, true, span))
}

/// An object that says whether it is a file or a folder. The rest, such as the size, is unknown.
fn description(machine: &mut Machine<'_>, kind: EntryKind, name: &Val, span: &Span) -> Val {
    let others = files::unread(machine, name, span);
    let description = machine.shallow_copy(&others);
    for (method, wanted) in [
        ("isFile", EntryKind::File),
        ("isDirectory", EntryKind::Folder),
    ] {
        let answer = Args::of([Val::bool(kind == wanted, span)], span);
        let function = machine.partial(&Val::external("", ["Boolean"], span), &answer, false);
        machine.set_member(&description, &Val::string(method, span), &function);
    }
    description
}

pub fn of_path(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let span = &args.span;
    let parts: Vec<Val> = args
        .entries
        .iter()
        .map(|entry| entry.is_certain().then(|| entry.val.clone()))
        .collect::<Option<_>>()?;
    match (name, &parts[..]) {
        ("join" | "normalize", _) => {
            let joined = names::join(machine, &parts, false, span);
            let normal = names::normal(machine, &joined, span);
            let ends_in_slash = parts
                .last()?
                .as_str()
                .is_some_and(|last| last.ends_with('/'));
            Some(match normal.as_str() {
                Some(text) if ends_in_slash && !text.ends_with('/') => {
                    Val::string(format!("{text}/"), span)
                }
                _ => normal,
            })
        }
        ("resolve", _) => Some(names::absolute(machine, &parts, span)),
        ("dirname", [file]) => names::parent(file, span),
        ("basename", [file]) => names::last_step(machine, file, span),
        ("basename", [file, end]) => {
            let last = names::last_step(machine, file, span)?;
            let last = last.as_str()?;
            Some(Val::string(
                last.strip_suffix(&**end.as_str()?).unwrap_or(last),
                span,
            ))
        }
        ("extname", [file]) => Some(Val::string(
            names::stem_and_extension(machine, file)?.1,
            span,
        )),
        ("relative", [folder, file]) => names::relative(machine, file, folder, span)
            .filter(|way| way.as_str().is_some_and(|way| &**way != ".")),
        ("isAbsolute", [file]) if file.as_str().is_some() || names::is_absolute(file) => {
            Some(Val::bool(names::is_absolute(file), span))
        }
        // A file's URL stands for its name.
        ("fileURLToPath", [url]) if names::is_absolute(url) => Some(url.clone()),
        _ => None,
    }
}

/// For `new URL("./data", import.meta.url)`.
pub fn new_url(machine: &mut Machine<'_>, args: &Args) -> Option<Val> {
    let (name, base) = (machine.arg(args, 0), machine.arg(args, 1));
    if base.as_str().is_some() || !names::is_absolute(&base) {
        return None;
    }
    Some(names::absolute(
        machine,
        &[names::parent(&base, &args.span)?, name],
        &args.span,
    ))
}

/// `__dirname` and its like, for the module that is running.
pub fn own_place(machine: &Machine<'_>, name: &str, span: &Span) -> Option<Val> {
    let file = &machine.module().file;
    match name {
        "__dirname" | "dirname" | "dir" => Some(names::of_path(machine, file.folder(), span)),
        "__filename" | "filename" | "url" => Some(names::of_path(machine, &file.path, span)),
        _ => None,
    }
}

pub fn of_parser(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let text = machine.arg(args, 0);
    match name {
        _ if args.entries.len() != 1 => None,
        "parse" | "load" | "safeLoad" => documents::parse(machine, &text, Booleans::TrueAndFalse),
        "loadAll" | "safeLoadAll" => documents::parse_all(machine, &text, Booleans::TrueAndFalse),
        _ => None,
    }
}
