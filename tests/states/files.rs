//! Files that are no state, and states whose root or stack is in doubt.

use serde_json::json;

use crate::support::Sandbox;
use crate::{NONE, STATE, block, state, steps, steps_with};

const PET: &str = "variable \"p\" {}\nresource \"random_pet\" \"a\" {\nprefix = var.p\n}\n";

fn pet_state() -> String {
    let stored = json!({"prefix": "prod", "length": 2, "separator": "-"});
    state(&[block("random_pet.a", stored)])
}

fn plan(sandbox: &Sandbox) -> crate::support::Output {
    sandbox.run(&["plan", STATE[0], STATE[1]])
}

#[test]
fn a_file_that_cannot_serve_is_refused_with_its_cause() {
    for (text, cause) in [
        (r#"{"version": 3, "modules": []}"#, "of version 3"),
        (r#"{"version": 3, "backend": {}}"#, "state pull"),
        (r#"{"encrypted_data": "a"}"#, "encrypted"),
        (
            r#"{"version": 4, "resources": [{"mode": 1}]}"#,
            "not a valid",
        ),
        (r#"{"version": 4, "resources": ["#, "truncated"),
        (r#"{"format_version": "2.0"}"#, "format"),
        ("PK\u{3}\u{4}", "saved plan"),
    ] {
        plan(&Sandbox::with(&[("main.tf", PET), ("state.json", text)])).assert_refused(cause);
    }
}

#[test]
fn a_root_with_several_stacks_needs_one_named() {
    let sandbox = Sandbox::with(&[
        ("main.tf", PET),
        ("envs/dev.tfvars", "p = \"dev\"\n"),
        ("envs/prod.tfvars", "p = \"prod\"\n"),
        ("state.json", &pet_state()),
    ]);
    plan(&sandbox).assert_refused("choose with --stack");
    assert_eq!(steps_with(&sandbox, &["--stack", "prod"]), NONE);
    assert_eq!(
        steps_with(&sandbox, &["--var-file", "envs/dev.tfvars"]),
        ["replace random_pet.a"]
    );
}

#[test]
fn the_root_is_the_one_that_has_the_blocks_unless_several_do() {
    let sandbox = Sandbox::with(&[
        ("a/main.tf", PET),
        ("a/terraform.tfvars", "p = \"next\"\n"),
        ("b/main.tf", "resource \"random_pet\" \"b\" {}\n"),
        ("state.json", &pet_state()),
    ]);
    assert_eq!(steps(&sandbox), ["replace random_pet.a"]);
    sandbox.write("b/main.tf", PET);
    plan(&sandbox).assert_refused("name its folder");
    assert_eq!(steps_with(&sandbox, &["a"]), ["replace random_pet.a"]);
}

#[test]
fn a_state_without_a_root_is_refused() {
    plan(&Sandbox::with(&[("state.json", &pet_state())])).assert_refused("no Terraform root");
}
