//! The values of expressions, beside those of `tofu console`.

use crate::samples::{self, FILES};
use crate::{plan, steps};

/// Each expression takes the place of its recorded value, which changes nothing if pulint works it out alike.
#[test]
fn every_expression_has_its_recorded_value() {
    let samples = samples::parse(include_str!("expressions.txt"));
    let (mut before, mut after) = (String::new(), String::new());
    let mut expected = Vec::new();
    for (index, sample) in samples.iter().enumerate() {
        let start = format!("resource \"terraform_data\" \"r{index}\" {{\ntriggers_replace =");
        let quoted = serde_json::Value::from(sample.value).to_string();
        let literal = quoted.replace("${", "$${").replace("%{", "%%{");
        before += &format!("{start} {literal}\n}}\n");
        after += &format!("{start} {}\n}}\n", sample.as_json());
        if sample.is_unknown {
            expected.push((sample.expression, "unknown"));
        }
    }
    let [before, after] = [&before, &after].map(|main| [&FILES[..], &[("main.tf", main)]].concat());
    let stack = plan(&before, &after);
    assert_eq!(stack["complete"], true, "{}", stack["unchecked"]);
    let mut found = Vec::new();
    for (address, action) in steps(&stack) {
        let index: usize = address["terraform_data.r".len()..].parse().unwrap();
        found.push((samples[index].expression, action));
    }
    let mut differences: Vec<_> = found.iter().filter(|one| !expected.contains(one)).collect();
    differences.extend(expected.iter().filter(|one| !found.contains(one)));
    assert!(differences.is_empty(), "{differences:#?}");
}
