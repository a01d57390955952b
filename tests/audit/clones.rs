//! Git URLs: nothing runs, nothing stays behind, and credentials are not kept.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Output, Sandbox};
use crate::{audit, program, rows};

fn origin() -> (Sandbox, String) {
    let sandbox = Sandbox::committed(&[
        ("index.ts", &program("\"tags[\"")),
        (".gitattributes", "* filter=mark\n"),
    ]);
    let url = format!("file://{}", sandbox.root.display());
    (sandbox, url)
}

fn script(sandbox: &Sandbox, path: &str, body: &str) -> String {
    sandbox.write(path, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(sandbox.path(path), fs::Permissions::from_mode(0o755)).unwrap();
    sandbox.path(path).display().to_string()
}

#[test]
fn a_url_is_cloned_checked_and_removed() {
    let (sandbox, url) = origin();
    sandbox.write(".gitmodules", "");
    sandbox.commit();
    sandbox.write("uncommitted.ts", program("\"tags[\""));
    let scratch = tempfile::tempdir().unwrap();
    let mut command = sandbox.pulint();
    command
        .args(["audit", &url, "--format", "json"])
        .env("TMPDIR", scratch.path())
        .env("GIT_DIR", "elsewhere");
    let audited = Output::of(&mut command).json();
    assert_eq!(rows(&audited), [format!("{url}: 1")]);
    assert_eq!(
        audited["repositories"][0]["commit"],
        sandbox.git(&["rev-parse", "HEAD"]).trim()
    );
    assert_eq!(
        audited["repositories"][0]["report"]["unchecked"][0]["reason"],
        "submodules are not cloned"
    );
    assert_eq!(fs::read_dir(scratch.path()).unwrap().count(), 0);
}

#[test]
fn a_default_branch_without_a_commit_does_not_look_clean() {
    let (sandbox, url) = origin();
    sandbox.git(&["symbolic-ref", "HEAD", "refs/heads/gone"]);
    assert_eq!(
        rows(&audit(&sandbox, &[&url])),
        [format!("{url}: its default branch has no commit")]
    );
}

#[test]
fn no_hook_filter_or_monitor_runs() {
    let (sandbox, url) = origin();
    let mark = script(
        &sandbox,
        "../hooks/post-checkout",
        &format!("touch {}; cat", sandbox.path("../ran").display()),
    );
    let hooks = sandbox.path("../hooks").display().to_string();
    for scope in ["--local", "--global"] {
        for key in ["filter.mark.clean", "filter.mark.smudge", "core.fsmonitor"] {
            sandbox.git(&["config", scope, key, &mark]);
        }
        sandbox.git(&["config", scope, "core.hooksPath", &hooks]);
    }
    sandbox.write("index.ts", program("\"tagz[\""));
    assert_eq!(audit(&sandbox, &[".", &url])["summary"]["errors"], 2);
    assert!(!sandbox.path("../ran").exists());
    sandbox.git(&["clone", "-q", &url, "../plain"]);
    assert!(
        sandbox.path("../ran").exists(),
        "a plain clone does run them"
    );
}

#[test]
fn credentials_reach_no_report_results_file_or_message() {
    let (sandbox, _) = origin();
    let root = sandbox.root.display();
    let urls = [
        format!("file://SECRETuser:SECRETword@localhost{root}"),
        format!("file://SECRET@localhost{root}/gone?token=SECRET%2Fvalue"),
        format!("file://me:SECRET/word@localhost{root}"),
    ];
    sandbox.write("list", urls.join("\n"));
    assert_eq!(
        rows(&audit(&sandbox, &["list"]))[0],
        format!("file://localhost{root}: 1")
    );
    for format in ["table", "json", "csv", "sarif", "html"] {
        let output = sandbox.run(&["audit", "list", "--format", format, "--results", "r"]);
        assert!(
            output.code == 2 && output.stderr.contains("2 of 3"),
            "{}",
            output.stderr
        );
        let all = output.stdout + &output.stderr + &sandbox.read("r");
        assert!(!all.contains("SECRET"), "{all}");
    }
    for flag in ["--list", "--jobs"] {
        assert!(
            !sandbox
                .run(&["audit", flag, &urls[0]])
                .stderr
                .contains("SECRET")
        );
    }
}

#[test]
fn helpers_and_options_are_not_taken_for_urls() {
    let sandbox = Sandbox::with(&[("list", "ext::true\n--upload-pack=a@b:c\n")]);
    let expected = [
        "the URL at list:1: its protocol is none of https, http, ssh, git, file",
        "the URL at list:2: it is not a git URL",
    ];
    assert_eq!(rows(&audit(&sandbox, &["list"])), expected);
}

#[test]
fn a_clone_that_hangs_is_a_row() {
    let (sandbox, url) = origin();
    script(&sandbox, "bin/git", "exec sleep 600");
    let path = format!(
        "{}:{}",
        sandbox.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let output = Output::of(
        sandbox
            .pulint()
            .args(["audit", &url, "--clone-timeout", "1"])
            .env("PATH", path),
    );
    assert!(
        output.code == 2 && output.stdout.contains("it took more than 1 s"),
        "{}",
        output.stdout
    );
}
