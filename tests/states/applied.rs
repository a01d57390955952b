//! A root that OpenTofu 1.11.5 applied, with the state that it wrote and what `show -json` printed.

use crate::support::Sandbox;
use crate::{NONE, all_output, steps};

const STATES: [&str; 2] = [
    include_str!("applied.tfstate.json"),
    include_str!("applied.shown.json"),
];

fn edited(old: &str, new: &str) -> [Sandbox; 2] {
    STATES.map(|state| {
        let main = include_str!("applied.tf");
        let sandbox = Sandbox::with(&[("main.tf", main), ("state.json", state)]);
        sandbox.replace("main.tf", old, new);
        sandbox
    })
}

#[track_caller]
fn assert_steps(old: &str, new: &str, expected: &[&str]) {
    for sandbox in edited(old, new) {
        assert_eq!(steps(&sandbox), expected);
    }
}

#[test]
fn nothing_happens_without_an_edit() {
    assert_steps("length  = 12", "length = 12", &NONE);
}

#[test]
fn a_default_that_is_written_out_is_no_edit() {
    assert_steps("special = false", "special = false\nupper = true", &NONE);
}

#[test]
fn a_replacement_reaches_what_refers_to_it() {
    let replaced = [
        "replace null_resource.login",
        "replace random_password.admin",
    ];
    assert_steps("length  = 12", "length = 16", &replaced);
}

#[test]
fn an_argument_that_only_the_state_has_does_not_look_clean() {
    for sandbox in edited("special = false", "") {
        assert!(steps(&sandbox).contains(&"unknown random_password.admin".into()));
    }
}

#[test]
fn instances_pair_by_their_keys() {
    let expected = [
        "create random_pet.host[\"d\"]",
        "delete random_pet.host[\"a.b\"]",
    ];
    assert_steps("\"a.b\"", "\"d\"", &expected);
}

#[test]
fn no_format_shows_a_sensitive_value() {
    let shown: serde_json::Value = serde_json::from_str(STATES[1]).unwrap();
    let resources = shown["values"]["root_module"]["resources"].as_array();
    let password = resources.unwrap().iter().find(|one| one["name"] == "admin");
    let password = password.unwrap()["values"]["result"].as_str().unwrap();
    for (old, new, action) in [
        ("open-sesame", "shut-sesame", "unknown"),
        ("db://", "sql://", "replace"),
    ] {
        for sandbox in edited(old, new) {
            assert_eq!(steps(&sandbox), [format!("{action} null_resource.login")]);
            let printed = all_output(&sandbox);
            for secret in [password, "BXgxkgld46Tj", "open-sesame"] {
                assert!(!printed.contains(secret), "{printed}");
            }
        }
    }
}
