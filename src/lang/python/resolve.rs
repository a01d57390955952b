//! Finds the file that a module name stands for.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::reach::reach_of;
use super::search_path;
use crate::ir::{PULUMI_SDK, Reach, Resolver, Target};
use crate::source::{Files, Memo, paths};

/// Marks the package of an SDK that Pulumi generated.
const PLUGIN_FILE: &str = "pulumi-plugin.json";
/// How far below that package its files are looked for.
const MAX_SDK_DEPTH: usize = 4;

pub struct PythonResolver {
    files: Arc<dyn Files>,
    resolved: Memo<(OsString, String), Target>,
    /// By importer, for what `resolved` takes for a package.
    elsewhere: Memo<(OsString, String), Option<PathBuf>>,
    generated_folders: Memo<PathBuf, bool>,
    /// By the folder whose manifests name them, or by the file that adds them.
    added_folders: Memo<PathBuf, Arc<[PathBuf]>>,
}

impl PythonResolver {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self {
            files,
            resolved: Memo::default(),
            elsewhere: Memo::default(),
            generated_folders: Memo::default(),
            added_folders: Memo::default(),
        }
    }

    /// For a module that lies neither beside its importer nor above it.
    fn search_elsewhere(&self, importer: &Path, specifier: &str) -> Option<PathBuf> {
        let files = &*self.files;
        let steps: Vec<&str> = specifier.split('.').collect();
        for place in importer.ancestors() {
            let folders = self.added_folders.get(place, || {
                if place == importer {
                    search_path::added_by(files, place).into()
                } else {
                    search_path::named_in(files, place).into()
                }
            });
            for root in folders.iter() {
                if let Some(file) = module_in(files, root, &steps)
                    .or_else(|| module_in(files, &root.join("src"), &steps))
                    && is_of_project(files, &file, steps.len())
                {
                    return Some(file);
                }
            }
            if files.kind(&place.join(".git")).is_some() {
                break;
            }
        }
        None
    }
}

impl Resolver for PythonResolver {
    fn resolve(&self, importer: &Path, specifier: &str) -> Target {
        let folder = paths::parent(importer);
        let target = self
            .resolved
            .get(&(folder.into(), specifier.to_owned()), || {
                resolve(&*self.files, folder, specifier)
            });
        if let Target::Package(name, _) = &target
            && !name.starts_with("pulumi_")
            && let Some(file) = self
                .elsewhere
                .get(&(importer.into(), specifier.to_owned()), || {
                    (reach_of(name, &[]) == Reach::Resources)
                        .then(|| self.search_elsewhere(importer, specifier))
                        .flatten()
                })
        {
            return Target::File(file);
        }
        target
    }

    /// Each package on the way runs first. In `a:b`, `b` may be a module too.
    fn modules_run(&self, importer: &Path, specifier: &str, _is_used: bool) -> Vec<String> {
        let whole = match specifier.split_once(':') {
            Some((package, name)) if package.ends_with('.') => format!("{package}{name}"),
            Some((package, name)) => format!("{package}.{name}"),
            None => specifier.to_owned(),
        };
        let dots = whole.len() - whole.trim_start_matches('.').len();
        let ends = whole.match_indices('.').map(|(at, _)| at);
        let mut modules = Vec::new();
        for end in ends.filter(|at| *at > dots).chain([dots, whole.len()]) {
            if matches!(self.resolve(importer, &whole[..end]), Target::File(_)) {
                modules.push(whole[..end].to_owned());
            }
        }
        modules.sort_by_key(String::len);
        // A relative import that finds nothing is run too, so that it is reported.
        let named = specifier.split(':').next().unwrap_or(specifier);
        if modules.iter().all(|module| module.len() < named.len()) {
            modules.push(named.to_owned());
        }
        modules
    }

    fn is_in_generated_sdk(&self, file: &Path) -> bool {
        self.generated_folders.get(paths::parent(file), || {
            is_generated(&*self.files, file, MAX_SDK_DEPTH)
        })
    }
}

fn module_in(files: &dyn Files, folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    let mut path = folder.to_owned();
    // Many modules share a first step, so asking for that spares asking for each.
    if steps.len() > 1 {
        files.kind(&path.join(steps[0]))?;
    }
    path.extend(steps);
    let package = path.join("__init__.py");
    if files.is_file(&package) {
        return Some(package);
    }
    if steps.is_empty() {
        return None;
    }
    let single = path.with_extension("py");
    files.is_file(&single).then_some(single)
}

fn resolve(files: &dyn Files, folder: &Path, specifier: &str) -> Target {
    let name = specifier.trim_start_matches('.');
    let steps: Vec<&str> = name.split('.').filter(|step| !step.is_empty()).collect();
    let dots = specifier.len() - name.len();
    if dots > 0 {
        return folder
            .ancestors()
            .nth(dots - 1)
            .and_then(|start| module_in(files, start, &steps))
            .map_or(Target::Missing, Target::File);
    }
    match &steps[..] {
        [] => Target::Missing,
        // The root of Pulumi's SDK exports all that these modules do.
        [
            "pulumi",
            "resource" | "output" | "config" | "metadata",
            inside @ ..,
        ]
        | ["pulumi", inside @ ..] => package(PULUMI_SDK, inside),
        [name, inside @ ..] => match search(files, folder, &steps) {
            Some(file) if is_of_project(files, &file, steps.len()) => Target::File(file),
            _ => package(name, inside),
        },
    }
}

fn package(name: &str, inside: &[&str]) -> Target {
    let inside = inside.iter().map(|step| (*step).to_owned()).collect();
    Target::Package(name.to_owned(), inside)
}

/// The search path is not known, so each folder above the importer is tried, and its `src`, up to the
/// repository's root.
fn search(files: &dyn Files, folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    for root in folder.ancestors() {
        // A package's own folder is on the path only if a program starts there.
        let is_on_path =
            !files.is_file(&root.join("__init__.py")) || files.is_file(&root.join("__main__.py"));
        if is_on_path
            && let Some(file) =
                module_in(files, root, steps).or_else(|| module_in(files, &root.join("src"), steps))
        {
            return Some(file);
        }
        if files.kind(&root.join(".git")).is_some() {
            break;
        }
    }
    None
}

/// Neither generated nor installed. `depth` is the number of steps in the module's name.
fn is_of_project(files: &dyn Files, file: &Path, depth: usize) -> bool {
    let is_installed = file
        .ancestors()
        .any(|folder| paths::file_name(folder) == "site-packages");
    !is_generated(files, file, depth) && !is_installed
}

/// Whether one of the `depth` folders above a file is the package of a generated SDK.
fn is_generated(files: &dyn Files, file: &Path, depth: usize) -> bool {
    file.ancestors()
        .skip(1)
        .take(depth)
        .any(|package| files.is_file(&package.join(PLUGIN_FILE)))
}
