//! The last words of a plan: what blocks, what is accepted, and what is not known.

use super::parts::approval_of;
use crate::engine::steps::{Action, entries};
use crate::engine::{EditCheck, Outcome, PlannedStack, PlannedStep};
use crate::report::words::count;

/// Each list holds sentences without their full stops, and none holds text from the program.
pub(super) struct Verdict<'a> {
    pub is_blocked: bool,
    /// Why it is blocked, or else the harm that does not block.
    pub harms: Vec<String>,
    pub remarks: Vec<String>,
    pub blocked_stacks: Vec<&'a PlannedStack>,
    /// Those that would lift the block.
    pub ids: Vec<&'a str>,
}

/// Such as `1 edit loses data` or `2 edits lose data`.
fn clause(number: usize, noun: &str, [one, many]: [&str; 2]) -> Option<String> {
    let verb = if number == 1 { one } else { many };
    (number > 0).then(|| format!("{} {verb}", count(number, noun)))
}

#[derive(Default)]
struct Harms {
    failures: usize,
    losses: usize,
    others: usize,
}

impl Harms {
    fn clauses(&self) -> Vec<String> {
        let clauses = [
            clause(
                self.failures,
                "step",
                ["stops the deployment", "stop the deployment"],
            ),
            clause(self.losses, "edit", ["loses data", "lose data"]),
        ];
        clauses.into_iter().flatten().collect()
    }
}

fn loses_data(step: &PlannedStep) -> bool {
    (step.loses_data || !step.lost.is_empty()) && step.standing.approval.is_none()
}

impl<'a> Verdict<'a> {
    pub fn of(outcome: &'a Outcome) -> Self {
        let (mut blocking, mut passing) = (Harms::default(), Harms::default());
        let (mut approved, mut unknown, mut incomplete) = (0, 0, 0);
        let (mut blocked_stacks, mut ids) = (Vec::new(), Vec::new());
        for stack in &outcome.stacks {
            for entry in entries(stack, false) {
                let blocks = entry.steps(stack).any(|step| step.standing.blocks);
                let harms = if blocks { &mut blocking } else { &mut passing };
                let with = |action| {
                    entry
                        .steps(stack)
                        .filter(|step| Action::of(&step.action) == Some(action))
                        .count()
                };
                harms.failures += with(Action::Fail);
                unknown += with(Action::Unknown);
                if entry.steps(stack).any(loses_data) {
                    harms.losses += 1;
                } else if with(Action::Fail) == 0 {
                    harms.others += 1;
                }
                approved += usize::from(approval_of(&entry, stack).is_some());
            }
            for offer in &stack.offers {
                let steps = || offer.steps.iter().map(|index| &stack.steps[*index]);
                if steps().any(|step| step.standing.blocks) {
                    ids.push(offer.short.as_str());
                }
                if steps().all(|step| Action::of(&step.action).is_none()) {
                    blocking.others += usize::from(steps().any(|step| step.standing.blocks));
                    approved += usize::from(steps().all(|step| step.standing.approval.is_some()));
                }
            }
            incomplete += usize::from(!stack.gaps.is_empty());
            if stack.steps.iter().any(|step| step.standing.blocks) {
                blocked_stacks.push(stack);
            }
        }
        let is_blocked = outcome.is_blocked();
        let mut harms = passing.clauses();
        let mut remarks = Vec::new();
        if is_blocked {
            remarks.extend(harms.iter().map(|harm| format!("Not blocking: {harm}")));
            harms = blocking.clauses();
            harms.extend(clause(
                blocking.others,
                "edit",
                ["needs approval", "need approval"],
            ));
            let findings = outcome.findings.iter();
            let others = findings.filter(|finding| finding.blocks && finding.steps.is_empty());
            harms.extend(clause(
                others.count(),
                "finding",
                ["needs mending", "need mending"],
            ));
            if outcome.is_blocked_by_unchecked() {
                harms.push("what is unchecked fails the run".to_owned());
            }
        } else if !harms.is_empty() {
            remarks.push("That is accepted, or below the level that blocks".to_owned());
        }
        remarks.extend(clause(approved, "edit", ["is approved", "are approved"]));
        remarks.extend(clause(unknown, "resource", ["is unknown", "are unknown"]));
        remarks.extend(clause(
            incomplete,
            "stack",
            ["is incomplete", "are incomplete"],
        ));
        remarks.extend(clause(
            outcome.excluded,
            "file",
            ["is excluded", "are excluded"],
        ));
        Self {
            is_blocked,
            harms,
            remarks,
            blocked_stacks,
            ids,
        }
    }
}

/// What was compared with what.
pub(super) fn scope(outcome: &Outcome, quote: fn(&str) -> String) -> String {
    match &outcome.edits {
        EditCheck::Skipped(why) => format!(
            "Nothing was compared, since there is no base ({}).",
            quote(&why.to_string())
        ),
        EditCheck::Against(_) if outcome.stacks.is_empty() => {
            "No stack was found to plan.".to_owned()
        }
        EditCheck::Against(base) => format!(
            "Planned {} in {} against {}.",
            count(outcome.resource_count(), "resource"),
            count(outcome.stacks.len(), "stack"),
            quote(base)
        ),
    }
}
