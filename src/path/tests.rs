use serde_json::{Value as Json, json};

use super::{Outcome, ParseError, PropertyPath, Step, reset};
use crate::model::{Answer, Kind, Value};
use crate::source::SourceFile;

fn path(text: &str) -> PropertyPath {
    PropertyPath::parse(text).unwrap()
}

fn value(json: &Json) -> Value {
    Value::from_json(json, &SourceFile::new("test", "").start())
}

#[track_caller]
fn assert_reset(
    text: &str,
    [old, new, result]: [Json; 3],
    pairs_by_position: bool,
    outcome: Outcome,
) {
    let mut new = value(&new);
    assert_eq!(
        reset(&path(text), &value(&old), &mut new, pairs_by_position),
        outcome
    );
    assert!(new.is_same_as(&value(&result)), "{new:?}");
}

#[test]
fn spellings_of_one_path_parse_alike() {
    for text in ["a[*].b", "a.*.b", r#"a["*"]b"#, r#"["a"].[*]..b"#] {
        assert_eq!(
            path(text).0,
            [Step::key("a"), Step::Wildcard, Step::key("b")],
            "{text}"
        );
    }
    assert_eq!(
        path("a.0[0]").0,
        [Step::key("a"), Step::key("0"), Step::Index(0)]
    );
    assert_eq!(path(r#"["x.\"y"]"#).0, [Step::key("x.\"y")]);
}

#[test]
fn a_bad_path_names_its_fault() {
    for (text, error) in [
        (".a", ParseError::LeadingDot),
        ("a.", ParseError::TrailingDot),
        ("a[0", ParseError::UnclosedBracket),
        ("a[\"k]", ParseError::UnclosedQuote),
        ("a['k']", ParseError::NotAnIndex("'k'".into())),
    ] {
        assert_eq!(PropertyPath::parse(text), Err(error));
    }
}

#[test]
fn a_path_prints_with_dots_wherever_they_parse() {
    assert_eq!(
        path(r#"tags["k"]["a.b"].*[2]"#).to_string(),
        r#"tags.k["a.b"][*][2]"#
    );
}

#[test]
fn a_path_contains_what_is_at_or_below_it() {
    for (outer, inner) in [
        ("a", "a"),
        ("a", "a[1].x"),
        ("a[*]", "a[1].x"),
        ("*", "a"),
        ("", "a"),
    ] {
        assert!(path(outer).contains(&path(inner)), "{outer} {inner}");
    }
    for (outer, inner) in [
        ("a[*]", "a"),
        ("a.b", "a"),
        ("a[*].x", "a[1]"),
        ("a[0]", "a[1]"),
        ("a.0", "a[0]"),
    ] {
        assert!(!path(outer).contains(&path(inner)), "{outer} {inner}");
    }
}

#[test]
fn reset_restores_an_old_value_and_removes_a_new_one() {
    let [old, new] = [json!({"a": 1}), json!({"a": 2, "b": 3})];
    assert_reset(
        "a",
        [old.clone(), new.clone(), json!({"a": 1, "b": 3})],
        true,
        Outcome::Applied,
    );
    assert_reset("b", [old, new, json!({"a": 2})], true, Outcome::Applied);
}

#[test]
fn a_resized_list_fails_and_pairs_by_position_only_on_later_releases() {
    let [old, new] = [json!({"a": [{"x": 1}, {"x": 2}]}), json!({"a": [{"x": 2}]})];
    assert_reset(
        "a[*].x",
        [old.clone(), new.clone(), json!({"a": [{"x": 1}]})],
        true,
        Outcome::Failed,
    );
    assert_reset("a[*].x", [old, new.clone(), new], false, Outcome::Failed);
}

#[test]
fn a_name_on_a_list_succeeds_and_ignores_nothing() {
    let new = json!({"a": [{"x": 2}]});
    assert_reset(
        "a.x",
        [json!({"a": [{"x": 1}]}), new.clone(), new],
        true,
        Outcome::Applied,
    );
}

#[test]
fn an_unknown_old_value_leaves_the_new_one_unknown() {
    let mut new = value(&json!({"a": 1}));
    let old = Value::unknown("a call", new.span.clone());
    assert_eq!(reset(&path("a"), &old, &mut new, true), Outcome::Unknown);
    assert!(matches!(new.kind, Kind::Unknown(_)));
    assert_eq!(new.has(&path("a").0), Answer::Maybe);
}
