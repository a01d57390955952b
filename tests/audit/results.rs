//! The results file: resuming and merging.

use crate::{audit, program, rows, two_repositories};

#[test]
fn a_run_that_was_cut_anywhere_resumes_to_the_same_report() {
    let sandbox = two_repositories();
    let args = ["repos", "--results", "r.jsonl", "-j", "1"];
    let whole = audit(&sandbox, &args);
    let text = sandbox.read("r.jsonl");
    assert_eq!(text.lines().count(), 3);
    for length in [0, 4, 30, text.len() / 2, text.len() - 20, text.len() - 1] {
        sandbox.write("r.jsonl", &text.as_bytes()[..length]);
        assert_eq!(audit(&sandbox, &args), whole);
        assert_eq!(audit(&sandbox, &["--merge", "r.jsonl"]), whole);
    }
}

#[test]
fn only_failed_rows_and_those_of_other_flags_are_checked_again() {
    let sandbox = two_repositories();
    sandbox.write("repos/good/pulint.toml", "[");
    let args = ["repos", "--results", "r.jsonl"];
    assert_eq!(audit(&sandbox, &args)["summary"]["failed"], 1);
    sandbox.write_all(&[
        ("repos/good/pulint.toml", ""),
        ("repos/bad/index.ts", &program("\"ami\"")),
    ]);
    assert_eq!(
        rows(&audit(&sandbox, &args)),
        ["repos/bad: 1", "repos/good: 0"]
    );
    let other = [&args[..], &["--ignore", "unset-ignore"]].concat();
    assert_eq!(
        rows(&audit(&sandbox, &other)),
        ["repos/bad: 0", "repos/good: 0"]
    );
}

#[test]
fn the_results_of_several_machines_merge_without_their_repositories() {
    let sandbox = two_repositories();
    let whole = audit(&sandbox, &["repos"]);
    audit(&sandbox, &["repos/good", "--results", "a"]);
    audit(&sandbox, &["repos/bad", "--results", "b"]);
    audit(
        &sandbox,
        &["repos/bad", "--results", "c", "--select", "unset-ignore"],
    );
    std::fs::remove_dir_all(sandbox.path("repos")).unwrap();
    assert_eq!(audit(&sandbox, &["--merge", "a", "b", "a"]), whole);
    assert_eq!(sandbox.run(&["audit", "--merge", "a", "b"]).code, 1);
    assert!(
        sandbox
            .run(&["audit", "--merge", "a", "c"])
            .stderr
            .contains("made in different ways")
    );
}

#[test]
fn what_a_killed_run_never_reached_does_not_look_clean() {
    let sandbox = two_repositories();
    audit(&sandbox, &["repos", "--results", "r", "-j", "1"]);
    let text = sandbox.read("r");
    sandbox.write("r", &text[..text.len() - 20]);
    let expected = [
        "repos/bad: 1",
        "repos/good: the audit stopped before it was checked",
    ];
    assert_eq!(rows(&audit(&sandbox, &["--merge", "r"])), expected);
}

#[test]
fn a_file_of_another_kind_or_version_is_left_alone() {
    let sandbox = two_repositories();
    for (text, cause) in [
        ("my notes", "r:1: it is not a line"),
        ("{\"version\":2}\n", "it is of version 2"),
    ] {
        sandbox.write("r", text);
        sandbox
            .run(&["audit", "repos", "--results", "r"])
            .assert_refused(cause);
        assert_eq!(sandbox.read("r"), text);
    }
    let held = std::fs::File::create(sandbox.path("held")).unwrap();
    sandbox
        .run(&["audit", "--merge", "held"])
        .assert_refused("holds no results");
    held.lock().unwrap();
    sandbox
        .run(&["audit", "repos", "--results", "held"])
        .assert_refused("another audit");
}
