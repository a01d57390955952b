//! Compares a whole project with a state of one of its stacks.

use super::Edits;
use crate::engine::project::Project;
use crate::engine::unread_project::why_unread;
use crate::engine::{Error, Run};
use crate::eval::Purpose;
use crate::plan::{Before, State};

const NAMES_SHOWN: usize = 3;

impl Run<'_> {
    pub(super) fn against_state(&self, state: &State) -> Result<Edits, Error> {
        if state.is_of_root() {
            return self.against_state_of_root(state);
        }
        let Some(name) = &state.project else {
            return Ok(Edits::default());
        };
        let projects = self.projects();
        let project = self.project_of_state(&projects, name, state.stack.as_deref())?;
        let stack = state
            .stack
            .as_ref()
            .and_then(|stack| project.stack(stack, self.loader));
        let start = self.start_of(project);
        let mut program = project.evaluate(
            Purpose::Comparing,
            self,
            self.loader,
            &start,
            stack.as_ref(),
        );
        // What nothing calls was never deployed.
        for resource in &mut program.resources {
            resource.is_double |= resource.is_speculative;
        }
        let mut edits = self.compare(
            project,
            state.stack.as_deref(),
            &Before::state(state),
            &program,
        );
        edits
            .findings
            .retain(|finding| self.concerns(finding.span.path()));
        edits
            .reported
            .retain(|found| found.finding.is_in_base || self.concerns(found.finding.span.path()));
        edits.hide_secrets(&[&program]);
        // One gap says all that there is to say of a program that is not read.
        if project
            .file
            .as_ref()
            .and_then(|file| why_unread(file, &*self.loader.files))
            .is_some()
        {
            for planned in &mut edits.stacks {
                planned.unchecked.clear();
            }
        }
        Ok(edits)
    }

    /// Several folders may share a project's name, each with its own stacks.
    fn project_of_state<'p>(
        &self,
        projects: &'p [Project],
        name: &str,
        stack: Option<&str>,
    ) -> Result<&'p Project, Error> {
        let named = || {
            projects
                .iter()
                .filter(|project| project.name() == Some(name))
        };
        let has_stack = |project: &&Project| {
            stack.is_some_and(|stack| project.stack_names(self.loader).contains(stack))
        };
        if let Some(project) = named().find(has_stack).or_else(|| named().next()) {
            return Ok(project);
        }
        let names = projects.iter().filter_map(Project::name);
        let found: Vec<String> = names.take(NAMES_SHOWN).map(str::to_owned).collect();
        let project = name.to_owned();
        if found.is_empty() {
            return Err(Error::StateWithoutProject { project });
        }
        Err(Error::StateOfOtherProject { project, found })
    }
}
