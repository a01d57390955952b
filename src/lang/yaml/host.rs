//! Which file Pulumi's YAML host runs.

use std::path::{Path, PathBuf};

use super::LANGUAGE;
use crate::ir::project::{PROJECT_FILES, ProjectFile, stack_name};
use crate::ir::{Loader, Standing, Surroundings};
use crate::model::{Problem, Reason, Unchecked};
use crate::source::paths;

pub const RUNTIME: &str = "yaml";
/// In the order in which the host tries them.
pub const PROGRAM_FILES: [&str; 3] = ["Main.json", "Main.yaml", "Pulumi.yaml"];

/// A file of any other name is a program only if the user names it, or it belongs to a component plugin.
pub fn standing(file: &Path, around: &Surroundings<'_>) -> Standing {
    let is_in_plugin = || (around.has_file)(&file.with_file_name("PulumiPlugin.yaml"));
    let is_loaded =
        around.scan.may_be_entry || (around.mentions_option && (around.is_named || is_in_plugin()));
    if is_loaded && stack_name(file).is_none() {
        Standing::Program
    } else {
        Standing::NotLoaded(Reason::NotAProgramFile {
            language: LANGUAGE.name,
        })
    }
}

pub fn choose_roots(
    roots: &mut Vec<PathBuf>,
    project: Result<Option<&ProjectFile>, &Problem>,
    loader: &Loader,
) -> Vec<Unchecked> {
    let is_hosted = |path: &mut PathBuf| {
        let name = paths::file_name(path);
        PROGRAM_FILES.contains(&name) || PROJECT_FILES.contains(&name)
    };
    let hosted: Vec<PathBuf> = roots.extract_if(.., is_hosted).collect();
    let project = match project {
        Ok(Some(project)) if !hosted.is_empty() => project,
        Ok(None) => {
            roots.extend(hosted);
            return Vec::new();
        }
        _ => return Vec::new(),
    };
    if project.has_compiler() {
        return vec![Unchecked::new(
            project.runtime_span(),
            Reason::CompiledProgram,
        )];
    }
    let program = program_of(project, loader);
    if program.is_none() && project.runtime() == Some(RUNTIME) {
        let reason = Reason::NoProgramAtMain {
            language: LANGUAGE.name,
        };
        return vec![Unchecked::new(project.runtime_span(), reason)];
    }
    let mut unchecked = Vec::new();
    for path in &hosted {
        let has_resources = *path != project.file.path || project.has_resources();
        if has_resources
            && program.as_ref() != Some(path)
            && let Ok(file) = loader.source(path)
        {
            unchecked.push(Unchecked::new(file.start(), Reason::ResourcesNotRead));
        }
    }
    if let Some(program) = program {
        roots.push(program);
    }
    unchecked
}

fn program_of(project: &ProjectFile, loader: &Loader) -> Option<PathBuf> {
    if project
        .runtime()
        .is_some_and(|runtime| !runtime.eq_ignore_ascii_case(RUNTIME))
    {
        return None;
    }
    let main = project.main();
    let folder = if loader.files.is_file(&main) {
        paths::parent(&main)
    } else {
        &main
    };
    PROGRAM_FILES
        .into_iter()
        .map(|name| folder.join(name))
        .find(|path| loader.files.is_file(path))
}
