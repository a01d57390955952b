//! The formats. `.ci/audit-page` tests the page in a browser.

use crate::support::Sandbox;
use crate::{audit, program, two_repositories};

fn written(sandbox: &Sandbox, format: &str) -> String {
    sandbox
        .run(&["audit", "repos", "gone", "--format", format])
        .stdout
}

#[test]
fn the_table_has_totals_and_says_what_was_not_checked() {
    let sandbox = two_repositories();
    let table = written(&sandbox, "table");
    let lines: Vec<String> = table
        .lines()
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    for line in [
        "gone failed: it does not exist",
        "repos/bad 1 0 0 0 0 1 1",
        "malformed-path 1 0 0",
        "aws 1 0 0",
    ] {
        assert!(
            lines.iter().any(|found| found == line),
            "{line} is not in {table}"
        );
    }
    assert!(
        table.contains("Audited 2 of 3 repositories") && table.contains("Not checked: edits"),
        "{table}"
    );
    assert_eq!(
        sandbox.run(&["audit", "repos"]).stderr,
        "",
        "no progress is drawn into a pipe"
    );
}

#[test]
fn sarif_has_a_run_for_each_repository() {
    let log: serde_json::Value =
        serde_json::from_str(&written(&two_repositories(), "sarif")).unwrap();
    assert_eq!(
        log["runs"][0]["invocations"][0]["executionSuccessful"],
        false
    );
    assert_eq!(
        log["runs"][1]["automationDetails"]["id"],
        "pulint/repos/bad/"
    );
    assert_eq!(log["runs"][1]["results"][0]["ruleId"], "malformed-path");
}

#[test]
fn csv_lists_everything_and_holds_no_formula() {
    let sandbox = two_repositories();
    sandbox.write("repos/bad/=1+1.ts", program("\"@a[\", unknown()"));
    sandbox.write(
        "repos/good/b.ts",
        program("\"b[\"").replace(";\nnew", ";\n// pulint: ignore[malformed-path] old\nnew"),
    );
    let text = written(&sandbox, "csv");
    let records: Vec<_> = csv::Reader::from_reader(text.as_bytes())
        .into_records()
        .map(Result::unwrap)
        .collect();
    let kinds: Vec<&str> = records.iter().map(|record| &record[1]).collect();
    assert_eq!(
        kinds,
        [
            "failed",
            "checked",
            "finding",
            "finding",
            "unchecked",
            "checked",
            "suppressed"
        ]
    );
    assert_eq!((&records[2][2], &records[2][10]), ("'=1+1.ts", "'@a["));
}

#[test]
fn an_excerpt_marks_the_path() {
    let audited = audit(&two_repositories(), &["repos/bad"]);
    let row = &audited["repositories"][0];
    let excerpt = &row["excerpts"][row["report"]["findings"][0]["fingerprint"]
        .as_str()
        .unwrap()][0];
    assert_eq!(
        (excerpt["marked"].as_str(), excerpt["line"].as_u64()),
        (Some("\"tags[\""), Some(2))
    );
}

#[cfg(unix)]
#[test]
fn text_from_a_repository_stays_text() {
    let sandbox = two_repositories();
    sandbox.write(
        "repos/<b>\u{1b}[2J\n::error::x/index.ts",
        program("\"</script><b>[\""),
    );
    for format in ["table", "csv", "html"] {
        let text = written(&sandbox, format);
        assert!(!text.contains('\u{1b}') && !text.contains("\n::"), "{text}");
    }
    sandbox.run(&["audit", "repos", "--format", "html", "--output", "a.html"]);
    let page = sandbox.read("a.html");
    assert!(!page.contains("<b>") && page.contains("default-src 'none'"));
    assert_eq!(page.matches("</script>").count(), 2);
}

#[test]
fn a_terraform_finding_counts_for_its_provider() {
    let module = |kind| {
        format!("resource \"{kind}\" \"r\" {{\nlifecycle {{\nignore_changes = [a[*].b]\n}}\n}}\n")
    };
    let sandbox = two_repositories();
    sandbox.write("repos/good/main.tf", module("aws_instance"));
    sandbox.write("repos/good/more/main.tofu", module("google_storage_bucket"));
    let audited = audit(&sandbox, &["repos"]);
    let providers = audited["summary"]["by_provider"]
        .as_object()
        .unwrap()
        .iter();
    let errors = providers.map(|(name, levels)| format!("{name} {}", levels["errors"]));
    assert_eq!(Vec::from_iter(errors), ["aws 2", "google 1"]);
}
