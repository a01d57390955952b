use super::correction::correct;
use super::paths::{Typed, Verdict};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, Slip};
use crate::path::{PropertyPath, Step};
use crate::schema::{Miss, MissKind, Trail};

pub(super) fn check(typed: &Typed<'_>, miss: &Miss) -> Verdict {
    let reaches_value = typed.is_contradicted(typed.path.0.len());
    if reaches_value {
        return typed.version_doubt();
    }
    let parent = typed.path.prefix(miss.at);
    let cause = match miss.kind {
        MissKind::IndexOnObject if miss.at == 0 => {
            "the inputs are an object, not a list".to_owned()
        }
        MissKind::IndexOnObject => format!("`{parent}` is an object, not a list"),
        MissKind::NameOnList if typed.on.resource.language.is_terraform() => {
            format!("`{parent}` is a list or a set, and not one block")
        }
        MissKind::NameOnList => {
            format!("`{parent}` is a list, which takes `[0]` or `[*]` and no name")
        }
        MissKind::NegativeIndex => "an index cannot be negative".to_owned(),
        MissKind::DottedKey => DOTTED_KEY.to_owned(),
        MissKind::BelowScalar | MissKind::UnknownName => {
            format!("`{parent}` is a single value, with nothing below it")
        }
    };
    let correction = correct(&typed.found.schema, &typed.on.resource.inputs, typed.path);
    if let Some(doubt) = typed
        .escape_doubt()
        .filter(|_| correction.as_ref().is_none_or(|found| !found.is_sure))
    {
        return doubt;
    }
    let finding = finding(
        typed,
        &cause,
        correction
            .as_ref()
            .filter(|correction| correction.is_sure)
            .map(|correction| &correction.path),
    );
    Some(if !finding.help.is_empty() {
        finding
    } else {
        finding.help(format!(
            "write `{}` to cover the whole value",
            typed
                .on
                .resource
                .spell(&correction.map_or(parent, |correction| correction.path))
        ))
    })
    .into()
}

/// Terraform may accept the path, so this is a warning.
pub(super) fn check_slip(Typed { on, path, .. }: &Typed<'_>) -> Option<Finding> {
    let (at, cause) = match on.entry.slip? {
        Slip::UnquotedKey(at) => (
            at,
            "is a map, and Terraform ignores a key only if it is in brackets and quotes",
        ),
        Slip::QuotedStep(at) => (
            at,
            "is not a map, so Terraform does not match the step in quotes",
        ),
    };
    let (resource, parent) = (&on.resource.address, on.resource.spell(&path.prefix(at)));
    let message = format!(
        "`{}` does not fit {resource}: `{parent}` {cause}",
        on.entry.text
    );
    let finding = Finding::new(
        Rule::ShapeMismatch,
        Severity::Warning,
        &on.entry.span,
        message,
    );
    Some(on.correct_to(on.locate(finding.label("not matched in a plan")), path))
}

const DOTTED_KEY: &str = "a dot splits a key unless the key is in brackets and quotes";

/// Where the schema allows anything, the program's own keys can still show that a dotted one was split.
pub(super) fn check_values(inputs: &[(Typed<'_>, Trail)]) -> Option<Finding> {
    let mut meant = inputs.iter().map(|(typed, trail)| {
        let (steps, values) = (&typed.path.0, &typed.on.resource.inputs);
        let starts = trail.open_from?.saturating_sub(1)..steps.len().min(32);
        let mut joins =
            starts.flat_map(|start| (start + 2..=steps.len().min(32)).map(move |end| (start, end)));
        joins.find_map(|(start, end)| {
            let key = steps[start..end]
                .iter()
                .map(Step::as_key)
                .collect::<Option<Vec<_>>>()?
                .join(".");
            let joined = [&steps[..start], &[Step::Key(key)]].concat();
            (values.has(&joined) == Answer::Yes && values.has(&steps[..=start]) == Answer::No)
                .then(|| PropertyPath([&joined, &steps[end..]].concat()))
        })
    });
    let first = meant.next()??;
    meant
        .all(|other| other.is_some())
        .then(|| finding(&inputs[0].0, DOTTED_KEY, Some(&first)))
}

fn finding(typed: &Typed<'_>, cause: &str, meant: Option<&PropertyPath>) -> Finding {
    let on = &typed.on;
    let message = format!(
        "`{}` does not fit {}: {cause}, so {}{}",
        on.entry.text,
        on.resource.address,
        on.loss(),
        typed.schema_note()
    );
    let finding = on.locate(
        Finding::new(
            Rule::ShapeMismatch,
            Severity::Error,
            &on.entry.span,
            message,
        )
        .label("matches nothing"),
    );
    match meant {
        Some(meant) => on.correct_to(finding, meant),
        None => finding,
    }
}
