//! Compares pulint's verdicts with what Pulumi's engine did. `record`, beside this file, writes the table.

#![cfg(test)]
#![allow(clippy::disallowed_methods, reason = "tests work on the disk")]

#[path = "../support/mod.rs"]
mod support;

mod findings;
mod judge;
mod stacks;
mod table;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use judge::Score;
use pulint::{Base, Options, PlannedStep};
use serde_json::Value;
use support::{Sandbox, outline};
use table::{Case, cases, outcomes, recorded};

static PAGE: LazyLock<String> = LazyLock::new(|| {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/engine.md")).unwrap()
});

/// Writes both versions of each case as a project of its own, in a folder that has its number.
fn lay_out(cases: &[(usize, &Case)], is_yaml: bool) -> Sandbox {
    let sandbox = Sandbox::with(&[]);
    for (number, case) in cases {
        for (side, is_edited) in [("before", false), ("after", true)] {
            let project = format!("{side}/{number}/Pulumi.yaml");
            // Only a project that differs is planned, and some cases edit nothing.
            let comment = format!("# {side}\n");
            if is_yaml {
                sandbox.write(&project, comment + &case.yaml(is_edited));
            } else {
                sandbox.write(&project, comment + "name: test\nruntime: nodejs\n");
                sandbox.write(
                    &format!("{side}/{number}/index.ts"),
                    case.typescript(is_edited),
                );
            }
        }
    }
    sandbox
}

fn by_case<T>(items: &[T], file: impl Fn(&T) -> &Path) -> BTreeMap<usize, Vec<&T>> {
    let mut found: BTreeMap<usize, Vec<&T>> = BTreeMap::new();
    for item in items {
        let folder = file(item).parent().unwrap().file_name().unwrap();
        found
            .entry(folder.to_str().unwrap().parse().unwrap())
            .or_default()
            .push(item);
    }
    found
}

/// The cells that follow the first in a row of docs/engine.md.
fn documented(first: &str) -> Vec<&'static str> {
    let mut rows = PAGE
        .lines()
        .map(|row| row.trim_matches('|').split('|').map(str::trim));
    let row = rows.find(|row| {
        row.clone()
            .next()
            .is_some_and(|cell| cell.eq_ignore_ascii_case(first))
    });
    row.expect(first).skip(1).collect()
}

/// `version` is what pulint is told of the CLI. The counts must be those in the page's `row`.
fn replay(column: &str, version: Option<&str>, row: &str) {
    let (all, outcomes) = (cases(), outcomes(column));
    assert!(all.len() >= 2000 && all.len() == outcomes.len());
    // A YAML program cannot define a component.
    let is_yaml = column.ends_with("yaml");
    let cases: Vec<_> = all
        .iter()
        .enumerate()
        .filter(|(_, case)| !is_yaml || case.component.is_none())
        .collect();
    let sandbox = lay_out(&cases, is_yaml);
    let mut options = Options::new(&sandbox.root);
    options.paths = vec!["after".into()];
    options.base = Base::Folder("before".into());
    options.schemas = vec![recorded("acme.json")];
    options.pulumi_version = version.map(str::to_owned);
    let (report, steps) = pulint::check_with_steps(&options).unwrap();
    let report = serde_json::to_value(report).unwrap();
    let [findings, unchecked] = ["findings", "unchecked"].map(|list| {
        by_case(report[list].as_array().unwrap(), |entry: &Value| {
            Path::new(entry["file"].as_str().unwrap())
        })
    });
    let steps = by_case(&steps, |step: &PlannedStep| &step.file);
    let mut score = Score::default();
    let mut differences = Vec::new();
    for (number, case) in cases {
        let outcome = &outcomes[number];
        let findings = findings.get(&number).map_or(&[][..], Vec::as_slice);
        let steps = steps.get(&number).map_or(&[][..], Vec::as_slice);
        let of_action = score.add(case, outcome, steps).err();
        let has_unchecked = unchecked.contains_key(&number);
        let of_findings =
            findings::disagreement(case, outcome, findings, has_unchecked, version.is_some());
        if let Some(why) = of_action.or(of_findings) {
            let messages: Vec<_> = findings.iter().map(|finding| &finding["message"]).collect();
            differences.push(format!(
                "case {}: {why}\n  {case:?}\n  engine: {outcome:?}\n  pulint: {messages:?}",
                number + 1
            ));
        }
    }
    assert!(
        differences.is_empty(),
        "{} differ:\n{}",
        differences.len(),
        differences.join("\n")
    );
    assert_eq!(score.cells(), documented(row), "{row}");
}

macro_rules! replays {
    ($($name:ident: $column:literal, $version:expr, $row:literal;)*) => {$(
        #[test]
        fn $name() {
            replay($column, $version, $row);
        }
    )*};
}

replays! {
    typescript_where_a_path_that_cannot_apply_fails: "3.189.0-sdk", Some("3.189.0"), "TypeScript, 3.189";
    typescript_where_such_a_path_ignores_nothing: "3.193.0-sdk", Some("3.193.0"), "TypeScript, 3.193";
    typescript_on_the_current_engine: "3.280.0-sdk", Some("3.280.0"), "TypeScript, 3.280";
    typescript_on_an_engine_that_is_not_named: "3.280.0-sdk", None, "TypeScript, 3.280, not told to pulint";
    yaml_before_it_injected_replacements: "3.206.0-yaml", Some("3.206.0"), "YAML, 3.206";
    yaml_since: "3.246.0-yaml", Some("3.246.0"), "YAML, 3.246";
}

/// The first table of docs/engine.md has a row for each claim and a column for each release.
#[test]
fn the_documented_behaviour_is_the_recorded_one() {
    let columns = ["3.189.0-sdk", "3.193.0-sdk", "3.206.0-sdk", "3.280.0-sdk"].map(outcomes);
    for (number, case) in cases().iter().enumerate() {
        let Some(claim) = &case.claim else { continue };
        assert_eq!(
            documented(claim)[1..],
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
    let listed = || {
        sandbox
            .run(&[&["check", "--show-unchecked"], &flags[..]].concat())
            .stdout
    };
    let mut shown = listed() + &report.to_string();
    // Only without another replacement does it matter that the secret cannot be compared.
    sandbox.replace("Pulumi.yaml", "label: second", "label: first");
    shown += &listed();
    assert!(
        shown.contains("was \"first\"") && shown.contains("`token`") && !shown.contains("hunter2"),
        "{shown}"
    );
}
