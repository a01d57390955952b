//! What an edit is measured against: commits, the index and folders.

use crate::support::{Output, Sandbox, unchecked};
use crate::{NODE_PROJECT, NONE, assert_says, assert_unchecked, edited, versions};

const QUEUE: &str = "import * as native from '@pulumi/aws-native';\n\
    new native.sqs.Queue('jobs', { queueName: '«one→two»' });\n";
const REPLACED: [&str; 1] =
    ["warning replacing-edit: changing `queueName` replaces Queue \"jobs\""];

fn queue() -> Sandbox {
    edited(&[NODE_PROJECT, ("index.ts", QUEUE)])
}

fn run_in(sandbox: &Sandbox, folder: &str, flags: &[&str]) -> Output {
    Output::of(
        sandbox
            .pulint()
            .current_dir(sandbox.path(folder))
            .args(["check", "--format", "json"])
            .args(flags),
    )
}

#[test]
fn the_default_base_is_head() {
    let repository = queue();
    assert_says(&repository.check(&[]), &REPLACED);
    assert_says(&repository.check(&["index.ts"]), &REPLACED);
    assert_says(&repository.check(&["--no-base"]), &NONE);
    repository.commit();
    assert_says(&repository.check(&[]), &NONE);
    assert_says(&repository.check(&["--base", "HEAD~1"]), &REPLACED);
}

#[test]
fn a_revision_stands_for_its_merge_base() {
    let repository = queue();
    repository.git(&["branch", "topic"]);
    repository.commit();
    repository.git(&["checkout", "-q", "topic"]);
    assert_says(&repository.check(&["--base", "main"]), &NONE);
    repository.replace("index.ts", "one", "three");
    repository.commit();
    assert_says(&repository.check(&["--base", "main"]), &REPLACED);
    repository.replace("index.ts", "three", "one");
    assert_says(&repository.check(&["--base", "main"]), &NONE);
    repository
        .run(&["check", "--base", "nowhere"])
        .assert_refused("`nowhere` does not exist");
}

#[test]
fn staged_reads_the_index_whatever_the_work_tree_holds() {
    let repository = queue();
    assert_says(&repository.check(&["--staged"]), &NONE);
    repository.git(&["add", "-A"]);
    for content in [&versions(QUEUE)[0], "}{ not code"] {
        repository.write("index.ts", content);
        assert_eq!(
            repository.findings(&["--staged"]),
            ["index.ts:2 warning replacing-edit"]
        );
    }
    std::fs::remove_file(repository.path("index.ts")).unwrap();
    assert_says(&repository.check(&["--staged"]), &REPLACED);
}

#[test]
fn a_moved_file_or_project_keeps_its_resources() {
    let repository = edited(&[
        ("a/Pulumi.yaml", NODE_PROJECT.1),
        ("a/index.ts", "import './q';"),
        ("a/q.ts", QUEUE),
    ]);
    repository.git(&["mv", "a/q.ts", "a/queue é.ts"]);
    repository.write("a/index.ts", "import './queue é';");
    assert_says(&repository.check(&[]), &REPLACED);
    repository.git(&["mv", "a", "b"]);
    assert_says(&repository.check(&[]), &REPLACED);
    assert_says(&run_in(&repository, "b", &[]).json(), &REPLACED);
}

#[test]
fn a_project_in_a_sub_folder_sees_edits_to_what_it_imports() {
    let program = "import { name } from '../shared/names';\n".to_owned()
        + &QUEUE.replace("'«one→two»'", "name");
    let names = ("shared/names.ts", "export const name = '«one→two»';");
    let repository = edited(&[
        ("infra/Pulumi.yaml", NODE_PROJECT.1),
        ("infra/index.ts", &program),
        names,
    ]);
    assert_says(&run_in(&repository, "infra", &[]).json(), &REPLACED);
    assert_says(&repository.check(&["shared/names.ts"]), &REPLACED);
}

#[test]
fn a_linked_work_tree_has_its_own_head_and_index() {
    let repository = queue();
    repository.git(&["worktree", "add", "-q", "../linked"]);
    assert_says(&run_in(&repository, "../linked", &[]).json(), &NONE);
    repository.replace("../linked/index.ts", "one", "two");
    repository.git(&["-C", "../linked", "add", "-A"]);
    assert_says(
        &run_in(&repository, "../linked", &["--staged"]).json(),
        &REPLACED,
    );
}

#[test]
fn without_a_commit_the_other_rules_still_run() {
    let program = versions(QUEUE)[0].replace("})", "}, { ignoreChanges: ['a.'] })");
    let folder = Sandbox::with(&[NODE_PROJECT, ("index.ts", &program)]);
    folder
        .run(&["check", "--staged"])
        .assert_refused("not a git repository");
    folder.git(&["init", "-q"]);
    folder.git(&["add", "-A"]);
    for flags in [&[][..], &["--staged"]] {
        assert_eq!(folder.findings(flags), ["index.ts:2 error malformed-path"]);
    }
    assert!(folder.run(&["check"]).stdout.contains("no commit yet"));
    folder
        .run(&["check", "--base", "main"])
        .assert_refused("main");
}

#[test]
fn a_shallow_clone_says_what_to_fetch() {
    let repository = queue();
    repository.commit();
    repository.git(&[
        "clone",
        "-q",
        "--depth",
        "1",
        "--no-local",
        ".",
        "../shallow",
    ]);
    run_in(&repository, "../shallow", &["--base", "HEAD~1"])
        .assert_refused("git fetch --unshallow");
    run_in(&repository, "../shallow", &["--base", "origin/next"])
        .assert_refused("+next:refs/remotes/origin/next");
    assert_eq!(run_in(&repository, "../shallow", &[]).code, 0);
}

#[test]
fn the_repository_is_never_written_to() {
    let repository = queue();
    let contents = || -> Vec<_> {
        let entries = walkdir::WalkDir::new(&repository.root)
            .sort_by_file_name()
            .into_iter()
            .map(Result::unwrap);
        entries
            .map(|entry| (entry.path().to_owned(), std::fs::read(entry.path()).ok()))
            .collect()
    };
    let before = contents();
    for flags in [&[][..], &["--staged"], &["--base", "main"]] {
        repository.check(flags);
    }
    assert!(before == contents());
}

#[test]
fn a_base_that_cannot_be_parsed_is_unchecked() {
    let code = edited(&[
        NODE_PROJECT,
        (
            "index.ts",
            &QUEUE.replace("new native", "«)) {{ new new ( →new »native"),
        ),
    ]);
    assert_unchecked(
        &code.check(&[]),
        "the earlier version of this file is unreadable",
    );
    let data = crate::yaml("resources: «[→»\n  jobs: { type: 'aws:sqs:Queue' }");
    assert_unchecked(
        &data.check(&[]),
        "the earlier version of this file is unreadable",
    );
}

#[test]
fn a_project_in_a_nested_repository_is_listed() {
    let repository = Sandbox::committed(&[("readme", "")]);
    repository.write_all(&[
        ("inner/Pulumi.yaml", NODE_PROJECT.1),
        ("inner/index.ts", &versions(QUEUE)[0]),
    ]);
    for args in [
        &["init", "-q"][..],
        &["add", "-A"],
        &["commit", "-q", "-m", "first"],
    ] {
        repository.git(&[&["-C", "inner"], args].concat());
    }
    repository.replace("inner/index.ts", "one", "two");
    assert_unchecked(&repository.check(&[]), "a git repository of its own");
    let inner = repository.check(&["inner"]);
    assert_says(&inner, &REPLACED);
    assert_eq!(unchecked(&inner), NONE);
}

#[test]
fn line_endings_are_no_edit() {
    let code = crate::typescript("new native.sqs.Queue('jobs', { queueName: `a«\n→\r\n»b` });");
    assert_says(&code.check(&[]), &NONE);
    let data = "resources:\n  jobs:\n    type: aws-native:sqs:Queue\n    properties:\n      queueName: |\n        a\n        b\n";
    assert_says(
        &crate::yaml(&data.replace('\n', "«\n→\r\n»")).check(&[]),
        &NONE,
    );
}
