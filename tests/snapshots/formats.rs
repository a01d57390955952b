//! What `check` and `audit` print in each format, for one project that has a finding of every shape.

use insta::assert_snapshot;
use serde_json::Value;

use crate::edited;
use crate::support::Sandbox;

const PROGRAM: &str = r#"import * as aws from "@pulumi/aws";
import { ignored } from "./shared paths";

new aws.s3.Bucket("records", { bucket: "«records→records-v2»" });
new aws.sqs.Queue("jobs", { delaySeconds: «5→10» }, { ignoreChanges: ["delaySeconds"] });
new aws.sqs.Queue("mail", { delaySeconds: 5 }, { ignoreChanges: ignored });
new aws.sqs.Queue("audit", {}, { ignoreChanges: [process.env.IGNORED] });
// pulint: ignore[computed-ignore] kept for an import
new aws.sqs.Queue("old", {}, { ignoreChanges: ["arn"] });
"#;

fn project() -> Sandbox {
    edited(&[
        ("shop/Pulumi.yaml", "name: shop\nruntime: nodejs\n"),
        ("shop/index.ts", PROGRAM),
        (
            "shop/shared paths.ts",
            "export const ignored = [\"delaySecnds\"];\n",
        ),
    ])
}

/// The exit status and both streams, without what differs between machines and releases.
fn printed(args: &[&str]) -> String {
    let sandbox = project();
    let output = sandbox.run(args);
    let stdout = if args.contains(&"sarif") {
        without_rule_pages(output.json())
    } else if args.contains(&"html") {
        html_content(&output.stdout)
    } else {
        output.stdout
    };
    let (code, stderr) = (output.code, output.stderr);
    format!("exit {code}\n--- stdout\n{stdout}--- stderr\n{stderr}")
        .replace(sandbox.root.to_str().unwrap(), "[root]")
        .replace(env!("CARGO_PKG_VERSION"), "[version]")
}

/// The pages have tests of their own, and a new rule should not change a snapshot.
fn without_rule_pages(mut log: Value) -> String {
    for run in log["runs"].as_array_mut().unwrap() {
        if let Some(rules) = run.pointer_mut("/tool/driver/rules") {
            *rules = "[rules]".into();
        }
    }
    format!("{log:#}\n")
}

/// The lines of the page that depend on the audit.
fn html_content(page: &str) -> String {
    let mut content = String::new();
    for line in page.lines() {
        if line.contains("id=\"summary\"") || line.contains("id=\"data\"") {
            content.extend([line, "\n"]);
        }
    }
    content
}

#[test]
fn check() {
    for format in ["full", "concise", "json", "sarif", "github", "gitlab"] {
        let args = ["check", "--show-unchecked", "--format", format];
        assert_snapshot!(format!("check_{format}"), printed(&args));
    }
}

#[test]
fn diff() {
    assert_snapshot!(printed(&["check", "--diff", "--unsafe-fixes"]));
}

#[test]
fn audit() {
    for format in ["table", "json", "csv", "sarif", "html"] {
        let args = ["audit", "shop", "missing", "--format", format];
        assert_snapshot!(format!("audit_{format}"), printed(&args));
    }
}
