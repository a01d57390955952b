//! Writing and using a baseline.

use crate::support::{Output, Sandbox};
use crate::{instance, vpc};

const WRITE: [&str; 3] = ["check", "--write-baseline", "base.json"];
const USE: [&str; 2] = ["--baseline", "base.json"];

#[test]
fn a_baseline_survives_moves_and_reformatting_and_hides_nothing_new() {
    let sandbox = Sandbox::with(&[("app/index.ts", &instance("old", "\"amii\""))]);
    assert_eq!(sandbox.run(&WRITE).code, 0);
    let moved =
        "new aws.ec2.Instance(\n  'old',\n  { ami: 'a' },\n  { ignoreChanges: ['amii'] },\n);\n";
    sandbox.write("app/index.ts", instance("new", "\"amii\"") + moved);
    assert_eq!(
        sandbox.findings(&USE),
        ["app/index.ts:1 error unknown-property"]
    );
    sandbox.write("app/index.ts", moved.repeat(2));
    assert_eq!(sandbox.findings(&USE).len(), 1);
    sandbox.write("app/index.ts", moved);
    sandbox.write("pulint.toml", "baseline = \"base.json\"");
    let inside = Output::of(
        sandbox
            .pulint()
            .current_dir(sandbox.path("app"))
            .arg("check"),
    );
    assert!(
        inside.code == 0 && inside.stdout.contains("1 suppressed"),
        "{}",
        inside.stdout
    );
    assert_eq!(sandbox.findings(&["--no-baseline"]).len(), 1);
}

#[test]
fn a_shared_string_stays_accepted_when_another_resource_comes_first() {
    let shared = "const paths = [\"amii\"];\n";
    let sandbox = Sandbox::with(&[(
        "index.ts",
        &(shared.to_owned() + &instance("b", "...paths")),
    )]);
    sandbox.run(&WRITE);
    sandbox.write(
        "index.ts",
        shared.to_owned()
            + &instance("a", "...paths")
            + &instance("b", "...paths")
            + &instance("c", "...paths"),
    );
    assert!(sandbox.findings(&USE).is_empty());
}

#[test]
fn writing_again_replaces_only_what_was_checked() {
    let sandbox = Sandbox::with(&[
        ("a/index.ts", &instance("a", "\"amii\"")),
        ("b/index.ts", &instance("b", "\"amii\"")),
    ]);
    sandbox.run(&WRITE);
    sandbox.write("a/index.ts", "");
    sandbox.run(&[&WRITE[..], &["a"]].concat());
    assert!(
        !sandbox.read("base.json").contains("a/index.ts")
            && sandbox.read("base.json").contains("b/index.ts")
    );
}

#[test]
fn an_accepted_edit_does_not_accept_the_next() {
    let sandbox = Sandbox::committed(&[("index.ts", &vpc("\"10.0.0.0/16\""))]);
    sandbox.write("index.ts", vpc("\"10.1.0.0/16\""));
    sandbox.run(&WRITE);
    assert!(sandbox.findings(&USE).is_empty());
    sandbox.commit();
    sandbox.write("index.ts", vpc("\"10.2.0.0/16\""));
    assert_eq!(sandbox.findings(&USE).len(), 1);
}

#[test]
fn version_1_is_read() {
    let stored = r#"{"version": 1, "findings": [{"file": "index.ts", "rule": "unknown-property", "subject": "amii",
        "resource": {"type": "aws:ec2/instance:Instance", "name": "a"}}]}"#;
    assert!(
        Sandbox::with(&[
            ("index.ts", &instance("a", "\"amii\"")),
            ("base.json", stored)
        ])
        .findings(&USE)
        .is_empty()
    );
}

#[test]
fn a_file_that_is_no_baseline_is_refused_and_not_overwritten() {
    let sandbox = Sandbox::with(&[]);
    sandbox
        .run(&["check", "--baseline", "base.json"])
        .assert_refused("does not exist");
    for (text, cause) in [
        ("{\"version\": 9}", "of version 9"),
        ("{\"version\": 1, \"fin", "not a pulint baseline"),
    ] {
        sandbox.write("base.json", text);
        sandbox
            .run(&["check", "--baseline", "base.json"])
            .assert_refused(cause);
        sandbox.run(&WRITE).assert_refused(cause);
        assert_eq!(sandbox.read("base.json"), text);
    }
}
