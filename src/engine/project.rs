//! One Pulumi project, or one package or folder of files outside any.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{Run, Targets};
use crate::eval::{self, Goal, Request};
use crate::ir::Loader;
use crate::ir::project::{ProjectFile, Stack, stack_name};
use crate::lang;
use crate::model::{CliVersion, Linking, Problem, Program, Unchecked};
use crate::source::{Files, paths};

/// Remembers which project each folder belongs to.
#[derive(Default)]
pub struct Folders(FxHashMap<PathBuf, [bool; 2]>);

impl Folders {
    /// The nearest folder with a project file, or else the root of a package, or else the top of what is
    /// looked through.
    pub fn project_of(&mut self, file: &Path, files: &dyn Files, targets: &Targets) -> PathBuf {
        if lang::language_of(file).is_some_and(|language| language.linking == Linking::ByFolder) {
            return paths::parent(file).to_owned();
        }
        let top = targets
            .scope_of(file)
            .filter(|scope| *scope != file)
            .unwrap_or(paths::parent(file));
        let mut nearest = |marker: usize| {
            file.ancestors()
                .skip(1)
                .take_while(|folder| folder.starts_with(top))
                .find(|folder| {
                    let look = || {
                        [
                            ProjectFile::path_in(files, folder).is_some(),
                            lang::package_files().any(|name| files.is_file(&folder.join(name))),
                        ]
                    };
                    self.0.entry(folder.to_path_buf()).or_insert_with(look)[marker]
                })
        };
        nearest(0).or_else(|| nearest(1)).unwrap_or(top).to_owned()
    }
}

pub struct Project {
    pub folder: PathBuf,
    pub file: Option<ProjectFile>,
    problem: Option<Problem>,
}

impl Project {
    pub fn read(folder: &Path, loader: &Loader) -> Self {
        let read = ProjectFile::path_in(&*loader.files, folder)
            .map(|path| loader.source(&path).and_then(ProjectFile::read));
        let (file, problem) = match read.transpose() {
            Ok(file) => (file, None),
            Err(problem) => (None, Some(problem)),
        };
        Self {
            folder: folder.to_owned(),
            file,
            problem,
        }
    }

    pub fn name(&self) -> Option<&str> {
        self.file.as_ref()?.name()
    }

    pub fn stack_names(&self, loader: &Loader) -> BTreeSet<String> {
        let files = self
            .file
            .iter()
            .flat_map(|file| file.stack_files(&*loader.files));
        files
            .filter_map(|path| stack_name(&path).map(str::to_owned))
            .collect()
    }

    pub fn stack(&self, name: &str, loader: &Loader) -> Option<Stack> {
        let file = self.file.as_ref()?;
        let path = file
            .stack_files(&*loader.files)
            .into_iter()
            .find(|path| stack_name(path) == Some(name));
        Some(file.stack(name, path.map(|path| loader.source(&path))))
    }

    /// From `requiredPulumiVersion`, narrowed by the nearest `.tool-versions`.
    pub fn cli_version(&self, loader: &Loader) -> CliVersion {
        let required = self
            .file
            .as_ref()
            .and_then(|file| CliVersion::range(file.required_version()?))
            .unwrap_or_default();
        let pinned_in = |folder: &Path| {
            let file = loader.files.source(&folder.join(".tool-versions")).ok()?;
            let mut lines = file.text.lines().map(str::split_whitespace);
            lines.find_map(|mut words| {
                (words.next()? == "pulumi").then(|| {
                    words
                        .next()
                        .and_then(|version| CliVersion::exact(version).ok())
                })
            })
        };
        let top = self
            .folder
            .ancestors()
            .find(|folder| loader.files.kind(&folder.join(".git")).is_some())
            .unwrap_or(Path::new(""));
        let pinned = self
            .folder
            .ancestors()
            .take_while(|folder| folder.starts_with(top))
            .find_map(pinned_in)
            .flatten();
        pinned
            .filter(|pinned| required.allows(pinned))
            .unwrap_or(required)
    }

    /// The files to run, the entry point first.
    fn roots(
        &self,
        run: &Run<'_>,
        loader: &Loader,
        asked: &BTreeSet<PathBuf>,
        unchecked: &mut Vec<Unchecked>,
    ) -> Vec<PathBuf> {
        let mut roots = Vec::new();
        let has_code = asked
            .iter()
            .filter_map(|root| lang::language_of(root))
            .any(|language| language.linking == Linking::ByFile);
        if has_code && let Some(transforms) = run.transform_files.get(&self.folder) {
            roots.extend(
                transforms
                    .difference(asked)
                    .filter(|file| loader.files.is_file(file))
                    .cloned(),
            );
        }
        roots.extend(asked.iter().cloned());
        let project = self.problem.as_ref().map_or(Ok(self.file.as_ref()), Err);
        for frontend in lang::frontends() {
            unchecked.extend(frontend.choose_roots(&mut roots, project, loader));
        }
        let main = self
            .file
            .as_ref()
            .map_or(self.folder.clone(), ProjectFile::main);
        roots.sort_by_cached_key(|root| !is_entry(root, &main));
        roots
    }

    /// Evaluates every resource that the files declare.
    pub fn evaluate(
        &self,
        run: &Run<'_>,
        loader: &Loader,
        asked: &BTreeSet<PathBuf>,
        stack: Option<&Stack>,
    ) -> Program {
        self.evaluate_for(Goal::Resources, run, loader, asked, stack)
    }

    /// Evaluates as much of the files as bears on the options.
    pub fn evaluate_options(&self, run: &Run<'_>, asked: BTreeSet<PathBuf>) -> Program {
        let (importers, roots): (Vec<_>, Vec<_>) = asked
            .into_iter()
            .partition(|file| run.index.is_mere_importer(file, run.targets));
        self.evaluate_for(
            Goal::Options {
                importers: &importers,
            },
            run,
            run.loader,
            &roots.into_iter().collect(),
            None,
        )
    }

    fn evaluate_for(
        &self,
        goal: Goal<'_>,
        run: &Run<'_>,
        loader: &Loader,
        asked: &BTreeSet<PathBuf>,
        stack: Option<&Stack>,
    ) -> Program {
        let mut unchecked = Vec::new();
        let roots = self.roots(run, loader, asked, &mut unchecked);
        let mut program = eval::evaluate(&Request {
            loader,
            runtimes: lang::ALL,
            roots: &roots,
            goal,
            project_name: self.name(),
            stack,
            is_called_module: run.index.is_called_module(&self.folder),
            moves_by_callers: run.index.moves_by_callers(&self.folder),
        });
        program.unchecked.extend(unchecked);
        program.problems.extend(
            self.problem
                .iter()
                .chain(stack.and_then(|stack| stack.problem.as_ref()))
                .cloned(),
        );
        program
    }
}

fn is_entry(file: &Path, main: &Path) -> bool {
    let stem = lang::language_of(file).and_then(|language| language.files.entry_stem);
    file == main || stem.is_some_and(|stem| file.with_extension("") == main.join(stem))
}
