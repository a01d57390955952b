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

use serde_json::Value;

use self::support::Sandbox;

/// Writes a trial's files, and gives what it expects, each as `file:line outcome`.
fn lay_out(body: &str, sandbox: &Sandbox) -> Vec<String> {
    let mut expected = Vec::new();
    for file in format!("index.ts\n{body}").split("\n-- ") {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        let mut source = String::new();
        for (line, number) in text.lines().zip(1..) {
            let (code, outcomes) = match line.split_once("~>") {
                Some((code, outcomes)) => (code, outcomes.split_whitespace().collect()),
                None => (line, vec!["unknown-property"; line.matches("zq").count()]),
            };
            for outcome in outcomes {
                expected.push(format!("{path}:{number} {outcome}"));
            }
            source.extend([code, "\n"]);
        }
        if !source.is_empty() {
            sandbox.write(path, source);
        }
    }
    expected.sort();
    expected
}

/// A report's warnings, errors and unchecked lines, in the same form.
fn outcomes(report: &Value) -> Vec<String> {
    let place = |entry: &Value| format!("{}:{}", entry["file"].as_str().unwrap(), entry["line"]);
    let mut found = Vec::new();
    for finding in report["findings"].as_array().unwrap() {
        if finding["severity"] != "info" {
            let rule = finding["rule"].as_str().unwrap();
            found.push(format!("{} {rule}", place(finding)));
        }
    }
    let unchecked = report["unchecked"].as_array().unwrap();
    for place in unchecked.iter().map(place).collect::<BTreeSet<_>>() {
        found.push(format!("{place} unchecked"));
    }
    found.sort();
    found
}

fn differences(trial: &str) -> Option<String> {
    let (name, body) = trial.split_once('\n').unwrap();
    let sandbox = Sandbox::with(&[]);
    let expected = lay_out(body, &sandbox);
    let report = sandbox.check(&["--no-base"]);
    assert_eq!(
        report["findings"],
        sandbox.check(&["--no-base", "--parse-all"])["findings"],
        "skipping changed {name}"
    );
    let found = outcomes(&report);
    if found == expected {
        return None;
    }
    let reasons = support::unchecked(&report);
    Some(format!(
        "{name}\n  expected {expected:?}\n  found {found:?}\n  {reasons:?}"
    ))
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

#[test]
fn compiled_languages() {
    run(include_str!("compiled.txt"));
}
