//! Terragrunt's own functions. Any other is Terraform's, or gives an unknown that follows its arguments.

use std::path::{Path, PathBuf};

use super::files::Reading;
use crate::eval::files::{self, names, reach};
use crate::eval::{Args, Machine, V, Val};
use crate::lang::hcl::files::{WRAPPER_FILE, is_source};
use crate::lang::hcl::runtime::folder::facts_of;
use crate::lang::hcl::runtime::unknowns::failure;
use crate::lang::unread::may_be_code;
use crate::model::{Origin, Symbol};
use crate::source::{Span, paths};

/// `None` outside Terragrunt's files, and for what has no meaning of its own there.
pub fn call(machine: &mut Machine<'_>, name: &str, args: &Args) -> Option<Val> {
    let reading = machine.context::<Reading>()?;
    let (span, first) = (&args.span, machine.arg(args, 0));
    let folder = &*reading.folder;
    let way = |to: &Path, from: &Path| Val::string(paths::relative(to, from), span);
    Some(match name {
        "get_terragrunt_dir" => names::of_path(machine, folder, span),
        "get_original_terragrunt_dir" => names::of_path(machine, machine.request.folder, span),
        "get_parent_terragrunt_dir" => {
            let parent = included_folder(machine, &reading, &first)?;
            names::of_path(machine, &parent, span)
        }
        "path_relative_to_include" => way(folder, &included_folder(machine, &reading, &first)?),
        "path_relative_from_include" => way(&included_folder(machine, &reading, &first)?, folder),
        "get_repo_root" => names::of_path(machine, repository(machine, folder)?, span),
        "get_path_from_repo_root" => way(folder, repository(machine, folder)?),
        "get_path_to_repo_root" => way(repository(machine, folder)?, folder),
        "dirname" if names::is_absolute(&first) => names::parent(&first, span)?,
        "basename" if names::is_absolute(&first) => names::last_step(machine, &first, span)?,
        "find_in_parent_folders" => find_above(machine, folder, args)?,
        "included" | "read_terragrunt_config" => read(machine, &reading, name == "included", args),
        "dependency" => {
            let unit = match names::to_path(machine, &first) {
                Some(path) => Symbol::of(path),
                None => machine.symbol(&first),
            };
            Val::unknown(("dependency", unit), Origin::DataSource, span)
        }
        "read_tfvars_file" => unread_file(machine, &first),
        "sops_decrypt_file" => {
            let content = unread_file(machine, &first);
            machine.secret(&content)
        }
        "run_cmd" => run_command(machine, args),
        _ => return None,
    })
}

fn repository<'p>(machine: &Machine<'_>, folder: &'p Path) -> Option<&'p Path> {
    let files = &machine.request.loader.files;
    folder
        .ancestors()
        .find(|above| files.kind(&above.join(".git")).is_some())
}

/// The folder of the included file, or without one the unit's own.
fn included_folder(machine: &mut Machine<'_>, reading: &Reading, label: &Val) -> Option<PathBuf> {
    let module = machine.module().clone();
    let mut includes = facts_of(&module)?.wrapper.includes.iter();
    let include =
        includes.find(|include| label.as_str().is_none_or(|label| **label == include.label));
    match include.filter(|_| !reading.is_included) {
        Some(include) => {
            let name = machine.eval(&include.path);
            Some(paths::parent(&reading.path_of(machine, &name)?).to_owned())
        }
        None => Some(module.file.folder().to_owned()),
    }
}

fn find_above(machine: &mut Machine<'_>, folder: &Path, args: &Args) -> Option<Val> {
    let name = match args.vals().next() {
        Some(name) => name.as_str()?.clone(),
        None => WRAPPER_FILE.into(),
    };
    let top = repository(machine, folder).unwrap_or(Path::new(""));
    for above in folder
        .ancestors()
        .skip(1)
        .take_while(|above| above.starts_with(top))
    {
        let path = paths::join(above, &*name);
        match machine.request.loader.files.kind(&path) {
            Some(_) => return Some(names::of_path(machine, &path, &args.span)),
            // One that comes to lie here would be found in place of the next.
            None => machine.registry.note_data_file(&path),
        }
    }
    let fallback = args.vals().nth(1).cloned();
    Some(fallback.unwrap_or_else(|| failure(machine, args.vals(), &args.span)))
}

fn read(machine: &mut Machine<'_>, reading: &Reading, is_included: bool, args: &Args) -> Val {
    let name = machine.arg(args, 0);
    if let Some(file) = reading.open(machine, &name, is_included) {
        return file.as_value(machine, &args.span);
    }
    let path = reading.path_of(machine, &name);
    let is_missing = path.is_some_and(|path| machine.request.loader.files.kind(&path).is_none());
    match args.vals().nth(1) {
        Some(default) if is_missing => default.clone(),
        _ => unread_file(machine, &name),
    }
}

pub fn unread_file(machine: &mut Machine<'_>, name: &Val) -> Val {
    files::unread(machine, name, &name.span)
}

pub fn content_of(machine: &mut Machine<'_>, file: &Path, span: &Span) -> Val {
    Val::unknown(reach::of_path(machine, file), Origin::File, span)
}

/// Stands for the files of a folder that are not followed. Terragrunt copies those of a unit over its module.
pub fn copied_files(
    machine: &mut Machine<'_>,
    folder: &Path,
    with_source: bool,
    span: &Span,
) -> Val {
    let mut symbols = Vec::new();
    let files = &machine.request.loader.files;
    for file in files.list(folder) {
        let name = paths::file_name(&file);
        let is_followed = (name.ends_with(".hcl") && !name.contains(".values."))
            || (is_source(name) && !with_source);
        let is_hidden = name.starts_with('.') && !is_source(name);
        if !is_followed && !is_hidden && may_be_code(&file) && files.is_file(&file) {
            symbols.push((name.to_owned(), reach::of_path(machine, &file)));
        }
    }
    Val::unknown(symbols, Origin::File, span)
}

/// The command may read the files that it names, and any that lies between the unit and the file that runs it.
fn run_command(machine: &mut Machine<'_>, args: &Args) -> Val {
    let span = &args.span;
    let mut parts: Vec<Val> = args.vals().cloned().collect();
    for word in args
        .vals()
        .filter(|word| !matches!(word.kind, V::Unknown(_)))
    {
        if let Some(path) = names::to_path(machine, word)
            && machine.request.loader.files.is_file(&path)
        {
            parts.push(content_of(machine, &path, span));
        }
    }
    let top = span.file.folder().to_owned();
    for folder in machine
        .request
        .folder
        .ancestors()
        .take_while(|folder| folder.starts_with(&top))
    {
        parts.push(copied_files(machine, folder, false, span));
    }
    machine.derive("command", &parts, span)
}
