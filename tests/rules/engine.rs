//! `pulint::path` against truth tables that were generated from Pulumi's own code.
//!
//! The tables are not in the repository. They are read from `engine/` in `$PULINT_SHARED`, or else in `../shared`.

use pulint::model::{Comparison, Outcome, Value, reset};
use pulint::path::{PropertyPath, Step};
use pulint::source::SourceFile;
use serde_json::{Value as Json, json};

use crate::{assert_none, in_package, read};

fn rows(table: &str) -> Vec<Json> {
    let shared =
        std::env::var_os("PULINT_SHARED").map_or_else(|| in_package("../shared"), Into::into);
    let text = read(&shared.join("engine").join(table));
    assert!(!text.is_empty());
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn path_of(row: &Json) -> Option<PropertyPath> {
    PropertyPath::parse(row["path"].as_str().unwrap()).ok()
}

fn value(json: &Json) -> Value {
    Value::from_json(json, &SourceFile::new("row", "").start())
}

#[test]
#[ignore = "needs the engine's truth tables"]
fn parse_agrees_with_every_row() {
    let segment = |step: &Step| match step {
        Step::Key(key) => json!(key),
        Step::Index(index) => json!(index),
        Step::Wildcard => json!("*"),
    };
    let mut failures = Vec::new();
    for row in rows("paths.jsonl") {
        let parsed = path_of(&row).map(|path| path.0.iter().map(segment).collect::<Json>());
        let wanted = (row["ok"] == true).then(|| &row["segments"]);
        if parsed.as_ref() != wanted {
            failures.push(format!("{row}: got {parsed:?}"));
        }
    }
    assert_none(&failures);
}

#[test]
#[ignore = "needs the engine's truth tables"]
fn every_parsed_row_prints_as_a_path_that_means_the_same() {
    let mut failures = Vec::new();
    for path in rows("paths.jsonl").iter().filter_map(path_of) {
        if PropertyPath::parse(&path.to_string()).as_ref() != Ok(&path) {
            failures.push(format!("{path:?} prints as {path}"));
        }
    }
    assert_none(&failures);
}

#[test]
#[ignore = "needs the engine's truth tables"]
fn reset_agrees_with_every_row_on_both_releases() {
    let mut failures = Vec::new();
    for row in rows("reset.jsonl") {
        let outcome = if row["ok"] == true || turns_on_a_null_key(&row) {
            Outcome::Applied
        } else {
            Outcome::Failed
        };
        let on_3_193 = row.get("result_3_193").unwrap_or(&row["result"]);
        for (pairs_by_position, result) in [(true, &row["result"]), (false, on_3_193)] {
            let mut new = value(&row["new"]);
            let got = reset(
                &path_of(&row).unwrap(),
                &value(&row["old"]),
                &mut new,
                pairs_by_position,
            );
            let is_same = new.compare(&value(result)) == Comparison::Same;
            if got != outcome || !is_same {
                failures.push(format!(
                    "{row}: {got:?}, same result: {is_same}, by position: {pairs_by_position}"
                ));
            }
        }
    }
    assert_none(&failures);
}

/// The one row on which the outcome differs. The engine fails because a key that held null is gone. In the model a null
/// key is an absent one, so `reset` gives the same inputs and claims no failure.
fn turns_on_a_null_key(row: &Json) -> bool {
    row["path"] == "a[*].x" && row["old"] == json!({"a": null}) && row["new"] == json!({})
}

/// The deepest locations at which two documents differ.
fn differences(at: PropertyPath, a: Option<&Json>, b: Option<&Json>) -> Vec<PropertyPath> {
    match (a, b) {
        _ if a == b => Vec::new(),
        (Some(Json::Object(a)), Some(Json::Object(b))) => {
            let keys = a.keys().chain(b.keys());
            keys.flat_map(|key| {
                differences(at.child(Step::Key(key.clone())), a.get(key), b.get(key))
            })
            .collect()
        }
        (Some(Json::Array(a)), Some(Json::Array(b))) => (0..a.len().max(b.len()))
            .flat_map(|index| {
                differences(
                    at.child(Step::Index(index as i64)),
                    a.get(index),
                    b.get(index),
                )
            })
            .collect(),
        _ => vec![at],
    }
}

/// No table is about `contains` itself, but the engine resets only what a path contains.
#[test]
#[ignore = "needs the engine's truth tables"]
fn a_path_contains_every_location_that_the_engine_reset() {
    let mut failures = Vec::new();
    let mut count = 0;
    for row in rows("reset.jsonl") {
        let path = path_of(&row).unwrap();
        for location in differences(PropertyPath::default(), row.get("new"), row.get("result")) {
            count += 1;
            if !path.contains(&location) {
                failures.push(format!("{row}: {location}"));
            }
        }
    }
    assert!(count > 0);
    assert_none(&failures);
}
