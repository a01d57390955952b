use super::correction::correct;
use super::paths::Use;
use crate::model::OptionName;
use crate::model::finding::{Finding, Rule, Severity};
use crate::path::{ParseError, PropertyPath, Step};

pub(super) fn check(uses: &[Use<'_>]) -> Option<Finding> {
    let on = uses.first()?;
    let (text, resource) = (&on.entry.text, &on.resource.address);
    if let (Err(error), true) = (&on.entry.path, on.resource.language.is_terraform()) {
        let message = format!("`{text}` is not a valid attribute path, so {}", on.loss());
        let whole = text
            .split(['[', '.'])
            .next()
            .filter(|name| *error == ParseError::Splat && *name != "*");
        let help = whole.map_or_else(
            || {
                "write `all`, or a list of paths such as `[tags[\"Name\"], disk[0].size]`"
                    .to_owned()
            },
            |name| format!("write `{name}` to ignore the whole of it, or list each index"),
        );
        return Some(
            on.locate(
                Finding::new(
                    Rule::MalformedPath,
                    Severity::Error,
                    &on.entry.span,
                    message,
                )
                .label(error.to_string())
                .help(help),
            ),
        );
    }
    let (cause, outcome) = match (&on.entry.path, on.entry.option) {
        (Ok(_), _) => (
            "it is empty".to_owned(),
            format!("Pulumi cannot apply it to {resource}"),
        ),
        (Err(error), OptionName::IgnoreChanges) => (
            error.to_string(),
            format!("nothing is ignored on {resource}"),
        ),
        (Err(error), OptionName::ReplaceOnChanges) => (
            error.to_string(),
            format!("the next update of {resource} will fail"),
        ),
    };
    let message = format!("`{text}` is not a valid property path, so {outcome}");
    let finding = on.locate(
        Finding::new(
            Rule::MalformedPath,
            Severity::Error,
            &on.entry.span,
            message,
        )
        .label(cause),
    );
    let Some(parsed) = reparse(text) else {
        return Some(
            finding
                .help("write names joined by dots, with `[0]`, `[*]` or `[\"a.key\"]` in brackets"),
        );
    };
    let corrected = on
        .resource
        .found()
        .and_then(|found| correct(&found.schema, &on.resource.inputs, &parsed));
    let meant = corrected
        .filter(|correction| correction.is_sure)
        .map_or(parsed, |correction| correction.path);
    Some(on.correct_to(finding, &meant))
}

/// Reads the path as a person would: stray dots go, and whatever is in brackets is an index or a key.
fn reparse(text: &str) -> Option<PropertyPath> {
    let mut steps = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (names, bracketed) = rest
            .split_once('[')
            .map_or((rest, None), |(names, after)| (names, Some(after)));
        steps.extend(
            names
                .split('.')
                .filter(|name| !name.is_empty())
                .map(Step::key),
        );
        let Some(bracketed) = bracketed else { break };
        let (inside, after) = bracketed.split_once(']').unwrap_or((bracketed, ""));
        let key = inside.trim().trim_matches(['"', '\'', '`', '\\']);
        steps.push(match key.parse() {
            Ok(index) if key == inside.trim() => Step::Index(index),
            _ if key.is_empty() => Step::Wildcard,
            _ if key == inside
                && key
                    .chars()
                    .all(|c| c.is_ascii_digit() || ":,- ".contains(c)) =>
            {
                return None;
            }
            _ => Step::key(key),
        });
        rest = after;
    }
    (!steps.is_empty()).then_some(PropertyPath(steps))
}
