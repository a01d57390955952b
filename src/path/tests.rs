//! Parsing, printing and matching of paths.

use super::{ParseError, PropertyPath, Step};

fn path(text: &str) -> PropertyPath {
    PropertyPath::parse(text).unwrap()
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
