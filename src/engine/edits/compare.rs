//! Has one stack planned, and the plan judged by the rules.

use std::path::PathBuf;

use super::Edits;
use crate::engine::Run;
use crate::model::{Address, CliVersion, Program};
use crate::plan::{self, Action, Before, Step};
use crate::rules::{self, Past};

/// A step that outlives the programs that it was planned from.
#[derive(Clone, Debug)]
pub struct PlannedStep {
    /// Where the resource is named, in the new version if it is in both.
    pub file: PathBuf,
    pub stack: Option<String>,
    pub address: Address,
    pub action: Action,
}

impl PlannedStep {
    fn new(step: &Step<'_>, stack: Option<&str>) -> Self {
        let place = step
            .new
            .map(|new| &new.span)
            .or(step.old.map(|old| &old.name.span));
        Self {
            file: place.map(|span| span.path().to_owned()).unwrap_or_default(),
            stack: stack.map(str::to_owned),
            address: step.address.clone(),
            action: step.action.clone(),
        }
    }
}

impl Run<'_> {
    pub(super) fn compare(&self, before: &Before<'_>, after: &Program, cli: &CliVersion) -> Edits {
        let plan = plan::plan(before, after, cli);
        let mut edits = Edits {
            findings: after.problems.iter().map(rules::check_problem).collect(),
            reported: rules::check_plan(&plan, before, after, cli),
            ..Edits::default()
        };
        for step in &plan.steps {
            if self.session.keeps_steps {
                edits.steps.push(PlannedStep::new(step, plan.stack));
            }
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
