//! Finds the file that a module name stands for.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::ir::{PULUMI_SDK, Resolver, Target};
use crate::source::{Files, Memo, paths};

/// Marks the package of an SDK that Pulumi generated.
const PLUGIN_FILE: &str = "pulumi-plugin.json";

pub struct PythonResolver {
    files: Arc<dyn Files>,
    resolved: Memo<(PathBuf, String), Target>,
    generated_folders: Memo<PathBuf, bool>,
}

impl PythonResolver {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self {
            files,
            resolved: Memo::default(),
            generated_folders: Memo::default(),
        }
    }
}

impl Resolver for PythonResolver {
    fn resolve(&self, importer: &Path, specifier: &str) -> Target {
        let folder = paths::parent(importer);
        self.resolved
            .get(&(folder.to_owned(), specifier.to_owned()), || {
                resolve(&*self.files, folder, specifier)
            })
    }

    fn is_in_generated_sdk(&self, file: &Path) -> bool {
        self.generated_folders.get(paths::parent(file), || {
            file.ancestors()
                .skip(1)
                .take(4)
                .any(|package| self.files.is_file(&package.join(PLUGIN_FILE)))
        })
    }
}

fn module_in(files: &dyn Files, folder: &Path, steps: &[&str]) -> Option<PathBuf> {
    let path: PathBuf = steps
        .iter()
        .fold(folder.to_owned(), |path, step| path.join(step));
    let single = (!steps.is_empty()).then(|| path.with_extension("py"));
    [Some(path.join("__init__.py")), single]
        .into_iter()
        .flatten()
        .find(|file| files.is_file(file))
}

/// The search path is not known, so each folder above the importer is tried, and its `src`, up to the
/// repository's root.
fn resolve(files: &dyn Files, folder: &Path, specifier: &str) -> Target {
    let name = specifier.trim_start_matches('.');
    let steps: Vec<&str> = name.split('.').filter(|step| !step.is_empty()).collect();
    if let Some(up) = (specifier.len() - name.len()).checked_sub(1) {
        return folder
            .ancestors()
            .nth(up)
            .and_then(|start| module_in(files, start, &steps))
            .map_or(Target::Missing, Target::File);
    }
    let inside = |skipped: usize| {
        steps
            .iter()
            .skip(skipped)
            .map(|step| (*step).to_owned())
            .collect()
    };
    match steps[..] {
        [] => return Target::Missing,
        // The root of Pulumi's SDK exports all that these modules do.
        ["pulumi", "resource" | "output" | "config" | "metadata", ..] => {
            return Target::Package(PULUMI_SDK.into(), inside(2));
        }
        ["pulumi", ..] => return Target::Package(PULUMI_SDK.into(), inside(1)),
        _ => {}
    }
    let is_top = |folder: &Path| files.kind(&folder.join(".git")).is_some();
    let above = std::iter::successors(Some(folder), |folder| {
        folder.parent().filter(|_| !is_top(folder))
    });
    // A package's own folder is on the path only if a program starts there.
    let is_on_path = |root: &&Path| {
        !files.is_file(&root.join("__init__.py")) || files.is_file(&root.join("__main__.py"))
    };
    let local = above.filter(is_on_path).find_map(|root| {
        module_in(files, root, &steps).or_else(|| module_in(files, &root.join("src"), &steps))
    });
    let is_generated = |file: &PathBuf| {
        file.ancestors()
            .skip(1)
            .take(steps.len())
            .any(|package| files.is_file(&package.join(PLUGIN_FILE)))
    };
    let is_installed = |file: &PathBuf| {
        file.ancestors()
            .any(|folder| paths::file_name(folder) == "site-packages")
    };
    local
        .filter(|file| !is_generated(file) && !is_installed(file))
        .map_or_else(
            || Target::Package(steps[0].to_owned(), inside(1)),
            Target::File,
        )
}
