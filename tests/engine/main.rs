//! Compares pulint's verdicts with what Pulumi's engine did. `record`, beside this file, writes the table.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

#[path = "../support/mod.rs"]
mod support;

mod judge;
mod table;

use std::collections::BTreeMap;

use serde_json::Value;
use support::{Sandbox, outline};
use table::{Case, cases, outcomes, recorded};

/// Checks every case as a project of its own. `version` is what pulint is told of the CLI.
fn replay(column: &str, version: Option<&str>) {
    let (cases, outcomes, is_yaml) = (cases(), outcomes(column), column.ends_with("yaml"));
    assert!(cases.len() >= 2000 && cases.len() == outcomes.len());
    let is_replayed = |case: &Case| !is_yaml || case.component.is_none();
    let sandbox = Sandbox::with(&[]);
    for (number, case) in cases
        .iter()
        .enumerate()
        .filter(|(_, case)| is_replayed(case))
    {
        for (folder, is_edited) in [("before", false), ("after", true)] {
            let (name, text) = if is_yaml {
                ("Pulumi.yaml", case.yaml(is_edited))
            } else {
                ("index.ts", case.typescript(is_edited))
            };
            sandbox.write(&format!("{folder}/{number}/{name}"), text);
            if !is_yaml {
                sandbox.write(
                    &format!("{folder}/{number}/Pulumi.yaml"),
                    "name: test\nruntime: nodejs\n",
                );
            }
        }
    }
    let schema = recorded("acme.json");
    let mut flags = vec![
        "after",
        "--base-dir",
        "before",
        "--schema",
        schema.to_str().unwrap(),
    ];
    flags.extend(
        version
            .into_iter()
            .flat_map(|version| ["--pulumi-version", version]),
    );
    let report = sandbox.check(&flags);
    let by_case = |list: &str| {
        let mut found: BTreeMap<usize, Vec<&Value>> = BTreeMap::new();
        for entry in report[list].as_array().unwrap() {
            found
                .entry(
                    entry["file"]
                        .as_str()
                        .unwrap()
                        .split('/')
                        .nth(1)
                        .unwrap()
                        .parse()
                        .unwrap(),
                )
                .or_default()
                .push(entry);
        }
        found
    };
    let (findings, unchecked) = (by_case("findings"), by_case("unchecked"));
    let differences: Vec<String> = (cases.iter().zip(&outcomes).enumerate())
        .filter(|(_, (case, _))| is_replayed(case))
        .filter_map(|(number, (case, outcome))| {
            let findings = findings.get(&number).map(Vec::as_slice).unwrap_or_default();
            let why = judge::disagreement(
                case,
                outcome,
                findings,
                unchecked.contains_key(&number),
                version.is_some(),
            )?;
            let messages: Vec<_> = findings
                .iter()
                .map(|finding| finding["message"].as_str().unwrap())
                .collect();
            Some(format!(
                "case {}: {why}\n  {case:?}\n  engine: {outcome:?}\n  pulint: {messages:?}",
                number + 1
            ))
        })
        .collect();
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences.join("\n")
    );
}

macro_rules! replays {
    ($($name:ident: $column:literal, $version:expr;)*) => {$(
        #[test]
        fn $name() {
            replay($column, $version);
        }
    )*};
}

replays! {
    typescript_where_a_path_that_cannot_apply_fails: "3.189.0-sdk", Some("3.189.0");
    typescript_where_such_a_path_ignores_nothing: "3.193.0-sdk", Some("3.193.0");
    typescript_on_the_current_engine: "3.280.0-sdk", Some("3.280.0");
    typescript_on_an_engine_that_is_not_named: "3.280.0-sdk", None;
    yaml_before_it_injected_replacements: "3.206.0-yaml", Some("3.206.0");
    yaml_since: "3.246.0-yaml", Some("3.246.0");
}

/// The first table of docs/engine.md has a row for each claim and a column for each release.
#[test]
fn the_documented_behaviour_is_the_recorded_one() {
    let page = include_str!("../../docs/engine.md");
    let columns = ["3.189.0-sdk", "3.193.0-sdk", "3.206.0-sdk", "3.280.0-sdk"].map(outcomes);
    for (number, case) in cases().iter().enumerate() {
        let Some(claim) = &case.claim else { continue };
        let row = page
            .lines()
            .find(|row| row.to_lowercase().starts_with(&format!("| {claim} |")))
            .expect(claim);
        let cells: Vec<&str> = row.split('|').map(str::trim).skip(3).take(4).collect();
        assert_eq!(
            cells,
            columns.each_ref().map(|column| column[number].in_words()),
            "{claim}"
        );
    }
}

#[test]
fn a_state_that_the_engine_wrote_is_read_and_its_secret_is_not_shown() {
    let (state, schema) = (recorded("state.json"), recorded("acme.json"));
    let program = "name: test\nruntime: yaml\nresources:\n  main:\n    type: acme:Machine\n    properties: { label: second, token: other }\n    options: { protect: true, replaceOnChanges: [label, token], ignoreChanges: [boot] }\n";
    let sandbox = Sandbox::with(&[("Pulumi.yaml", program)]);
    let flags = [
        "--state",
        state.to_str().unwrap(),
        "--schema",
        schema.to_str().unwrap(),
    ];
    let report = sandbox.check(&flags);
    assert_eq!(
        outline(&report),
        [
            "Pulumi.yaml:6 error replacing-edit",
            "Pulumi.yaml:7 warning unset-ignore"
        ]
    );
    let shown = sandbox
        .run(&[&["check", "--show-unchecked"], &flags[..]].concat())
        .stdout
        + &report.to_string();
    assert!(
        shown.contains("was \"first\"") && shown.contains("`token`") && !shown.contains("hunter2"),
        "{shown}"
    );
}
