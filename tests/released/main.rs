//! Files that a release wrote must open whole in every later one. Nothing under `v1` or `v2` may be changed or written again.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

#[path = "../support/mod.rs"]
mod support;

use std::fs;
use std::path::Path;

use serde_json::Value;
use support::Sandbox;

const CHECK: [&str; 3] = ["after", "--base-dir", "before"];

/// A copy of what commit 8f88896 wrote, with the programs that it was written for.
fn version_1() -> Sandbox {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/v1");
    let sandbox = Sandbox::with(&[]);
    for entry in walkdir::WalkDir::new(&stored) {
        let entry = entry.unwrap();
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(&stored).unwrap();
            sandbox.write(name.to_str().unwrap(), fs::read(entry.path()).unwrap());
        }
    }
    sandbox
}

fn list<'a>(json: &'a Value, key: &str) -> &'a [Value] {
    json[key].as_array().unwrap()
}

/// Later releases may add fields.
fn assert_holds_all_of(new: &Value, stored: &Value, at: &str) {
    match (new, stored) {
        (Value::Object(_), Value::Object(fields)) => {
            for (key, field) in fields {
                assert!(new.get(key).is_some(), "{at}.{key} is gone");
                assert_holds_all_of(&new[key], field, &format!("{at}.{key}"));
            }
        }
        (Value::Array(new), Value::Array(stored)) => {
            assert_eq!(new.len(), stored.len(), "{at}");
            for (index, (new, stored)) in new.iter().zip(stored).enumerate() {
                assert_holds_all_of(new, stored, &format!("{at}[{index}]"));
            }
        }
        _ => assert_eq!(new, stored, "{at}"),
    }
}

#[test]
fn every_key_of_a_configuration_still_has_its_effect() {
    let sandbox = version_1();
    let report = sandbox.check(&[&CHECK[..], &["--no-baseline"]].concat());
    let findings = support::outline(&report);
    let has = |line: &str| findings.iter().any(|finding| finding == line);
    assert_eq!(report["summary"]["excluded"], 1, "exclude");
    assert!(
        has("after/network/Pulumi.yaml:7 error create-only-edit"),
        "pulumi-version"
    );
    assert!(
        has("after/network/Pulumi.yaml:13 error unknown-property"),
        "schemas"
    );
    assert!(has("after/shop/index.ts:26 info computed-ignore"), "rules");
    assert!(
        !findings.iter().any(|finding| finding.contains("legacy")),
        "overrides"
    );
    assert_eq!(report["suppressed"][0]["by"], "configuration", "deliberate");

    let warnings_only = ["check", "--no-baseline", "--select", "renamed-resource"];
    let run = sandbox.run(&[&warnings_only[..], &CHECK].concat());
    assert!(run.stdout.contains("warning[renamed-resource]"));
    assert_eq!(run.code, 0, "fail-on");
}

#[test]
fn each_entry_of_a_baseline_still_covers_its_finding() {
    let sandbox = version_1();
    let stored: Value = serde_json::from_str(&sandbox.read("after/baseline.json")).unwrap();
    let report = sandbox.check(&CHECK);
    assert_eq!(support::outline(&report), Vec::<String>::new());
    let covered = list(&report, "suppressed")
        .iter()
        .filter(|entry| entry["by"] == "baseline");
    assert_eq!(covered.count(), list(&stored, "findings").len());
}

#[test]
fn a_baseline_does_not_cover_the_next_edit() {
    let sandbox = version_1();
    sandbox.replace("after/shop/index.ts", "records-v2", "records-v3");
    assert_eq!(
        sandbox.findings(&CHECK),
        ["after/shop/index.ts:7 warning replacing-edit"]
    );
}

/// Written for the programs of version 1.
const BASELINE_2: &str = include_str!("v2/baseline.json");

#[test]
fn a_baseline_of_version_2_still_covers_every_finding() {
    let sandbox = version_1();
    sandbox.write("after/baseline.json", BASELINE_2);
    for stack in [&[][..], &["--stack", "dev"], &["--stack", "prod"]] {
        assert_eq!(sandbox.findings(&[&CHECK, stack].concat()), [""; 0]);
    }
    sandbox.replace("after/shop/index.ts", "second draft", "third draft");
    assert_eq!(
        sandbox.findings(&CHECK),
        ["after/shop/index.ts:15 info replacing-edit"]
    );
}

#[test]
fn writing_over_version_1_carries_over_what_was_not_checked() {
    let write = ["check", "--write-baseline", "after/baseline.json"];
    for flags in [
        &["after", "--no-base"][..],
        &["after/shop", "--base-dir", "before/shop"],
        &["after", "--base-dir", "before", "--stack", "dev"],
        &[
            "after",
            "--base-dir",
            "before",
            "--select",
            "renamed-resource",
        ],
    ] {
        let sandbox = version_1();
        assert_eq!(sandbox.run(&[&write, flags].concat()).code, 0);
        let written: Value = serde_json::from_str(&sandbox.read("after/baseline.json")).unwrap();
        assert_eq!(written["version"], 2);
        assert_eq!(sandbox.findings(&CHECK), [""; 0], "{flags:?}");
    }
}

#[test]
fn writing_over_version_1_leaves_no_entry_that_depends_on_words() {
    let sandbox = version_1();
    let write = ["check", "--write-baseline", "after/baseline.json"];
    assert_eq!(sandbox.run(&[write, CHECK].concat()).code, 0);
    let written: Value = serde_json::from_str(&sandbox.read("after/baseline.json")).unwrap();
    for entry in list(&written, "findings") {
        let rule: pulint::Rule = entry["rule"].as_str().unwrap().parse().unwrap();
        assert_eq!(entry["edit"].is_string(), rule.is_about_edits(), "{entry}");
    }
}

#[test]
fn a_schema_table_keeps_its_shapes_and_facts() {
    let shown = version_1()
        .run(&[
            "schema",
            "show",
            "orchard:index:Crate",
            "--schema",
            "after/orchard.table",
        ])
        .stdout;
    for part in [
        "orchard:index:Crate (orchard 1.2.0)",
        "code: scalar, secret",
        "labels[*].text: scalar",
        "Outputs:\n  serial: scalar",
        "replaces on a change to:\n  variety",
    ] {
        assert!(shown.contains(part), "{part} is not in {shown}");
    }
}

#[test]
fn audit_results_merge_with_every_row_and_finding() {
    let sandbox = version_1();
    let merged = sandbox
        .run(&["audit", "--merge", "audit.jsonl", "--format", "json"])
        .json();
    let stored = sandbox.read("audit.jsonl");
    let rows: Vec<Value> = stored
        .lines()
        .skip(1)
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(list(&merged, "repositories").len(), rows.len());
    for (new, stored) in list(&merged, "repositories").iter().zip(&rows) {
        for key in ["repository", "error", "report"] {
            assert_holds_all_of(&new[key], &stored[key], key);
        }
    }
}

#[test]
fn the_library_reads_a_report_without_loss() {
    let text = version_1().read("report.json");
    let report: pulint::Report = serde_json::from_str(&text).unwrap();
    assert_holds_all_of(
        &serde_json::to_value(&report).unwrap(),
        &serde_json::from_str(&text).unwrap(),
        "report",
    );
}

#[test]
fn findings_keep_their_fingerprints() {
    let sandbox = version_1();
    let stored: Value = serde_json::from_str(&sandbox.read("report.json")).unwrap();
    let args = [
        "check",
        "--base-dir",
        "../before",
        "--no-baseline",
        "--format",
        "json",
    ];
    let report = support::Output::of(
        sandbox
            .pulint()
            .current_dir(sandbox.path("after"))
            .args(args),
    )
    .json();
    for old in list(&stored, "findings") {
        let is_same = |new: &Value| {
            ["rule", "file", "line", "fingerprint"]
                .iter()
                .all(|key| new[key] == old[key])
        };
        assert!(list(&report, "findings").iter().any(is_same), "{old}");
    }
}
