//! Finds the file that an import specifier names, as TypeScript and Node would, preferring source to build output.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;

use super::manifests::{Aliases, Manifests, owned_strings, strings};
use super::{EXTENSIONS, is_source};
use crate::catalog::is_generated_sdk;
use crate::ir::{PULUMI_SDK, Resolver, Target};
use crate::model::Problem;
use crate::source::{Files, Memo, paths};

const OUTPUT_FOLDERS: [&str; 6] = ["dist", "lib", "bin", "build", "out", "types"];

pub struct NodeResolver {
    files: Arc<dyn Files>,
    manifests: Manifests,
    resolved: Memo<(PathBuf, String), Target>,
}

/// A package's name, and the path inside it.
pub(super) fn split_package(specifier: &str) -> (&str, &str) {
    let slashes_in_name = usize::from(specifier.starts_with('@'));
    match specifier.match_indices('/').nth(slashes_in_name) {
        Some((at, _)) => (&specifier[..at], &specifier[at + 1..]),
        None => (specifier, ""),
    }
}

/// What `*` stands for when `pattern` matches.
fn match_pattern<'a>(pattern: &str, specifier: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => specifier.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == specifier).then_some(""),
    }
}

/// The targets that a package's `exports` or `imports` give to a specifier.
fn mapped(map: &Json, specifier: &str) -> Vec<String> {
    let by_path = map
        .as_object()
        .filter(|entries| entries.keys().any(|key| key.starts_with(['.', '#'])));
    let Some(entries) = by_path else {
        // Anything else is short for a map with the one key `.`.
        return match specifier {
            "." => owned_strings(map),
            _ => Vec::new(),
        };
    };
    let best = entries
        .iter()
        .filter_map(|(pattern, targets)| Some((match_pattern(pattern, specifier)?, targets)))
        .min_by_key(|(star, _)| star.len());
    let Some((star, targets)) = best else {
        return Vec::new();
    };
    strings(targets)
        .into_iter()
        .map(|target| target.replace('*', star))
        .collect()
}

fn package_target(name: &str, inside: &str) -> Target {
    let inside = inside.trim_end_matches(".js").trim_end_matches(".ts");
    // The root of Pulumi's SDK exports all that these files do.
    let is_flattened =
        name == PULUMI_SDK && matches!(inside, "resource" | "output" | "config" | "metadata");
    let inside = if is_flattened { "" } else { inside };
    let steps = inside
        .split('/')
        .filter(|step| !matches!(*step, "" | "index"));
    Target::Package(name.to_owned(), steps.map(str::to_owned).collect())
}

impl Resolver for NodeResolver {
    fn resolve(&self, importer: &Path, specifier: &str) -> Target {
        let folder = paths::parent(importer);
        self.resolved
            .get(&(folder.to_owned(), specifier.to_owned()), || {
                self.resolve_anew(folder, specifier)
            })
    }

    /// TypeScript's compiler drops an import whose names nothing reads, and so whatever that module declares.
    fn modules_run(&self, importer: &Path, specifier: &str, is_used: bool) -> Vec<String> {
        let is_compiled = paths::file_name(importer)
            .trim_end_matches('x')
            .ends_with("ts");
        let is_kept = || {
            self.manifests
                .aliases(paths::parent(importer))
                .keeps_imports
        };
        if is_used || !is_compiled || is_kept() {
            vec![specifier.to_owned()]
        } else {
            Vec::new()
        }
    }

    fn is_in_generated_sdk(&self, file: &Path) -> bool {
        self.generated_sdk_holding(file).is_some()
    }

    fn broken_settings(&self, folder: &Path) -> Vec<Problem> {
        self.manifests.broken_above(folder)
    }
}

impl NodeResolver {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self {
            manifests: Manifests::new(Arc::clone(&files)),
            files,
            resolved: Memo::default(),
        }
    }

    fn resolve_anew(&self, folder: &Path, specifier: &str) -> Target {
        if specifier.starts_with(['.', '/']) {
            return self
                .file_or_folder(&paths::join(folder, specifier))
                .map_or(Target::Missing, |file| self.target(folder, file));
        }
        if let Some(file) = self.aliased(folder, specifier) {
            return self.target(folder, file);
        }
        let (name, inside) = split_package(specifier);
        if let Some(root) = self.manifests.local_package(folder, name)
            && let Some(package) = self.manifests.package(&root)
            && !is_generated_sdk(&package)
        {
            return match self.entry(&root, inside) {
                Some(file) => Target::File(file),
                None => package_target(name, inside),
            };
        }
        // No package has such a name, so it is an alias that leads nowhere.
        if specifier.starts_with(['#', '~']) || specifier.starts_with("@/") {
            return Target::Missing;
        }
        package_target(name, inside)
    }

    fn nearest_package<'a>(&self, folder: &'a Path) -> Option<(&'a Path, Arc<Json>)> {
        folder
            .ancestors()
            .find_map(|root| Some((root, self.manifests.package(root)?)))
    }

    fn generated_sdk_holding<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        let (root, package) = self.nearest_package(file.parent()?)?;
        is_generated_sdk(&package).then_some(root)
    }

    fn target(&self, importing_folder: &Path, file: PathBuf) -> Target {
        if let Some(root) = self.generated_sdk_holding(&file)
            && !importing_folder.starts_with(root)
        {
            let inside = paths::relative(&file, root);
            return package_target(&root.to_string_lossy(), inside.trim_start_matches("bin/"));
        }
        Target::File(file)
    }

    fn aliased(&self, folder: &Path, specifier: &str) -> Option<PathBuf> {
        if specifier.starts_with('#') {
            let (root, package) = self.nearest_package(folder)?;
            for target in mapped(&package["imports"], specifier) {
                if let Some(file) = self.source_of(root, &target) {
                    return Some(file);
                }
            }
        }
        let aliases = self.manifests.aliases(folder);
        let file = match self.by_pattern(&aliases, specifier) {
            Some(file) => file,
            None => self.file_or_folder(&paths::join(aliases.base_url.as_ref()?, specifier))?,
        };
        (!file.iter().any(|step| step == "node_modules")).then_some(file)
    }

    /// Follows `compilerOptions.paths`.
    fn by_pattern(&self, aliases: &Aliases, specifier: &str) -> Option<PathBuf> {
        let (declared_in, patterns) = aliases.paths.as_ref()?;
        let (star, targets) = patterns
            .iter()
            .filter_map(|(pattern, targets)| Some((match_pattern(pattern, specifier)?, targets)))
            .min_by_key(|(star, _)| star.len())?;
        let base = aliases.base_url.as_ref().unwrap_or(declared_in);
        targets
            .iter()
            .find_map(|target| self.file_or_folder(&paths::join(base, target.replace('*', star))))
    }

    fn entry(&self, root: &Path, inside: &str) -> Option<PathBuf> {
        let package = self.manifests.package(root)?;
        let mut targets;
        if inside.is_empty() {
            targets = mapped(&package["exports"], ".");
            for key in ["source", "main", "module", "types"] {
                if let Some(target) = package[key].as_str() {
                    targets.push(target.to_owned());
                }
            }
            targets.push("index".to_owned());
        } else {
            targets = mapped(&package["exports"], &format!("./{inside}"));
            targets.push(inside.to_owned());
        }
        targets
            .iter()
            .find_map(|target| self.source_of(root, target))
    }

    /// A package names its build output, which may be stale or not built at all.
    fn source_of(&self, root: &Path, target: &str) -> Option<PathBuf> {
        let target = target.trim_start_matches("./");
        let target = [".d.ts", ".d.mts", ".d.cts"]
            .into_iter()
            .find_map(|suffix| target.strip_suffix(suffix))
            .unwrap_or(target);
        let mut candidates = Vec::new();
        if let Some((first, built)) = target.split_once('/')
            && OUTPUT_FOLDERS.contains(&first)
        {
            let built = ["esm/", "cjs/"]
                .into_iter()
                .find_map(|format| built.strip_prefix(format))
                .unwrap_or(built);
            candidates.extend([format!("src/{built}"), built.to_owned()]);
        }
        candidates.extend([target.to_owned(), format!("src/{target}")]);
        candidates
            .iter()
            .map(|candidate| paths::join(root, candidate))
            .find_map(|path| self.file(&path).or_else(|| self.file(&path.join("index"))))
    }

    fn file_or_folder(&self, path: &Path) -> Option<PathBuf> {
        self.file(path)
            .or_else(|| self.file(&path.join("index")))
            .or_else(|| self.entry(path, ""))
    }

    fn file(&self, path: &Path) -> Option<PathBuf> {
        let name = paths::file_name(path);
        let stem = match name.rsplit_once('.') {
            Some((stem, "js" | "jsx" | "mjs" | "cjs")) => stem,
            Some((_, extension))
                if (is_source(name) || extension == "json") && self.files.is_file(path) =>
            {
                return Some(path.to_owned());
            }
            _ => name,
        };
        let extensions = EXTENSIONS.into_iter().chain(["json"]);
        extensions
            .map(|extension| path.with_file_name(format!("{stem}.{extension}")))
            .find(|candidate| self.files.is_file(candidate))
    }
}
