//! The command line, end to end.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

mod bad_input;
mod bases;
mod commands;
mod formats;
mod guards;
mod manifests;
#[path = "../support/mod.rs"]
mod support;
mod yaml_host;

/// An error on line 3, a warning on line 4 and an info on line 5.
const THREE_LEVELS: &str = r#"import * as aws from "@pulumi/aws";
new aws.ec2.Instance("web", { ami: "ami-1" }, { ignoreChanges: [
    "user_data",
    "publicIp",
    "keyName",
] });
"#;

const CLEAN: &str = r#"new aws.ec2.Instance("web", { ami: "ami-1" }, { ignoreChanges: ["ami"] });"#;

/// A warning on line 1.
const ONE_WARNING: &str = r#"new aws.ec2.Instance("web", {}, { ignoreChanges: ["publicIp"] });"#;

const VPC: &str = "name: demo
runtime: yaml
resources:
  main:
    type: aws-native:ec2:Vpc
    properties:
      cidrBlock: 10.0.0.0/16
";

fn last_line(output: &support::Output) -> &str {
    output.stdout.lines().last().unwrap()
}
