//! Finds the file at which Pulumi's host starts a project's program.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use super::{csharp, go, java, python, typescript, yaml};
use crate::ir::project::ProjectFile;
use crate::ir::{Frontend, Loader};
use crate::source::paths;

const OUTPUT_FOLDERS: [&str; 5] = ["bin", "build", "dist", "lib", "out"];

/// `None` if it cannot be found. For YAML it is the project file, from which the front end picks the program.
pub fn entry_of(project: &ProjectFile, loader: &Loader) -> Option<PathBuf> {
    let runtime = project.runtime()?.to_ascii_lowercase();
    let is_of = |frontend: &dyn Frontend| frontend.language().runtime == Some(runtime.as_str());
    if is_of(&yaml::Yaml) {
        Some(project.file.path.clone())
    } else if is_of(&python::Python) {
        python_entry(&project.main(), loader)
    } else if is_of(&typescript::TypeScript) || runtime == "bun" {
        node_entry(project, loader)
    } else if is_of(&go::Go) {
        go::entry(&project.main(), loader)
    } else {
        let language = [&csharp::C_SHARP, &java::JAVA]
            .into_iter()
            .find(|language| is_of(*language))?;
        language.entry(&project.main_folder(&*loader.files), loader)
    }
}

fn python_entry(main: &Path, loader: &Loader) -> Option<PathBuf> {
    let candidates = [
        main.join("__main__.py"),
        main.to_owned(),
        main.with_extension("py"),
    ];
    candidates
        .into_iter()
        .find(|file| python::Python.is_source(paths::file_name(file)) && loader.files.is_file(file))
}

fn node_entry(project: &ProjectFile, loader: &Loader) -> Option<PathBuf> {
    let main = project.main();
    let package = json(&main.join("package.json"), loader);
    let exported = &package["exports"];
    let named = [
        &exported["."]["require"],
        &exported["."]["import"],
        &exported["."]["default"],
        &exported["."],
        exported,
        &package["main"],
    ];
    for target in named.into_iter().filter_map(Json::as_str) {
        if let Some(file) = source_of(&paths::join(&main, target), &main, loader) {
            return Some(file);
        }
    }
    source_of(&main, project.file.folder(), loader)
}

/// Build output may be stale or not built at all, so the source that it is compiled from is tried first.
fn source_of(target: &Path, package: &Path, loader: &Loader) -> Option<PathBuf> {
    let settings = json(&package.join("tsconfig.json"), loader);
    let folder = |key: &str| {
        Some(paths::join(
            package,
            settings["compilerOptions"][key].as_str()?,
        ))
    };
    let mut candidates = Vec::new();
    let usual = OUTPUT_FOLDERS.map(|name| package.join(name));
    for output in folder("outDir").into_iter().chain(usual) {
        let Ok(built) = target.strip_prefix(&output) else {
            continue;
        };
        // Such a folder may also hold the sources themselves.
        let is_source = |file: PathBuf| file.extension().is_some_and(|end| end == "ts");
        if module_at(target, loader).is_some_and(is_source) {
            break;
        }
        let roots = [package.to_owned(), package.join("src")];
        for root in folder("rootDir").into_iter().chain(roots) {
            candidates.extend(
                module_at(&paths::join(&root, built), loader)
                    .filter(|file| is_source(file.clone())),
            );
        }
    }
    candidates
        .into_iter()
        .next()
        .or_else(|| module_at(target, loader))
}

fn module_at(path: &Path, loader: &Loader) -> Option<PathBuf> {
    let resolve = |path: &Path| {
        let specifier = format!("./{}", paths::file_name(path));
        loader
            .resolve(typescript::TypeScript.language(), path, &specifier)
            .into_file()
    };
    let file = if loader.files.list(path).is_empty() {
        resolve(path)?
    } else {
        resolve(&path.join("index"))?
    };
    super::is_source(&file).then_some(file)
}

/// Null for a file that is missing or broken.
fn json(path: &Path, loader: &Loader) -> Json {
    let Ok(file) = loader.files.source(path) else {
        return Json::Null;
    };
    let mut text = file.text.clone();
    if json_strip_comments::strip(&mut text).is_err() {
        return Json::Null;
    }
    serde_json::from_str(&text).unwrap_or_default()
}
