//! Finds the files of a project, and the projects that it refers to.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;

use super::joined;
use crate::ir::project::PROJECT_FILES;
use crate::ir::{Assembly, Resolver, Target, Using};
use crate::lang::typed::companions::{NEXT, next_after};
use crate::model::Problem;
use crate::source::{EntryKind, Files, Memo, paths};

/// How a language's build tools lay a project out.
pub trait Build: Sync {
    /// Whether a file of this name makes its folder a project.
    fn marks_project(&self, file_name: &str) -> bool;

    fn read(&self, root: &Path, files: &dyn Files) -> Project;

    /// Those that a source file puts in force in all the others.
    fn global_usings(&self, _text: &str) -> Vec<Using> {
        Vec::new()
    }
}

#[derive(Default)]
pub struct Project {
    pub sources: Vec<PathBuf>,
    pub manifests: Vec<PathBuf>,
    /// Those of them that cannot be parsed.
    pub broken: Vec<PathBuf>,
    /// The folders of other projects.
    pub references: Vec<PathBuf>,
    pub usings: Vec<Using>,
    /// Its files may have the SDK's names without saying so.
    pub brings_sdk: bool,
}

/// The files below a folder whose names have the end, but for those of other projects and of the `skipped` folders.
pub fn sources_below(
    folder: &Path,
    end: &str,
    skipped: &[&str],
    build: &dyn Build,
    files: &dyn Files,
) -> Vec<PathBuf> {
    const MAX_DEPTH: usize = 32;
    let (mut found, mut pending) = (Vec::new(), vec![(folder.to_owned(), 0)]);
    while let Some((folder, depth)) = pending.pop() {
        let entries = files.list(&folder);
        if depth > 0
            && entries
                .iter()
                .any(|entry| build.marks_project(paths::file_name(entry)))
        {
            continue;
        }
        for entry in entries {
            let name = paths::file_name(&entry);
            let is_skipped = name.starts_with('.')
                || name == "node_modules"
                || (depth == 0 && skipped.contains(&name));
            if name.ends_with(end) {
                found.push(entry);
            } else if !is_skipped
                && depth < MAX_DEPTH
                && files.kind(&entry) == Some(EntryKind::Folder)
                && files.read_link(&entry).is_none()
            {
                pending.push((entry, depth + 1));
            }
        }
    }
    found
}

struct Known {
    root: PathBuf,
    project: Project,
    assembly: OnceLock<Arc<Assembly>>,
}

pub struct Projects {
    build: &'static dyn Build,
    files: Arc<dyn Files>,
    /// By folder.
    roots: Memo<PathBuf, Option<PathBuf>>,
    projects: Memo<PathBuf, Arc<Known>>,
}

impl Projects {
    pub fn new(build: &'static dyn Build, files: &Arc<dyn Files>) -> Self {
        Self {
            build,
            files: Arc::clone(files),
            roots: Memo::default(),
            projects: Memo::default(),
        }
    }

    fn root_of(&self, folder: &Path) -> Option<PathBuf> {
        self.roots.get(folder, || {
            let entries = self.files.list(folder);
            let names = || entries.iter().map(|entry| paths::file_name(entry));
            if names().any(|name| self.build.marks_project(name) || PROJECT_FILES.contains(&name)) {
                return Some(folder.to_owned());
            }
            if self.files.kind(&folder.join(".git")).is_some() {
                return None;
            }
            self.root_of(folder.parent()?)
        })
    }

    fn at(&self, root: &Path, is_project: bool) -> Arc<Known> {
        self.projects.get(root, || {
            let mut project = self.build.read(root, &*self.files);
            project
                .sources
                .retain(|source| is_project || paths::parent(source) == root);
            project.sources.sort();
            project.sources.dedup();
            Arc::new(Known {
                root: root.to_owned(),
                project,
                assembly: OnceLock::new(),
            })
        })
    }

    /// Outside any project, the files of one folder are taken to belong together.
    fn around(&self, file: &Path) -> Arc<Known> {
        let folder = paths::parent(file);
        match self.root_of(folder) {
            Some(root) => self.at(&root, true),
            None => self.at(folder, false),
        }
    }

    fn assemble(&self, own: &Known) -> Assembly {
        let mut assembly = Assembly {
            own_count: own.project.sources.len(),
            usings: own.project.usings.clone(),
            ..Assembly::default()
        };
        let mut roots = IndexSet::from([own.root.clone()]);
        let mut next = 0;
        while let Some(root) = roots.get_index(next).cloned() {
            let known = self.at(&root, true);
            roots.extend(known.project.references.iter().cloned());
            assembly
                .manifests
                .extend(known.project.manifests.iter().cloned());
            for path in &known.project.sources {
                assembly.files.push(path.clone());
                let Ok(file) = self.files.source(path) else {
                    continue;
                };
                note_names(&mut assembly, path, &file.text);
                if next == 0 {
                    assembly.usings.extend(self.build.global_usings(&file.text));
                }
            }
            next += 1;
        }
        assembly
    }
}

fn note_names(assembly: &mut Assembly, path: &Path, text: &str) {
    let is_in_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '$');
    let mut previous = "";
    for word in text
        .split(|c| !is_in_word(c))
        .filter(|word| !word.is_empty())
    {
        if matches!(
            previous,
            "class" | "record" | "struct" | "interface" | "enum"
        ) {
            let files = assembly.declaring.entry(word.to_owned()).or_default();
            if files.last().is_none_or(|last| last != path) {
                files.push(path.to_owned());
            }
        }
        previous = word;
    }
    if text.contains("static") && text.contains("this ") {
        assembly.extending.push(path.to_owned());
    }
    let mut outer = String::new();
    for line in text.split(['\n', ';']) {
        let code = line.trim_start();
        let Some(rest) = code
            .strip_prefix("namespace ")
            .or_else(|| code.strip_prefix("package "))
        else {
            continue;
        };
        let written = rest
            .trim_start()
            .split(|c| c != '.' && !is_in_word(c))
            .next()
            .unwrap_or_default();
        // One that is indented may lie inside the one before it.
        let inside = joined(&outer, written);
        let is_indented = code.len() < line.len();
        for name in [written].into_iter().chain(is_indented.then_some(&*inside)) {
            assembly
                .namespaces
                .extend(name.match_indices('.').map(|(at, _)| name[..at].to_owned()));
            assembly.namespaces.insert(name.to_owned());
        }
        outer = if is_indented {
            inside
        } else {
            written.to_owned()
        };
    }
}

impl Resolver for Projects {
    /// Any other specifier than that of the next file is the position of a reference.
    fn resolve(&self, importer: &Path, specifier: &str) -> Target {
        let own = self.around(importer);
        if specifier == NEXT {
            return next_after(importer, &own.project.sources);
        }
        let position = specifier.parse::<usize>().ok();
        let root = position.and_then(|position| own.project.references.get(position));
        let first = root.and_then(|root| self.at(root, true).project.sources.first().cloned());
        first.map_or(Target::Missing, Target::File)
    }

    fn modules_run(&self, _importer: &Path, _specifier: &str, _is_used: bool) -> Vec<String> {
        Vec::new()
    }

    fn implied_imports(&self, importer: &Path) -> Vec<Box<str>> {
        let count = self.around(importer).project.references.len();
        (0..count)
            .map(|position| position.to_string().into())
            .chain([NEXT.into()])
            .collect()
    }

    fn assembly(&self, file: &Path) -> Option<Arc<Assembly>> {
        let own = self.around(file);
        Some(Arc::clone(
            own.assembly.get_or_init(|| Arc::new(self.assemble(&own))),
        ))
    }

    fn broken_settings(&self, folder: &Path) -> Vec<Problem> {
        let problem = |path: &PathBuf| {
            Some(Problem::new(
                self.files.source(path).ok()?.start(),
                "it is not valid XML",
            ))
        };
        self.around(&folder.join("any"))
            .project
            .broken
            .iter()
            .filter_map(problem)
            .collect()
    }

    fn brings_sdk(&self, file: &Path) -> bool {
        self.around(file).project.brings_sdk
    }

    fn is_in_generated_sdk(&self, file: &Path) -> bool {
        is_generated_sdk(&self.around(file).root, &*self.files)
    }
}

/// Pulumi's generator leaves the plugin's name beside the manifest, or a `Utilities` class among the sources.
pub fn is_generated_sdk(root: &Path, files: &dyn Files) -> bool {
    let has = |name: &str| files.is_file(&root.join(name));
    let is_below_sdks = root
        .ancestors()
        .take(3)
        .any(|folder| folder.ends_with("sdks") || folder.ends_with("sdk"));
    !PROJECT_FILES.into_iter().any(has)
        && (has("pulumi-plugin.json")
            || (is_below_sdks && has("README.md") && root.ends_with("java")))
}
