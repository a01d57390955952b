//! What can be audited, and how the run ends.

use crate::support::Sandbox;
use crate::{audit, program, rows, two_repositories};

const BOTH: [&str; 2] = ["repos/bad: 1", "repos/good: 0"];

#[test]
fn every_way_to_name_folders_gives_the_same_rows() {
    let sandbox = two_repositories();
    for args in [
        &["repos"][..],
        &["repos/good", "./repos/bad/", "repos/bad"],
        &["--checkouts", "repos", "-j", "1"],
    ] {
        assert_eq!(rows(&audit(&sandbox, args)), BOTH);
    }
    assert_eq!(
        rows(&audit(&sandbox, &["--repository", "repos"])),
        ["repos: 1"]
    );
}

#[test]
fn a_folder_is_split_only_if_it_is_no_repository_itself() {
    let sandbox = two_repositories();
    sandbox.write("repos/notes.txt", "");
    assert_eq!(rows(&audit(&sandbox, &["repos"])), ["repos: 1"]);
    sandbox.git(&["init", "-q", "repos/bad"]);
    assert_eq!(rows(&audit(&sandbox, &["repos"])), BOTH);
    sandbox.write("repos/index.ts", program("\"tags[\""));
    assert_eq!(rows(&audit(&sandbox, &["repos"])), ["repos: 2"]);
}

#[test]
fn a_list_may_have_comments_and_come_from_windows() {
    let sandbox = two_repositories();
    let text = "\u{feff}# ours\r\n\r\n  good # fine\r\nbad\r\n";
    for bytes in [
        text.as_bytes().to_vec(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ] {
        sandbox.write("repos/list.txt", bytes);
        assert_eq!(rows(&audit(&sandbox, &["repos/list.txt"])), BOTH);
        assert_eq!(rows(&audit(&sandbox, &["--list", "repos/list.txt"])), BOTH);
    }
}

#[test]
fn a_broken_repository_is_a_row_and_exit_status_2() {
    let sandbox = two_repositories();
    sandbox.write("repos/broken/pulint.toml", "exclud = []\n");
    sandbox.git(&["init", "-q", "--bare", "bare"]);
    let output = sandbox.run(&["audit", "repos", "gone", "bare", "--format", "json"]);
    output.assert_refused("3 of 5 repositories could not be checked");
    let expected = [
        "bare: it is bare; give it as a file:// URL",
        "gone: it does not exist",
        "repos/bad: 1",
        "repos/broken: pulint.toml:1: unknown key `exclud`; did you mean `exclude`?",
        "repos/good: 0",
    ];
    assert_eq!(rows(&output.json()), expected);
}

#[test]
fn the_exit_status_follows_levels_and_flags() {
    let sandbox = two_repositories();
    let code = |args: &[&str]| sandbox.run(&[&["audit", "repos"], args].concat()).code;
    assert_eq!(
        [
            code(&[]),
            code(&["--ignore", "malformed-path"]),
            code(&["--select", "unset-ignore"])
        ],
        [1, 0, 0]
    );
    sandbox.write(
        "repos/bad/pulint.toml",
        "fail-on = \"error\"\n[rules]\nmalformed-path = \"warning\"\n",
    );
    assert_eq!([code(&[]), code(&["--fail-on", "warning"])], [0, 1]);
}

#[test]
fn wrong_flags_stop_the_run_before_any_work() {
    let sandbox = two_repositories();
    sandbox.write("empty.txt", "# none\n");
    for (args, cause) in [
        (&[][..], "no repository"),
        (&["empty.txt"], "no repository"),
        (&["--list", "gone.txt"], "gone.txt"),
        (&["repos", "--schema", "gone.json"], "gone.json"),
        (&["repos", "--pulumi-version", "new"], "new"),
        (&["repos", "--jobs", "0"], "--jobs"),
        (&["repos", "--output", "gone/a.html"], "gone/a.html"),
        (
            &["repos", "--output", "a", "--results", "./a"],
            "would replace the results",
        ),
        (&["repos", "--merge", "a"], "cannot be used with"),
    ] {
        sandbox
            .run(&[&["audit"], args].concat())
            .assert_refused(cause);
    }
}

#[test]
fn the_findings_are_those_of_check_with_the_same_ignore_files() {
    let bad = program("\"tags[\"");
    let sandbox = Sandbox::committed(&[
        (".gitignore", "bin/\n*.gen.ts\n"),
        (".ignore", "old.ts\n"),
        ("a/.gitignore", "!kept.gen.ts\n"),
        ("pulint.toml", "exclude = [\"vendor\"]\n"),
    ]);
    sandbox.write(".git/info/exclude", "mine.ts\n");
    sandbox.git(&["init", "-q", "inner"]);
    for file in
        "index bin/a a/b.gen a/kept.gen a/old mine vendor/a inner/bin/a inner/old".split(' ')
    {
        sandbox.write(&format!("{file}.ts"), &bad);
    }
    let (audited, checked) = (audit(&sandbox, &["."]), sandbox.check(&["--no-base"]));
    assert_eq!(checked["findings"].as_array().unwrap().len(), 3);
    assert_eq!(
        audited["repositories"][0]["report"]["findings"],
        checked["findings"]
    );
}
