//! `pulint server` over stdio.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

#[path = "../support/mod.rs"]
mod support;

mod assistance;
mod client;
mod diagnostics;
mod plans;
mod protocol;

/// With an emoji and a CRLF before the paths.
fn instance(paths: &str) -> String {
    format!(
        "// é\r\nnew aws.ec2.Instance(\"😀\", {{ ami: \"a\" }}, {{ ignoreChanges: [{paths}] }});\r\n"
    )
}
