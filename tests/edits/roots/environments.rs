//! Variable files and workspaces as stacks.

use super::{QUEUE, assert_lists, steps, steps_of};
use crate::{NONE, edited};

const RENAME: &str = "name = \"«a→b»\"\n";
const KEEP: &str = "name = \"k\"\n";

#[test]
fn each_variable_file_is_a_stack_wherever_it_lies() {
    let files = [
        ("r/main.tf", QUEUE),
        ("envs/dev.tfvars", KEEP),
        ("envs/prod.tfvars.json", "{\"name\": \"«a→b»\"}"),
    ];
    assert_eq!(
        steps(&files),
        ["r/../envs/prod.tfvars.json replace aws_sqs_queue.q"]
    );
    assert_eq!(steps_of(&edited(&files), &["--stack", "dev"]), NONE);
}

#[test]
fn a_default_that_every_environment_overrides_is_no_edit() {
    let main = QUEUE.replace("{}", "{\ndefault = \"«a→b»\"\n}");
    let files = [("main.tf", &*main), ("a.tfvars", KEEP), ("b.tfvars", KEEP)];
    assert_eq!(steps(&files), NONE);
}

#[test]
fn later_files_win() {
    let weakest_first = [
        "r/terraform.tfvars",
        "r/.hidden.auto.tfvars",
        "r/a.auto.tfvars",
        "r/prod.tfvars",
    ];
    for pair in weakest_first.windows(2) {
        let with =
            |weak, strong| steps(&[("r/main.tf", QUEUE), (pair[0], weak), (pair[1], strong)]);
        assert_eq!(with(RENAME, KEEP), NONE, "{pair:?}");
        assert_eq!(with(KEEP, RENAME).len(), 1, "{pair:?}");
    }
}

#[test]
fn the_flag_and_the_table_overrule_the_guess() {
    let sandbox = edited(&[
        ("r/main.tf", QUEUE),
        ("r/one.tfvars", RENAME),
        ("r/two.tfvars", KEEP),
    ]);
    let given = |first, second| steps_of(&sandbox, &["--var-file", first, "--var-file", second]);
    assert_eq!(given("r/one.tfvars", "r/two.tfvars"), NONE);
    assert_eq!(given("r/two.tfvars", "r/one.tfvars").len(), 1);

    let table = "[[stacks]]\nname = \"live\"\nroot = \"r\"\nvar-files = [\"r/two.tfvars\", \"r/one.tfvars\"]\n";
    sandbox.write("pulint.toml", table);
    assert_eq!(steps_of(&sandbox, &[]), ["r/live replace aws_sqs_queue.q"]);
    sandbox.replace("pulint.toml", "root = \"r\"", "root = \"s\"");
    sandbox.run(&["plan"]).assert_refused("no Terraform files");
}

#[test]
fn the_keys_of_a_map_that_the_workspace_indexes_are_stacks() {
    let main = "locals {\nnames = { dev = \"d\", prod = \"«a→b»\" }\n}\n\
        resource \"aws_sqs_queue\" \"q\" {\nname = local.names[terraform.workspace]\n}\n";
    assert_eq!(
        steps(&[("r/main.tf", main)]),
        ["r/prod replace aws_sqs_queue.q"]
    );
}

#[test]
fn an_edited_file_that_fits_no_root_is_listed() {
    let sandbox = edited(&[("r/main.tf", QUEUE), ("x.tfvars", "other = «1→2»\n")]);
    assert_lists(&sandbox, "variable file");
}

#[test]
fn a_root_moves_with_its_backend() {
    let main = format!("terraform {{\nbackend \"s3\" {{\nkey = \"k\"\n}}\n}}\n{QUEUE}");
    let sandbox = edited(&[("old/main.tf", &main), ("old/prod.tfvars", RENAME)]);
    sandbox.git(&["mv", "old", "new"]);
    assert_eq!(
        steps_of(&sandbox, &[]),
        ["new/prod.tfvars replace aws_sqs_queue.q"]
    );
}

#[test]
fn the_value_of_a_sensitive_variable_is_not_shown() {
    let main = QUEUE.replace("{}", "{\nsensitive = true\n}");
    for (file, text) in [
        ("prod.tfvars", "name = \"«hunter2→hunter3»\"\n"),
        ("prod.tfvars.json", "{\"name\": \"«hunter2→hunter3»\"}"),
    ] {
        let sandbox = edited(&[("main.tf", &main), (file, text)]);
        for command in [["check", "--show-unchecked"], ["plan", "--all"]] {
            let printed = sandbox.run(&command).stdout;
            assert!(
                printed.contains("aws_sqs_queue.q") && !printed.contains("hunter"),
                "{printed}"
            );
        }
    }
}
