//! Terraform roots whose provider is of a major release that has no table, and the lock files that say so.

use crate::sandbox::{Sandbox, outline, unchecked};

fn requiring(constraint: &str) -> String {
    format!("terraform {{\nrequired_providers {{\naws = {{ version = \"{constraint}\" }}\n}}\n}}\n")
}

fn lock(version: &str) -> String {
    format!("provider \"registry.terraform.io/hashicorp/aws\" {{\n  version = \"{version}\"\n}}\n")
}

fn ignoring(paths: &str) -> String {
    format!("resource \"aws_instance\" \"a\" {{\nlifecycle {{\nignore_changes = {paths}\n}}\n}}\n")
}

/// The findings, and how many paths are unchecked for their major.
fn verdicts(files: &[(&str, &str)]) -> (Vec<String>, usize) {
    let report = Sandbox::with(files).check(&[]);
    let reasons = unchecked(&report);
    let doubted = reasons.iter().filter(|why| why.contains("another major"));
    (outline(&report), doubted.count())
}

#[test]
fn a_table_of_another_major_neither_refuses_nor_passes_a_path() {
    let main = ignoring("[amii, arn, tags.Name, ami[0], ebs_block_device[0].iops, ami]");
    for constraint in [
        "~> 3.0",
        "~> 3",
        ">= 3, < 4",
        "= 3.117.0",
        "2.70.0",
        "< 4",
        ">= 3.0, != 3.5.0, < 4.0",
        "~> 7.0",
        ">= 7",
    ] {
        let files = [("main.tf", &*main), ("v.tf", &requiring(constraint))];
        assert_eq!(verdicts(&files), (vec![], 6), "{constraint}");
    }
    let locked = [
        ("main.tf", &*main),
        ("v.tf", &requiring(">= 3")),
        (".terraform.lock.hcl", &lock("3.76.0")),
    ];
    assert_eq!(verdicts(&locked), (vec![], 6));
}

#[test]
fn a_table_of_a_major_that_the_constraint_reaches_counts() {
    for constraint in ["~> 5.0", "5.1.0", ">= 4, < 5.50", ">= 3", ">= 6.99"] {
        let main = ignoring("[amii]");
        let (findings, doubted) = verdicts(&[("main.tf", &main), ("v.tf", &requiring(constraint))]);
        assert_eq!((findings.len(), doubted), (1, 0), "{constraint}");
    }
}

#[test]
fn what_needs_no_table_is_judged_in_any_major() {
    let old = requiring("~> 3.0");
    let of = |paths| verdicts(&[("main.tf", &ignoring(paths)), ("v.tf", &old)]);
    assert_eq!(of("all"), (vec![], 0));
    assert_eq!(of("[tags[*]]").0, ["main.tf:3 error malformed-path"]);
}

#[test]
fn a_lock_file_counts_only_in_its_own_folder_and_within_the_constraint() {
    let (main, required) = (ignoring("[cpu_core_count]"), requiring("~> 5.0"));
    for place in [".terraform.lock.hcl", "old/.terraform.lock.hcl"] {
        let files = [
            ("old/main.tf", &*main),
            ("old/v.tf", &required),
            (place, &lock("6.46.0")),
        ];
        assert_eq!(verdicts(&files).0, ["old/main.tf:3 info unset-ignore"]);
    }
    let above = [
        ("new/main.tf", &*ignoring("[amii]")),
        (".terraform.lock.hcl", &lock("3.76.0")),
    ];
    assert_eq!(verdicts(&above).0, ["new/main.tf:3 error unknown-property"]);
}

#[test]
fn facts_of_another_major_claim_only_what_carries_over() {
    let main = r#"
        resource "aws_db_instance" "renamed" { identifier = "a1" }
        resource "aws_db_instance" "sized" { instance_class = "e1" }
        resource "aws_db_instance" "tagged" { tags = { team = "b1" } }
        resource "aws_sqs_queue" "renamed" { name = "c1" }
        resource "aws_iam_role" "described" { description = "d1" }
    "#;
    let actions = |constraint| {
        let sandbox = Sandbox::committed(&[("main.tf", main), ("v.tf", &requiring(constraint))]);
        sandbox.replace("main.tf", "1", "2");
        let mut steps = sandbox.steps(&[]);
        steps.sort_by_key(|step| step.rsplit(' ').next().map(str::to_owned));
        let action = |step: &String| step.split(' ').nth(1).unwrap().to_owned();
        steps.iter().map(action).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(actions("~> 5.0"), "update update update update replace");
    assert_eq!(actions("~> 4.0"), "replace update update update replace");
    assert_eq!(actions("~> 3.0"), "replace unknown update update replace");
    assert_eq!(actions("~> 7.0"), "update update update update unknown");
}
