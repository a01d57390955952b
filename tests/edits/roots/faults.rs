//! A fault in one root is listed with its place, and the others are planned.

use super::{QUEUE, call, steps_of};
use crate::edited;

/// Gives the report of `check`.
#[track_caller]
fn beside_a_sound_root(files: &[(&str, &str)]) -> String {
    let sound = [
        ("sound/main.tf", QUEUE),
        ("sound/terraform.tfvars", "name = \"«a→b»\"\n"),
    ];
    let sandbox = edited(&[files, &sound].concat());
    let steps = steps_of(&sandbox, &[]);
    assert!(steps.contains(&"sound replace aws_sqs_queue.q".into()));
    let of_faulty: Vec<_> = steps.iter().filter(|step| step.starts_with('r')).collect();
    assert!(
        of_faulty.iter().any(|step| step.ends_with("incomplete")),
        "{steps:?}"
    );
    assert!(
        !of_faulty.iter().any(|step| step.contains("delete")),
        "{steps:?}"
    );
    let output = sandbox.run(&["check", "--format", "concise", "--show-unchecked"]);
    output.stdout + &output.stderr
}

#[track_caller]
fn assert_line(printed: &str, place: &str, words: &str) {
    let is_it = |line: &str| line.contains(place) && line.contains(words);
    assert!(printed.lines().any(is_it), "{printed}");
}

#[test]
fn a_cycle_of_calls() {
    let printed = beside_a_sound_root(&[
        ("r/main.tf", &call("a", "./a", "")),
        ("r/a/main.tf", &call("b", "../b", "")),
        ("r/b/main.tf", &format!("«→{}»", call("a", "../a", ""))),
    ]);
    assert_line(&printed, "r/b/main.tf:2", "itself");
}

#[test]
fn a_missing_folder() {
    let printed = beside_a_sound_root(&[
        ("r/main.tf", &call("m", "./«queue→qeueu»", "name = \"a\"")),
        ("r/queue/main.tf", QUEUE),
    ]);
    assert_line(&printed, "r/main.tf:2", "qeueu");
}

#[test]
fn a_broken_variable_file() {
    let printed = beside_a_sound_root(&[
        ("r/main.tf", QUEUE),
        ("r/prod.tfvars", "\nname = \"a«\"→»\n"),
    ]);
    assert_line(&printed, "r/prod.tfvars:", "could not parse");
}
