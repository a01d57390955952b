//! `--base`, `--since`, and the list of data without protection.

use serde_json::Value;

use crate::audit;
use crate::support::{Output, Sandbox};

fn bucket(label: &str, body: &str) -> String {
    format!("resource \"aws_s3_bucket\" \"{label}\" {{\n{body}\n}}\n")
}

fn commit_on(sandbox: &Sandbox, date: &str) {
    sandbox.git(&["add", "-A"]);
    let mut git = sandbox.command("git");
    git.args(["commit", "-qm", "edit"])
        .env("GIT_COMMITTER_DATE", format!("{date}T12:00:00Z"));
    assert_eq!(Output::of(&mut git).code, 0);
}

/// `logs` is deleted after the tag `deployed`.
fn repository() -> Sandbox {
    let sandbox = Sandbox::with(&[(
        "main.tf",
        &(bucket("logs", "") + &bucket("data", "bucket = \"a\"")),
    )]);
    sandbox.git(&["init", "-q", "-b", "main"]);
    commit_on(&sandbox, "2024-01-10");
    sandbox.git(&["tag", "deployed"]);
    sandbox.git(&["branch", "release"]);
    sandbox.write("main.tf", bucket("data", "bucket = \"a\""));
    commit_on(&sandbox, "2024-03-10");
    sandbox
}

fn steps(report: &Value) -> Vec<String> {
    let steps = report["repositories"][0]["steps"]
        .as_array()
        .unwrap()
        .iter();
    steps
        .map(|step| format!("{} {}", step["action"], step["name"]).replace('"', ""))
        .collect()
}

#[test]
fn edits_are_planned_in_a_checkout_and_in_a_clone() {
    let sandbox = repository();
    let url = format!("file://{}", sandbox.root.display());
    for input in [".", &url] {
        for flags in [
            ["--base", "deployed"],
            ["--base", "release"],
            ["--since", "2024-02-01"],
        ] {
            let report = audit(&sandbox, &[&[input], &flags[..]].concat());
            assert_eq!(
                steps(&report),
                ["delete aws_s3_bucket.logs"],
                "{input} {flags:?}"
            );
        }
    }
    assert!(steps(&audit(&sandbox, &[".", "--since", "2 weeks ago"])).is_empty());
    let output = sandbox.run(&["audit", ".", "--base", "deployed"]);
    assert_eq!(output.code, 1);
    assert!(
        output
            .stdout
            .contains("0 fail, 0 replace, 1 delete, 0 unknown; 1 with data lost"),
        "{}",
        output.stdout
    );
    sandbox
        .run(&["audit", ".", "--since", "lately"])
        .assert_refused("give a date");
}

#[test]
fn the_work_tree_counts_and_nothing_that_the_repository_configures_runs() {
    let sandbox = repository();
    sandbox.write(".gitattributes", "*.txt filter=own diff=own\n");
    sandbox.write("notes.txt", "a");
    sandbox.commit();
    let mark = sandbox.path("ran");
    let script = format!("touch {}", mark.display());
    for key in [
        "filter.own.clean",
        "filter.own.smudge",
        "diff.own.textconv",
        "core.fsmonitor",
        "core.pager",
        "core.sshCommand",
    ] {
        sandbox.git(&["config", key, &script]);
    }
    sandbox.write("notes.txt", "b");
    sandbox.replace("main.tf", "\"a\"", "\"b\"");
    sandbox.write("new.tf", bucket("logs", ""));
    assert_eq!(
        steps(&audit(&sandbox, &[".", "--base", "deployed"])),
        ["replace aws_s3_bucket.data"]
    );
    assert!(!mark.exists());
    sandbox.git(&["status"]);
    assert!(mark.exists(), "git itself would have run it");
}

#[test]
fn a_repository_that_lacks_the_base_says_so_in_every_format() {
    let sandbox = repository();
    for (flags, cause) in [
        (["--base", "nowhere"], "the base `nowhere` does not exist"),
        (["--since", "2020-01-01"], "no commit as old as 2020-01-01"),
    ] {
        for format in ["table", "json", "csv", "sarif", "html"] {
            let output = sandbox.run(&[&["audit", ".", "--format", format], &flags[..]].concat());
            assert!(
                output.code == 2 && output.stdout.contains(cause),
                "{format}: {}",
                output.stdout
            );
        }
    }
    let other = Sandbox::with(&[
        ("main.tf", ""),
        (
            ".git",
            &format!("gitdir: {}/.git\n", sandbox.root.display()),
        ),
    ]);
    let row = &audit(&other, &[".", "--base", "deployed"])["repositories"][0];
    assert_eq!(row["no_base"], "its .git leads to another repository");
}

#[test]
fn data_without_protection_is_a_table_and_no_finding() {
    let root = bucket("open", "")
        + &bucket("kept", "lifecycle {\nprevent_destroy = true\n}")
        + "resource \"aws_db_instance\" \"guarded\" {\ndeletion_protection = true\n}\n"
        + "variable \"on\" {}\nresource \"aws_db_instance\" \"maybe\" {\ndeletion_protection = var.on\n}\n"
        + "resource \"aws_eip\" \"no_data\" {}\n";
    let sandbox = Sandbox::with(&[
        ("main.tf", &root),
        ("app/Pulumi.yaml", "name: app\nruntime: dotnet\n"),
        ("app/Program.fs", ""),
    ]);
    let row = &audit(&sandbox, &["."])["repositories"][0];
    let listed = row["unprotected"]["resources"].as_array().unwrap().iter();
    let listed: Vec<String> = listed
        .map(|entry| format!("{} {}", entry["name"], entry["certain"]))
        .collect();
    assert_eq!(
        listed,
        [
            "\"aws_s3_bucket.open\" true",
            "\"aws_db_instance.maybe\" false"
        ]
    );
    assert_eq!(row["unprotected"]["incomplete_stacks"][0], "app");
    let output = sandbox.run(&["audit", "."]);
    assert!(
        output.code == 0 && output.stdout.contains("Data without protection:"),
        "{}",
        output.stdout
    );
}

#[test]
fn every_spelling_of_a_guard_counts() {
    let root = "resource \"aws_cognito_user_pool\" \"a\" {\ndeletion_protection = \"ACTIVE\"\n}\n\
        resource \"aws_cognito_user_pool\" \"open\" {\ndeletion_protection = \"INACTIVE\"\n}\n\
        resource \"google_bigtable_table\" \"a\" {\ndeletion_protection = \"PROTECTED\"\n}\n\
        resource \"aws_cloudwatch_log_group\" \"a\" {\nskip_destroy = true\n}\n\
        resource \"google_sql_database_instance\" \"a\" {\ndeletion_protection = false\n\
        settings {\ndeletion_protection_enabled = true\n}\n}\n";
    let row = &audit(&Sandbox::with(&[("main.tf", root)]), &["."])["repositories"][0];
    let listed = row["unprotected"]["resources"].as_array().unwrap();
    assert_eq!(listed.len(), 1, "{listed:?}");
    assert_eq!(listed[0]["name"], "aws_cognito_user_pool.open");
}

#[test]
fn an_edit_outside_the_audited_folder_is_unchecked() {
    let sandbox = Sandbox::committed(&[
        ("app/main.tf", "module \"m\" {\nsource = \"../mod\"\n}\n"),
        ("mod/main.tf", &bucket("data", "bucket = \"a\"")),
    ]);
    let flags = [
        "audit",
        "app",
        "--base",
        "HEAD",
        "--fail-on",
        "unchecked",
        "--format",
        "csv",
    ];
    assert_eq!(sandbox.run(&flags).code, 0);
    sandbox.replace("mod/main.tf", "\"a\"", "\"b\"");
    let output = sandbox.run(&flags);
    assert!(
        output.code == 1 && output.stdout.contains("changed outside the audited folder"),
        "{}",
        output.stdout
    );
}

#[test]
fn an_edit_inside_a_submodule_does_not_look_clean() {
    let sandbox = Sandbox::with(&[
        ("main.tf", "module \"m\" {\nsource = \"./m\"\n}\n"),
        ("m/main.tf", &bucket("data", "bucket = \"a\"")),
    ]);
    for folder in ["m", "."] {
        for command in [
            &["init", "-q"][..],
            &["add", "-A"],
            &["commit", "-qm", "start"],
        ] {
            sandbox.git(&[&["-C", folder], command].concat());
        }
    }
    let flags = ["audit", ".", "--base", "HEAD", "--fail-on", "unchecked"];
    assert_eq!(sandbox.run(&flags).code, 0);
    sandbox.replace("m/main.tf", "\"a\"", "\"b\"");
    assert!(sandbox.run(&["plan"]).stdout.contains("DATA LOST"));
    assert_eq!(sandbox.run(&["check", "--staged"]).code, 0);
    assert_eq!(sandbox.run(&flags).code, 1);
    std::fs::remove_file(sandbox.path("m/main.tf")).unwrap();
    assert!(!sandbox.run(&["plan"]).stdout.contains("no change"));
    assert_eq!(sandbox.run(&flags).code, 1);
}

#[test]
fn line_ends_that_git_converts_are_no_edit() {
    let root = bucket("data", "bucket = filemd5(\"u.sh\")");
    let sandbox = Sandbox::committed(&[("main.tf", &root), ("u.sh", "a\nb\n")]);
    sandbox.write("u.sh", "a\r\nb\r\n");
    let planned = || steps(&audit(&sandbox, &[".", "--base", "HEAD"]));
    assert_eq!(planned(), ["replace aws_s3_bucket.data"]);
    sandbox.git(&["config", "core.autocrlf", "true"]);
    assert!(planned().is_empty());
    sandbox.git(&["config", "core.autocrlf", "false"]);
    sandbox.write(".gitattributes", "* text eol=crlf\n");
    assert!(planned().is_empty());
}

#[test]
fn a_merge_keeps_the_row_that_was_planned() {
    let sandbox = repository();
    sandbox.run(&["audit", ".", "--base", "deployed", "--results", "1.jsonl"]);
    sandbox.run(&["audit", ".", "--results", "2.jsonl"]);
    assert_eq!(
        steps(&audit(&sandbox, &["--merge", "1.jsonl", "2.jsonl"])),
        ["delete aws_s3_bucket.logs"]
    );
}
