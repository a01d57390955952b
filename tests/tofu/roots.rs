//! The plans of generated edits, beside those of `tofu plan`.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::generator::{self, BASES, Root};
use crate::{plan, steps};

#[derive(Default)]
struct Tally {
    /// Resources by the action that OpenTofu gives them: how many agree, and how many are unknown.
    by_action: BTreeMap<String, [usize; 2]>,
    contradictions: Vec<String>,
    unknown: Vec<String>,
}

/// `recorded` has the steps of the resources that do not stay as they are.
fn compare(before: &Root, after: &Root, recorded: &[&str]) -> Tally {
    let stack = plan(&before.files(), &after.files());
    let mut tally = Tally::default();
    let mut expected: Vec<(&str, &str)> = recorded
        .iter()
        .filter_map(|step| step.rsplit_once('='))
        .collect();
    let rejected: Vec<&str> = expected
        .iter()
        .filter_map(|step| step.0.strip_suffix("[*]"))
        .collect();
    expected.retain(|step| !step.0.ends_with("[*]"));
    let found = steps(&stack);
    for (address, action) in &found {
        let position = expected.iter().position(|step| step.0 == *address);
        let truth = match position {
            _ if rejected.contains(&address.split('[').next().unwrap()) => "fail",
            Some(position) => expected.remove(position).1,
            None => "same",
        };
        let counts = tally.by_action.entry(truth.into()).or_default();
        let said = format!("{address}: tofu {truth}, pulint {action}");
        if *action == truth {
            counts[0] += 1;
        } else if *action == "unknown" {
            counts[1] += 1;
            tally.unknown.push(said);
        } else {
            tally.contradictions.push(said);
        }
    }
    for (address, truth) in expected {
        tally
            .contradictions
            .push(format!("{address}: tofu {truth}, pulint same"));
    }
    if !rejected.is_empty()
        && found.iter().all(|step| step.1 != "fail")
        && stack["complete"] == true
    {
        tally
            .contradictions
            .push(format!("tofu rejects {rejected:?}"));
    } else if stack["complete"] != true {
        tally.unknown.push("the stack is incomplete".into());
    }
    tally.by_action.entry("same".into()).or_default()[0] +=
        stack["same"].as_u64().unwrap() as usize;
    tally
}

#[test]
#[expect(
    clippy::print_stdout,
    reason = "the figures of docs/terraform.md come from here"
)]
fn no_step_contradicts_the_recorded_plan_and_few_are_unknown() {
    let mut edits = Vec::new();
    for seed in 0..BASES {
        for (nth, (after, names)) in generator::edited(seed).into_iter().enumerate() {
            edits.push((format!("{seed}.{nth}"), generator::base(seed), after, names));
        }
    }
    let recorded: Vec<&str> = include_str!("plans.txt").lines().collect();

    let judge = |((name, before, after, _), line): (&(String, Root, Root, _), &&str)| {
        let words: Vec<&str> = line.split(' ').collect();
        let checksum = generator::checksum(before, after);
        assert_eq!(
            words[..2],
            [name, &checksum],
            "the generator has changed: record anew"
        );
        compare(before, after, &words[2..])
    };
    let tallies: Vec<Tally> = edits.par_iter().zip(&recorded).map(judge).collect();

    let (mut total, mut with_unknown) = (Tally::default(), 0);
    for ((name, before, after, kinds), tally) in edits.iter().zip(tallies) {
        for (action, [agreed, unknown]) in tally.by_action {
            let counts = total.by_action.entry(action).or_default();
            *counts = [counts[0] + agreed, counts[1] + unknown];
        }
        if !tally.unknown.is_empty() {
            with_unknown += 1;
            println!("unknown in {name} {kinds:?}: {:?}", tally.unknown);
        }
        if !tally.contradictions.is_empty() {
            total
                .contradictions
                .push(format!("{name} {kinds:?}: {:?}", tally.contradictions));
        }
        if std::env::var("SHOW_EDIT").is_ok_and(|wanted| wanted.split(' ').any(|one| one == name)) {
            println!("{}", difference(before, after));
        }
    }
    println!(
        "{with_unknown} of {} edits have an unknown step",
        edits.len()
    );
    println!(
        "agreed and unknown, by OpenTofu's action: {:?}",
        total.by_action
    );
    assert!(
        total.contradictions.is_empty(),
        "{}",
        total.contradictions.join("\n")
    );
    assert_eq!(recorded.len(), edits.len());
    assert!(with_unknown * 20 <= edits.len());
}

fn difference(before: &Root, after: &Root) -> String {
    let mut text = String::new();
    for ((name, old), (_, new)) in before.files().iter().zip(after.files()) {
        if *name == "main.tf" || *old != new {
            for change in similar::TextDiff::from_lines(old, &new).iter_all_changes() {
                text += &format!("{}{change}", change.tag());
            }
        }
    }
    text
}
