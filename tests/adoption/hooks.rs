//! `.ci/adoption` runs the hook under pre-commit and prek themselves.

use crate::support::{Output, Sandbox};
use crate::{instance, vpc};

fn repository() -> Sandbox {
    let program = format!(
        "import {{ range }} from \"./my range\";\n{}{}",
        vpc("range"),
        instance("old", "\"amii\"")
    );
    Sandbox::committed(&[
        ("index.ts", &program),
        ("my range.ts", "export const range = \"10.0.0.0/16\";\n"),
    ])
}

#[test]
fn a_named_file_brings_its_edits_and_not_the_findings_of_its_importers() {
    let sandbox = repository();
    let clean = sandbox.run(&["check", "--quiet", "my range.ts"]);
    assert_eq!(
        (clean.code, clean.stdout.as_str(), clean.stderr.as_str()),
        (0, "", "")
    );
    sandbox.replace("my range.ts", "10.0", "10.1");
    assert_eq!(
        sandbox.findings(&["my range.ts"]),
        ["index.ts:3 warning replacing-edit"]
    );
}

#[test]
fn quiet_does_not_hide_what_is_unchecked() {
    let sandbox =
        Sandbox::committed(&[("a.ts", "new Widget(\"w\", {}, { ignoreChanges: [\"a\"] });")]);
    assert!(
        sandbox
            .run(&["check", "--quiet", "a.ts"])
            .stdout
            .contains("Not checked: 1 place")
    );
}

#[test]
fn the_pushed_range_is_the_base_unless_a_flag_names_another() {
    let sandbox = repository();
    sandbox.replace("my range.ts", "10.0", "10.1");
    sandbox.commit();
    let code = |flags: &[&str]| {
        Output::of(
            sandbox
                .pulint()
                .env("PRE_COMMIT_FROM_REF", "HEAD~1")
                .args(["check", "my range.ts"])
                .args(flags),
        )
        .code
    };
    assert_eq!((code(&[]), code(&["--base", "HEAD"])), (1, 0));
}

#[cfg(unix)]
#[test]
fn the_documented_plain_hook_judges_what_is_staged() {
    use std::os::unix::fs::PermissionsExt;
    let sandbox = repository();
    let hook = crate::documented(include_str!("../../docs/hooks-and-ci.md"), "sh hook");
    assert_eq!(hook, include_str!("../../src/cli/init/pre-commit"));
    sandbox.write(
        ".git/hooks/pre-commit",
        hook.replace("pulint", env!("CARGO_BIN_EXE_pulint")),
    );
    std::fs::set_permissions(
        sandbox.path(".git/hooks/pre-commit"),
        std::fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    let commit = |flag: &str| Output::of(sandbox.command("git").args(["commit", flag, "change"]));
    sandbox.write("notes.txt", "a");
    sandbox.git(&["add", "notes.txt"]);
    sandbox.replace("my range.ts", "10.0", "10.1");
    assert_eq!(commit("-qm").code, 0);
    let blocked = commit("-qam");
    assert!(
        blocked.code != 0 && blocked.stderr.contains("replacing-edit"),
        "{}",
        blocked.stderr
    );
}

#[test]
fn the_shipped_hooks_see_a_commit_that_only_removes_files() {
    let hooks = include_str!("../../.pre-commit-hooks.yaml");
    assert_eq!(hooks.matches("\n  always_run: true").count(), 2);
    assert!(!hooks.contains("\n  files:"));
    let sandbox = Sandbox::committed(&[
        ("main.tf", "resource \"aws_s3_bucket\" \"logs\" {}\n"),
        ("old.ts", &instance("old", "\"amii\"")),
    ]);
    let entries: Vec<Vec<&str>> = hooks
        .lines()
        .filter_map(|line| line.strip_prefix("  entry: pulint "))
        .map(|entry| entry.split(' ').collect())
        .collect();
    assert_eq!(entries.len(), 2);
    for entry in &entries {
        assert_eq!(sandbox.run(entry).stdout, "");
    }
    sandbox.git(&["rm", "-q", "main.tf"]);
    for entry in &entries {
        let run = sandbox.run(entry);
        assert!(
            run.code == 1
                && run.stdout.contains("deleted-resource")
                && !run.stdout.contains("old.ts"),
            "{}",
            run.stdout
        );
    }
}
