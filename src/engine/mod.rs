//! Finds projects, evaluates them in parallel, and gathers what the rules say.

mod base;
mod edits;
mod error;
mod fixing;
mod index;
mod live;
mod options;
mod own_ignores;
mod project;
mod review;
mod scan;
mod targets;
mod walk;
mod workspace;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use self::base::Revision;
pub use self::base::{Base, EditCheck, Skip, Versions, may_matter};
pub use self::edits::PlannedStep;
pub use self::error::Error;
pub use self::fixing::rewrites;
pub use self::index::Index;
pub use self::live::{Live, steering_files};
pub use self::options::Options;
use self::project::Project;
pub use self::targets::Targets;
pub use self::walk::is_searched;
pub use self::workspace::{Workspace, catalog};
use crate::catalog::Catalog;
use crate::ir::{Loader, ModuleCache};
use crate::model::finding::{Finding, Rule, Suppressed};
use crate::model::{CliVersion, Problem, Program, Reason, Unchecked};
use crate::plan::State;
use crate::rules::{self, Checked, History};
use crate::source::{Files, Span};

/// What stays the same from one check to the next.
pub struct Session {
    pub catalog: Catalog,
    pub modules: Arc<ModuleCache>,
    /// From a flag. It wins over what the configuration, a state or a project says.
    pub cli: Option<CliVersion>,
    pub stack: Option<String>,
    pub keeps_steps: bool,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub findings: Vec<Finding>,
    pub suppressed: Vec<Suppressed>,
    pub unchecked: Vec<Unchecked>,
    pub files: usize,
    /// Program files that the configuration leaves out.
    pub excluded: usize,
    /// The strings that got a verdict.
    pub checked: Vec<Span>,
    pub edits: EditCheck,
    /// Empty unless the session keeps them.
    pub steps: Vec<PlannedStep>,
}

/// Runs `work` on threads with room for the deepest input that the limits allow.
pub fn on_workers<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Error> {
    const STACK_BYTES: usize = if cfg!(debug_assertions) {
        96 << 20
    } else {
        16 << 20
    };
    static POOL: OnceLock<Result<rayon::ThreadPool, rayon::ThreadPoolBuildError>> = OnceLock::new();
    let build = || {
        rayon::ThreadPoolBuilder::new()
            .stack_size(STACK_BYTES)
            .build()
    };
    let pool = POOL.get_or_init(build).as_ref().map_err(Error::Threads)?;
    Ok(pool.install(work))
}

impl Session {
    fn loader(&self, files: Arc<dyn Files>) -> Loader {
        let catalog = self.catalog.for_version(&files);
        Loader::new(
            files,
            catalog,
            Arc::clone(&self.modules),
            crate::lang::frontends(),
        )
    }

    fn start<'a>(
        &'a self,
        targets: &'a Targets,
        index: &'a Index,
        loader: &'a Loader,
        state: Option<&'a State>,
    ) -> Run<'a> {
        let mut run = Run {
            session: self,
            targets,
            index,
            loader,
            state,
            transform_files: BTreeMap::new(),
        };
        run.transform_files = run.by_project(loader, index.transform_files());
        run
    }

    /// Must run inside [`on_workers`].
    fn analyse(
        &self,
        targets: &Targets,
        versions: &Versions,
        index: &Index,
        loader: &Loader,
    ) -> Result<Outcome, Error> {
        let run = self.start(targets, index, loader, versions.state.as_ref());
        let (evaluated, edits) =
            rayon::join(|| run.evaluate_options(), || run.check_edits(versions));
        let edits = edits?;
        let mut outcome = run.check_options(&evaluated, &edits.history);
        let resized: FxHashSet<&Span> = edits
            .findings
            .iter()
            .filter(|finding| finding.rule == Rule::ListResized)
            .flat_map(|finding| &finding.related)
            .map(|label| &label.span)
            .collect();
        outcome.findings.retain(|finding| {
            finding.rule != Rule::WildcardOnList || !resized.contains(&finding.span)
        });
        outcome.findings.extend(edits.findings);
        outcome
            .findings
            .sort_by(|a, b| (&a.span, a.rule, &a.message).cmp(&(&b.span, b.rule, &b.message)));
        outcome.findings.dedup_by(|a, b| {
            let is_repeat = (&a.span, a.rule) == (&b.span, b.rule)
                && (a.message == b.message || a.rule == Rule::MisplacedOption);
            // Two projects may make different edits through one line.
            if is_repeat {
                b.edits.append(&mut a.edits);
                if b.version_1_words.is_none() {
                    b.version_1_words = a.version_1_words.take();
                }
            }
            is_repeat
        });
        outcome.unchecked.extend(edits.unchecked);
        Unchecked::sort(&mut outcome.unchecked);
        Unchecked::dedup(&mut outcome.unchecked);
        outcome.steps = edits.steps;
        outcome.edits = versions.edit_check.clone();
        Ok(outcome)
    }
}

struct Run<'a> {
    session: &'a Session,
    targets: &'a Targets,
    index: &'a Index,
    loader: &'a Loader,
    state: Option<&'a State>,
    /// By project. What they register applies to the resources of every other file.
    transform_files: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
}

impl Run<'_> {
    fn by_project(
        &self,
        loader: &Loader,
        files: impl IntoIterator<Item = PathBuf>,
    ) -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
        let mut projects: BTreeMap<PathBuf, BTreeSet<PathBuf>> = BTreeMap::new();
        let mut folders = project::Folders::default();
        for file in files {
            projects
                .entry(folders.project_of(&file, &*loader.files, self.targets))
                .or_default()
                .insert(file);
        }
        projects
    }

    fn cli_version(&self, project: &Project) -> CliVersion {
        let configured = || {
            self.targets
                .settings
                .governing(&project.folder)?
                .cli
                .as_ref()
        };
        let stated = self
            .session
            .cli
            .as_ref()
            .or_else(configured)
            .or_else(|| self.state?.cli.as_ref());
        stated
            .cloned()
            .unwrap_or_else(|| project.cli_version(self.loader))
    }

    /// Evaluates the files that mention an option, and those that import them.
    fn evaluate_options(&self) -> Vec<(Program, CliVersion)> {
        let projects = self.by_project(
            self.loader,
            self.index.option_roots(self.targets, self.loader),
        );
        let evaluate = |(folder, roots): (PathBuf, BTreeSet<PathBuf>)| {
            let project = Project::read(&folder, self.loader);
            let mut program = project.evaluate_options(self, roots);
            program.keep_only_options();
            let cli = if program.resources.is_empty() {
                CliVersion::default()
            } else {
                self.cli_version(&project)
            };
            let cli = cli.for_program(&program);
            (program, cli)
        };
        projects.into_par_iter().map(evaluate).collect()
    }

    /// Evaluates every resource that one file declares.
    fn evaluate_file(&self, file: &Path) -> Vec<(Program, CliVersion)> {
        let roots = self
            .index
            .declaring([file.to_owned()].into(), self.targets, self.loader);
        let evaluate = |(folder, roots): (PathBuf, BTreeSet<PathBuf>)| {
            let project = Project::read(&folder, self.loader);
            (
                project.evaluate(self, self.loader, &roots, None),
                self.cli_version(&project),
            )
        };
        self.by_project(self.loader, roots)
            .into_iter()
            .map(evaluate)
            .collect()
    }

    fn check_options(&self, evaluated: &[(Program, CliVersion)], history: &History) -> Outcome {
        let checked: Vec<Checked<'_>> = evaluated
            .iter()
            .map(|(program, cli)| Checked {
                program,
                cli,
                history,
            })
            .collect();
        let rules::PathReport {
            mut findings,
            mut unchecked,
            checked,
        } = rules::check_paths(&checked);
        let programs = || evaluated.iter().map(|(program, _)| program);
        findings.extend(programs().flat_map(|program| {
            program
                .misplaced
                .iter()
                .filter_map(|misplaced| rules::check_misplaced(program, misplaced))
        }));
        let touches = |span: &Span| self.targets.contains(span.path());
        findings.retain(|finding| {
            touches(&finding.span) || finding.related.iter().any(|label| touches(&label.span))
        });
        let problems: BTreeSet<&Problem> = programs()
            .flat_map(|program| &program.problems)
            .chain(self.index.problems())
            .collect();
        findings.extend(
            problems
                .into_iter()
                .filter(|problem| self.concerns(problem.span.path()))
                .map(rules::check_problem),
        );
        let read: FxHashSet<&Span> = programs()
            .flat_map(|program| &program.read_options)
            .collect();
        let stray = programs()
            .flat_map(|program| &program.stray_options)
            .filter(|span| !read.contains(span));
        unchecked.extend(stray.map(|span| Unchecked {
            span: span.clone(),
            reason: Reason::StrayOption(span.text().into()),
        }));
        unchecked.extend(
            programs()
                .flat_map(|program| &program.unchecked)
                .chain(self.index.unchecked())
                .cloned(),
        );
        unchecked.retain(|entry| self.concerns(entry.span.path()));
        let checked = checked
            .into_iter()
            .filter(|places| places.iter().any(touches));
        let (files, excluded) = self.index.count_in(self.targets, self.loader);
        Outcome {
            findings,
            suppressed: Vec::new(),
            steps: Vec::new(),
            unchecked,
            files,
            excluded,
            checked: checked
                .filter_map(|places| places.into_iter().next())
                .collect(),
            edits: EditCheck::Skipped(Skip::NotAsked),
        }
    }

    /// Whether trouble in a file bears on what was asked for: it is a target, or a target imports it.
    fn concerns(&self, file: &Path) -> bool {
        self.targets.contains(file)
            || self
                .index
                .with_importers([file.to_owned()], self.loader)
                .iter()
                .any(|importer| self.targets.contains(importer))
    }
}
