//! A cloud provider's state has defaults, computed values and respellings beside what was written.

use serde_json::{Value, json};

use crate::{NONE, STATE, all_output, block, deployed, steps};

fn queue(body: &str, stored: Value) -> Vec<String> {
    let main = format!("resource \"aws_sqs_queue\" \"jobs\" {{\n{body}\n}}\n");
    steps(&deployed(&main, &[block("aws_sqs_queue.jobs", stored)]))
}

#[test]
fn a_written_argument_is_compared_and_an_output_is_not() {
    let stored = json!({"id": "u", "arn": "arn:aws:sqs:::jobs", "name": "jobs", "tags": null});
    assert_eq!(queue("name = \"jobs\"", stored.clone()), NONE);
    assert_eq!(
        queue("name = \"work\"", stored),
        ["replace aws_sqs_queue.jobs"]
    );
}

#[test]
fn an_argument_that_only_the_state_has_is_not_clean() {
    let stored = json!({"name": "jobs", "delay_seconds": 30});
    assert_eq!(queue("name = \"jobs\"", stored), ["incomplete"]);
    let stored = json!({"name": "jobs", "tags": {"team": "a"}});
    assert_eq!(
        queue("name = \"jobs\"", stored),
        ["update aws_sqs_queue.jobs"]
    );
}

#[test]
fn a_policy_in_another_layout_is_the_same() {
    let stored = json!({"policy": "{\"Statement\":[{\"Action\":\"s\"}]}"});
    let policy =
        |action| format!("policy = jsonencode({{ Statement = [{{ Action = [\"{action}\"] }}] }})");
    assert_eq!(queue(&policy("s"), stored.clone()), NONE);
    assert_eq!(queue(&policy("t"), stored), ["update aws_sqs_queue.jobs"]);
}

#[test]
fn a_password_that_the_state_does_not_mark_is_hidden() {
    let main = "variable \"p\" {}\nresource \"aws_db_instance\" \"db\" {\nidentifier = \"b\"\npassword = var.p\n}\n";
    let stored = json!({"identifier": "a", "password": "hunter2"});
    let printed = all_output(&deployed(main, &[block("aws_db_instance.db", stored)]));
    assert!(printed.contains("aws_db_instance.db") && !printed.contains("hunter2"));
}

#[test]
fn a_tainted_instance_is_replaced_and_a_deposed_one_is_listed() {
    let main = "resource \"null_resource\" \"a\" {}\n";
    let with = |key: &str, value: &str| {
        let mut marked = block("null_resource.a", json!({"id": "1"}));
        marked["instances"][0][key] = value.into();
        deployed(main, &[marked])
    };
    assert_eq!(
        steps(&with("status", "tainted")),
        ["replace null_resource.a"]
    );
    let report = with("deposed", "0a1b").check(&STATE);
    assert!(crate::support::unchecked(&report)[0].contains("deposed"));
}

#[test]
fn a_database_that_only_the_state_has_is_deleted() {
    let gone = block("aws_db_instance.db", json!({"identifier": "a"}));
    let sandbox = deployed("locals {}\n", &[gone]);
    assert_eq!(steps(&sandbox), ["delete aws_db_instance.db"]);
    let findings = sandbox.findings(&STATE);
    assert!(findings[0].ends_with("warning deleted-resource"));
}
