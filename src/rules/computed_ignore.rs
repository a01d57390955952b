use super::paths::{Typed, Verdict};
use crate::model::OptionName;
use crate::model::finding::{Change, Finding, Rule, Severity};
use crate::schema::facts;

pub(super) fn check(outputs: &[Typed<'_>]) -> Verdict {
    let Some(typed @ Typed { on, found, path }) = outputs
        .first()
        .filter(|typed| typed.on.entry.option == OptionName::IgnoreChanges)
    else {
        return Verdict::Fine;
    };
    if outputs
        .iter()
        .any(|typed| facts::is_deliberate_output(&typed.found.schema.token, path))
    {
        return Verdict::Fine;
    }
    if let Some(typed) = outputs
        .iter()
        .find(|typed| typed.is_contradicted(path.0.len()))
    {
        return typed.version_doubt();
    }
    if let Some(doubt) = typed.escape_doubt() {
        return doubt;
    }
    let has_no_effect = outputs.iter().all(|typed| {
        typed.on.resource.language.is_terraform()
            || facts::is_blind_to_ignores(&typed.found.schema.token)
    });
    let outcome = if has_no_effect {
        "ignoring it has no effect"
    } else {
        "the program has no value there to hold, and the provider can still change it"
    };
    let role = if on.resource.language.is_terraform() {
        format!(
            "of {} is decided by the provider alone",
            on.resource.address
        )
    } else {
        format!("is an output of {}, not an input", on.resource.address)
    };
    let message = format!(
        "`{}` {role}: {outcome}{}",
        on.entry.text,
        typed.schema_note()
    );
    let finding = Finding::new(
        Rule::ComputedIgnore,
        Severity::Warning,
        &on.entry.span,
        message,
    )
    .label(format!("computed by the {} provider", found.provider))
    .help(format!(
        "remove `{}`, or ignore the input that it is computed from",
        on.entry.text
    ));
    // Taking a string out of a list that other types share could change their plans.
    Some(on.locate(finding.fix(
        "Remove the path",
        Change::RemoveEntry,
        has_no_effect && on.resource.declaration.contains(&on.entry.span),
    )))
    .into()
}
