//! `renamed-resource`: a resource has a new address, and nothing connects it to the old one.

use super::edits::show_earlier;
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Address, Answer, Resource};
use crate::plan::{Deletion, Earlier, Failure, Rename};
use crate::schema::facts;

pub(super) fn check(Rename { old, deletion, .. }: &Rename<'_>, new: &Resource) -> Finding {
    let holds_data = facts::holds_data(new.token());
    let keeps_name = old.name.is_same_as(&new.name);
    let change = if keeps_name {
        "has a new parent".to_owned()
    } else {
        format!("was named {}", old.name)
    };
    let words = new.tool().words();
    let message = format!(
        "{} {change}, and no {} says so: {} will {}",
        new.address,
        words.link,
        words.name,
        outcome(*deletion, holds_data)
    );
    let severity = if holds_data {
        Severity::Warning
    } else {
        Severity::Info
    };
    let span = if !keeps_name && new.declaration.contains(&new.name.span) {
        &new.name.span
    } else {
        &new.span
    };
    let mut finding = Finding::new(Rule::RenamedResource, severity, span, message)
        .label("a new resource to the engine")
        .help(format!("to keep it, add {}", link(old, new, keeps_name)))
        .about(new)
        .related(&new.name.span, "named here");
    if let Some(call) = new.outermost_call() {
        finding = finding.related(call, "through this call");
    }
    if !keeps_name && let Some(earlier) = old.resource {
        show_earlier(&mut finding, &old.name, earlier);
    }
    finding
}

fn outcome(deletion: Deletion, holds_data: bool) -> &'static str {
    if deletion
        .risk
        .is_some_and(|risk| risk.is_certain && risk.failure == Failure::Protected)
    {
        "make a new one, then fail to delete the old one, which is protected"
    } else if deletion.is_retained == Answer::Yes {
        "make a new, empty one and stop managing the old one"
    } else if holds_data {
        "make a new, empty one and delete the old one with its data"
    } else {
        "make a new one and delete the old one"
    }
}

/// What to write so that the tool finds the resource under its old address.
fn link(old: &Earlier<'_>, new: &Resource, keeps_name: bool) -> String {
    match &*old.address {
        from @ Address::Block { .. } => format!(
            "a `moved` block with `from = {from}` and `to = {}`",
            new.address
        ),
        Address::Urn { parents, .. } => {
            let name = (!keeps_name).then(|| old.name.to_string());
            let alias = new.language.alias(name.as_deref(), !parents.is_empty());
            format!("`{alias}` to its options")
        }
    }
}
