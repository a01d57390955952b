//! Configuration, suppressions, baselines, fixes, CI formats and hooks, through the binary.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

#[path = "../support/mod.rs"]
mod support;

mod baselines;
mod configuration;
mod edit_baselines;
mod fixes;
mod formats;
mod git;
mod hooks;
mod nothing_lost;
mod suppressions;

/// One line that declares an instance with these paths ignored.
fn instance(name: &str, paths: &str) -> String {
    format!("new aws.ec2.Instance(\"{name}\", {{ ami: \"a\" }}, {{ ignoreChanges: [{paths}] }});\n")
}

fn queue(label: &str, name: &str) -> String {
    format!("resource \"aws_sqs_queue\" \"{label}\" {{\n  name = \"{name}\"\n}}\n")
}

fn vpc(range: &str) -> String {
    format!(
        "import * as native from \"@pulumi/aws-native\";\nnew native.ec2.Vpc(\"main\", {{ cidrBlock: {range} }});\n"
    )
}

/// The body of the fenced block that has this info string.
fn documented(page: &str, info: &str) -> String {
    page.split_once(&format!("```{info}\n"))
        .unwrap()
        .1
        .split_once("```")
        .unwrap()
        .0
        .to_owned()
}
