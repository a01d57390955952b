use super::paths::{Typed, Verdict};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, CliVersion, Kind, Origin, Value};
use crate::path::Step;
use crate::schema::Trail;

struct Hazard<'a> {
    typed: &'a Typed<'a>,
    /// The position of the wildcard.
    at: usize,
    list: Value,
    is_computed: bool,
}

pub(super) fn check(inputs: &[(Typed<'_>, Trail)]) -> Verdict {
    let hazards = inputs.iter().rev().flat_map(|(typed, trail)| {
        (1..typed.path.0.len())
            .rev()
            .filter_map(move |at| hazard(typed, trail, at))
    });
    let Some(Hazard {
        typed,
        at,
        list,
        is_computed,
    }) = hazards.max_by_key(|hazard| hazard.is_computed)
    else {
        return Verdict::Fine;
    };
    if matches!(&list.kind, Kind::Unknown(unknown) if unknown.origin == Origin::OverBudget) {
        return Verdict::Unchecked(
            "the evaluation budget ran out, so the list is not known".into(),
        );
    }
    let on = &typed.on;
    let name = typed.path.prefix(at);
    let (severity, length) = if is_computed {
        (Severity::Warning, "whose length is computed")
    } else {
        (Severity::Info, "which works until the list is resized")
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
    let finding = on.locate(
        Finding::new(Rule::WildcardOnList, severity, &on.entry.span, message)
            .label("entries are matched by position")
            .help(help),
    );
    let key = name.0.split_last().and_then(|(last, parents)| {
        Some(
            on.resource
                .inputs
                .reach(parents)
                .first()?
                .field(last.as_key()?)?
                .key_span
                .clone(),
        )
    });
    Some(match key {
        Some(key) => finding.related(
            &key,
            if is_computed {
                "this list can change length"
            } else {
                "this list"
            },
        ),
        None => finding,
    })
    .into()
}

fn hazard<'a>(typed: &'a Typed<'a>, trail: &Trail, at: usize) -> Option<Hazard<'a>> {
    if typed.path.0[at] != Step::Wildcard {
        return None;
    }
    let (parents, last) = (&typed.path.0[..at - 1], &typed.path.0[at - 1..at]);
    let holders = typed.on.resource.inputs.reach(parents);
    let is_list = |value: &Value| {
        matches!(value.kind, Kind::List(_))
            || (trail.into_lists.contains(&at)
                && !matches!(value.kind, Kind::Absent | Kind::Object(_)))
    };
    let lists = holders.iter().flat_map(|holder| {
        let options = holder.reach(last);
        let is_chosen = options.len() > 1 && last != [Step::Wildcard];
        options.into_iter().filter(is_list).map(move |list| {
            (
                is_chosen || !matches!(&list.kind, Kind::List(list) if !list.is_computed),
                list,
            )
        })
    });
    let (is_computed, list) = lists.max_by_key(|(is_computed, _)| *is_computed)?;
    Some(Hazard {
        typed,
        at,
        list,
        is_computed,
    })
}

fn outcome(cli: &CliVersion) -> String {
    if cli.is_within(CliVersion::PAIRS_BY_POSITION..) == Answer::Yes {
        "adding or removing an entry can move ignored values to the wrong one".into()
    } else if cli.is_within(CliVersion::ANY_RESIZE_FAILS..CliVersion::FAILURE_IS_A_MESSAGE)
        == Answer::Yes
    {
        format!(
            "adding or removing an entry fails the update on {}",
            cli.describe()
        )
    } else {
        "adding or removing an entry fails the update on CLI 3.121 to 3.189, and from 3.194 can move ignored values to the wrong entry".into()
    }
}
