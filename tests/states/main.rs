//! Terraform roots compared with their states.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

mod applied;
mod cloud;
mod files;
mod modules;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::Sandbox;

const STATE: [&str; 2] = ["--state", "state.json"];
const NONE: [&str; 0] = [];
const CHECK_FORMATS: &str = "full concise json sarif github gitlab";
const PLAN_FORMATS: &str = "text json";

/// A resource with one instance. `address` is such as `module.a.null_resource.b`, with no key of its own.
fn block(address: &str, attributes: Value) -> Value {
    let mut parts = address.rsplitn(3, '.');
    let (name, token, module) = (parts.next(), parts.next(), parts.next());
    json!({"module": module, "mode": "managed", "type": token, "name": name, "instances": [{"attributes": attributes}]})
}

fn state(blocks: &[Value]) -> String {
    json!({"version": 4, "terraform_version": "1.11.5", "serial": 1, "resources": blocks})
        .to_string()
}

fn deployed(main: &str, blocks: &[Value]) -> Sandbox {
    Sandbox::with(&[("main.tf", main), ("state.json", &state(blocks))])
}

/// Each step as `action address`, in order of the alphabet, and `incomplete` for such a stack.
fn steps_with(sandbox: &Sandbox, flags: &[&str]) -> Vec<String> {
    let lines = sandbox.steps(&[&STATE, flags].concat());
    let without_title = |line: &String| line.split_once(' ').unwrap().1.to_owned();
    let mut steps: Vec<String> = lines.iter().map(without_title).collect();
    steps.sort();
    steps
}

fn steps(sandbox: &Sandbox) -> Vec<String> {
    steps_with(sandbox, &[])
}

/// What both commands print, in every format.
fn all_output(sandbox: &Sandbox) -> String {
    let mut text = String::new();
    for (command, formats) in [("check", CHECK_FORMATS), ("plan", PLAN_FORMATS)] {
        for format in formats.split(' ') {
            let output = sandbox.run(&[command, "--format", format, STATE[0], STATE[1]]);
            assert!(output.code < 2, "{}", output.stderr);
            text += &output.stdout;
        }
    }
    text
}

#[test]
fn a_copy_of_a_sensitive_output_is_not_shown() {
    let blocks = [block(
        "terraform_data.t",
        json!({"id": "1", "triggers_replace": "0a5a8bd2"}),
    )];
    let mut stored: Value = serde_json::from_str(&state(&blocks)).unwrap();
    stored["outputs"] = json!({"key": {"value": "0a5a8bd2", "sensitive": true}});
    let main = "resource \"terraform_data\" \"t\" {\ntriggers_replace = \"x\"\n}\n";
    let sandbox = Sandbox::with(&[("main.tf", main), ("state.json", &stored.to_string())]);
    assert_eq!(steps(&sandbox), ["replace terraform_data.t"]);
    assert!(!all_output(&sandbox).contains("0a5a8bd2"));
}
