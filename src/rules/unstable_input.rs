//! `unstable-input`: the clock or a random call reaches a name, or an input that replaces the resource.

use rustc_hash::FxHashSet;

use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{
    CliVersion, Kind, OptionName, Program, Resource, Role, Source, Symbol, TextPart, Value,
};
use crate::path::{PropertyPath, Step};
use crate::plan::{self, Consequence, Extent, Requester};
use crate::schema::facts;
use crate::source::Span;

struct Chance {
    source: &'static str,
    /// Otherwise the value may be the same at the next deployment, as a year is.
    always_changes: bool,
}

pub fn check(program: &Program, cli: &CliVersion) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut places = FxHashSet::default();
    for resource in &program.resources {
        if plan::is_deployed(resource)
            && !resource.is_incomplete
            && !matches!(resource.role, Role::LocalComponent { .. })
        {
            let finding = check_name(resource).or_else(|| check_inputs(resource, cli));
            // One declaration may run many times, and is mended once.
            findings.extend(finding.filter(|finding| places.insert(finding.span.clone())));
        }
    }
    findings
}

fn check_name(resource: &Resource) -> Option<Finding> {
    let chance = chance_in(&resource.name)?;
    let finding = finding(resource, &resource.name.span, "the name", &chance);
    Some(finding.help(
        "give it a name that stays the same; the provider can add a random suffix that is kept",
    ))
}

fn check_inputs(resource: &Resource, cli: &CliVersion) -> Option<Finding> {
    if !resource.inputs.fingerprint().has_sources()
        || resource
            .options
            .open_lists
            .contains(&OptionName::IgnoreChanges)
    {
        return None;
    }
    let mut unstable = Vec::new();
    find_unstable(&resource.inputs, PropertyPath(Vec::new()), &mut unstable);
    for (path, span, chance) in unstable {
        let is_ignored = resource
            .options
            .entries(OptionName::IgnoreChanges)
            .any(|(_, ignored)| ignored.overlaps(&path));
        let consequence = plan::consequence_of(resource, &path, cli);
        if !is_ignored
            && let Some((
                Consequence::Replaces(Requester::Provider | Requester::Sdk),
                Extent::Whole,
            )) = consequence
        {
            let option = resource.language.option(OptionName::IgnoreChanges);
            let help = format!(
                "take the value from a `random` resource or a setting, or add `{}` to `{option}`",
                path.prefix(1)
            );
            let finding = finding(resource, span, &format!("`{path}`"), &chance).help(help);
            return Some(Finding {
                path: Some(path.to_string()),
                ..finding
            });
        }
    }
    None
}

fn finding(resource: &Resource, value: &Span, what: &str, chance: &Chance) -> Finding {
    let outcome = if chance.always_changes {
        "every deployment replaces it"
    } else {
        "a deployment can replace it with no edit"
    };
    let message = format!(
        "{what} of {} comes from {}, so {outcome}",
        resource.address, chance.source
    );
    // For these types it is the usual way to have something run each time.
    let severity = if facts::is_replaced_routinely(resource.token()) {
        Severity::Info
    } else {
        Severity::Warning
    };
    let span = if resource.declaration.contains(value) {
        value
    } else {
        &resource.span
    };
    Finding::new(Rule::UnstableInput, severity, span, message)
        .label("changes by itself")
        .about(resource)
        .related(value, "made here")
}

fn find_unstable<'v>(
    value: &'v Value,
    path: PropertyPath,
    found: &mut Vec<(PropertyPath, &'v Span, Chance)>,
) {
    match &value.kind {
        Kind::Object(object) => {
            for (key, field) in &object.fields {
                find_unstable(&field.value, path.child(Step::key(key)), found);
            }
        }
        Kind::List(list) => {
            for (index, item) in list.items.iter().enumerate() {
                find_unstable(&item.value, path.child(Step::Index(index as i64)), found);
            }
        }
        _ => found.extend(chance_in(value).map(|chance| (path, &value.span, chance))),
    }
}

fn chance_in(value: &Value) -> Option<Chance> {
    match &value.kind {
        Kind::Unknown(unknown) => chance_of(unknown.symbol),
        Kind::Secret(symbol) => chance_of(*symbol),
        Kind::Text(parts) => {
            let holes = parts.iter().filter_map(|part| match part {
                TextPart::Hole(hole) => chance_of(*hole),
                TextPart::Literal(_) => None,
            });
            holes.max_by_key(|chance| chance.always_changes)
        }
        _ => None,
    }
}

fn chance_of(symbol: Symbol) -> Option<Chance> {
    let sources = symbol.sources();
    let (source, words) = [
        (Source::Clock, "the clock"),
        (Source::Random, "a random call"),
    ]
    .into_iter()
    .find(|(source, _)| sources.contains(source))?;
    Some(Chance {
        source: words,
        always_changes: symbol.follows(&source),
    })
}
