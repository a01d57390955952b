//! Every rule has a page, and every example on it is true.

use std::collections::BTreeSet;

use pulint::Rule;
use rayon::prelude::*;
use serde_json::Value;

use crate::examples::{Example, examples};
use crate::support::{Sandbox, outline, unchecked};
use crate::{assert_none, files_in, in_package, read};

const HEADINGS: [&str; 6] = [
    "What it reports",
    "Why it matters",
    "Levels",
    "Fix",
    "Reported",
    "Not reported",
];

fn page(rule: Rule) -> String {
    read(&in_package(&format!("rules/{rule}.md")))
}

#[test]
fn every_rule_has_a_page_and_a_source_file() {
    let folder = in_package("rules");
    let pages = files_in(&folder)
        .into_iter()
        .filter(|path| path.parent() == Some(&folder));
    let names: BTreeSet<String> = pages
        .map(|path| path.file_name().unwrap().to_string_lossy().into())
        .collect();
    assert_eq!(
        names,
        Rule::ALL.iter().map(|rule| format!("{rule}.md")).collect()
    );
    for rule in Rule::ALL {
        let source = read(&in_package(&format!(
            "src/rules/{}.rs",
            rule.name().replace('-', "_")
        )));
        assert!(
            source.contains(&format!("Rule::{rule:?}")),
            "{rule} is not reported by its own file"
        );
    }
}

#[test]
fn every_page_has_a_title_a_summary_and_the_fixed_headings() {
    for &rule in Rule::ALL {
        let page = page(rule).replace('\r', "");
        assert!(
            page.starts_with(&format!("# {rule}\n\n{}\n\n## ", rule.summary())),
            "{rule}"
        );
        let headings: Vec<&str> = page
            .lines()
            .filter_map(|line| line.strip_prefix("## "))
            .collect();
        assert_eq!(headings, HEADINGS, "{rule}");
    }
}

#[test]
fn every_page_has_examples_that_fire_and_examples_that_do_not() {
    for &rule in Rule::ALL {
        let examples = examples(&page(rule));
        assert!(
            examples.iter().any(Example::fires),
            "{rule} lacks an example that fires"
        );
        assert!(
            examples.iter().any(|example| example.verdict == "silent"),
            "{rule} lacks a silent example"
        );
        for example in examples {
            let heading = if example.fires() {
                "Reported"
            } else {
                "Not reported"
            };
            assert_eq!(example.heading, heading, "rules/{rule}.md:{}", example.line);
        }
    }
}

#[test]
fn every_example_gets_its_verdict() {
    let of_rule = |&rule: &Rule| {
        examples(&page(rule))
            .into_iter()
            .map(move |example| (rule, example))
    };
    let all: Vec<(Rule, Example)> = Rule::ALL.iter().flat_map(of_rule).collect();
    let failure = |(rule, example): &(Rule, Example)| {
        let report = check(example);
        if has_verdict(*rule, example, &report) {
            return None;
        }
        let Example { line, verdict, .. } = example;
        Some(format!(
            "rules/{rule}.md:{line}: wanted {verdict}, got {:?} {:?}",
            outline(&report),
            unchecked(&report)
        ))
    };
    assert_none(&all.par_iter().filter_map(failure).collect::<Vec<_>>());
}

fn check(example: &Example) -> Value {
    let before: Vec<(&str, &str)> = example
        .files
        .iter()
        .map(|file| (&*file.name, &*file.before))
        .collect();
    let sandbox = if example.is_edit() {
        Sandbox::committed(&before)
    } else {
        Sandbox::with(&[])
    };
    for file in &example.files {
        sandbox.write(&file.name, &file.after);
    }
    sandbox.check(&example.flags.iter().map(String::as_str).collect::<Vec<_>>())
}

/// An example shows one thing, so no other rule may warn. Silence counts only if nothing was skipped.
fn has_verdict(rule: Rule, example: &Example, report: &Value) -> bool {
    let (own, others): (Vec<&Value>, Vec<&Value>) = report["findings"]
        .as_array()
        .unwrap()
        .iter()
        .partition(|finding| finding["rule"] == rule.name());
    let is_as_promised = match example.verdict.as_str() {
        "silent" => {
            own.is_empty() && unchecked(report).is_empty() && report["summary"]["files"] != 0
        }
        "unchecked" => own.is_empty() && !unchecked(report).is_empty(),
        level => matches!(own[..], [only] if only["severity"] == level),
    };
    is_as_promised && others.iter().all(|finding| finding["severity"] == "info")
}
