//! The acceptance cases in `tests/cases/GROUP/NAME`.
//!
//! A case holds `expect.json` and either `program/`, or `before/`, which is committed, and `after/`, which replaces it.

use std::fs;
use std::path::Path;

use pulint::{Finding, Report, Severity};
use rayon::prelude::*;
use serde::Deserialize;

use crate::support::Sandbox;
use crate::{assert_none, files_in, in_package, read};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Expectation {
    why: String,
    /// Each must appear once, and no other warning or error may.
    findings: Vec<Wanted>,
    #[serde(default)]
    args: Vec<String>,
    /// Rules that may not appear even as info.
    #[serde(default)]
    forbid: Vec<String>,
    /// The fewest paths to be checked.
    #[serde(default)]
    checked: usize,
    /// The fewest unchecked entries.
    #[serde(default)]
    unchecked: usize,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Wanted {
    rule: String,
    file: String,
    line: usize,
    /// Without one, a warning or an error.
    severity: Option<Severity>,
    /// Text in the message or the help.
    #[serde(default)]
    mentions: String,
}

impl Wanted {
    fn matches(&self, found: &Finding) -> bool {
        let has_severity = match self.severity {
            Some(severity) => severity == found.severity,
            None => is_loud(found),
        };
        self.rule == found.rule
            && self.file == found.location.file
            && self.line == found.location.line
            && has_severity
            && format!("{} {}", found.message, found.help).contains(&self.mentions)
    }
}

fn is_loud(finding: &Finding) -> bool {
    finding.severity > Severity::Info
}

/// Gives the names of the files.
fn copy(folder: &Path, sandbox: &Sandbox) -> Vec<String> {
    let mut names = Vec::new();
    for file in files_in(folder) {
        let name = file.strip_prefix(folder).unwrap().to_str().unwrap();
        sandbox.write(name, fs::read(&file).unwrap());
        names.push(name.to_owned());
    }
    names
}

fn lay_out(case: &Path) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    if case.join("before").is_dir() {
        sandbox.git(&["init", "-q"]);
        let committed = copy(&case.join("before"), &sandbox);
        sandbox.commit();
        for name in committed {
            fs::remove_file(sandbox.path(&name)).unwrap();
        }
        copy(&case.join("after"), &sandbox);
    } else {
        copy(&case.join("program"), &sandbox);
    }
    sandbox
}

fn problems(case: &Path, expected: &Expectation) -> Vec<String> {
    let args = ["check", "--format", "json"]
        .into_iter()
        .chain(expected.args.iter().map(String::as_str));
    let output = lay_out(case).run(&args.collect::<Vec<_>>());
    let Ok(report) = serde_json::from_str::<Report>(&output.stdout) else {
        return vec![format!(
            "no JSON report, exit {}: {}",
            output.code, output.stderr
        )];
    };
    let mut problems = Vec::new();
    let mut rest: Vec<&Finding> = report.findings.iter().collect();
    for wanted in &expected.findings {
        match rest.iter().position(|found| wanted.matches(found)) {
            Some(at) => {
                rest.remove(at);
            }
            None => problems.push(format!("missing {wanted:?}")),
        }
    }
    for found in rest {
        if is_loud(found) || expected.forbid.contains(&found.rule) {
            problems.push(format!(
                "unexpected {} {} at {}:{}",
                found.severity, found.rule, found.location.file, found.location.line
            ));
        }
    }
    let mut at_least = |fewest: usize, what: &str, count: usize| {
        if count < fewest {
            problems.push(format!("{count} {what}, not at least {fewest}"));
        }
    };
    at_least(expected.checked, "checked", report.summary.paths_checked);
    at_least(expected.unchecked, "unchecked", report.unchecked.len());
    let status = i32::from(report.findings.iter().any(is_loud));
    if output.code != status {
        problems.push(format!("exit {}, not {status}", output.code));
    }
    problems
}

fn failure(case: &Path) -> Option<String> {
    let expected: Expectation = serde_json::from_str(&read(&case.join("expect.json")))
        .unwrap_or_else(|error| panic!("{}: {error}", case.display()));
    let problems = problems(case, &expected);
    if problems.is_empty() {
        return None;
    }
    let problems = problems.join("; ");
    Some(format!("{}: {problems} ({})", case.display(), expected.why))
}

#[test]
fn every_case_passes() {
    let folders = walkdir::WalkDir::new(in_package("tests/cases"))
        .min_depth(2)
        .max_depth(2)
        .sort_by_file_name();
    let cases: Vec<_> = folders
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.is_dir())
        .collect();
    assert!(!cases.is_empty());
    let failures: Vec<_> = cases.par_iter().filter_map(|case| failure(case)).collect();
    assert_none(&failures);
}

#[test]
fn a_wrong_expectation_fails() {
    let case = in_package("tests/cases/core/computed");
    let wrong = r#"{"why": "", "checked": 99, "unchecked": 1, "findings": [
        {"rule": "computed-ignore", "file": "index.ts", "line": 5, "severity": "error"},
        {"rule": "computed-ignore", "file": "index.ts", "line": 6, "mentions": "no such words"}]}"#;
    let problems = problems(&case, &serde_json::from_str(wrong).unwrap());
    let count = |text: &str| {
        problems
            .iter()
            .filter(|problem| problem.contains(text))
            .count()
    };
    assert_eq!(
        [count("missing"), count("unexpected"), count("at least")],
        [2, 2, 2],
        "{problems:?}"
    );
}
