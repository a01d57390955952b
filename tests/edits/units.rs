//! A folder that holds a unit of each tool.

use serde_json::json;

use crate::state::{STATE, deployed, record};
use crate::support::{Sandbox, outline, unchecked};

const PROJECT: &str = "name: demo\nruntime: yaml\nrequiredPulumiVersion: 3.150.0\nresources:\n  \
    jobs: { type: 'aws:sqs:Queue', properties: { delaySeconds: 5 } }\n";
const BLOCK: &str = "  update_config {\n    max_unavailable = 1\n  }\n";
const QUEUE: &str = "resource \"aws_sqs_queue\" \"mail\" {\n  name = \"old\"\n}\n";

fn both_tools(terraform: &str) -> Sandbox {
    Sandbox::committed(&[
        ("Pulumi.yaml", PROJECT),
        ("Pulumi.dev.yaml", "config: {}\n"),
        ("main.tf", terraform),
    ])
}

#[test]
fn no_pulumi_release_bears_on_terraform() {
    let sandbox = both_tools(&format!(
        "resource \"aws_eks_node_group\" \"workers\" {{\n{BLOCK}  lifecycle {{\n    \
         ignore_changes = [update_config[0].max_unavailable]\n  }}\n}}\n"
    ));
    sandbox.replace("main.tf", BLOCK, "");
    sandbox.replace("Pulumi.yaml", "delaySeconds: 5", "delaySeconds: 6");
    let beside = sandbox.findings(&[]);
    assert!(
        beside.iter().all(|found| found.contains(" info ")),
        "{beside:?}"
    );
    assert_eq!(sandbox.findings(&["--pulumi-version", "3.150.0"]), beside);
    sandbox.write(".tool-versions", "pulumi 3.150.0\n");
    std::fs::remove_file(sandbox.path("Pulumi.yaml")).unwrap();
    let mut alone = sandbox.findings(&[]);
    alone.retain(|found| !found.starts_with("Pulumi.yaml"));
    assert_eq!(alone, beside);
}

#[test]
fn a_stack_does_not_hide_the_edits_of_a_tool_without_stacks() {
    let sandbox = both_tools(QUEUE);
    sandbox.replace("main.tf", "old", "new");
    assert_eq!(
        sandbox.findings(&["--stack", "dev"]),
        ["main.tf:2 warning replacing-edit"]
    );
}

#[test]
fn a_broken_project_file_is_no_problem_of_terraform() {
    let sandbox = both_tools(QUEUE);
    sandbox.write("Pulumi.yaml", "name: [\nruntime: nodejs\n");
    sandbox.commit();
    sandbox.replace("main.tf", "old", "new");
    let report = sandbox.check(&[]);
    assert_eq!(outline(&report), ["main.tf:2 warning replacing-edit"]);
    assert!(unchecked(&report).is_empty(), "{report}");
}

#[test]
fn a_state_is_not_compared_with_terraform() {
    let records = [
        record("aws:sqs/queue:Queue::jobs", json!({"delaySeconds": 5})),
        record("aws_sqs_queue::mail", json!({"name": "other"})),
    ];
    let report = deployed(both_tools(QUEUE), &records).check(&STATE);
    assert!(!report.to_string().contains("main.tf"), "{report}");
}
