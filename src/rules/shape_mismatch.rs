//! `shape-mismatch`: a path takes a list for an object, an object for a list, or goes below a single value.

use super::paths::correction::correct;
use super::paths::{Input, Typed, Verdict};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, Slip};
use crate::path::{PropertyPath, Step};
use crate::schema::{Miss, MissKind};

const DOTTED_KEY: &str = "a dot splits a key unless the key is in brackets and quotes";
/// Trying every run of steps as one key is quadratic.
const MAX_STEPS_JOINED: usize = 32;

pub(super) fn check(typed: &Typed<'_>, miss: &Miss) -> Verdict {
    if typed.is_contradicted(typed.path.0.len()) {
        return typed.version_doubt();
    }
    let on = &typed.on;
    let parent = typed.path.prefix(miss.at);
    let cause = match miss.kind {
        MissKind::IndexOnObject if miss.at == 0 => {
            "the inputs are an object, not a list".to_owned()
        }
        MissKind::IndexOnObject => format!("`{parent}` is an object, not a list"),
        MissKind::NameOnList => format!("`{parent}` {}", on.resource.tool().words().is_a_list),
        MissKind::NegativeIndex => "an index cannot be negative".to_owned(),
        MissKind::DottedKey => DOTTED_KEY.to_owned(),
        MissKind::BelowScalar | MissKind::UnknownName => {
            format!("`{parent}` is a single value, with nothing below it")
        }
    };
    let whole = match correct(&typed.found.schema, &on.resource.inputs, typed.path) {
        Some(correction) if correction.is_sure => {
            return on
                .correct_to(finding(typed, &cause), &correction.path)
                .into();
        }
        Some(correction) => correction.path,
        None => parent,
    };
    if typed.may_fit_elsewhere() {
        return typed.escape_doubt();
    }
    let help = format!(
        "write `{}` to cover the whole value",
        on.resource.spell(&whole)
    );
    finding(typed, &cause).help(help).into()
}

/// The tool may accept the path, so this is a warning.
pub(super) fn check_slip(Typed { on, path, .. }: &Typed<'_>) -> Option<Finding> {
    let tool = on.resource.tool().name();
    let (at, cause) = match on.entry.slip? {
        Slip::UnquotedKey(at) => (
            at,
            format!("is a map, and {tool} ignores a key only if it is in brackets and quotes"),
        ),
        Slip::QuotedStep(at) => (
            at,
            format!("is not a map, so {tool} does not match the step in quotes"),
        ),
    };
    let parent = on.resource.spell(&path.prefix(at));
    let message = format!(
        "`{}` does not fit {}: `{parent}` {cause}",
        on.entry.text, on.resource.address
    );
    let finding = Finding::new(
        Rule::ShapeMismatch,
        Severity::Warning,
        &on.entry.span,
        message,
    )
    .label("not matched in a plan");
    Some(on.correct_to(on.locate(finding), path))
}

/// Where the schema allows anything, the program's own keys can still show that a dotted one was split.
pub(super) fn check_values(inputs: &[Input<'_>]) -> Option<Finding> {
    let (first, others) = inputs.split_first()?;
    let meant = with_key_joined(first)?;
    if others.iter().any(|other| with_key_joined(other).is_none()) {
        return None;
    }
    Some(
        first
            .typed
            .on
            .correct_to(finding(&first.typed, DOTTED_KEY), &meant),
    )
}

/// The path with a run of its steps made one key, if the program has that key and not the run's first.
fn with_key_joined(Input { typed, trail }: &Input<'_>) -> Option<PropertyPath> {
    let steps = &typed.path.0;
    let values = &typed.on.resource.inputs;
    let length = steps.len().min(MAX_STEPS_JOINED);
    for start in trail.open_from?.saturating_sub(1)..length {
        for end in start + 2..=length {
            let Some(keys) = steps[start..end]
                .iter()
                .map(Step::as_key)
                .collect::<Option<Vec<_>>>()
            else {
                continue;
            };
            let joined = [&steps[..start], &[Step::Key(keys.join("."))]].concat();
            if values.has(&joined) == Answer::Yes && values.has(&steps[..=start]) == Answer::No {
                return Some(PropertyPath([&joined, &steps[end..]].concat()));
            }
        }
    }
    None
}

fn finding(typed: &Typed<'_>, cause: &str) -> Finding {
    let on = &typed.on;
    let message = format!(
        "`{}` does not fit {}: {cause}, so {}{}",
        on.entry.text,
        on.resource.address,
        on.loss(),
        typed.schema_note()
    );
    let finding = Finding::new(
        Rule::ShapeMismatch,
        Severity::Error,
        &on.entry.span,
        message,
    )
    .label("matches nothing");
    on.locate(finding)
}
