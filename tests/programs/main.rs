//! Runs the small programs in the `.txt` files of this folder.
//!
//! `== name` starts a program and `-- path` a file of it; the first file is `index.ts`. Each string that holds `zq` is
//! a typo, and must get `unknown-property`. A line that ends in `~> a b` expects those rules, or `unchecked`, instead.
//! Nothing else may be unchecked, or get a warning or an error. The findings must not change when no file is skipped.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

#[path = "../support/mod.rs"]
mod support;

use std::collections::BTreeSet;

use support::Sandbox;

fn differences(trial: &str) -> Option<String> {
    let (name, body) = trial.split_once('\n').unwrap();
    let sandbox = Sandbox::with(&[]);
    let mut expected = Vec::new();
    for file in format!("index.ts\n{body}").split("\n-- ") {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        let mut source = String::new();
        for (index, line) in text.lines().enumerate() {
            let (code, outcomes) = match line.split_once("~>") {
                Some((code, outcomes)) => (code, outcomes.split_whitespace().collect()),
                None => (line, vec!["unknown-property"; line.matches("zq").count()]),
            };
            expected.extend(
                outcomes
                    .iter()
                    .map(|outcome| format!("{path}:{} {outcome}", index + 1)),
            );
            source.extend([code, "\n"]);
        }
        if !source.is_empty() {
            sandbox.write(path, source);
        }
    }
    let report = sandbox.check(&["--no-base"]);
    assert_eq!(
        report["findings"],
        sandbox.check(&["--no-base", "--parse-all"])["findings"],
        "skipping changed {name}"
    );
    let place = |entry: &serde_json::Value| {
        format!("{}:{}", entry["file"].as_str().unwrap(), entry["line"])
    };
    let findings = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|finding| finding["severity"] != "info");
    let unchecked: BTreeSet<_> = report["unchecked"]
        .as_array()
        .unwrap()
        .iter()
        .map(place)
        .collect();
    let mut found: Vec<_> = findings
        .map(|finding| format!("{} {}", place(finding), finding["rule"].as_str().unwrap()))
        .chain(unchecked.iter().map(|place| format!("{place} unchecked")))
        .collect();
    found.sort();
    expected.sort();
    (found != expected).then(|| {
        format!(
            "{name}\n  expected {expected:?}\n  found {found:?}\n  {:?}",
            support::unchecked(&report)
        )
    })
}

fn run(trials: &str) {
    let trials = format!("\n{trials}");
    let trials: Vec<_> = trials.split("\n== ").skip(1).collect();
    assert!(!trials.is_empty());
    let failures: Vec<_> = trials.into_iter().filter_map(differences).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn language() {
    run(include_str!("language.txt"));
}

#[test]
fn modules() {
    run(include_str!("modules.txt"));
}

#[test]
fn components_and_transforms() {
    run(include_str!("components.txt"));
}

#[test]
fn paths_and_schemas() {
    run(include_str!("paths.txt"));
}

#[test]
fn terraform() {
    run(include_str!("terraform.txt"));
}

#[test]
fn python() {
    run(include_str!("python.txt"));
}
