//! `package.json`, `tsconfig.json` and workspace lists, each read once.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde_json::Value as Json;

use super::resolve::split_package;
use crate::ir::project::ProjectFile;
use crate::model::Problem;
use crate::source::{EntryKind, Files, Memo, ReadError, SourceFile, paths};
use crate::syntax::data::{Data, read_data};

/// How a `tsconfig.json` maps specifiers to files, after `extends`.
#[derive(Clone, Default)]
pub(super) struct Aliases {
    pub base_url: Option<PathBuf>,
    /// The compiler leaves in the imports whose names nothing reads.
    pub keeps_imports: bool,
    /// The folder of the file that declares `paths`, and its patterns.
    pub paths: Option<(PathBuf, Vec<PathPattern>)>,
    /// The file, or one that it extends, cannot be read.
    problems: Vec<Problem>,
}

/// A pattern for specifiers, and those for the files that it stands for.
type PathPattern = (String, Vec<String>);

pub(super) struct Manifests {
    files: Arc<dyn Files>,
    json: Memo<PathBuf, Result<Option<Arc<Json>>, Problem>>,
    aliases: Memo<PathBuf, Arc<Aliases>>,
    workspaces: Memo<PathBuf, Arc<FxHashMap<String, PathBuf>>>,
}

pub(super) fn strings(json: &Json) -> Vec<&str> {
    match json {
        Json::String(only) => vec![only],
        Json::Array(entries) => entries.iter().flat_map(strings).collect(),
        Json::Object(conditions) => conditions.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn owned_strings(json: &Json) -> Vec<String> {
    strings(json).into_iter().map(str::to_owned).collect()
}

/// The path that a package gives in place of a dependency's version.
fn linked_path<'a>(package: &'a Json, name: &str) -> Option<&'a str> {
    let range = ["dependencies", "devDependencies"]
        .into_iter()
        .find_map(|list| package[list][name].as_str())?;
    ["file:", "link:", "portal:"]
        .into_iter()
        .find_map(|scheme| range.strip_prefix(scheme))
}

impl Manifests {
    pub fn new(files: Arc<dyn Files>) -> Self {
        Self {
            files,
            json: Memo::default(),
            aliases: Memo::default(),
            workspaces: Memo::default(),
        }
    }

    /// `None` if it is missing or blank.
    fn json(&self, path: &Path) -> Result<Option<Arc<Json>>, Problem> {
        // Its text is left out, since a line of it may hold a token.
        let problem = |cause: String| Problem::new(SourceFile::new(path, "").start(), cause);
        self.json.get(path, || {
            let mut text = match self.files.source(path) {
                Ok(file) => file.text.clone(),
                Err(ReadError::Missing | ReadError::NotAFile) => return Ok(None),
                Err(error) => return Err(problem(error.to_string())),
            };
            json_strip_comments::strip(&mut text).map_err(|_| problem("it is not JSON".into()))?;
            if text.trim().is_empty() {
                return Ok(None);
            }
            match serde_json::from_str(&text) {
                Ok(json @ Json::Object(_)) => Ok(Some(Arc::new(json))),
                Ok(_) => Err(problem("it is not a JSON object".into())),
                Err(error) => Err(problem(error.to_string())),
            }
        })
    }

    pub fn package(&self, folder: &Path) -> Option<Arc<Json>> {
        self.json(&folder.join("package.json")).ok()?
    }

    /// Any `package.json` of the repository above a folder may list its workspace.
    pub fn broken_above(&self, folder: &Path) -> Vec<Problem> {
        let mut problems = self.aliases(folder).problems.clone();
        for ancestor in folder.ancestors() {
            problems.extend(self.json(&ancestor.join("package.json")).err());
            if self.files.kind(&ancestor.join(".git")).is_some() {
                break;
            }
        }
        problems
    }

    fn config_of_project(&self, folder: &Path) -> Option<PathBuf> {
        let file = self
            .files
            .source(&ProjectFile::path_in(&*self.files, folder)?)
            .ok()?;
        let project = ProjectFile::read(file.text.contains("tsconfig").then_some(file)?).ok()?;
        Some(paths::join(
            folder,
            project.runtime_option("tsconfig")?.as_str()?,
        ))
    }

    /// Those of the nearest `tsconfig.json` or `jsconfig.json`, or of the file that a project names in their place.
    pub fn aliases(&self, folder: &Path) -> Arc<Aliases> {
        self.aliases.get(folder, || {
            let usual = ["tsconfig.json", "jsconfig.json"].map(|name| folder.join(name));
            let mut configs = self.config_of_project(folder).into_iter().chain(usual);
            let config = configs.find(|path| self.files.is_file(path));
            match (config, folder.parent()) {
                (Some(config), _) => {
                    let mut aliases = Aliases::default();
                    self.apply_config(&config, &mut aliases, &mut Vec::new());
                    Arc::new(aliases)
                }
                (None, Some(parent)) => self.aliases(parent),
                (None, None) => Arc::default(),
            }
        })
    }

    fn apply_config(&self, path: &Path, aliases: &mut Aliases, seen: &mut Vec<PathBuf>) {
        const MAX_CONFIGS: usize = 32;
        if seen.len() >= MAX_CONFIGS || seen.iter().any(|other| other == path) {
            return;
        }
        let config = match self.json(path) {
            Ok(Some(config)) => config,
            Ok(None) => return,
            Err(problem) => return aliases.problems.push(problem),
        };
        seen.push(path.to_owned());
        let folder = paths::parent(path);
        for name in strings(&config["extends"]) {
            if let Some(parent) = self.extended_config(folder, name) {
                self.apply_config(&parent, aliases, seen);
            }
        }
        let options = &config["compilerOptions"];
        for option in ["verbatimModuleSyntax", "preserveValueImports"] {
            if let Some(keeps) = options[option].as_bool() {
                aliases.keeps_imports = keeps;
            }
        }
        aliases.keeps_imports |= options["importsNotUsedAsValues"] == "preserve";
        if let Some(base_url) = options["baseUrl"].as_str() {
            aliases.base_url = Some(paths::join(folder, base_url));
        }
        if let Some(patterns) = options["paths"].as_object() {
            let patterns = patterns
                .iter()
                .map(|(pattern, targets)| (pattern.clone(), owned_strings(targets)))
                .collect();
            aliases.paths = Some((folder.to_owned(), patterns));
        }
    }

    fn extended_config(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let mut places = vec![paths::join(folder, name)];
        if !name.starts_with('.') {
            let (package, inside) = split_package(name);
            if let Some(root) = self.local_package(folder, package) {
                places.push(paths::join(&root, inside));
            }
            for ancestor in folder.ancestors() {
                places.push(ancestor.join("node_modules").join(name));
            }
        }
        let forms = |place: PathBuf| {
            [
                PathBuf::from(format!("{}.json", place.display())),
                place.join("tsconfig.json"),
                place,
            ]
        };
        places
            .into_iter()
            .flat_map(forms)
            .find(|path| self.files.is_file(path))
    }

    /// The folder of a package whose source is in this repository: the importer's own, a `file:` one, or a
    /// workspace member.
    pub fn local_package(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        for ancestor in folder.ancestors() {
            if let Some(package) = self.package(ancestor) {
                if package["name"] == name {
                    return Some(ancestor.to_owned());
                }
                if let Some(link) = linked_path(&package, name) {
                    let root = paths::join(ancestor, link);
                    if self.package(&root).is_some() {
                        return Some(root);
                    }
                }
            }
            if let Some(member) = self.workspace(ancestor).get(name) {
                return Some(member.clone());
            }
        }
        self.installed_link(folder, name)
    }

    /// Where a link in `node_modules` leads, if that is outside it.
    fn installed_link(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let installed = folder
            .ancestors()
            .filter(|ancestor| self.package(ancestor).is_some())
            .find_map(|ancestor| {
                let link = ancestor.join("node_modules").join(name);
                self.files.follow_links(&link)
            })?;
        (!installed.iter().any(|step| step == "node_modules")).then_some(installed)
    }

    fn workspace(&self, root: &Path) -> Arc<FxHashMap<String, PathBuf>> {
        self.workspaces.get(root, || {
            let mut folders = Vec::new();
            for pattern in self.workspace_patterns(root) {
                if pattern.starts_with('!') {
                    continue;
                }
                let steps: Vec<&str> = pattern.split('/').filter(|step| !step.is_empty()).collect();
                self.expand(root, &steps, 0, &mut folders);
            }
            let named = |folder: PathBuf| {
                Some((self.package(&folder)?["name"].as_str()?.to_owned(), folder))
            };
            Arc::new(folders.into_iter().filter_map(named).collect())
        })
    }

    fn workspace_patterns(&self, root: &Path) -> Vec<String> {
        let package = self.package(root).unwrap_or_default();
        let mut patterns = owned_strings(&package["workspaces"]);
        if let Ok(file) = self.files.source(&root.join("pnpm-workspace.yaml"))
            && let Ok(data) = read_data(&file)
            && let Some(packages) = data.get("packages")
        {
            let listed = packages.items().iter().filter_map(Data::as_str);
            patterns.extend(listed.map(str::to_owned));
        }
        patterns
    }

    fn expand(&self, folder: &Path, steps: &[&str], depth: usize, found: &mut Vec<PathBuf>) {
        const MAX_DEPTH: usize = 6;
        let Some((step, rest)) = steps.split_first() else {
            return found.push(folder.to_owned());
        };
        if !step.contains('*') {
            return self.expand(&paths::join(folder, step), rest, depth, found);
        }
        let Ok(glob) = globset::Glob::new(step).map(|glob| glob.compile_matcher()) else {
            return;
        };
        let is_recursive = *step == "**";
        if is_recursive {
            self.expand(folder, rest, depth + 1, found);
        }
        for child in self.files.list(folder) {
            let name = paths::file_name(&child);
            let is_wanted = depth < MAX_DEPTH
                && name != "node_modules"
                && !name.starts_with('.')
                && glob.is_match(name);
            if is_wanted && self.files.kind(&child) == Some(EntryKind::Folder) {
                let below = if is_recursive { steps } else { rest };
                self.expand(&child, below, depth + 1, found);
            }
        }
    }
}
