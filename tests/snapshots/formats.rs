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
    let date = regex::Regex::new(r#"("date": ?)"[0-9]{4}-[0-9]{2}-[0-9]{2}""#).unwrap();
    let stdout = date.replace_all(&stdout, r#"$1"[date]""#);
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

const BILLING: &str = r#"import * as pulumi from "@pulumi/pulumi";
import * as aws from "@pulumi/aws";

const prefix = "«jobs→tasks»";
const zone = new pulumi.Config().require("zone");
const data = new aws.ebs.Volume("data", { availabilityZone: zone });
new aws.ebs.Snapshot("backup", { volumeId: data.id });
«new aws.s3.Bucket("exports", {});→»
new aws.sns.Topic("«alerts→alarms»", {});
new aws.sqs.Queue("mail", { delaySeconds: «5→10» });
new aws.sqs.Queue("same", {});
for (let n = 0; n < 200; n++) {
    new aws.sqs.Queue(`queue-${n}`, { name: `${prefix}-${n}` });
}
"#;

const GUARDED: &str = r#"resource "aws_sqs_queue" "jobs" {
  name = "«a→b\u001b[2J»"
  lifecycle {
    prevent_destroy = true
  }
}
"#;

fn planned(args: &[&str], queues: &str) -> String {
    let sandbox = edited(&[
        ("billing/Pulumi.yaml", "name: billing\nruntime: nodejs\n"),
        ("billing/Pulumi.prod.yaml", "config:\n  zone: «east→west»\n"),
        ("billing/index.ts", &BILLING.replace("200", queues)),
        ("guarded/main.tf", GUARDED),
        ("quiet/main.tf", "resource \"aws_sqs_queue\" \"jobs\" {}\n"),
        (
            "search/Pulumi.yaml",
            "name: search\nruntime: yaml\nresources:\n  index:\n    type: acme:Index\n    properties:\n      shards: «1→2»\n",
        ),
        ("unread/Pulumi.yaml", "name: unread\nruntime: elixir\n"),
    ]);
    let output = sandbox.run(args);
    format!("exit {}\n{}{}", output.code, output.stdout, output.stderr)
}

#[test]
fn plan() {
    assert_snapshot!("plan_text", planned(&["plan"], "200"));
    assert_snapshot!("plan_all", planned(&["plan", "--all"], "2"));
    assert_snapshot!("plan_json", planned(&["plan", "--format", "json"], "1"));
}

#[test]
fn an_edit_that_reaches_many_resources() {
    assert_snapshot!("check_grouped", planned(&["check", "billing"], "200"));
}
