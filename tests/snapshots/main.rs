//! Pins every output format, and every wording of a finding about an edit.
//!
//! `INSTA_UPDATE=always cargo test --test snapshots` writes the snapshots again.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

mod formats;
#[allow(dead_code, reason = "only its notation for edits is used")]
#[path = "../edits/plan_cases.rs"]
mod plan_cases;
#[path = "../support/mod.rs"]
mod support;
mod wordings;

use support::Sandbox;

/// The old versions committed, and the new ones in the work tree. `«old→new»` marks each edit.
fn edited(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for (path, text) in files {
        sandbox.write(path, &plan_cases::versions(text)[0]);
    }
    sandbox.git(&["init", "-q", "-b", "main"]);
    sandbox.commit();
    for (path, text) in files {
        sandbox.write(path, &plan_cases::versions(text)[1]);
    }
    sandbox
}
