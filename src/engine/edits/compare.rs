//! Has one stack planned, and the plan judged by the rules.

use super::{Edits, PlannedStack, PlannedStep};
use crate::engine::Run;
use crate::engine::project::Project;
use crate::model::{Program, Reason};
use crate::plan::{self, Before};
use crate::rules::{self, Past};

impl Run<'_> {
    pub(super) fn compare(
        &self,
        project: &Project,
        stack: Option<&str>,
        before: &Before<'_>,
        after: &Program,
    ) -> Edits {
        let cli = self.cli_version(project);
        let plan = plan::plan(before, after, &cli);
        let mut planned = PlannedStack::empty(&project.unit, project.name(), stack);
        let mut edits = Edits {
            findings: after.problems.iter().map(rules::check_problem).collect(),
            reported: rules::check_plan(&plan, planned.key, before, after, &cli),
            ..Edits::default()
        };
        planned.steps.reserve_exact(plan.steps.len());
        for step in &plan.steps {
            planned.steps.push(PlannedStep::new(step, &plan, stack));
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
        planned.link_renames(&plan, before, after, &cli);
        for found in &edits.reported {
            planned.note(&found.finding);
        }
        for resource in &after.resources {
            if project.has_file() && !resource.is_speculative && !resource.is_double {
                edits.reached.insert(resource.span.clone());
            }
        }
        planned.gaps = plan.gaps;
        planned.unchecked = plan.unchecked;
        for gap in &mut planned.gaps {
            let is_current = || {
                after
                    .problems
                    .iter()
                    .any(|problem| problem.span == gap.span)
            };
            if let Reason::Unreadable(cause) = &gap.reason
                && !is_current()
            {
                gap.reason = Reason::UnreadableBase(cause.clone());
                gap.span = gap.span.file.start();
            }
        }
        edits.stacks.push(planned);
        edits
    }
}
