//! `wildcard-on-list`: an ignored path ranges over a list, whose entries the engine matches by position.

use super::paths::{Input, Typed, Verdict};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, CliVersion, Kind, Origin, PathDoubt, Value};
use crate::path::{PropertyPath, Step};
use crate::source::Span;

struct Hazard<'a> {
    typed: &'a Typed<'a>,
    /// The position of the wildcard.
    at: usize,
    list: Value,
    is_computed: bool,
}

pub(super) fn check(inputs: &[Input<'_>]) -> Verdict {
    let Some(Hazard {
        typed,
        at,
        list,
        is_computed,
    }) = worst_hazard(inputs)
    else {
        return Verdict::Fine;
    };
    if matches!(&list.kind, Kind::Unknown(unknown) if unknown.origin == Origin::OverBudget) {
        return Verdict::Unchecked(PathDoubt::BudgetHidesList);
    }
    let on = &typed.on;
    let name = typed.path.prefix(at);
    let (severity, length, label) = if is_computed {
        (
            Severity::Warning,
            "whose length is computed",
            "this list can change length",
        )
    } else {
        (
            Severity::Info,
            "which works until the list is resized",
            "this list",
        )
    };
    let message = format!(
        "`{}` ranges over the list `{name}` of {}, {length}: {}",
        on.entry.text,
        on.resource.address,
        outcome(on.context.cli)
    );
    let help = format!(
        "ignore the whole list with `{name}`, or add and remove entries only at its end, on Pulumi CLI 3.194.0 or later"
    );
    let finding = Finding::new(Rule::WildcardOnList, severity, &on.entry.span, message)
        .label("entries are matched by position")
        .help(help);
    let mut finding = on.locate(finding);
    if let Some(key) = key_span(&on.resource.inputs, &name) {
        finding = finding.related(&key, label);
    }
    finding.into()
}

/// The first list whose length is computed, or else the first list.
fn worst_hazard<'a>(inputs: &'a [Input<'a>]) -> Option<Hazard<'a>> {
    let mut first = None;
    for input in inputs {
        for at in 1..input.typed.path.0.len() {
            let Some(hazard) = hazard(input, at) else {
                continue;
            };
            if hazard.is_computed {
                return Some(hazard);
            }
            first.get_or_insert(hazard);
        }
    }
    first
}

fn hazard<'a>(Input { typed, trail }: &'a Input<'a>, at: usize) -> Option<Hazard<'a>> {
    let steps = &typed.path.0;
    if steps[at] != Step::Wildcard {
        return None;
    }
    let (parents, last) = steps[..at].split_at(at - 1);
    let mut hazards = Vec::new();
    for holder in typed.on.resource.inputs.reach(parents) {
        let options = holder.reach(last);
        let is_chosen = options.len() > 1 && last != [Step::Wildcard];
        for list in options {
            let is_computed = match &list.kind {
                Kind::List(list) => is_chosen || list.is_computed,
                Kind::Absent | Kind::Object(_) => continue,
                _ if trail.into_lists.contains(&at) => true,
                _ => continue,
            };
            hazards.push(Hazard {
                typed,
                at,
                list,
                is_computed,
            });
        }
    }
    hazards.into_iter().max_by_key(|hazard| hazard.is_computed)
}

/// Where the last key of a path is written.
fn key_span(inputs: &Value, path: &PropertyPath) -> Option<Span> {
    let (last, parents) = path.0.split_last()?;
    let holders = inputs.reach(parents);
    Some(holders.first()?.field(last.as_key()?)?.key_span.clone())
}

fn outcome(cli: &CliVersion) -> String {
    if cli.is_within(CliVersion::PAIRS_BY_POSITION..) == Answer::Yes {
        return "adding or removing an entry can move ignored values to the wrong one".into();
    }
    if cli.is_within(CliVersion::ANY_RESIZE_FAILS..CliVersion::FAILURE_IS_A_MESSAGE) == Answer::Yes
    {
        return format!(
            "adding or removing an entry fails the update on {}",
            cli.describe()
        );
    }
    "adding or removing an entry fails the update on CLI 3.121 to 3.189, and from 3.194 can move ignored values to \
     the wrong entry"
        .into()
}
