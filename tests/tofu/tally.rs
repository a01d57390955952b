//! Sets pulint's steps beside the recorded ones, and counts.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::address::is_within;
use crate::{AT_MOST_UPDATE, steps};

#[derive(Default)]
pub struct Tally {
    /// Resources by the action that OpenTofu gives them: how many agree, how many are unknown, and how many do not.
    by_action: BTreeMap<String, [usize; 3]>,
    pub contradictions: Vec<String>,
    unknown: Vec<String>,
}

impl Tally {
    /// `recorded` has the steps of the resources that do not stay as they are.
    pub fn of(stack: &Value, recorded: &[&str]) -> Self {
        let mut tally = Self::default();
        let mut expected: Vec<(&str, &str)> = recorded
            .iter()
            .filter_map(|step| step.rsplit_once('='))
            .collect();
        let rejected: Vec<&str> = expected
            .iter()
            .filter_map(|step| step.0.strip_suffix("[*]"))
            .collect();
        expected.retain(|step| !step.0.ends_with("[*]"));
        let found = steps(stack);
        for (address, action) in &found {
            let position = expected.iter().position(|step| step.0 == *address);
            let truth = match position {
                _ if rejected.iter().any(|block| is_within(address, block)) => "fail",
                Some(position) => expected.remove(position).1,
                None => "same",
            };
            tally.count(address, truth, action);
        }
        for (address, truth) in expected {
            tally.count(address, truth, "same");
        }
        let is_complete = stack["complete"] == true;
        if !rejected.is_empty() && found.iter().all(|step| step.1 != "fail") && is_complete {
            let said = format!("tofu rejects {rejected:?}");
            tally.contradictions.push(said);
        } else if !is_complete {
            tally.unknown.push("the stack is incomplete".into());
        }
        tally.by_action.entry("same".into()).or_default()[0] +=
            stack["same"].as_u64().unwrap() as usize;
        tally
    }

    fn count(&mut self, address: &str, truth: &str, action: &str) {
        let counts = self.by_action.entry(truth.into()).or_default();
        let said = format!("{address}: tofu {truth}, pulint {action}");
        if action == truth {
            counts[0] += 1;
        } else if action == "unknown"
            || (action == AT_MOST_UPDATE && ["same", "move", "update"].contains(&truth))
        {
            counts[1] += 1;
            self.unknown.push(said);
        } else {
            counts[2] += 1;
            self.contradictions.push(said);
        }
    }

    /// `same` has no step, so only its number shows a resource that pulint has missed or made up.
    pub fn expect_same(&mut self, recorded: usize) {
        let counted: usize = self.by_action["same"].iter().sum();
        if counted != recorded && self.contradictions.is_empty() {
            let said = format!("tofu leaves {recorded} the same, pulint accounts for {counted}");
            self.contradictions.push(said);
        }
    }
}

/// No edit may have a contradiction, and one in twenty an unknown.
#[expect(
    clippy::print_stdout,
    reason = "the figures of docs/terraform.md come from here"
)]
pub fn expect_agreement(edits: Vec<(String, Tally)>, percent_unknown: usize, help: &str) {
    let (mut total, mut with_unknown, count) = (Tally::default(), 0, edits.len());
    for (title, tally) in edits {
        for (action, counts) in tally.by_action {
            let sums = total.by_action.entry(action).or_default();
            *sums = [0, 1, 2].map(|at| sums[at] + counts[at]);
        }
        if !tally.unknown.is_empty() {
            with_unknown += 1;
            println!("unknown in {title}: {:?}", tally.unknown);
        }
        if !tally.contradictions.is_empty() {
            let said = format!("{title}: {:?}", tally.contradictions);
            total.contradictions.push(said);
        }
    }
    println!("{with_unknown} of {count} edits have an unknown step");
    println!(
        "agreed, unknown and contradicted, by OpenTofu's action: {:?}",
        total.by_action
    );
    assert!(
        total.contradictions.is_empty(),
        "{}\n{help}",
        total.contradictions.join("\n")
    );
    assert!(
        with_unknown * 100 <= count * percent_unknown,
        "too many are unknown\n{help}"
    );
}
