//! `malformed-path`: a string that the tool cannot read as a path.

use super::paths::Use;
use super::paths::correction::correct;
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{OptionName, PathSyntax};
use crate::path::{ParseError, PropertyPath, Step};

pub(super) fn check(on: &Use<'_>) -> Finding {
    match &on.entry.path {
        Err(error) if on.conventions().path_syntax == PathSyntax::Traversal => {
            check_traversal(on, error)
        }
        _ => check_property_path(on),
    }
}

fn check_traversal(on: &Use<'_>, error: &ParseError) -> Finding {
    let text = &on.entry.text;
    let help = match text.split(['[', '.']).next() {
        Some(name) if *error == ParseError::Splat && name != "*" => {
            format!("write `{name}` to ignore the whole of it, or list each index")
        }
        _ => "write `all`, or a list of paths such as `[tags[\"Name\"], disk[0].size]`".to_owned(),
    };
    finding(on, &on.loss()).label(error.to_string()).help(help)
}

fn check_property_path(on: &Use<'_>) -> Finding {
    let resource = &on.resource.address;
    let outcome = match (&on.entry.path, on.entry.option) {
        (Ok(_), _) => format!(
            "{} cannot apply it to {resource}",
            on.resource.tool().name()
        ),
        (Err(_), OptionName::IgnoreChanges) => format!("nothing is ignored on {resource}"),
        (Err(_), OptionName::ReplaceOnChanges) => {
            format!("the next update of {resource} will fail")
        }
    };
    let cause = match &on.entry.path {
        Ok(_) => "it is empty".to_owned(),
        Err(error) => error.to_string(),
    };
    let finding = finding(on, &outcome).label(cause);
    let Some(mut meant) = reparse(&on.entry.text) else {
        return finding
            .help("write names joined by dots, with `[0]`, `[*]` or `[\"a.key\"]` in brackets");
    };
    if let Some(found) = on.resource.found()
        && let Some(correction) = correct(&found.schema, &on.resource.inputs, &meant)
        && correction.is_sure
    {
        meant = correction.path;
    }
    on.correct_to(finding, &meant)
}

fn finding(on: &Use<'_>, outcome: &str) -> Finding {
    let property = on.resource.tool().words().property;
    let message = format!(
        "`{}` is not a valid {property} path, so {outcome}",
        on.entry.text
    );
    on.locate(Finding::new(
        Rule::MalformedPath,
        Severity::Error,
        &on.entry.span,
        message,
    ))
}

/// Reads the path as a person would: stray dots go, and whatever is in brackets is an index or a key.
fn reparse(text: &str) -> Option<PropertyPath> {
    let mut steps = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (names, bracketed) = match rest.split_once('[') {
            Some((names, after)) => (names, Some(after)),
            None => (rest, None),
        };
        steps.extend(
            names
                .split('.')
                .filter(|name| !name.is_empty())
                .map(Step::key),
        );
        let Some(bracketed) = bracketed else { break };
        let (inside, after) = bracketed.split_once(']').unwrap_or((bracketed, ""));
        steps.push(bracketed_step(inside)?);
        rest = after;
    }
    if steps.is_empty() {
        return None;
    }
    Some(PropertyPath(steps))
}

/// `None` for a slice or a list of indexes, which no one step stands for.
fn bracketed_step(inside: &str) -> Option<Step> {
    let key = inside.trim().trim_matches(['"', '\'', '`', '\\']);
    if key == inside.trim()
        && let Ok(index) = key.parse()
    {
        return Some(Step::Index(index));
    }
    if key.is_empty() {
        return Some(Step::Wildcard);
    }
    if key == inside
        && key
            .chars()
            .all(|c| c.is_ascii_digit() || ":,- ".contains(c))
    {
        return None;
    }
    Some(Step::key(key))
}
