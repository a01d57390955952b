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
    assert_eq!(
        first["results"][2]["suppressions"],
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
