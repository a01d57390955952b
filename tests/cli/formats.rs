//! What a report looks like, which findings it holds, and the exit status.

use serde_json::json;

use crate::support::{Output, Sandbox};
use crate::{CLEAN, ONE_WARNING, THREE_LEVELS, last_line};

fn three_levels() -> Sandbox {
    Sandbox::with(&[("index.ts", THREE_LEVELS)])
}

#[test]
fn the_full_format_gives_excerpts_and_help_and_one_line_to_an_info() {
    let output = three_levels().run(&["check"]);
    assert_eq!((output.code, &*output.stderr), (1, ""));
    for text in [
        "error[unknown-property]: ",
        "[index.ts:3:5]",
        "3 │     \"user_data\",",
        "help: write `userData`",
    ] {
        assert!(output.stdout.contains(text), "{text}\n{}", output.stdout);
    }
    let info: Vec<&str> = output
        .stdout
        .lines()
        .filter(|line| line.contains("keyName"))
        .collect();
    assert!(
        matches!(info[..], [line] if line.starts_with("index.ts:5:5: info[unset-ignore]: ")),
        "{info:?}"
    );
}

#[test]
fn the_concise_format_gives_one_line_to_each_finding() {
    let output = three_levels().run(&["check", "--format", "concise"]);
    let starts: Vec<&str> = output
        .stdout
        .lines()
        .filter_map(|line| Some(line.split_once("]: ")?.0))
        .collect();
    let wanted = [
        "3:5: error[unknown-property",
        "4:5: warning[computed-ignore",
        "5:5: info[unset-ignore",
    ];
    assert_eq!(starts, wanted.map(|start| format!("index.ts:{start}")));
    assert_eq!(output.stdout.lines().count(), 4);
}

#[test]
fn json_has_the_promised_fields() {
    let report = Sandbox::with(&[("infra/index.ts", THREE_LEVELS)]).check(&[]);
    let promised = json!({
        "rule": "unknown-property", "severity": "error", "help": "write `userData`", "path": "user_data",
        "file": "infra/index.ts", "line": 3, "column": 5, "end_line": 3, "end_column": 16,
        "resource": {"type": "aws:ec2/instance:Instance", "name": "web"},
    });
    for (key, value) in promised.as_object().unwrap() {
        assert_eq!(&report["findings"][0][key], value, "{key}");
    }
    assert!(
        report["findings"][0]["message"]
            .as_str()
            .unwrap()
            .contains("nothing is ignored")
    );
    assert_eq!(
        (&report["version"], &report["unchecked"]),
        (&json!(1), &json!([]))
    );
    assert_eq!(
        (
            &report["summary"]["files"],
            &report["summary"]["paths_checked"]
        ),
        (&json!(1), &json!(3))
    );
}

#[test]
fn columns_count_characters() {
    let sandbox = Sandbox::with(&[("index.ts", &format!("/*é😀*/{ONE_WARNING}"))]);
    assert_eq!(
        sandbox.check(&[])["findings"][0]["column"],
        6 + ONE_WARNING.find("\"publicIp").unwrap() + 1
    );
}

#[test]
fn select_and_ignore_take_lists_and_decide_the_status() {
    let sandbox = three_levels();
    assert_eq!(
        sandbox.findings(&["--select", "computed-ignore"]),
        ["index.ts:4 warning computed-ignore"]
    );
    assert_eq!(
        sandbox
            .findings(&["--select", "computed-ignore", "--select", "unset-ignore"])
            .len(),
        2
    );
    let loud = "computed-ignore,unknown-property";
    assert_eq!(
        sandbox.findings(&["--ignore", loud]),
        ["index.ts:5 info unset-ignore"]
    );
    assert_eq!(
        sandbox.findings(&["--select", loud, "--ignore", "computed-ignore"]),
        ["index.ts:3 error unknown-property"]
    );
    assert_eq!(sandbox.run(&["check", "--ignore", loud]).code, 0);
}

#[test]
fn fail_on_sets_the_lowest_level_that_fails() {
    let sandbox = three_levels();
    for (rule, codes) in [
        ("unset-ignore", [1, 0, 0]),
        ("computed-ignore", [1, 1, 0]),
        ("unknown-property", [1, 1, 1]),
    ] {
        let code = |level| {
            sandbox
                .run(&["check", "--select", rule, "--fail-on", level])
                .code
        };
        assert_eq!(["info", "warning", "error"].map(code), codes, "{rule}");
    }
}

#[test]
fn the_last_line_says_what_was_checked_and_what_was_not() {
    let sandbox = Sandbox::committed(&[("index.ts", CLEAN)]);
    let output = sandbox.run(&["check"]);
    let clean = "No findings. Checked 1 path in 1 file, and edits against HEAD. Nothing was left unchecked.\n";
    assert_eq!((output.code, &*output.stdout), (0, clean));

    sandbox.write("index.ts", THREE_LEVELS);
    sandbox.write(
        "dns.ts",
        "import * as acme from '@pulumi/acme';\nnew acme.Zone('z', {}, { ignoreChanges: ['a'] });",
    );
    assert_eq!(
        last_line(&sandbox.run(&["check", "--no-base"])),
        "Found 1 error, 1 warning, 1 info. 2 fixable with --fix --unsafe-fixes. Checked 3 paths in 2 files. \
         Not checked: edits (--no-base) and 1 place (see --show-unchecked)."
    );
    let listed = sandbox
        .run(&["check", "--no-base", "--show-unchecked"])
        .stdout;
    assert!(
        listed
            .lines()
            .any(|line| line.starts_with("dns.ts:2: unchecked: ") && line.contains("acme")),
        "{listed}"
    );
}

#[test]
fn the_last_line_counts_unreadable_files_as_not_checked() {
    let sandbox = Sandbox::committed(&[(
        "index.ts",
        "new aws.s3.Bucket('b', {}, { ignoreChanges: ['tags' });",
    )]);
    let output = sandbox.run(&["check"]);
    assert!(
        last_line(&output).ends_with("Not checked: 1 unreadable file."),
        "{}",
        output.stdout
    );
}

#[test]
fn colour_is_off_in_a_pipe_and_under_no_color() {
    let sandbox = three_levels();
    let is_coloured = |format: &str, variables: &[&str]| {
        let set = variables.iter().map(|name| (name, "1"));
        Output::of(
            sandbox
                .pulint()
                .args(["check", "--format", format])
                .envs(set),
        )
        .stdout
        .contains('\x1b')
    };
    for format in ["full", "concise"] {
        assert!(!is_coloured(format, &[]));
        assert!(is_coloured(format, &["FORCE_COLOR"]));
        assert!(!is_coloured(format, &["FORCE_COLOR", "NO_COLOR"]));
    }
    assert!(!is_coloured("json", &["FORCE_COLOR"]));
}

#[test]
fn a_closed_pipe_is_no_failure_and_keeps_the_status() {
    let sandbox = three_levels();
    let runs: [(&[&str], i32); 4] = [
        (&["check"], 1),
        (&["check", "--format", "json"], 1),
        (&["explain"], 0),
        (&["schema", "show", "aws"], 0),
    ];
    for (args, code) in runs {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = Output::of(sandbox.pulint().args(args).stdout(writer));
        assert_eq!((output.code, &*output.stderr), (code, ""), "{args:?}");
    }
}

#[test]
fn findings_come_in_file_order_on_any_number_of_threads() {
    let sandbox = Sandbox::with(&[]);
    for project in ["c", "a", "d", "b"] {
        sandbox.write(
            &format!("{project}/Pulumi.yaml"),
            format!("name: {project}\nruntime: nodejs\n"),
        );
        sandbox.write(&format!("{project}/index.ts"), ONE_WARNING);
    }
    let wanted =
        ["a", "b", "c", "d"].map(|project| format!("{project}/index.ts:1 warning computed-ignore"));
    assert_eq!(sandbox.findings(&[]), wanted);
    let on = |threads| {
        Output::of(
            sandbox
                .pulint()
                .arg("check")
                .env("RAYON_NUM_THREADS", threads),
        )
        .stdout
    };
    assert_eq!(on("1"), on("4"));
}

#[test]
fn a_very_long_line_is_clipped() {
    let sandbox = Sandbox::with(&[(
        "index.ts",
        &format!("/*{}*/{ONE_WARNING}", "x".repeat(70_000)),
    )]);
    let output = sandbox.run(&["check"]);
    assert!(
        output.stdout.contains("[\"publicIp\"]") && output.stdout.len() < 3_000,
        "{}",
        output.stdout
    );
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let program = ONE_WARNING.replace("web", "w\x1b[2J\x07\u{202e}eb");
    let sandbox = Sandbox::with(&[("index.ts", &program)]);
    for format in ["full", "concise"] {
        let report = sandbox.run(&["check", "--format", format]).stdout;
        assert!(
            report.contains("computed-ignore") && !report.contains(['\x1b', '\x07', '\u{202e}']),
            "{report:?}"
        );
    }
}

#[test]
fn a_secret_is_not_printed() {
    let program = r#"import * as pulumi from "@pulumi/pulumi";
new aws.rds.Instance("db", { password: pulumi.secret("old-hunter2") }, { ignoreChanges: ["password", "arn"] });"#;
    let sandbox = Sandbox::committed(&[("index.ts", program)]);
    sandbox.replace("index.ts", "old-", "new-");
    for format in ["full", "concise", "json"] {
        let report = sandbox.run(&["check", "--format", format]).stdout;
        assert!(
            report.contains("computed-ignore") && !report.contains("hunter2"),
            "{report}"
        );
    }
}
