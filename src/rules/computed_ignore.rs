//! `computed-ignore`: an ignored path names an output, and not an input.

use super::paths::{Typed, Verdict};
use crate::model::OptionName;
use crate::model::finding::{Change, Finding, Rule, Severity};
use crate::schema::facts;

pub(super) fn check(outputs: &[Typed<'_>]) -> Verdict {
    let Some(typed @ Typed { on, found, path }) = outputs.first() else {
        return Verdict::Fine;
    };
    let is_deliberate =
        |typed: &Typed<'_>| facts::is_deliberate_output(&typed.found.schema.token, path);
    if on.entry.option != OptionName::IgnoreChanges || outputs.iter().any(is_deliberate) {
        return Verdict::Fine;
    }
    if let Some(typed) = outputs
        .iter()
        .find(|typed| typed.is_contradicted(path.0.len()))
    {
        return typed.version_doubt();
    }
    if typed.may_fit_elsewhere() {
        return typed.escape_doubt();
    }
    let is_untold = |typed: &Typed<'_>| !typed.on.conventions().tells_providers_of_ignores;
    // A provider may plan any output that an update changes, and then sees the value that is held.
    let is_fixed = |token: &str| facts::is_fixed_output(token, &path.to_string());
    let has_no_effect = outputs.iter().all(|typed| {
        let token = &typed.found.schema.token;
        (is_untold(typed) && is_fixed(token)) || facts::is_blind_to_ignores(token)
    });
    let outcome = if has_no_effect {
        "ignoring it has no effect"
    } else if outputs.iter().all(is_untold) {
        "ignoring it can hide its change from the plan, and cannot stop it"
    } else {
        "the program has no value there to hold, and the provider can still change it"
    };
    let text = &on.entry.text;
    let role = (on.resource.tool().words().computed)(&on.resource.address);
    let message = format!("`{text}` {role}: {outcome}{}", typed.schema_note());
    // Taking a string out of a list that other types share could change their plans.
    let is_safe = has_no_effect && on.is_inline();
    let finding = Finding::new(
        Rule::ComputedIgnore,
        Severity::Warning,
        &on.entry.span,
        message,
    )
    .label(format!("computed by the {} provider", found.provider))
    .help(format!(
        "remove `{text}`, or ignore the input that it is computed from"
    ))
    .fix("Remove the path", Change::RemoveEntry, is_safe);
    on.locate(finding).into()
}
