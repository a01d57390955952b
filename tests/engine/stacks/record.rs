//! What the engine did with each case: read from the record, or found out by running it.

use std::collections::BTreeMap;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::edits::Case;

/// Each resource's action, under its types and name.
pub struct Outcome<'a> {
    pub actions: BTreeMap<&'a str, &'a str>,
    /// A failure that cannot be lifted kept the engine from the other resources.
    pub is_stopped: bool,
}

fn module() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/engine")
}

fn path() -> PathBuf {
    module().join("stacks/record.txt.gz")
}

fn as_json(case: &Case) -> Value {
    json!({"before": case.before, "after": case.after})
}

/// Starts a line of the record, so that a change to the generator cannot go unnoticed.
fn checksum(case: &Case) -> String {
    let digest = Sha256::digest(as_json(case).to_string());
    format!("{:02x}{:02x}", digest[0], digest[1])
}

pub fn read() -> Vec<String> {
    let mut text = String::new();
    GzDecoder::new(std::fs::File::open(path()).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    text.lines().map(str::to_owned).collect()
}

pub fn write(lines: &[String]) {
    let mut file = GzEncoder::new(std::fs::File::create(path()).unwrap(), Compression::best());
    for line in lines {
        writeln!(file, "{line}").unwrap();
    }
    file.finish().unwrap();
}

/// The lines of the record, as the engine gives them now. With `texts`, the programs in that folder are run.
pub fn deploy(cases: &[(usize, Case)], texts: Option<&Path>) -> Vec<String> {
    let (mut input, home) = (tempfile::tempfile().unwrap(), tempfile::tempdir().unwrap());
    for (seed, case) in cases {
        let mut line = as_json(case);
        for side in ["before", "after"] {
            line[side]["folder"] = json!(texts.map(|root| root.join(format!("{side}/{seed}"))));
        }
        writeln!(input, "{line}").unwrap();
    }
    input.rewind().unwrap();
    let mut command = Command::new("go");
    command
        .args(["run", "./stacks"])
        .current_dir(module())
        .env("PULUMI_HOME", home.path());
    let output = command
        .stdin(input)
        .stderr(Stdio::inherit())
        .output()
        .unwrap();
    assert!(output.status.success());
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(text.lines().count(), cases.len());
    text.lines()
        .zip(cases)
        .map(|(line, (_, case))| format!("{} {line}", checksum(case)))
        .collect()
}

impl<'a> Outcome<'a> {
    pub fn new(case: &Case, line: &'a str) -> Self {
        let mut words = line.split_whitespace();
        assert_eq!(
            words.next(),
            Some(&*checksum(case)),
            "the cases have changed; see docs/engine.md"
        );
        let mut outcome = Self {
            actions: BTreeMap::new(),
            is_stopped: false,
        };
        for word in words {
            match word.split_once('=') {
                Some((resource, action)) => _ = outcome.actions.insert(resource, action),
                None if word == "stopped" => outcome.is_stopped = true,
                None => panic!("the engine gave no outcome: {line}"),
            }
        }
        outcome
    }
}
