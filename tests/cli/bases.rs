//! What edits are measured against.

use crate::support::{Output, Sandbox, outline};
use crate::{ONE_WARNING, VPC, last_line};

const EDIT: [&str; 1] = ["Pulumi.yaml:7 warning create-only-edit"];

fn edited() -> Sandbox {
    let sandbox = Sandbox::committed(&[("Pulumi.yaml", VPC)]);
    sandbox.replace("Pulumi.yaml", "10.0.", "10.1.");
    sandbox
}

#[test]
fn the_examples_show_the_three_mistakes() {
    let mut command = Sandbox::with(&[]).pulint();
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    let output =
        Output::of(command.args(["check", "examples/after", "--base-dir", "examples/before"]));
    assert_eq!(output.code, 1);
    for rule in [
        "warning[wildcard-on-list]",
        "warning[computed-ignore]",
        "info[unset-ignore]",
        "[create-only-edit]",
    ] {
        assert!(output.stdout.contains(rule), "{rule}\n{}", output.stdout);
    }
    assert!(last_line(&output).contains("edits against examples/before"));
}

#[test]
fn the_default_is_head_and_no_base_turns_it_off() {
    let sandbox = edited();
    assert_eq!(sandbox.findings(&[]), EDIT);
    assert_eq!(sandbox.findings(&["--no-base"]), [""; 0]);
}

#[test]
fn a_base_reaches_past_commits() {
    let sandbox = edited();
    sandbox.commit();
    assert_eq!(sandbox.findings(&[]), [""; 0]);
    assert_eq!(sandbox.findings(&["--base", "HEAD~1"]), EDIT);
}

#[test]
fn the_cli_version_decides_what_a_yaml_edit_does() {
    let sandbox = edited();
    let on = |version| sandbox.findings(&["--pulumi-version", version]);
    assert_eq!(on("3.228.0"), ["Pulumi.yaml:7 error create-only-edit"]);
    assert_eq!(on("3.229.0"), ["Pulumi.yaml:7 warning replacing-edit"]);
}

#[test]
fn without_a_repository_or_a_commit_paths_are_checked_and_the_summary_says_why_edits_are_not() {
    let sandbox = Sandbox::with(&[("index.ts", ONE_WARNING)]);
    let assert_skipped = |why: &str| {
        let output = sandbox.run(&["check"]);
        assert_eq!(output.code, 1);
        assert!(
            last_line(&output).ends_with(&format!("Not checked: edits ({why}).")),
            "{}",
            output.stdout
        );
        assert_eq!(sandbox.check(&[])["summary"]["edits_skipped"], why);
    };
    assert_skipped("not a git repository");
    sandbox.git(&["init", "-q"]);
    assert_skipped("no commit yet");
}

#[test]
fn without_the_git_program_paths_are_still_checked() {
    let sandbox = Sandbox::committed(&[("index.ts", ONE_WARNING)]);
    let report = Output::of(
        sandbox
            .pulint()
            .args(["check", "--format", "json"])
            .env("PATH", &sandbox.root),
    )
    .json();
    assert_eq!(outline(&report), ["index.ts:1 warning computed-ignore"]);
    assert!(
        report["summary"]["edits_skipped"]
            .as_str()
            .unwrap()
            .contains("git"),
        "{report}"
    );
}
