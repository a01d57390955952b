//! The formats for CI systems, and shell completions.

use serde_json::{Value, json};

use crate::instance;
use crate::support::Sandbox;

fn sandbox() -> Sandbox {
    let text = format!(
        "/* 😀 */ {}// pulint: ignore[computed-ignore] why\n{}new Widget(\"w\", {{}}, {{ ignoreChanges: [\"a\"] }});",
        instance("a\\n::error::50%", "\"amii\", \"userData\""),
        instance("b", "\"arn\"")
    );
    Sandbox::with(&[("my app/a,b.ts", &text)])
}

#[test]
fn sarif_has_help_fixes_suppressions_and_steady_fingerprints() {
    let sandbox = sandbox();
    let run = || sandbox.run(&["check", "--format", "sarif"]).json()["runs"][0].take();
    let first = run();
    let result = &first["results"][0];
    let rule = &first["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert!(
        rule["help"]["markdown"]
            .as_str()
            .unwrap()
            .starts_with("# unknown-property")
    );
    assert_eq!(
        result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"],
        "my%20app/a%2Cb.ts"
    );
    let region = json!({"startLine": 1, "startColumn": 81, "endLine": 1, "endColumn": 87});
    let replacement = json!({"deletedRegion": region, "insertedContent": {"text": "\"ami\""}});
    assert_eq!(
        result["fixes"][0]["artifactChanges"][0]["replacements"][0],
        replacement
    );
    assert!(first["results"][2].is_null() && result["suppressions"].is_null());
    let all = sandbox
        .run(&["check", "--format", "sarif", "--show-suppressed"])
        .json()["runs"][0]["results"]
        .take();
    assert_eq!(all[0]["suppressions"], json!([]));
    assert_eq!(
        all[2]["suppressions"],
        json!([{"kind": "inSource", "justification": "why"}])
    );
    assert!(
        first["invocations"]
            .to_string()
            .contains("`Widget` is not followed")
    );
    sandbox.replace("my app/a,b.ts", "/* 😀 */", "\n\n");
    assert_eq!(
        run()["results"][0]["partialFingerprints"],
        result["partialFingerprints"]
    );
}

#[test]
fn github_commands_take_one_line_each() {
    let output = sandbox().run(&["check", "--format", "github"]);
    let lines: Vec<&str> = output.stdout.lines().collect();
    assert_eq!(lines.len(), 2);
    assert!(lines[0].starts_with(
        "::error file=my app/a%2Cb.ts,line=1,endLine=1,col=81,endColumn=87,title=pulint (unknown-property)::"
    ));
    assert!(lines[0].contains("a%0A::error::50%25") && lines[1].starts_with("::notice "));
    assert!(output.stderr.contains("Not checked") && output.code == 1);
}

#[test]
fn gitlab_gives_twin_findings_different_fingerprints() {
    let report = Sandbox::with(&[("a.ts", &instance("a", "\"amii\", \"amii\""))])
        .run(&["check", "--format", "gitlab"])
        .json();
    let [first, second]: [Value; 2] = serde_json::from_value(report).unwrap();
    assert_eq!(
        (&first["check_name"], &first["severity"]),
        (&json!("unknown-property"), &json!("major"))
    );
    assert_eq!(
        first["location"],
        json!({"path": "a.ts", "lines": {"begin": 1}})
    );
    assert_ne!(first["fingerprint"], second["fingerprint"]);
}

#[test]
fn completions_know_the_flags_and_rules() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Sandbox::with(&[]).run(&["completions", shell]).stdout;
        assert!(
            script.contains("unsafe-fixes") && script.contains("wildcard-on-list"),
            "{shell}"
        );
    }
}

#[test]
fn a_finding_in_a_file_that_is_gone_has_an_excerpt_and_no_stale_line() {
    let sandbox =
        Sandbox::committed(&[("main.tf", "\n\nresource \"aws_s3_bucket\" \"logs\" {}\n")]);
    sandbox.git(&["rm", "-q", "main.tf"]);
    let shown = |format: &str| sandbox.run(&["check", "--format", format]);
    let full = shown("full").stdout;
    assert!(
        full.contains(", before the edit]") && full.contains("3 │ resource"),
        "{full}"
    );
    let result = &shown("sarif").json()["runs"][0]["results"][0];
    assert_eq!(
        result["locations"][0]["physicalLocation"]["region"]["startLine"],
        1
    );
    assert!(
        result["message"]["text"]
            .as_str()
            .unwrap()
            .contains("line 3 before the edit")
    );
    assert!(
        shown("github")
            .stdout
            .starts_with("::warning file=main.tf,line=1,")
    );

    assert_eq!(
        sandbox
            .run(&["check", "--write-baseline", "accepted.json"])
            .code,
        0
    );
    for command in ["check", "plan"] {
        assert_eq!(
            sandbox.run(&[command, "--baseline", "accepted.json"]).code,
            0
        );
    }
    sandbox.write("pulint.toml", "exclude = [\"main.tf\"]\n");
    assert_eq!(sandbox.run(&["check"]).code, 0);
}
