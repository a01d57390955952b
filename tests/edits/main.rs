//! What an edit will do, on real git repositories and state files.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

mod bases;
mod bridged;
mod compiled;
mod data_files;
mod facts;
mod gaps;
mod guessed;
mod knock_ons;
mod long_work;
mod messages;
mod ordinary;
mod out_of_sight;
mod pairing;
mod plan_cases;
mod plans;
mod planted_secrets;
mod properties;
mod providers;
mod python;
mod roots;
mod rules;
mod runtime;
mod secrets;
mod stacks;
mod state;
mod steps;
#[path = "../support/mod.rs"]
mod support;
mod symbols;
mod terraform;
mod timing;
mod units;
mod unread;
mod unseen;
mod uses;
mod whole_units;

use plan_cases::versions;
use serde_json::Value;
use support::Sandbox;

const NODE_PROJECT: (&str, &str) = ("Pulumi.yaml", "name: demo\nruntime: nodejs\n");
const IMPORTS: &str = "import * as pulumi from '@pulumi/pulumi'; import * as aws from '@pulumi/aws'; \
    import * as native from '@pulumi/aws-native'; import * as k8s from '@pulumi/kubernetes';\n";
const EDIT_RULES: [&str; 5] = [
    "create-only-edit",
    "replacing-edit",
    "list-resized",
    "ignored-edit",
    "renamed-resource",
];
const NONE: [&str; 0] = [];

/// A repository with the old versions committed and the new ones in its work tree.
fn edited(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    let write = |side: usize| {
        for (path, text) in files {
            sandbox.write(path, &versions(text)[side]);
        }
    };
    write(0);
    sandbox.git(&["init", "-q", "-b", "main"]);
    sandbox.commit();
    write(1);
    sandbox
}

fn typescript(code: &str) -> Sandbox {
    edited(&[NODE_PROJECT, ("index.ts", &format!("{IMPORTS}{code}\n"))])
}

fn yaml(body: &str) -> Sandbox {
    edited(&[(
        "Pulumi.yaml",
        &format!("name: demo\nruntime: yaml\n{body}\n"),
    )])
}

/// Each edit finding, as `severity rule: message`.
fn said(report: &Value) -> Vec<String> {
    let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    let findings = report["findings"].as_array().unwrap().iter();
    findings
        .filter(|found| EDIT_RULES.contains(&&*text(found, "rule")))
        .map(|found| {
            format!(
                "{} {}: {}",
                text(found, "severity"),
                text(found, "rule"),
                text(found, "message")
            )
        })
        .collect()
}

/// One pattern for each edit finding, in order. `…` stands for any text.
#[track_caller]
fn assert_says(report: &Value, patterns: &[&str]) {
    let matches = |(line, pattern): (&String, &&str)| {
        pattern
            .split('…')
            .try_fold(line.as_str(), |rest, part| Some(rest.split_once(part)?.1))
            .is_some()
    };
    let lines = said(report);
    assert!(
        lines.len() == patterns.len() && lines.iter().zip(patterns).all(matches),
        "expected {patterns:#?}, found {lines:#?}, unchecked {:#?}",
        support::unchecked(report)
    );
}

/// No edit finding, and an unchecked entry that says why.
#[track_caller]
fn assert_unchecked(report: &Value, reason: &str) {
    assert_says(report, &NONE);
    let reasons = support::unchecked(report);
    assert!(
        reasons.iter().any(|given| given.contains(reason)),
        "{reasons:#?} lacks {reason}"
    );
}

/// A test for each row: a name, a repository, the flags, and the findings.
macro_rules! cases {
    ($($name:ident: $sandbox:expr, $flags:expr => $patterns:expr;)*) => {
        $(#[test]
        fn $name() {
            crate::assert_says(&$sandbox.check(&$flags), &$patterns);
        })*
    };
}
use cases;
