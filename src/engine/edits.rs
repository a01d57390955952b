//! Evaluates what an edit can reach, before and after it and for each stack, and has the two compared.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::project::Project;
use super::{Error, Revision, Run, Versions};
use crate::ir::Loader;
use crate::ir::project::{PROJECT_FILES, ProjectFile, stack_name};
use crate::lang::{self, hcl};
use crate::model::finding::{Finding, Rule};
use crate::model::{CliVersion, Problem, Program, Reason, Resource, Unchecked};
use crate::plan::{self, Before, State};
use crate::rules::{self, History, Past};
use crate::source::git::Repository;
use crate::source::{SourceFile, Span, paths};

#[derive(Default)]
pub(super) struct Edits {
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    pub history: History,
    /// Findings on resources of functions that nothing in their own project calls.
    speculative: Vec<(Span, Finding)>,
    /// The declarations that a real call reaches.
    reached: FxHashSet<Span>,
}

impl Edits {
    fn merge(mut self, other: Self) -> Self {
        self.findings.extend(other.findings);
        self.unchecked.extend(other.unchecked);
        other
            .history
            .into_iter()
            .for_each(|(span, pasts)| self.history.entry(span).or_default().extend(pasts));
        self.speculative.extend(other.speculative);
        self.reached.extend(other.reached);
        self
    }

    /// A line that a finding shows may also hold a setting, or an input of another resource, that is secret.
    fn hide_secrets(&mut self, programs: &[&Program]) {
        let mut inputs: Option<Vec<Span>> = None;
        for finding in self
            .findings
            .iter_mut()
            .chain(self.speculative.iter_mut().map(|(_, finding)| finding))
        {
            let inputs = inputs.get_or_insert_with(|| {
                programs
                    .iter()
                    .flat_map(|program| &program.resources)
                    .flat_map(Resource::secret_spans)
                    .collect()
            });
            for shown in finding
                .related
                .iter()
                .map(|label| &label.span)
                .chain([&finding.span])
            {
                let line = shown.file.line_range(shown.line());
                let is_on_line = |secret: &&Span| {
                    Arc::ptr_eq(&secret.file, &shown.file) && secret.range.overlaps(line)
                };
                finding
                    .secrets
                    .extend(inputs.iter().filter(is_on_line).cloned());
                let has_mark = ["secure", "secret"]
                    .iter()
                    .any(|mark| shown.file.slice(line).contains(mark));
                if has_mark && steers_project(shown.path()) {
                    finding.secrets.extend(ProjectFile::secrets_in(&shown.file));
                }
            }
        }
    }

    /// Keeps a speculative finding only where no project says what really happens.
    fn settled(mut self) -> Self {
        let speculative = std::mem::take(&mut self.speculative);
        self.findings.extend(
            speculative
                .into_iter()
                .filter(|(site, _)| !self.reached.contains(site))
                .map(|(_, finding)| finding),
        );
        self
    }
}

fn compare(before: &Before<'_>, new: &Program, cli: &CliVersion) -> Edits {
    let cli = &cli.clone().for_program(new);
    let plan = plan::plan(before, new, cli);
    let mut edits = Edits::default();
    for (finding, resource) in rules::check_plan(&plan, before, new, cli) {
        if resource.is_speculative {
            edits.speculative.push((resource.span.clone(), finding))
        } else {
            edits.findings.push(finding)
        }
    }
    for step in &plan.steps {
        if let (Some(old), Some(new)) = (step.old, step.new)
            && let Some(past) = Past::of(old, new)
        {
            edits
                .history
                .entry(new.span.clone())
                .or_default()
                .push(past);
        }
    }
    edits.reached = new
        .resources
        .iter()
        .filter(|resource| !resource.is_speculative)
        .map(|resource| resource.span.clone())
        .collect();
    edits
        .findings
        .extend(new.problems.iter().map(rules::check_problem));
    edits.unchecked = plan.unchecked;
    edits
        .unchecked
        .extend(new.unchecked.iter().filter(|_| new.is_truncated).cloned());
    edits
}

/// One finding for all the stacks that share it, which names them unless it holds for every one of several.
fn merge_stacks(by_stack: Vec<(String, Edits)>) -> Edits {
    let count = by_stack.len();
    let mut shared: BTreeMap<_, Finding> = BTreeMap::new();
    let mut merged = Edits::default();
    for (stack, mut edits) in by_stack {
        let mut seen: BTreeMap<_, usize> = BTreeMap::new();
        for mut finding in std::mem::take(&mut edits.findings) {
            let key = (finding.span.clone(), finding.rule, finding.severity);
            let nth = seen
                .entry(key.clone())
                .and_modify(|nth| *nth += 1)
                .or_default();
            let mut own = std::mem::take(&mut finding.edits);
            for edit in &mut own {
                edit.stack = Some(stack.clone());
            }
            let finding = shared.entry((key, *nth)).or_insert(finding);
            finding.stacks.push(stack.clone());
            finding.edits.append(&mut own);
        }
        merged = merged.merge(edits);
    }
    for mut finding in shared.into_values() {
        match &finding.stacks[..] {
            _ if finding.rule == Rule::UnreadableFile => finding.stacks.clear(),
            [only] => finding.message = format!("in stack {only}, {}", finding.message),
            stacks if stacks.len() < count => {
                finding.message = format!("in stacks {}, {}", stacks.join(", "), finding.message)
            }
            _ => finding.stacks.clear(),
        }
        merged.findings.push(finding);
    }
    merged
}

fn steers_project(path: &Path) -> bool {
    stack_name(path).is_some() || PROJECT_FILES.contains(&paths::file_name(path))
}

impl Run<'_> {
    pub(super) fn check_edits(&self, versions: &Versions) -> Result<Edits, Error> {
        self.verify_stack()?;
        let edits = match (&versions.revision, &versions.state) {
            (Some(revision), _) => self
                .against_revision(revision)
                .merge(self.nested_projects(revision))
                .merge(self.unread_edits(revision)),
            (_, Some(state)) => self.against_state(state)?,
            _ => Edits::default(),
        };
        Ok(edits.settled())
    }

    /// The outer repository knows nothing of the files of a submodule.
    fn nested_projects(&self, revision: &Revision) -> Edits {
        let is_nested = |file: &&Path| {
            !revision.repositories.is_empty()
                && self.targets.contains(file)
                && Repository::containing(paths::parent(file))
                    .is_some_and(|own| !revision.repositories.contains(&own.root))
        };
        let listed = |file: &Path| Unchecked {
            span: SourceFile::new(file, "").start(),
            reason: Reason::NestedRepository,
        };
        Edits {
            unchecked: self
                .index
                .project_files()
                .filter(is_nested)
                .map(listed)
                .collect(),
            ..Edits::default()
        }
    }

    fn unread_edits(&self, revision: &Revision) -> Edits {
        let is_unread =
            |file: &&PathBuf| hcl::is_json(paths::file_name(file)) && self.targets.contains(file);
        let listed = |file: &PathBuf| Unchecked {
            span: SourceFile::new(file, "").start(),
            reason: Reason::UnreadEdit("Terraform JSON"),
        };
        Edits {
            unchecked: revision
                .changed
                .iter()
                .filter(is_unread)
                .map(listed)
                .collect(),
            ..Edits::default()
        }
    }

    fn projects(&self) -> Vec<Project> {
        let folders: BTreeSet<&Path> = self.index.project_files().map(paths::parent).collect();
        folders
            .into_par_iter()
            .map(|folder| Project::read(folder, self.loader))
            .collect()
    }

    fn verify_stack(&self) -> Result<(), Error> {
        let Some(wanted) = &self.session.stack else {
            return Ok(());
        };
        match self.state.and_then(|state| state.stack.as_ref()) {
            Some(stack) if stack != wanted => Err(Error::StateOfOtherStack {
                stack: stack.clone(),
                wanted: wanted.clone(),
            }),
            None if !self
                .projects()
                .iter()
                .any(|project| project.stack_names(self.loader).contains(wanted)) =>
            {
                Err(Error::NoSuchStack(wanted.clone()))
            }
            _ => Ok(()),
        }
    }

    /// Every file of a project that may declare a resource.
    fn whole_project(&self, folder: &Path) -> BTreeSet<PathBuf> {
        let files = self.index.declaring(
            self.index.files_below(folder).collect(),
            self.targets,
            self.loader,
        );
        self.by_project(self.loader, files)
            .remove(folder)
            .unwrap_or_default()
    }

    fn against_state(&self, state: &State) -> Result<Edits, Error> {
        let Some(name) = &state.project else {
            return Ok(Edits::default());
        };
        let projects = self.projects();
        // Several folders may share a project's name, each with its own stacks.
        let lacks_stack = |project: &&Project| {
            state
                .stack
                .as_ref()
                .is_none_or(|stack| !project.stack_names(self.loader).contains(stack))
        };
        let Some(project) = projects
            .iter()
            .filter(|project| project.name() == Some(name))
            .min_by_key(lacks_stack)
        else {
            let names = projects.iter().filter_map(Project::name);
            let found: Vec<String> = names.take(3).map(str::to_owned).collect();
            let project = name.clone();
            if found.is_empty() {
                return Err(Error::StateWithoutProject { project });
            }
            return Err(Error::StateOfOtherProject { project, found });
        };
        let stack = state
            .stack
            .as_ref()
            .and_then(|stack| project.stack(stack, self.loader));
        let mut program = project.evaluate(
            self,
            self.loader,
            &self.whole_project(&project.folder),
            stack.as_ref(),
        );
        program
            .resources
            .iter_mut()
            .for_each(|resource| resource.is_double |= resource.is_speculative);
        let mut edits = compare(&Before::state(state), &program, &self.cli_version(project));
        edits
            .findings
            .retain(|finding| self.concerns(finding.span.path()));
        edits.hide_secrets(&[&program]);
        Ok(edits)
    }

    /// The files that an edit can reach, by project.
    fn affected(&self, changed: &BTreeSet<PathBuf>) -> BTreeMap<PathBuf, BTreeSet<PathBuf>> {
        let reach = |changed: Vec<PathBuf>| {
            let steered: BTreeSet<PathBuf> = self
                .by_project(
                    self.loader,
                    changed.iter().filter(|path| steers_project(path)).cloned(),
                )
                .into_keys()
                .collect();
            let mut files = self.index.with_importers(changed, self.loader);
            files.extend(
                steered
                    .iter()
                    .filter(|folder| ProjectFile::path_in(&*self.loader.files, folder).is_some())
                    .flat_map(|folder| self.whole_project(folder)),
            );
            files
        };
        let (asked, others) = changed
            .iter()
            .cloned()
            .partition(|path| self.targets.contains(path));
        let mut files = reach(asked);
        files.extend(
            reach(others)
                .into_iter()
                .filter(|file| self.targets.contains(file)),
        );
        files.retain(|file| self.loader.files.is_file(file));
        self.by_project(
            self.loader,
            self.index.declaring(files, self.targets, self.loader),
        )
    }

    fn against_revision(&self, revision: &Revision) -> Edits {
        if revision.changed.is_empty() {
            return Edits::default();
        }
        let base = revision.loader.get_or_init(|| {
            Loader::new(
                Arc::clone(&revision.files),
                self.loader.catalog.for_base(&revision.files),
                Arc::clone(&self.session.modules),
                lang::frontends(),
            )
        });
        // What was edited or deleted may have held a resource that has since moved.
        let was_program = |path: &&PathBuf| {
            lang::is_source(path)
                && base
                    .source(path)
                    .is_ok_and(|file| super::scan::may_declare(&file))
        };
        let earlier = self.by_project(
            base,
            revision
                .changed
                .iter()
                .filter(was_program)
                .filter(|path| self.targets.scope_of(path).is_some())
                .cloned(),
        );
        let is_gone =
            |folder: &&PathBuf| ProjectFile::path_in(&*self.loader.files, folder).is_none();
        let gone_folders = revision
            .changed
            .iter()
            .filter(|path| PROJECT_FILES.contains(&paths::file_name(path)))
            .map(|path| paths::parent(path).to_owned())
            .collect::<BTreeSet<_>>();
        let gone: Vec<Project> = gone_folders
            .iter()
            .filter(is_gone)
            .map(|folder| Project::read(folder, base))
            .collect();
        let check = |(folder, mut roots): (PathBuf, BTreeSet<PathBuf>)| {
            let (project, in_place) = (
                Project::read(&folder, self.loader),
                Project::read(&folder, base),
            );
            let moved_from = gone.iter().find(|gone| {
                in_place.file.is_none() && project.name().is_some() && gone.name() == project.name()
            });
            let old_project = moved_from.unwrap_or(&in_place);
            let mut old_roots = earlier
                .get(&old_project.folder)
                .cloned()
                .unwrap_or_default();
            if moved_from.is_some() && self.targets.scope_of(&old_project.folder).is_none() {
                let inside = revision
                    .changed
                    .iter()
                    .filter(|path| path.starts_with(&old_project.folder));
                old_roots.extend(inside.filter(was_program).cloned());
            }
            roots.extend(
                old_roots
                    .iter()
                    .filter(|root| moved_from.is_none() && self.loader.files.is_file(root))
                    .cloned(),
            );
            let moved_back =
                |root: &PathBuf| Some(old_project.folder.join(root.strip_prefix(&folder).ok()?));
            old_roots.extend(
                roots
                    .iter()
                    .filter_map(moved_back)
                    .filter(|root| base.files.is_file(root)),
            );
            if old_roots.is_empty() {
                return Edits::default();
            }
            self.compare_project(
                revision,
                [
                    (old_project, base, &old_roots),
                    (&project, self.loader, &roots),
                ],
            )
        };
        let mut edits = self
            .affected(&revision.changed)
            .into_par_iter()
            .map(check)
            .reduce(Edits::default, Edits::merge);
        edits.findings.retain(|finding| {
            finding.rule != Rule::UnreadableFile || self.concerns(finding.span.path())
        });
        edits
    }

    /// The earlier side first.
    fn compare_project(
        &self,
        revision: &Revision,
        sides: [(&Project, &Loader, &BTreeSet<PathBuf>); 2],
    ) -> Edits {
        let cli = self.cli_version(sides[1].0);
        let evaluate = |stack: Option<&str>| {
            let side = |(project, loader, roots): (&Project, &Loader, &BTreeSet<PathBuf>)| {
                project.evaluate(
                    self,
                    loader,
                    roots,
                    stack.and_then(|name| project.stack(name, loader)).as_ref(),
                )
            };
            let old = || Arc::new(side(sides[0]));
            let key = || {
                (
                    sides[0].0.folder.clone(),
                    stack.map(str::to_owned),
                    sides[0].2.clone(),
                )
            };
            rayon::join(
                || {
                    revision
                        .programs
                        .as_ref()
                        .map_or_else(old, |kept| kept.get(&key(), old))
                },
                || side(sides[1]),
            )
        };
        let judge = |(old, new): &(Arc<Program>, Program)| {
            let mut edits = compare(&Before::revision(old), new, &cli);
            let unread = |problem: &Problem| Unchecked {
                span: problem.span.file.start(),
                reason: Reason::UnreadableBase(problem.cause.clone()),
            };
            edits.unchecked.extend(old.problems.iter().map(unread));
            edits.hide_secrets(&[old, new]);
            edits
        };
        let [old_stacks, new_stacks] =
            sides.map(|(project, loader, _)| project.stack_names(loader));
        let mut stacks = &old_stacks & &new_stacks;
        if let Some(wanted) = &self.session.stack {
            stacks.retain(|stack| stack == wanted);
            if stacks.is_empty() {
                return Edits::default();
            }
        }
        let first = evaluate(stacks.first().map(String::as_str));
        if stacks.is_empty() || !(first.0.depends_on_stack || first.1.depends_on_stack) {
            return judge(&first);
        }
        let stacks: Vec<String> = stacks.into_iter().collect();
        let judge_stack = |(nth, stack): (usize, String)| {
            if nth == 0 {
                (stack, judge(&first))
            } else {
                (stack.clone(), judge(&evaluate(Some(&stack))))
            }
        };
        merge_stacks(
            stacks
                .into_par_iter()
                .enumerate()
                .map(judge_stack)
                .collect(),
        )
    }
}
