//! Terraform edits, beside what OpenTofu plans for them.

use rayon::prelude::*;

use crate::plan_cases::{Case, cases};

use crate::support::{Sandbox, unchecked};

/// Each is a limit that docs/terraform.md states.
const DIFFERENCES: [&str; 3] = ["data-trigger-type", "set-unify", "unknown-condition-alike"];

fn lay_out(case: &Case) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for (side, folder) in ["before", "after"].into_iter().enumerate() {
        for (path, text) in case.files(side) {
            sandbox.write(&format!("{folder}/{path}"), text);
        }
    }
    sandbox
}

fn answer(case: &Case) -> &'static str {
    let sandbox = lay_out(case);
    let report = sandbox.check(&["after", "--base-dir", "before"]);
    assert!(
        !report["findings"].to_string().contains("unreadable-file"),
        "{}",
        case.name
    );
    let mut findings = Vec::new();
    for found in report["findings"].as_array().unwrap() {
        let rule = found["rule"].as_str().unwrap();
        if ["replacing-edit", "renamed-resource", "deleted-resource"].contains(&rule) {
            findings.push(found["message"].as_str().unwrap());
        }
    }
    let is_hedged = |message: &&str| message.contains("may ") || message.contains(", unless ");
    match (&findings[..], &unchecked(&report)[..]) {
        ([], []) => "nothing",
        ([], _) => "unchecked",
        _ if findings.iter().all(is_hedged) => "may destroy",
        _ => "destroys",
    }
}

#[test]
fn every_edit_gets_its_answer() {
    let answers: Vec<_> = cases().par_iter().map(answer).collect();
    let mut wrong = Vec::new();
    for (case, given) in cases().iter().zip(answers) {
        if given != case.answer {
            wrong.push((case.name, given));
        }
    }
    assert_eq!(wrong, []);
}

/// An unknown step may destroy something, and a plan that fails may or may not list what it would have destroyed.
fn steps_contradict(case: &Case) -> bool {
    let arguments = ["plan", "after", "--base-dir", "before", "--format", "json"];
    let plan = lay_out(case).run(&arguments).json();
    let stacks = plan["stacks"].as_array().unwrap();
    let has = |action: &str| {
        let mut steps = stacks
            .iter()
            .flat_map(|stack| stack["steps"].as_array().unwrap());
        steps.any(|step| step["action"] == action)
    };
    let is_complete = stacks.iter().all(|stack| stack["complete"] == true);
    let destroys = has("replace") || has("delete");
    if case.destroys {
        is_complete && !destroys && !has("unknown") && !has("fail")
    } else {
        destroys && !has("fail")
    }
}

#[test]
fn the_steps_contradict_the_plan_only_within_the_stated_limits() {
    let mut names: Vec<_> = cases()
        .into_iter()
        .filter(steps_contradict)
        .map(|case| case.name)
        .collect();
    names.retain(|name| !DIFFERENCES.contains(name));
    assert_eq!(names, Vec::<&str>::new());
}

#[test]
fn no_other_answer_contradicts_the_plan() {
    let contradicts =
        |case: &Case| case.answer == if case.destroys { "nothing" } else { "destroys" };
    assert_eq!(
        cases()
            .into_iter()
            .filter(contradicts)
            .map(|case| case.name)
            .collect::<Vec<_>>(),
        DIFFERENCES
    );
}
