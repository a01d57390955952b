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

#[test]
fn a_file_that_sets_nothing_is_a_stack_with_the_defaults() {
    let main = QUEUE.replace("{}", "{\ndefault = \"«a→b»\"\n}");
    let files = [
        ("r/main.tf", &*main),
        ("envs/dev.tfvars", KEEP),
        ("envs/prod.tfvars", "# the defaults\n"),
    ];
    assert_eq!(
        steps(&files),
        ["r/../envs/prod.tfvars replace aws_sqs_queue.q"]
    );
}

#[test]
fn an_edit_that_every_guessed_stack_overrides_is_listed() {
    for beneath in ["terraform.tfvars", "shared.tfvars"] {
        let sandbox = edited(&[
            ("main.tf", QUEUE),
            (beneath, RENAME),
            ("staging.tfvars", KEEP),
        ]);
        assert_lists(&sandbox, "overrides an edited value");
    }
}

#[test]
fn a_workspace_without_a_variable_file_is_still_a_stack() {
    let main = "variable \"size\" {}\nlocals {\nnames = { dev = \"d\", prod = \"«a→b»\" }\n}\n\
                resource \"aws_sqs_queue\" \"q\" {\nname = local.names[terraform.workspace]\n}\n";
    let files = [("r/main.tf", main), ("r/dev.tfvars", "size = 1\n")];
    assert_eq!(steps(&files), ["r/prod replace aws_sqs_queue.q"]);
}

#[test]
fn other_files_for_a_listed_stack_are_listed() {
    let config = "[[stacks]]\nroot = \".\"\nname = \"prod\"\nvar-files = [\"«a→b».tfvars\"]\n";
    let files = [
        ("main.tf", QUEUE),
        ("a.tfvars", KEEP),
        ("b.tfvars", KEEP),
        ("pulint.toml", config),
    ];
    assert_lists(&edited(&files), "other variable files");
}

#[test]
fn the_files_of_an_environment_s_folder_are_given_together() {
    let main = QUEUE.replace("{}", "{\ndefault = \"x\"\n}") + "variable \"size\" {}\n";
    let files = [
        ("main.tf", &*main),
        ("envs/dev/main.tfvars", KEEP),
        ("envs/prod/main.tfvars", "«name = \"a\"→»\n"),
        ("envs/prod/sizes.tfvars", "size = 1\n«→name = \"a\"»\n"),
    ];
    assert_eq!(steps(&files), NONE);
}

#[test]
fn a_folder_of_shared_declarations_takes_no_variable_file() {
    let files = [
        ("r/main.tf", QUEUE),
        ("envs/variables.tf", "variable \"name\" {}\n"),
        ("envs/prod/prod.tfvars", RENAME),
    ];
    assert_eq!(
        steps(&files),
        ["r/../envs/prod/prod.tfvars replace aws_sqs_queue.q"]
    );
}

#[test]
fn an_edit_to_where_a_file_of_backend_settings_puts_the_state_is_listed() {
    for file in ["envs/prod.tfbackend", "backend.hcl"] {
        let sandbox = edited(&[("main.tf", QUEUE), (file, "key = \"«a→b»\"\n")]);
        assert_lists(&sandbox, "another `backend`");
    }
}

#[test]
fn the_plan_names_each_stack() {
    let sandbox = edited(&[("r/main.tf", QUEUE), ("r/prod.tfvars", RENAME)]);
    assert!(
        sandbox
            .run(&["plan"])
            .stdout
            .contains("r (Terraform, prod.tfvars)")
    );
}

#[test]
fn an_empty_file_among_those_of_several_roots_is_no_stack() {
    let (a, b) = (
        QUEUE.replace("var.name", "«\"a\"→\"b\"»"),
        QUEUE.replace("name\"", "other\""),
    );
    let files = [
        ("a/main.tf", &*a),
        ("b/main.tf", &b),
        ("envs/a.tfvars", KEEP),
        ("envs/b.tfvars", "other = 1\n"),
        ("envs/c.tfvars", ""),
    ];
    assert_eq!(
        steps(&files),
        ["a/../envs/a.tfvars replace aws_sqs_queue.q"]
    );
}
