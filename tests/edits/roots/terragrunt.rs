//! Terragrunt units.

use super::{QUEUE, steps};
use crate::NONE;

const INCLUDE: &str = "include \"root\" {\npath = find_in_parent_folders(\"root.hcl\")\n}\n";
const SOURCE: &str = "terraform {\nsource = \"../../modules//queue\"\n}\n";

fn unit(shared: &str, own: &str) -> Vec<String> {
    steps(&[
        ("modules/queue/main.tf", QUEUE),
        ("live/root.hcl", shared),
        ("live/prod/terragrunt.hcl", &format!("{INCLUDE}{own}")),
    ])
}

#[test]
fn inputs_come_through_locals_and_includes() {
    let shared = "locals {\nname = \"«a→b»\"\n}\ninputs = {\nname = local.name\n}\n";
    assert_eq!(unit(shared, SOURCE), ["live/prod replace aws_sqs_queue.q"]);
    let overriding = format!("{SOURCE}inputs = {{\nname = \"own\"\n}}\n");
    assert_eq!(unit(shared, &overriding), NONE);
}

#[test]
fn an_input_that_is_not_plain_is_unknown_once_it_is_edited() {
    let own =
        |command| format!("{SOURCE}inputs = {{\nname = run_cmd(\"{command}\")\n«→other = 1»\n}}\n");
    assert_eq!(unit("", &own("a")), NONE);
    assert_eq!(
        unit("", &own("«a→b»")),
        ["live/prod unknown aws_sqs_queue.q"]
    );
}

#[test]
fn what_is_not_followed_leaves_the_unit_incomplete() {
    let remote = "terraform {\nsource = \"git::https://example.com/m.git\"\n}\ninputs = {\nname = \"«a→b»\"\n}\n";
    assert_eq!(unit("", remote), ["live/prod incomplete"]);
    for shared in [
        "generate \"p\" {\npath = \"provider.tf\"\ncontents = \"«a→b»\"\n}\n",
        "remote_state {\nbackend = \"s3\"\nconfig = { key = \"«a→b»\" }\n}\n",
    ] {
        assert_eq!(unit(shared, SOURCE), ["live/prod incomplete"], "{shared}");
    }
}

#[test]
fn a_unit_that_moves_with_a_fixed_key_is_no_change() {
    let own = format!(
        "{SOURCE}remote_state {{\nconfig = {{ key = \"k\" }}\n}}\ninputs = {{ name = \"a\" }}\n"
    );
    let sandbox = crate::support::Sandbox::committed(&[
        ("modules/queue/main.tf", QUEUE),
        ("live/a/terragrunt.hcl", &own),
    ]);
    sandbox.git(&["mv", "live/a", "live/b"]);
    assert_eq!(sandbox.steps(&[]), NONE);
}

#[test]
fn an_edit_in_the_json_syntax_is_listed() {
    let sandbox = crate::edited(&[(
        "live/terragrunt.hcl.json",
        "{\"inputs\": {\"name\": \"«a→b»\"}}",
    )]);
    super::assert_lists(&sandbox, "Terragrunt");
}
