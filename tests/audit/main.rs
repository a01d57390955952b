//! `pulint audit`, end to end, on local repositories and `file://` URLs.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

#[cfg(unix)]
mod clones;
#[cfg(unix)]
mod confinement;
#[cfg(unix)]
mod edits;
mod inputs;
mod reports;
mod results;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::Sandbox;

/// A program that ignores these paths, written as TypeScript.
fn program(paths: &str) -> String {
    format!(
        "import * as aws from \"@pulumi/aws\";\n\
         new aws.ec2.Instance(\"web\", {{ ami: \"a\" }}, {{ ignoreChanges: [{paths}] }});\n"
    )
}

/// `repos/bad` has one finding, and `repos/good` has none.
fn two_repositories() -> Sandbox {
    Sandbox::with(&[
        ("repos/bad/index.ts", &program("\"tags[\"")),
        ("repos/good/index.ts", &program("\"ami\"")),
    ])
}

fn audit(sandbox: &Sandbox, args: &[&str]) -> Value {
    sandbox
        .run(&[&["audit", "--format", "json"], args].concat())
        .json()
}

/// Each repository, with its number of findings or why it failed.
fn rows(audit: &Value) -> Vec<String> {
    let row = |row: &Value| {
        let name = row["repository"].as_str().unwrap();
        if let Some(cause) = row["error"].as_str() {
            return format!("{name}: {cause}");
        }
        let findings = row["report"]["findings"].as_array().unwrap();
        format!("{name}: {}", findings.len())
    };
    audit["repositories"]
        .as_array()
        .unwrap()
        .iter()
        .map(row)
        .collect()
}
