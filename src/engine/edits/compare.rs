//! Has one stack planned, and the plan judged by the rules.

use super::Edits;
use crate::engine::Run;
use crate::model::{CliVersion, Program};
use crate::plan::{self, Before};
use crate::rules::{self, Past};

impl Run<'_> {
    pub(super) fn compare(&self, before: &Before<'_>, after: &Program, cli: &CliVersion) -> Edits {
        let plan = plan::plan(before, after, cli);
        let mut edits = Edits {
            findings: after.problems.iter().map(rules::check_problem).collect(),
            reported: rules::check_plan(&plan, before, after, cli),
            ..Edits::default()
        };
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
        for resource in &after.resources {
            if !resource.is_speculative {
                edits.reached.insert(resource.span.clone());
            }
        }
        edits.unchecked = plan.unchecked;
        if after.is_truncated {
            edits.unchecked.extend_from_slice(&after.unchecked);
        }
        edits
    }
}
