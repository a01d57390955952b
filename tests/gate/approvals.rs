use crate::support::Sandbox;
use crate::{DATABASE, approve_all, assert_has, billing};

fn replaced() -> Sandbox {
    let sandbox = billing(DATABASE);
    sandbox.replace("index.ts", "\"app\"", "\"invoices\"");
    sandbox
}

fn codes(sandbox: &Sandbox, flags: &[&str]) -> [i32; 2] {
    ["plan", "check"].map(|command| sandbox.run(&[&[command], flags].concat()).code)
}

fn id_of(sandbox: &Sandbox, stack: usize) -> String {
    let plan = sandbox.run(&["plan", "--format", "json"]).json();
    plan["stacks"][stack]["steps"][0]["id"]
        .as_str()
        .unwrap()
        .to_owned()
}

#[test]
fn an_approved_step_passes_and_stays_in_the_plan() {
    let sandbox = replaced();
    let help = sandbox.check(&[])["findings"][0]["help"]
        .as_str()
        .unwrap()
        .to_owned();
    let ids = approve_all(&sandbox, &[]);
    assert_has(&help, &format!("pulint approve {}", ids.join(" ")));
    assert!(!help.contains("replaceOnChanges"));
    assert_eq!(codes(&sandbox, &[]), [0, 0]);
    assert_has(&sandbox.run(&["plan"]).stdout, "approved: OPS-412");
    assert_eq!(sandbox.check(&[])["suppressed"][0]["by"], "approval");
    let file = sandbox.read(&format!(".pulint/approved/{}.toml", ids[0]));
    assert!(file.starts_with("version = 1\nstack = \"billing/dev\"\nsteps = [\"replace invoices\"]\nreason = \"OPS-412\"\n"), "{file}");
}

#[test]
fn each_stack_needs_its_own() {
    let sandbox = replaced();
    assert_eq!(
        sandbox
            .run(&["approve", &id_of(&sandbox, 0), "--reason", "dev"])
            .code,
        0
    );
    assert_eq!(codes(&sandbox, &[]), [1, 1]);
    assert_eq!(codes(&sandbox, &["--stack", "dev"]), [0, 0]);
}

#[test]
fn another_value_or_casualty_blocks_again_and_a_moved_line_does_not() {
    let sandbox = replaced();
    approve_all(&sandbox, &[]);
    sandbox.replace(
        "index.ts",
        "const db",
        "// moved down\nnew aws.sqs.Queue(\"new\");\nconst db",
    );
    assert_eq!(codes(&sandbox, &[]), [0, 0]);
    sandbox.replace("index.ts", "dbName: \"invoices\"", "dbName: \"other\"");
    assert_eq!(codes(&sandbox, &[]), [1, 1]);

    let key = "const key = new aws.kms.Key(\"key\", { keyUsage: \"ENCRYPT_DECRYPT\" });\n";
    let sandbox = billing(key);
    sandbox.git(&["checkout", "-qb", "edit"]);
    sandbox.replace("index.ts", "ENCRYPT_DECRYPT", "SIGN_VERIFY");
    approve_all(&sandbox, &[]);
    sandbox.commit();
    assert_eq!(codes(&sandbox, &["--base", "main"]), [0, 0]);
    sandbox.git(&["checkout", "-q", "main"]);
    let user =
        "\n\n\n\nnew aws.rds.Instance(\"db\", { kmsKeyId: key.arn, instanceClass: \"a\" });\n";
    sandbox.write("index.ts", sandbox.read("index.ts") + user);
    sandbox.commit();
    sandbox.git(&["checkout", "edit", "--", ".pulint"]);
    sandbox.replace("index.ts", "ENCRYPT_DECRYPT", "SIGN_VERIFY");
    assert_eq!(codes(&sandbox, &[]), [1, 1]);
}

#[test]
fn merging_spends_it_and_the_next_approval_removes_it() {
    let sandbox = replaced();
    sandbox.git(&["checkout", "-qb", "edit"]);
    let first = approve_all(&sandbox, &[]);
    let file = sandbox.path(&format!(".pulint/approved/{}.toml", first[0]));
    sandbox.commit();
    sandbox.replace("index.ts", "dbName: \"invoices\"", "dbName: \"app\"");
    approve_all(&sandbox, &[]);
    assert!(file.exists(), "the branch is not merged yet");
    sandbox.commit();
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.git(&["merge", "-q", "edit"]);

    sandbox.replace("index.ts", "\"app\"", "\"invoices\"");
    assert_eq!(codes(&sandbox, &[]), [1, 1]);
    assert_eq!(approve_all(&sandbox, &[]), first);
    assert!(!file.exists());
    assert_eq!(codes(&sandbox, &[]), [0, 0]);
}

#[test]
fn a_failure_and_an_unknown_id_are_refused() {
    let sandbox = replaced();
    let output = sandbox.run(&["approve", &id_of(&sandbox, 0), "nothing", "--reason", "x"]);
    assert_eq!(output.code, 2);
    assert_has(
        &output.stderr,
        &format!(
            "  {}  billing/prod: replace invoices",
            &id_of(&sandbox, 1)[..4]
        ),
    );
    sandbox
        .run(&["approve", &id_of(&sandbox, 0), "--reason", "..."])
        .assert_refused("say in words");
    assert!(!sandbox.path(".pulint").exists());

    let sandbox = billing(&DATABASE.replace(" });", " }, { protect: true });"));
    sandbox.replace("index.ts", "\"app\"", "\"invoices\"");
    assert!(!sandbox.run(&["plan"]).stdout.contains("approve"));
    sandbox
        .run(&["approve", &id_of(&sandbox, 0), "--reason", "x"])
        .assert_refused("cannot be approved");
}

#[test]
fn every_kind_of_harm_can_be_approved() {
    let protected = DATABASE.replace(" });", " }, { protect: true });");
    let many = "for (const name of [\"a\", \"b\", \"c\"]) new aws.s3.Bucket(name);\n";
    for (program, old, new) in [
        (DATABASE, "\"invoices\"", "\"bills\""),
        (DATABASE, DATABASE, ""),
        (&protected, "true", "false"),
        (many, "\"a\", \"b\", ", ""),
    ] {
        let sandbox = billing(program);
        sandbox.replace("index.ts", old, new);
        assert_eq!(approve_all(&sandbox, &[]).len(), 2, "{old}");
        assert_eq!(codes(&sandbox, &[]), [0, 0], "{old}");
    }
}

#[test]
fn a_staged_check_reads_only_a_staged_approval() {
    let sandbox = replaced();
    sandbox.git(&["add", "-A"]);
    approve_all(&sandbox, &[]);
    assert_eq!(codes(&sandbox, &["--staged"]), [1, 1]);
    sandbox.git(&["add", "-A"]);
    assert_eq!(codes(&sandbox, &["--staged"]), [0, 0]);
}

#[test]
fn it_works_against_a_folder() {
    let root = "resource \"aws_s3_bucket\" \"logs\" {\n  bucket = \"a\"\n}\n";
    let sandbox = Sandbox::with(&[
        ("old/main.tf", root),
        ("new/main.tf", &root.replace("\"a\"", "\"b\"")),
    ]);
    let flags = ["new", "--base-dir", "old"];
    approve_all(&sandbox, &flags);
    assert_eq!(codes(&sandbox, &flags), [0, 0]);
}

#[test]
fn a_file_that_would_not_count_is_named() {
    let sandbox = replaced();
    sandbox.write(".gitignore", ".pulint\n");
    sandbox
        .run(&["approve", &id_of(&sandbox, 0), "--reason", "x"])
        .assert_refused("git ignores .pulint/approved/");
    sandbox.write(".gitignore", "");
    sandbox.write(".pulint/approved/a.toml", "version = 2\n");
    sandbox
        .run(&["plan"])
        .assert_refused("a.toml: it is of version 2");
}

/// Users commit these files, so an edit keeps its ID from release to release.
#[test]
fn a_stored_approval_still_counts() {
    let sandbox = replaced();
    sandbox.write(".pulint/approved/a.toml", include_str!("approval-1.toml"));
    assert_eq!(codes(&sandbox, &["--stack", "prod"]), [0, 0]);
}
