//! Finds the file that an import specifier names, as TypeScript and Node would, preferring source to build output.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value as Json;

use super::manifests::{Manifests, strings};
use super::{EXTENSIONS, is_source};
use crate::catalog::is_generated_sdk;
use crate::ir::Target;
use crate::ir::{PULUMI_SDK, Resolver};
use crate::source::{Files, Memo, paths};

const OUTPUT_FOLDERS: [&str; 6] = ["dist", "lib", "bin", "build", "out", "types"];

pub struct NodeResolver {
    files: Arc<dyn Files>,
    manifests: Manifests,
    resolved: Memo<(PathBuf, String), Target>,
}

/// A package's name, and the path inside it.
pub(super) fn split_package(specifier: &str) -> (&str, &str) {
    match specifier
        .match_indices('/')
        .nth(usize::from(specifier.starts_with('@')))
    {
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
    let Some(entries) = map
        .as_object()
        .filter(|entries| entries.keys().any(|key| key.starts_with(['.', '#'])))
    else {
        return strings(map)
            .into_iter()
            .filter(|_| specifier == ".")
            .map(str::to_owned)
            .collect();
    };
    let matches = entries
        .iter()
        .filter_map(|(pattern, targets)| Some((match_pattern(pattern, specifier)?, targets)));
    let best = matches.min_by_key(|(star, _)| star.len());
    best.into_iter()
        .flat_map(|(star, targets)| {
            strings(targets)
                .into_iter()
                .map(move |target| target.replace('*', star))
        })
        .collect()
}

fn package_target(name: &str, inside: &str) -> Target {
    let inside = inside.trim_end_matches(".js").trim_end_matches(".ts");
    // The root of Pulumi's SDK exports all that these files do.
    let is_flattened =
        name == PULUMI_SDK && matches!(inside, "resource" | "output" | "config" | "metadata");
    let inside = if is_flattened { "" } else { inside };
    Target::Package(
        name.to_owned(),
        inside
            .split('/')
            .filter(|step| !matches!(*step, "" | "index"))
            .map(str::to_owned)
            .collect(),
    )
}

impl Resolver for NodeResolver {
    fn resolve(&self, importer: &Path, specifier: &str) -> Target {
        let folder = paths::parent(importer);
        self.resolved
            .get(&(folder.to_owned(), specifier.to_owned()), || {
                self.resolve_anew(folder, specifier)
            })
    }

    fn is_in_generated_sdk(&self, file: &Path) -> bool {
        self.generated_sdk_holding(file).is_some()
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
        let is_source_package = |root: &PathBuf| {
            self.manifests
                .package(root)
                .is_some_and(|package| !is_generated_sdk(&package))
        };
        match self
            .manifests
            .local_package(folder, name)
            .filter(is_source_package)
        {
            Some(root) => self
                .entry(&root, inside)
                .map_or_else(|| package_target(name, inside), Target::File),
            None if specifier.starts_with(['#', '~']) || specifier.starts_with("@/") => {
                Target::Missing
            }
            None => package_target(name, inside),
        }
    }

    fn generated_sdk_holding<'a>(&self, file: &'a Path) -> Option<&'a Path> {
        let (root, package) = file
            .ancestors()
            .skip(1)
            .find_map(|folder| Some((folder, self.manifests.package(folder)?)))?;
        is_generated_sdk(&package).then_some(root)
    }

    fn target(&self, importing_folder: &Path, file: PathBuf) -> Target {
        match self
            .generated_sdk_holding(&file)
            .filter(|root| !importing_folder.starts_with(root))
        {
            Some(root) => package_target(
                &root.to_string_lossy(),
                paths::relative(&file, root).trim_start_matches("bin/"),
            ),
            None => Target::File(file),
        }
    }

    fn aliased(&self, folder: &Path, specifier: &str) -> Option<PathBuf> {
        if specifier.starts_with('#') {
            let (root, package) = folder
                .ancestors()
                .find_map(|root| Some((root, self.manifests.package(root)?)))?;
            if let Some(file) = mapped(&package["imports"], specifier)
                .iter()
                .find_map(|target| self.source_of(root, target))
            {
                return Some(file);
            }
        }
        let aliases = self.manifests.aliases(folder);
        let by_pattern = aliases.paths.as_ref().and_then(|(declared_in, patterns)| {
            let matches = patterns.iter().filter_map(|(pattern, targets)| {
                Some((match_pattern(pattern, specifier)?, targets))
            });
            let (star, targets) = matches.min_by_key(|(star, _)| star.len())?;
            let base = aliases.base_url.as_ref().unwrap_or(declared_in);
            targets.iter().find_map(|target| {
                self.file_or_folder(&paths::join(base, target.replace('*', star)))
            })
        });
        let file = by_pattern
            .or_else(|| self.file_or_folder(&paths::join(aliases.base_url.as_ref()?, specifier)))?;
        (!file.iter().any(|step| step == "node_modules")).then_some(file)
    }

    fn entry(&self, root: &Path, inside: &str) -> Option<PathBuf> {
        let package = self.manifests.package(root)?;
        let mut targets = mapped(
            &package["exports"],
            if inside.is_empty() {
                ".".into()
            } else {
                format!("./{inside}")
            }
            .as_str(),
        );
        if inside.is_empty() {
            targets.extend(
                ["source", "main", "module", "types"]
                    .into_iter()
                    .filter_map(|key| package[key].as_str())
                    .map(str::to_owned),
            );
        }
        targets.push(if inside.is_empty() { "index" } else { inside }.to_owned());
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
        if let Some((_, built)) = target
            .split_once('/')
            .filter(|(first, _)| OUTPUT_FOLDERS.contains(first))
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
