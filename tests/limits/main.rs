//! No input aborts or hangs a check, hides another file's findings, or changes what is found by how it was saved.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

#[path = "../support/mod.rs"]
mod support;

#[cfg(target_os = "linux")]
mod endless;
#[cfg(target_os = "linux")]
mod hostile;
mod mutations;
mod ordinary;

/// For each language: a file's name, and a program with one misspelt path. `VALUE` stands for an expression.
const PROGRAMS: [(&str, &str); 4] = [
    (
        "index.ts",
        "// é\nconst value = VALUE;\nnew aws.sqs.Queue(\"очередь\",\t{ tags: value }, { ignoreChanges: [\"tagz\"] });\n",
    ),
    (
        "__main__.py",
        "# é\nimport pulumi, pulumi_aws as aws\nvalue = VALUE\naws.sqs.Queue(\"очередь\", tags=value, opts=pulumi.ResourceOptions(ignore_changes=[\"tagz\"]))\n",
    ),
    (
        "Pulumi.yaml",
        "---\n# é\nresources:\n  q:\n    type: aws:sqs:Queue\n    properties: { tags: VALUE }\n    options: { import: очередь, ignoreChanges: [\"tagz\"] }\n",
    ),
    (
        "main.tf",
        "# é\nresource \"aws_sqs_queue\" \"q\" {\n  tags = VALUE\n  lifecycle { /* очередь */ ignore_changes = [\"tagz\"] }\n}\n",
    ),
];
