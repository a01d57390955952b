//! Terraform edits, beside what OpenTofu plans for them.

use rayon::prelude::*;

use crate::plan_cases::{Case, cases};
use crate::said;
use crate::support::{Sandbox, unchecked};

/// Each is a limit that docs/terraform.md states.
const DIFFERENCES: [&str; 5] = [
    "file-edit",
    "data-trigger-type",
    "set-unify",
    "module-empty-rename",
    "module-count0",
];

fn answer(case: &Case) -> &'static str {
    let sandbox = Sandbox::with(&[]);
    for (side, folder) in ["before", "after"].into_iter().enumerate() {
        case.files(side)
            .iter()
            .for_each(|(path, text)| sandbox.write(&format!("{folder}/{path}"), text));
    }
    let report = sandbox.check(&["after", "--base-dir", "before"]);
    assert!(
        !report["findings"].to_string().contains("unreadable-file"),
        "{}",
        case.name
    );
    let mut findings = said(&report);
    findings.retain(|line| line.contains("replacing-edit") || line.contains("renamed-resource"));
    match (&findings[..], &unchecked(&report)[..]) {
        ([], []) => "nothing",
        ([], _) => "unchecked",
        _ if findings.iter().all(|line| line.contains("may replace")) => "may replace",
        _ => "destroys",
    }
}

#[test]
fn every_edit_gets_its_answer() {
    let wrong =
        |case: &Case| Some((case.name, answer(case))).filter(|(_, given)| *given != case.answer);
    assert_eq!(cases().par_iter().filter_map(wrong).collect::<Vec<_>>(), []);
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
