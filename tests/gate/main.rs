//! Approvals, policy, the pull request's comment, cures and `init`, through the binary.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

#[path = "../support/mod.rs"]
mod support;

mod aliases;
mod approvals;
mod init;
mod markdown;
mod moved;
mod picture;
mod policy;

use support::Sandbox;

const HEAD: &str =
    "import * as pulumi from \"@pulumi/pulumi\";\nimport * as aws from \"@pulumi/aws\";\n";
const DATABASE: &str = "const db = new aws.rds.Instance(\"invoices\", { dbName: \"app\", instanceClass: \"db.t3.micro\" });\n";

/// A TypeScript project with the stacks `dev` and `prod`.
fn billing(program: &str) -> Sandbox {
    Sandbox::committed(&[
        ("Pulumi.yaml", "name: billing\nruntime: nodejs\n"),
        ("Pulumi.dev.yaml", "config: {}\n"),
        ("Pulumi.prod.yaml", "config: {}\n"),
        ("index.ts", &format!("{HEAD}{program}")),
    ])
}

/// Runs the command that the plan prints, and gives its IDs.
fn approve_all(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let plan = sandbox.run(&[&["plan"], flags].concat()).stdout;
    let command = plan.split_once("If intended: pulint ").expect(&plan).1;
    let words: Vec<&str> = command
        .split_whitespace()
        .map(|word| if word == "\"...\"" { "OPS-412" } else { word })
        .collect();
    let output = sandbox.run(&words);
    assert_eq!(output.code, 0, "{}", output.stderr);
    let ids = words[1..].iter().take_while(|word| !word.starts_with('-'));
    ids.map(|id| id.to_string()).collect()
}

/// Applies the cures, and gives the actions that are then planned, without repeats.
fn cure(sandbox: &Sandbox) -> Vec<String> {
    let output = sandbox.run(&["check", "--fix", "--unsafe-fixes"]);
    assert!(output.code < 2, "{}", output.stderr);
    let steps = sandbox.steps(&[]);
    let mut actions: Vec<String> = steps
        .iter()
        .map(|step| step.split(' ').nth(1).unwrap().to_owned())
        .collect();
    actions.sort();
    actions.dedup();
    actions
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
