//! Registry modules, with and without a download.

use super::{QUEUE, call, steps_of};
use crate::edited;

const LIST: &str = r#"{"Modules": [{"Key": "m", "Source": "registry.example.org/acme/queue/aws",
    "Version": "1.2.0", "Dir": ".terraform/modules/m"}]}"#;

fn with_download(main: &str) -> Vec<String> {
    let sandbox = edited(&[
        (".gitignore", ".terraform\n"),
        ("r/main.tf", main),
        ("r/.terraform/modules/modules.json", LIST),
        ("r/.terraform/modules/m/main.tf", QUEUE),
    ]);
    steps_of(&sandbox, &[])
}

fn renaming(version: &str) -> String {
    let body = format!("version = \"{version}\"\nname = \"«a→b»\"");
    call("m", "acme/queue/aws", &body)
}

#[test]
fn a_download_serves_while_its_version_fits() {
    assert_eq!(
        with_download(&renaming("~> 1.1")),
        ["r replace module.m.aws_sqs_queue.q"]
    );
    assert_eq!(
        with_download(&renaming("2.0.0")),
        ["r incomplete", "r unknown module.m"]
    );
}

#[test]
fn an_upgrade_past_the_download_deletes_nothing_for_sure() {
    let steps = with_download(&renaming("«1.2.0→2.0.0»"));
    assert!(steps.contains(&"r unknown module.m.aws_sqs_queue.q".into()));
    assert!(!steps.iter().any(|step| step.contains("delete")));
}

#[test]
fn a_renamed_call_is_certain_without_a_download() {
    let main = call("«old→new»", "acme/queue/aws", "name = \"a\"");
    let steps = steps_of(&edited(&[("r/main.tf", &main)]), &[]);
    assert_eq!(steps[..2], ["r create module.new", "r delete module.old"]);
}

#[test]
fn another_constraint_is_a_gap_though_the_download_fits_both() {
    let main = call(
        "m",
        "acme/queue/aws",
        "version = \">= 1.«0→2»\"\nname = \"a\"",
    );
    assert_eq!(with_download(&main), ["r incomplete"]);
}
