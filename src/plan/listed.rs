//! The inputs of a resource whose edit has a known consequence, and which edits each one covers.

use super::edit::Edit;
use crate::model::{Answer, CliVersion, Comparison, Kind, OptionName, Resource, Scalar, Value};
use crate::path::{PropertyPath, Step};
use crate::schema::{ResourceSchema, facts};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The program's own `replaceOnChanges`.
    Program,
    /// The `replaceOnChanges` that the SDK adds.
    Sdk,
    Provider,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    Replaces(Cause),
    /// The provider replaces it for some values, or unless the value is the one that it already has.
    MayReplace,
    /// The cloud refuses the update.
    Refused,
    /// The cloud refuses the update for some values.
    MayBeRefused,
    /// A YAML program on a CLI that is not known: refused before the release that injects, and replaced from it on.
    RefusedOrReplaced,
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
    matches_as_engine: bool,
    /// A Terraform block that forces a replacement does so when it is added or removed.
    /// Its fields have flags of their own.
    pub covers_fields: bool,
}

/// Where several cover an edit, the first decides.
pub(super) fn listed(resource: &Resource, old: &Value, cli: &CliVersion) -> Vec<Listed> {
    let entry = |path, consequence| Listed {
        path,
        consequence,
        trigger: Trigger::AnyEdit,
        is_certain: true,
        matches_as_engine: false,
        covers_fields: true,
    };
    let own = resource.options.entries(OptionName::ReplaceOnChanges);
    let mut all: Vec<Listed> = own
        .map(|(own, path)| Listed {
            is_certain: own.is_certain,
            matches_as_engine: true,
            ..entry(path.clone(), Consequence::Replaces(Cause::Program))
        })
        .collect();
    let by_provider = |always| {
        if always {
            Consequence::Replaces(Cause::Provider)
        } else {
            Consequence::MayReplace
        }
    };
    all.extend(
        facts::immutable_fields(resource.token())
            .into_iter()
            .map(|field| entry(field.path, by_provider(field.always_replaces))),
    );
    all.extend(switched(resource, old, true).map(|path| entry(path, by_provider(true))));
    let Some(facts) = resource.found().map(|found| &found.schema.replacement) else {
        return all;
    };
    let parsed = |paths: &[String]| {
        paths
            .iter()
            .filter_map(|path| PropertyPath::parse(path).ok())
            .collect::<Vec<_>>()
    };
    let injects = resource
        .language
        .adds_sdk_replacements_from
        .map_or(Answer::Yes, |first| cli.is_within(first..));
    let create_only = parsed(&facts.create_only);
    for path in parsed(&facts.injected)
        .into_iter()
        .filter(|_| injects != Answer::No)
    {
        let is_refused_otherwise =
            injects == Answer::Maybe && create_only.iter().any(|listed| listed.overlaps(&path));
        let consequence = if is_refused_otherwise {
            Consequence::RefusedOrReplaced
        } else {
            Consequence::Replaces(Cause::Sdk)
        };
        all.push(Listed {
            is_certain: injects == Answer::Yes || is_refused_otherwise,
            matches_as_engine: true,
            ..entry(path, consequence)
        });
    }
    for (paths, trigger) in [
        (&facts.when_added, Trigger::Adding),
        (&facts.when_removed, Trigger::Removing),
    ] {
        all.extend(parsed(paths).into_iter().map(|path| Listed {
            trigger,
            ..entry(path, Consequence::MayReplace)
        }));
    }
    for (paths, always) in [
        (&facts.by_provider, true),
        (&facts.sometimes_by_provider, false),
    ] {
        all.extend(parsed(paths).into_iter().map(|path| Listed {
            covers_fields: false,
            ..entry(path, by_provider(always))
        }));
    }
    all.extend(
        create_only
            .into_iter()
            .map(|path| entry(path, Consequence::Refused)),
    );
    all.extend(
        parsed(&facts.conditionally_create_only)
            .into_iter()
            .map(|path| entry(path, Consequence::MayBeRefused)),
    );
    all
}

/// The inputs whose switch is known to be on, or to be off, both before and after the edit.
pub(super) fn switched(
    resource: &Resource,
    old: &Value,
    is_on: bool,
) -> impl Iterator<Item = PropertyPath> {
    let is_so = move |inputs: &Value, switch: &str| match inputs.field_or_absent(switch).kind {
        Kind::Scalar(Scalar::Bool(value)) => value == is_on,
        Kind::Absent => !is_on,
        _ => false,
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
            is_so(old, switch) && is_so(&resource.inputs, switch) && !is_ignored(switch)
        })
        .map(|(path, _)| path)
}

/// What editing an input does, if that is known, and whether it holds for the whole input or only for parts of it.
pub fn consequence_of(
    resource: &Resource,
    path: &PropertyPath,
    cli: &CliVersion,
) -> Option<(Consequence, bool)> {
    let listed = listed(resource, &resource.inputs, cli);
    let mut certain = listed
        .iter()
        .filter(|listed| listed.is_certain && listed.trigger == Trigger::AnyEdit);
    let schema = resource.found().map(|found| &*found.schema);
    let whole = certain
        .clone()
        .find(|listed| listed.path.contains(path) && listed.reaches(path, schema));
    whole.map(|listed| (listed.consequence, true)).or_else(|| {
        let is_below =
            |listed: &&Listed| listed.path.0.len() >= path.0.len() && listed.path.overlaps(path);
        certain
            .find(is_below)
            .map(|listed| (listed.consequence, false))
    })
}

impl Listed {
    /// For a path at or below this one.
    fn reaches(&self, path: &PropertyPath, schema: Option<&ResourceSchema>) -> bool {
        let trail = || schema.and_then(|schema| schema.walk(&schema.inputs, path).ok());
        self.covers_fields
            || trail().is_none_or(|trail| trail.properties.iter().all(|at| *at < self.path.0.len()))
    }

    /// A provider takes false, zero and empty values for unset ones.
    fn is_triggered_by(&self, edit: &Edit) -> bool {
        let (unset, set) = match self.trigger {
            Trigger::AnyEdit => return true,
            Trigger::Adding => (&edit.old, &edit.new),
            Trigger::Removing => (&edit.new, &edit.old),
        };
        // A value that is not known may be null.
        edit.path.0.len() == self.path.0.len()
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
        match self.consequence {
            Consequence::Replaces(Cause::Program) => Some(self.consequence),
            _ if is_removed && is_name => None,
            _ if self.trigger == Trigger::Removing => Some(self.consequence),
            Consequence::Replaces(Cause::Provider) | Consequence::MayReplace
                if is_removed || (is_added && is_zero(&edit.new)) =>
            {
                None
            }
            Consequence::Replaces(Cause::Provider) if is_added => Some(Consequence::MayReplace),
            consequence => Some(consequence),
        }
    }
}

fn is_zero(value: &Value) -> bool {
    matches!(
        &value.kind,
        Kind::Scalar(Scalar::Bool(false)) | Kind::Scalar(Scalar::Number(0.0))
    ) || value.as_str() == Some("")
}

/// Providers generate `name`, or a name such as `queueName` that takes its start from the type.
fn is_generated_name(key: &str, token: &str) -> bool {
    let class = token.rsplit(':').next().unwrap_or_default().to_lowercase();
    key == "name"
        || key.strip_suffix("Name").is_some_and(|start| {
            class.contains(&start.to_lowercase()) || start.to_lowercase().contains(&class)
        })
}
