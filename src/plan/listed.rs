//! The inputs of a resource whose edit has a known consequence, and which edits each one covers.

use super::edit::{Edit, is_zero};
use crate::model::{Answer, CliVersion, Comparison, Kind, OptionName, Resource, Scalar, Value};
use crate::path::{PropertyPath, Step};
use crate::schema::{ResourceSchema, facts};

/// Who asks for a replacement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Requester {
    /// The program's own `replaceOnChanges`.
    Program,
    /// The `replaceOnChanges` that the SDK adds.
    Sdk,
    Provider,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Consequence {
    Replaces(Requester),
    /// The provider replaces it for some values, or unless the value is the one that it already has.
    MayReplace,
    /// The cloud refuses the update.
    Refused,
    /// The cloud refuses the update for some values.
    MayBeRefused,
    /// On a CLI that is not known: refused before this minor release, and replaced from it on.
    RefusedOrReplaced {
        from: u64,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trigger {
    AnyEdit,
    Adding,
    Removing,
}

pub(super) struct Listed {
    pub path: PropertyPath,
    pub consequence: Consequence,
    trigger: Trigger,
    is_certain: bool,
    /// The engine matches only a difference that is reported at or below the path.
    pub matches_as_engine: bool,
    /// A Terraform block that forces a replacement does so when it is added or removed.
    /// Its fields have flags of their own.
    pub covers_fields: bool,
}

/// Whether a consequence holds for the whole of an input, or only for some of the values below it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    Whole,
    Parts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Switch {
    On,
    Off,
}

/// Where several cover an edit, the first decides.
pub(super) fn listed(resource: &Resource, old: &Value, cli: &CliVersion) -> Vec<Listed> {
    let by_provider = Consequence::Replaces(Requester::Provider);
    let mut all = Vec::new();
    for (entry, path) in resource.options.entries(OptionName::ReplaceOnChanges) {
        all.push(Listed {
            is_certain: entry.is_certain,
            matches_as_engine: true,
            ..Listed::new(path.clone(), Consequence::Replaces(Requester::Program))
        });
    }
    for field in facts::immutable_fields(resource.address.token()) {
        let consequence = if field.always_replaces {
            by_provider
        } else {
            Consequence::MayReplace
        };
        all.push(Listed::new(field.path, consequence));
    }
    for input in facts::replacing_inputs(resource.token()) {
        all.push(Listed::new(
            PropertyPath(vec![Step::key(input)]),
            by_provider,
        ));
    }
    for path in switched(resource, old, Switch::On) {
        all.push(Listed::new(path, by_provider));
    }
    let Some(facts) = resource.found().map(|found| &found.schema.replacement) else {
        return all;
    };
    let create_only: Vec<PropertyPath> = parsed(&facts.create_only).collect();
    for path in parsed(&facts.injected) {
        all.extend(injected(path, &create_only, resource, cli));
    }
    for (paths, trigger) in [
        (&facts.when_added, Trigger::Adding),
        (&facts.when_removed, Trigger::Removing),
    ] {
        for path in parsed(paths) {
            all.push(Listed {
                trigger,
                ..Listed::new(path, Consequence::MayReplace)
            });
        }
    }
    for (paths, consequence) in [
        (&facts.by_provider, by_provider),
        (&facts.sometimes_by_provider, Consequence::MayReplace),
    ] {
        for path in parsed(paths) {
            all.push(Listed {
                covers_fields: resource.is_component(),
                ..Listed::new(path, consequence)
            });
        }
    }
    for path in create_only {
        all.push(Listed::new(path, Consequence::Refused));
    }
    for path in parsed(&facts.conditionally_create_only) {
        all.push(Listed::new(path, Consequence::MayBeRefused));
    }
    all
}

fn parsed(paths: &[String]) -> impl Iterator<Item = PropertyPath> {
    paths
        .iter()
        .filter_map(|path| PropertyPath::parse(path).ok())
}

/// A path that SDKs add to `replaceOnChanges`, unless the program's language does not do so on this CLI.
fn injected(
    path: PropertyPath,
    create_only: &[PropertyPath],
    resource: &Resource,
    cli: &CliVersion,
) -> Option<Listed> {
    let mut listed = Listed {
        matches_as_engine: true,
        ..Listed::new(path, Consequence::Replaces(Requester::Sdk))
    };
    let Some(from) = resource.language.adds_sdk_replacements_from else {
        return Some(listed);
    };
    match cli.is_within(from..) {
        Answer::Yes => {}
        Answer::No => return None,
        Answer::Maybe if create_only.iter().any(|path| path.overlaps(&listed.path)) => {
            listed.consequence = Consequence::RefusedOrReplaced { from };
        }
        Answer::Maybe => listed.is_certain = false,
    }
    Some(listed)
}

/// The inputs whose switch is known to be in this position both before and after the edit.
pub(super) fn switched(
    resource: &Resource,
    old: &Value,
    wanted: Switch,
) -> impl Iterator<Item = PropertyPath> {
    let position = |inputs: &Value, switch: &str| match inputs.field_or_absent(switch).kind {
        Kind::Scalar(Scalar::Bool(true)) => Some(Switch::On),
        Kind::Scalar(Scalar::Bool(false)) | Kind::Absent => Some(Switch::Off),
        _ => None,
    };
    let is_ignored = |switch: &str| {
        let switch = PropertyPath(vec![Step::key(switch)]);
        resource
            .options
            .entries(OptionName::IgnoreChanges)
            .any(|(_, path)| path.overlaps(&switch))
    };
    facts::switches(resource.token())
        .filter(move |(_, switch)| {
            position(old, switch) == Some(wanted)
                && position(&resource.inputs, switch) == Some(wanted)
                && !is_ignored(switch)
        })
        .map(|(path, _)| path)
}

/// What editing an input does, if that is known.
pub fn consequence_of(
    resource: &Resource,
    path: &PropertyPath,
    cli: &CliVersion,
) -> Option<(Consequence, Extent)> {
    consequence_among(listed(resource, &resource.inputs, cli), resource, path)
}

/// Whether the provider's own diff replaces the resource for an edit, whatever `replaceOnChanges` says.
pub(super) fn provider_replaces(resource: &Resource, edit: &Edit, cli: &CliVersion) -> Answer {
    let mut all = listed(resource, &resource.inputs, cli);
    all.retain(|listed| !listed.matches_as_engine);
    let is_set = |value: &Value| !matches!(value.kind, Kind::Absent);
    let is_plain = edit.differs_from_default
        || !edit.is_of_property()
        || edit.path.0.len() > 1
        || (is_set(&edit.old) && is_set(&edit.new));
    let updates = resource
        .found()
        .is_some_and(|found| found.schema.is_known_to_update(&edit.path));
    match consequence_among(all, resource, &edit.path) {
        Some((Consequence::Replaces(_), Extent::Whole)) if edit.is_certain && is_plain => {
            Answer::Yes
        }
        None if updates => Answer::No,
        _ => Answer::Maybe,
    }
}

fn consequence_among(
    mut all: Vec<Listed>,
    resource: &Resource,
    path: &PropertyPath,
) -> Option<(Consequence, Extent)> {
    all.retain(|listed| listed.is_certain && listed.trigger == Trigger::AnyEdit);
    let schema = resource.found().map(|found| &*found.schema);
    if let Some(above) = all
        .iter()
        .find(|listed| listed.path.contains(path) && listed.reaches(path, schema))
    {
        return Some((above.consequence, Extent::Whole));
    }
    let below = all
        .iter()
        .find(|listed| listed.path.0.len() >= path.0.len() && listed.path.overlaps(path))?;
    Some((below.consequence, Extent::Parts))
}

impl Listed {
    fn new(path: PropertyPath, consequence: Consequence) -> Self {
        Self {
            path,
            consequence,
            trigger: Trigger::AnyEdit,
            is_certain: true,
            matches_as_engine: false,
            covers_fields: true,
        }
    }

    pub fn may_replace(&self) -> bool {
        !matches!(
            self.consequence,
            Consequence::Refused | Consequence::MayBeRefused
        )
    }

    /// For a path at or below this one.
    fn reaches(&self, path: &PropertyPath, schema: Option<&ResourceSchema>) -> bool {
        let trail = || schema.and_then(|schema| schema.walk(&schema.inputs, path).ok());
        self.covers_fields
            || trail().is_none_or(|trail| trail.properties.iter().all(|at| *at < self.path.0.len()))
    }

    fn is_triggered_by(&self, edit: &Edit) -> bool {
        let (unset, set) = match self.trigger {
            Trigger::AnyEdit => return true,
            Trigger::Adding => (&edit.old, &edit.new),
            Trigger::Removing => (&edit.new, &edit.old),
        };
        // A value that is not known may be null.
        !edit.differs_from_default
            && edit.path.0.len() == self.path.0.len()
            && (matches!(unset.kind, Kind::Absent) || !edit.is_certain)
            && !is_zero(set)
            && !edit.is_about_emptiness()
    }

    pub fn matches(&self, edit: &Edit, schema: Option<&ResourceSchema>) -> Comparison {
        if !self.is_triggered_by(edit) {
            return Comparison::Same;
        }
        if self.matches_as_engine && edit.is_certain && !self.path.contains(&edit.path) {
            return Comparison::Same;
        }
        if !self.covers_fields
            && !self.reaches(&edit.path, schema)
            && schema.is_some_and(|schema| schema.is_known_to_update(&edit.path))
        {
            return Comparison::Same;
        }
        match edit.touches(&self.path) {
            Comparison::Changed if !self.is_certain || !self.reaches(&edit.path, schema) => {
                Comparison::Maybe
            }
            comparison => comparison,
        }
    }

    /// A provider compares with what is deployed, where a default or a generated name may stand in for an unset input.
    pub fn allowing_for_defaults(&self, edit: &Edit, token: &str) -> Option<Consequence> {
        let is_whole_input = edit.path.0.len() <= self.path.0.len() && edit.is_of_property();
        let [is_added, is_removed] = [&edit.old, &edit.new]
            .map(|value| is_whole_input && matches!(value.kind, Kind::Absent));
        let is_name = matches!(&edit.path.0[..], [Step::Key(key)] if is_generated_name(key, token));
        let usual = facts::usual_value(token, &edit.path);
        match self.consequence {
            Consequence::Replaces(Requester::Program) => Some(self.consequence),
            _ if edit.differs_from_default => Some(self.consequence),
            _ if is_removed && is_name => None,
            _ if is_added && usual.is_some() && edit.new.as_str() == usual => None,
            _ if is_removed
                && usual.is_some()
                && edit.old.as_str().is_some_and(|old| Some(old) != usual) =>
            {
                Some(Consequence::MayReplace)
            }
            _ if self.trigger == Trigger::Removing => Some(self.consequence),
            Consequence::Replaces(Requester::Provider) | Consequence::MayReplace
                if is_removed || (is_added && is_zero(&edit.new)) =>
            {
                None
            }
            Consequence::Replaces(Requester::Provider) if is_added => Some(Consequence::MayReplace),
            consequence => Some(consequence),
        }
    }
}

/// Providers generate `name`, or a name such as `queueName` that takes its start from the type.
fn is_generated_name(key: &str, token: &str) -> bool {
    let class = token.rsplit(':').next().unwrap_or_default().to_lowercase();
    key == "name"
        || key.strip_suffix("Name").is_some_and(|start| {
            class.contains(&start.to_lowercase()) || start.to_lowercase().contains(&class)
        })
}
