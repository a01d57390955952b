//! Instances that a state has inside module calls.

use serde_json::json;

use crate::support::Sandbox;
use crate::{NONE, STATE, block, deployed, state, steps, steps_with};

const MODULE: &str =
    "variable \"name\" {}\nresource \"aws_sqs_queue\" \"q\" {\nname = var.name\n}\n";

fn calling(call: &str) -> Sandbox {
    let stored = block("module.a[\"x\"].aws_sqs_queue.q", json!({"name": "x"}));
    Sandbox::with(&[
        ("live/main.tf", call),
        ("modules/queue/main.tf", MODULE),
        ("state.json", &state(&[stored])),
    ])
}

fn call(label: &str, name: &str) -> String {
    format!(
        "module \"{label}\" {{\nsource = \"../modules/queue\"\nfor_each = toset([\"x\"])\nname = {name}\n}}\n"
    )
}

#[test]
fn a_local_call_is_followed() {
    assert_eq!(steps(&calling(&call("a", "each.key"))), NONE);
    let sandbox = calling(&call("a", "upper(each.key)"));
    assert_eq!(
        steps_with(&sandbox, &["live"]),
        ["replace module.a[\"x\"].aws_sqs_queue.q"]
    );
    assert_eq!(sandbox.findings(&[STATE[0], STATE[1], "live"]).len(), 1);
}

#[test]
fn a_moved_block_carries_what_the_state_has() {
    let moved = call("b", "each.key") + "moved {\nfrom = module.a\nto = module.b\n}\n";
    assert_eq!(
        steps(&calling(&moved)),
        ["move module.b[\"x\"].aws_sqs_queue.q"]
    );
}

#[test]
fn what_is_in_a_call_that_is_not_followed_is_unknown_until_the_call_goes() {
    let stored = [block("module.a.aws_sqs_queue.q", json!({"name": "x"}))];
    let call = "module \"a\" {\nsource = \"acme/queue/aws\"\n}\n";
    let found = steps(&deployed(call, &stored));
    assert!(found.contains(&"unknown module.a.aws_sqs_queue.q".into()));
    assert!(!found.iter().any(|step| step.starts_with("create")));
    assert_eq!(
        steps(&deployed("locals {}\n", &stored)),
        ["delete module.a.aws_sqs_queue.q"]
    );
}
