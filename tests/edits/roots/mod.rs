//! Terraform roots with their modules and environments. `«old→new»` marks the edits.

mod calls;
mod environments;
mod faults;
mod installed;
mod terragrunt;

use crate::edited;
use crate::support::{Sandbox, unchecked};

/// A queue that is replaced when the variable `name` changes.
const QUEUE: &str =
    "variable \"name\" {}\nresource \"aws_sqs_queue\" \"q\" {\nname = var.name\n}\n";

fn call(label: &str, source: &str, body: &str) -> String {
    format!("module \"{label}\" {{\nsource = \"{source}\"\n{body}\n}}\n")
}

/// As `Sandbox::steps`, in order of the alphabet.
fn steps_of(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let mut steps = sandbox.steps(flags);
    steps.sort();
    steps
}

fn steps(files: &[(&str, &str)]) -> Vec<String> {
    steps_of(&edited(files), &[])
}

#[track_caller]
fn assert_lists(sandbox: &Sandbox, reason: &str) {
    let report = sandbox.check(&[]);
    let reasons = unchecked(&report);
    assert!(
        reasons.iter().any(|given| given.contains(reason)),
        "{reasons:#?} lacks {reason}"
    );
}
