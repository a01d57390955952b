//! A unit with its project file, if it has one: its stacks, its CLI and the files to run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Run;
use super::units::Unit;
use super::unread_project::why_unread;
use crate::eval::{self, Goal, Purpose, Request};
use crate::ir::project::{ProjectFile, Stack, stack_name};
use crate::ir::{Deployment, Loader};
use crate::lang;
use crate::model::{CliVersion, Linking, Problem, Program, Reason, Unchecked};
use crate::source::{Files, paths};

pub const TOOL_VERSIONS: &str = ".tool-versions";

pub struct Project {
    pub unit: Unit,
    pub file: Option<ProjectFile>,
    problem: Option<Problem>,
    /// By the stack's name. Listed on first use.
    stack_files: OnceLock<BTreeMap<String, PathBuf>>,
}

/// The files at which an evaluation starts.
pub struct Start {
    pub files: BTreeSet<PathBuf>,
    /// A deployment runs nothing else. Otherwise code that nothing calls is swept for resources too.
    pub is_entry: bool,
    /// For a Terraform root.
    pub deployment: Option<Deployment>,
    /// For a sweep, the files that an edit may bear on.
    pub edited: BTreeSet<PathBuf>,
}

impl Start {
    pub fn of_root(files: BTreeSet<PathBuf>, deployment: Deployment) -> Self {
        Self {
            is_entry: true,
            deployment: Some(deployment),
            ..Self::sweep(files)
        }
    }

    /// Tests are no part of what is deployed. `root` is the folder from which their names count.
    pub fn sweep_deployed(mut files: BTreeSet<PathBuf>, root: &Path) -> Self {
        files.retain(|file| !is_test(file, root));
        Self::sweep(files)
    }

    pub fn sweep(files: BTreeSet<PathBuf>) -> Self {
        Self {
            files,
            is_entry: false,
            deployment: None,
            edited: BTreeSet::new(),
        }
    }
}

impl Project {
    pub fn read(unit: Unit, loader: &Loader) -> Self {
        let read = unit
            .project_file(&*loader.files)
            .map(|path| loader.source(&path).and_then(ProjectFile::read));
        let (file, problem) = match read.transpose() {
            Ok(file) => (file, None),
            Err(problem) => (None, Some(problem)),
        };
        Self {
            unit,
            file,
            problem,
            stack_files: OnceLock::new(),
        }
    }

    /// Also true of a project file that cannot be read.
    pub fn has_file(&self) -> bool {
        self.file.is_some() || self.problem.is_some()
    }

    pub fn entry(&self, loader: &Loader) -> Option<Start> {
        Some(Start {
            is_entry: true,
            ..Start::sweep([lang::entry_of(self.file.as_ref()?, loader)?].into())
        })
    }

    pub fn name(&self) -> Option<&str> {
        self.file.as_ref()?.name()
    }

    fn stack_files(&self, loader: &Loader) -> &BTreeMap<String, PathBuf> {
        self.stack_files.get_or_init(|| {
            let mut by_name = BTreeMap::new();
            for path in self
                .file
                .iter()
                .flat_map(|file| file.stack_files(&*loader.files))
            {
                by_name
                    .entry(stack_name(&path).unwrap_or_default().to_owned())
                    .or_insert(path);
            }
            by_name
        })
    }

    pub fn stack_names(&self, loader: &Loader) -> BTreeSet<String> {
        self.stack_files(loader).keys().cloned().collect()
    }

    pub fn stack_file(&self, name: &str, loader: &Loader) -> Option<PathBuf> {
        self.stack_files(loader).get(name).cloned()
    }

    pub fn stack(&self, name: &str, loader: &Loader) -> Option<Stack> {
        let file = self.file.as_ref()?;
        let path = self.stack_file(name, loader);
        Some(file.stack(name, path.map(|path| loader.source(&path))))
    }

    /// From `requiredPulumiVersion`, narrowed by the nearest `.tool-versions`.
    pub fn cli_version(&self, loader: &Loader) -> CliVersion {
        let required = self
            .file
            .as_ref()
            .and_then(|file| CliVersion::range(file.required_version()?))
            .unwrap_or_default();
        match pinned_version(&self.unit.root, &*loader.files) {
            Some(pinned) if required.allows(&pinned) => pinned,
            _ => required,
        }
    }

    /// The files to run, the entry point first.
    fn roots(
        &self,
        run: &Run<'_>,
        loader: &Loader,
        start: &Start,
        unchecked: &mut Vec<Unchecked>,
    ) -> Vec<PathBuf> {
        let asked = &start.files;
        let mut roots = Vec::new();
        let has_code = asked
            .iter()
            .filter_map(|root| lang::language_of(root))
            .any(|language| language.linking == Linking::ByFile);
        if has_code
            && !start.is_entry
            && let Some(transforms) = run.transform_files.get(&self.unit)
        {
            roots.extend(
                transforms
                    .difference(asked)
                    .filter(|file| loader.files.is_file(file))
                    .cloned(),
            );
        }
        roots.extend(asked.iter().cloned());
        let project = match &self.problem {
            Some(problem) => Err(problem),
            None => Ok(self.file.as_ref()),
        };
        for frontend in lang::frontends() {
            unchecked.extend(frontend.choose_roots(&mut roots, project, loader));
        }
        let main = self
            .file
            .as_ref()
            .map_or(self.unit.root.clone(), ProjectFile::main);
        roots.sort_by_cached_key(|root| !is_entry(root, &main));
        roots
    }

    /// Evaluates every resource that the files declare.
    pub fn evaluate(
        &self,
        purpose: Purpose,
        run: &Run<'_>,
        loader: &Loader,
        start: &Start,
        stack: Option<&Stack>,
    ) -> Program {
        let mut program = self.evaluate_for(Goal::Resources(purpose), run, loader, start, stack);
        let broken = loader.broken_settings(program.files.iter().map(PathBuf::as_path));
        program.unchecked.extend(broken);
        if let Some(file) = &self.file
            && let Some(reason) = why_unread(file, &*loader.files)
        {
            program
                .unchecked
                .retain(|entry| entry.reason != Reason::CompiledProgram);
            program
                .unchecked
                .push(Unchecked::new(file.runtime_span(), reason));
        }
        program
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
            &Start::sweep(roots.into_iter().collect()),
            None,
        )
    }

    fn evaluate_for(
        &self,
        goal: Goal<'_>,
        run: &Run<'_>,
        loader: &Loader,
        start: &Start,
        stack: Option<&Stack>,
    ) -> Program {
        let mut unchecked = Vec::new();
        let roots = self.roots(run, loader, start, &mut unchecked);
        let mut program = eval::evaluate(&Request {
            loader,
            stored: run.stored,
            runtimes: lang::ALL,
            roots: &roots,
            goal,
            project_name: self.name(),
            stack,
            starts_at_entry: start.is_entry,
            edited: &start.edited,
            folder: &self.unit.root,
            deployment: start.deployment.as_ref(),
        });
        program.unchecked.extend(unchecked);
        if let Some(problem) = &self.problem {
            program.problems.push(problem.clone());
        }
        if let Some(stack) = stack
            && let Some(problem) = &stack.problem
        {
            program.problems.push(problem.clone());
        }
        program
    }
}

/// The nearest `.tool-versions` that names Pulumi decides, up to the root of the repository.
fn pinned_version(root: &Path, files: &dyn Files) -> Option<CliVersion> {
    for folder in root.ancestors() {
        if let Ok(file) = files.source(&folder.join(TOOL_VERSIONS)) {
            for line in file.text.lines() {
                let mut words = line.split_whitespace();
                if words.next() == Some("pulumi") {
                    return CliVersion::exact(words.next()?).ok();
                }
            }
        }
        if files.kind(&folder.join(".git")).is_some() {
            break;
        }
    }
    None
}

fn is_test(file: &Path, root: &Path) -> bool {
    const FOLDERS: [&str; 3] = ["test", "tests", "__tests__"];
    let inside = file
        .strip_prefix(root)
        .unwrap_or(Path::new(paths::file_name(file)));
    let stem = file
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or_default();
    let is_named_so = stem.starts_with("test_")
        || stem == "conftest"
        || [".test", ".spec", "_test"]
            .iter()
            .any(|end| stem.ends_with(end));
    let is_module =
        lang::language_of(file).is_some_and(|language| language.linking == Linking::ByFile);
    is_module
        && (is_named_so
            || paths::parent(inside)
                .iter()
                .any(|folder| FOLDERS.iter().any(|name| folder == *name)))
}

fn is_entry(file: &Path, main: &Path) -> bool {
    let stem = lang::language_of(file).and_then(|language| language.files.entry_stem);
    file == main || stem.is_some_and(|stem| file.with_extension("") == main.join(stem))
}
