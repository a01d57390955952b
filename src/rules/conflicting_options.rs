use super::paths::Use;
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{OptionName, PathEntry};
use crate::path::PropertyPath;

pub(super) fn check(on: &Use<'_>, path: &PropertyPath) -> Option<Finding> {
    if on.entry.option != OptionName::ReplaceOnChanges {
        return None;
    }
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
    let finding = Finding::new(Rule::ConflictingOptions, Severity::Warning, &on.entry.span, message)
        .label("never takes effect")
        .help(format!(
            "remove `{}` from `{ignores}` to replace on edits, or `{text}` from `{replaces}` to keep ignoring them",
            ignore.text
        ));
    Some(on.locate(finding.related(&ignore.span, "ignored here")))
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
