//! Runs that cannot be made as asked: status 2 and one line.

use crate::support::Sandbox;
use crate::{CLEAN, last_line};

#[test]
fn a_bad_argument_is_named_in_one_line() {
    let sandbox = Sandbox::committed(&[("index.ts", CLEAN), ("broken.json", "{")]);
    for (args, cause) in [
        ("check nowhere", "nowhere"),
        ("check index.ts nowhere.ts", "nowhere.ts"),
        ("check --formt json", "--format"),
        ("check --format xml", "concise"),
        ("check --fail-on fatal", "warning"),
        ("check --select unset-ignor", "did you mean `unset-ignore`"),
        ("check --ignore nonsense", "nonsense"),
        ("check --pulumi-version new", "`new` is not a version"),
        ("check --base nowhere", "`nowhere` does not exist"),
        ("check --base HEAD --no-base", "--no-base"),
        ("check --base-dir nowhere", "nowhere"),
        ("check --schema nowhere.json", "nowhere.json"),
        ("check --schema broken.json", "broken.json"),
        ("check --state broken.json", "broken.json"),
        ("chek", "check"),
        (
            "explain wildcard-on-lists",
            "did you mean `wildcard-on-list`",
        ),
        ("schema show nonsense", "nonsense"),
        ("schema show aws:s3:Nonsense", "Nonsense"),
        ("schema import nowhere", "nowhere"),
    ] {
        let output = sandbox.run(&args.split(' ').collect::<Vec<_>>());
        assert_eq!(output.stdout, "", "{args}");
        output.assert_refused(cause);
    }
}

#[test]
fn a_base_needs_a_repository() {
    Sandbox::with(&[("index.ts", CLEAN)])
        .run(&["check", "--base", "main"])
        .assert_refused("not a git repository");
}

#[test]
fn no_command_prints_the_usage() {
    let output = Sandbox::with(&[]).run(&[]);
    assert_eq!(output.code, 2);
    assert!(output.stderr.contains("Usage: pulint"), "{}", output.stderr);
}

#[test]
fn an_empty_folder_says_that_no_file_was_checked() {
    let output = Sandbox::with(&[]).run(&["check"]);
    assert_eq!(output.code, 0);
    assert!(last_line(&output).contains("0 files"), "{}", output.stdout);
}
