//! `conflicting-options`: a path is both ignored and set to replace.

use super::paths::Use;
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{OptionName, PathEntry};

pub(super) fn check(on: &Use<'_>) -> Option<Finding> {
    if on.entry.option != OptionName::ReplaceOnChanges || on.resource.is_component() {
        return None;
    }
    let path = on.entry.path.as_ref().ok()?;
    // Ignoring a part of what is replaced on is a way to make an exception.
    let mut ignores = on.resource.options.entries(OptionName::IgnoreChanges);
    let (ignore, _) = ignores.find(|(ignore, ignored)| {
        !ignored.0.is_empty() && ignored.contains(path) && are_listed_together(ignore, on.entry)
    })?;
    let text = &on.entry.text;
    let message = format!(
        "`{text}` of {} is both ignored and set to replace; the ignore wins, so editing it replaces nothing",
        on.resource.address
    );
    let [ignores, replaces] = OptionName::ALL.map(|option| on.resource.language.option(option));
    let help = format!(
        "remove `{}` from `{ignores}` to replace on edits, or `{text}` from `{replaces}` to keep ignoring them",
        ignore.text
    );
    let finding = Finding::new(
        Rule::ConflictingOptions,
        Severity::Warning,
        &on.entry.span,
        message,
    )
    .label("never takes effect")
    .help(help)
    .related(&ignore.span, "ignored here");
    Some(on.locate(finding))
}

/// Whether one is in its list whenever the other is.
fn are_listed_together(a: &PathEntry, b: &PathEntry) -> bool {
    let implies = |a: &PathEntry, b: &PathEntry| {
        b.is_certain
            || (!b.conditions.is_empty()
                && b.conditions
                    .iter()
                    .all(|condition| a.conditions.contains(condition)))
    };
    implies(a, b) || implies(b, a)
}
