//! Holds pulint to what OpenTofu was seen to do. `cargo xtask compare-roots` makes and checks the records.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

mod address;
mod expressions;
mod generator;
mod roots;
mod samples;
#[path = "../support/mod.rs"]
mod support;
mod tally;
mod trees;

use serde_json::Value;
use support::Sandbox;

/// The plan of the one stack.
fn plan<T: AsRef<[u8]>>(before: &[(&str, T)], after: &[(&str, T)]) -> Value {
    let sandbox = Sandbox::with(&[]);
    for (folder, files) in [("before", before), ("after", after)] {
        for (name, text) in files {
            sandbox.write(&format!("{folder}/{name}"), text);
        }
    }
    let arguments = ["plan", "after", "--base-dir", "before", "--format", "json"];
    let mut plan = sandbox.run(&arguments).json();
    assert_eq!(plan["stacks"].as_array().unwrap().len(), 1, "{plan}");
    plan["stacks"][0].take()
}

/// The address and the action of each.
/// It never counts as agreement.
const AT_MOST_UPDATE: &str = "update at most";

fn steps(stack: &Value) -> Vec<(&str, &str)> {
    let mut steps = Vec::new();
    for step in stack["steps"].as_array().unwrap() {
        let action = match step["may_be_same"].as_bool() {
            Some(true) => AT_MOST_UPDATE,
            _ => step["action"].as_str().unwrap(),
        };
        steps.push((step["name"].as_str().unwrap(), action));
    }
    steps
}
