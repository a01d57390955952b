//! The states of a repository in which a hook runs.

use crate::queue;
use crate::support::{Output, Sandbox, unchecked};

const HOOK: [&str; 4] = ["check", "--staged", "--quiet", "--with-removed"];

fn repository() -> Sandbox {
    Sandbox::committed(&[
        ("main.tf", &queue("jobs", "jobs-1")),
        ("mail.tf", &queue("mail", "mail-1")),
        ("notes", "a\n"),
    ])
}

fn pushed(sandbox: &Sandbox, from: &str, to: &str) -> Output {
    let refs = [("PRE_COMMIT_FROM_REF", from), ("PRE_COMMIT_TO_REF", to)];
    Output::of(
        sandbox
            .pulint()
            .envs(refs)
            .args(["check", "--quiet", "--with-removed", "main.tf"]),
    )
}

#[test]
fn a_push_is_checked_up_to_its_own_last_commit() {
    let sandbox = repository();
    sandbox.git(&["checkout", "-qb", "topic"]);
    sandbox.commit();
    sandbox.replace("main.tf", "jobs-1", "jobs-2");
    sandbox.commit();
    assert_eq!(pushed(&sandbox, "main", "topic~1").code, 0);
    sandbox.git(&["checkout", "-q", "main"]);
    assert!(
        pushed(&sandbox, "main", "topic")
            .stdout
            .contains("replacing-edit")
    );
}

#[test]
fn quiet_says_that_git_is_missing_or_refuses_the_repository() {
    let sandbox = repository();
    for (name, value) in [("PATH", ""), ("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")] {
        let run = Output::of(sandbox.pulint().env(name, value).args(["check", "--quiet"]));
        assert!(
            run.stdout.contains("Not checked: edits"),
            "{name}: {}{}",
            run.stdout,
            run.stderr
        );
    }
}

#[test]
fn a_merge_answers_for_its_own_edits_only() {
    let sandbox = repository();
    sandbox.git(&["branch", "topic"]);
    sandbox.replace("main.tf", "jobs-1", "jobs-2");
    sandbox.commit();
    sandbox.git(&["checkout", "-q", "topic"]);
    sandbox.write("notes", "b\n");
    sandbox.commit();
    sandbox.git(&["merge", "-q", "--no-commit", "main"]);
    assert_eq!(sandbox.run(&[&HOOK[..], &["main.tf"]].concat()).code, 0);
    sandbox.replace("mail.tf", "mail-1", "mail-2");
    sandbox.git(&["add", "-A"]);
    assert_eq!(
        sandbox.findings(&["--staged"]),
        ["mail.tf:2 warning replacing-edit"]
    );
}

#[test]
fn a_staged_file_is_checked_though_it_has_left_the_work_tree() {
    let sandbox = repository();
    sandbox.replace("main.tf", "jobs-1", "jobs-2");
    sandbox.write("later", "");
    sandbox.git(&["add", "-A"]);
    for name in ["main.tf", "later"] {
        std::fs::remove_file(sandbox.path(name)).unwrap();
    }
    assert_eq!(
        sandbox.findings(&["--staged", "main.tf", "later"]),
        ["main.tf:2 warning replacing-edit"]
    );
}

#[test]
fn a_moved_submodule_is_listed_though_the_hook_is_not_given_its_name() {
    let library = Sandbox::committed(&[("main.tf", &queue("jobs", "jobs-1"))]);
    let sandbox = Sandbox::committed(&[(
        "main.tf",
        "module \"jobs\" {\n  source = \"./library\"\n}\n",
    )]);
    let git = |args: &[&str]| sandbox.git(&[&["-c", "protocol.file.allow=always"], args].concat());
    git(&[
        "submodule",
        "add",
        "-q",
        library.root.to_str().unwrap(),
        "library",
    ]);
    sandbox.commit();
    sandbox.replace("library/main.tf", "jobs-1", "jobs-2");
    git(&["-C", "library", "commit", "-qam", "rename"]);
    git(&["add", "-A"]);
    assert!(unchecked(&sandbox.check(&["--with-removed"]))[0].contains("submodule"));
}

#[test]
fn the_staged_configuration_counts() {
    let sandbox = repository();
    sandbox.replace("main.tf", "jobs-1", "jobs-2");
    sandbox.git(&["add", "-A"]);
    sandbox.write("pulint.toml", "[rules]\nreplacing-edit = \"off\"\n");
    assert_eq!(sandbox.run(&["check", "--staged"]).code, 1);
    sandbox.git(&["add", "-A"]);
    assert_eq!(sandbox.run(&["check", "--staged"]).code, 0);
}

#[cfg(unix)]
#[test]
fn a_base_that_a_filter_rewrites_is_not_taken_as_it_is_stored() {
    let sandbox = Sandbox::committed(&[(".gitattributes", "*.tf filter=swap\n")]);
    sandbox.git(&["config", "filter.swap.clean", "sed s/jobs-/JOBS-/"]);
    sandbox.git(&["config", "filter.swap.smudge", "sed s/JOBS-/jobs-/"]);
    sandbox.write("main.tf", queue("jobs", "jobs-1"));
    sandbox.commit();
    sandbox.write("main.tf", format!("# Jobs\n{}", queue("jobs", "jobs-1")));
    let report = sandbox.check(&[]);
    assert_eq!(report["findings"].as_array().unwrap().len(), 0);
    assert!(
        unchecked(&report)
            .iter()
            .any(|reason| reason.contains("filter")),
        "{report}"
    );
}
