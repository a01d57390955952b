//! What deploying the new inputs over the old ones would do to one resource.

use super::diff::{Defaults, Differ, Edit, References};
use super::earlier::Earlier;
use super::lists::{Resize, find_resize};
use crate::model::{
    Answer, CliVersion, Comparison, Kind, Language, OptionName, PathEntry, Resource, Scalar, Unchecked, Value,
};
use crate::path::{Outcome, PropertyPath, Step, reset};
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

#[derive(Default)]
pub struct Plan<'a> {
    /// One for each input that is listed as concerning replacement.
    pub effects: Vec<(Edit, Consequence)>,
    pub ignored: Vec<(Edit, &'a PathEntry)>,
    pub resizes: Vec<Resize<'a>>,
    /// Ignored paths that the engine cannot apply, though no list changes length: a parent is missing, or of another shape.
    pub inapplicable: Vec<&'a PathEntry>,
    /// An edit that is not certain may replace the resource, which would let every other edit through.
    pub may_be_replaced: bool,
    pub doubts: Vec<Unchecked>,
}

/// The inputs whose edit has a known consequence.
struct Listed {
    path: PropertyPath,
    consequence: Consequence,
    is_certain: bool,
    /// The engine matches only a difference that is reported at or below the path.
    matches_as_engine: bool,
    /// A Terraform block that forces a replacement does so when it is added or removed. Its fields have flags of their own.
    covers_fields: bool,
}

fn listed(resource: &Resource, cli: &CliVersion) -> Vec<Listed> {
    let entry = |path, consequence| Listed {
        path,
        consequence,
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
    let by_provider = |always| if always { Consequence::Replaces(Cause::Provider) } else { Consequence::MayReplace };
    all.extend(
        facts::kubernetes_immutable(resource.token())
            .into_iter()
            .map(|(path, always)| entry(path, by_provider(always))),
    );
    let Some(facts) = resource.found().map(|found| &found.schema.replacement) else { return all };
    let parsed = |paths: &[String]| paths.iter().filter_map(|path| PropertyPath::parse(path).ok()).collect::<Vec<_>>();
    let injects =
        if resource.language == Language::Yaml { cli.is_within(CliVersion::YAML_INJECTS..) } else { Answer::Yes };
    let create_only = parsed(&facts.create_only);
    for path in parsed(&facts.injected).into_iter().filter(|_| injects != Answer::No) {
        let is_refused_otherwise = injects == Answer::Maybe && create_only.iter().any(|listed| listed.overlaps(&path));
        let consequence =
            if is_refused_otherwise { Consequence::RefusedOrReplaced } else { Consequence::Replaces(Cause::Sdk) };
        all.push(Listed {
            is_certain: injects == Answer::Yes || is_refused_otherwise,
            matches_as_engine: true,
            ..entry(path, consequence)
        });
    }
    for (paths, always) in [(&facts.by_provider, true), (&facts.sometimes_by_provider, false)] {
        all.extend(
            parsed(paths).into_iter().map(|path| Listed { covers_fields: false, ..entry(path, by_provider(always)) }),
        );
    }
    all.extend(create_only.into_iter().map(|path| entry(path, Consequence::Refused)));
    all.extend(parsed(&facts.conditionally_create_only).into_iter().map(|path| entry(path, Consequence::MayBeRefused)));
    all
}

/// What editing an input does, if that is known, and whether it holds for the whole input or only for parts of it.
pub fn consequence_of(resource: &Resource, path: &PropertyPath, cli: &CliVersion) -> Option<(Consequence, bool)> {
    let listed = listed(resource, cli);
    let mut certain = listed.iter().filter(|listed| listed.is_certain);
    let schema = resource.found().map(|found| &*found.schema);
    let whole = certain.clone().find(|listed| listed.path.contains(path) && listed.reaches(path, schema));
    whole.map(|listed| (listed.consequence, true)).or_else(|| {
        let is_below = |listed: &&Listed| listed.path.0.len() >= path.0.len() && listed.path.overlaps(path);
        certain.find(is_below).map(|listed| (listed.consequence, false))
    })
}

impl Listed {
    /// For a path at or below this one.
    fn reaches(&self, path: &PropertyPath, schema: Option<&ResourceSchema>) -> bool {
        let trail = || schema.and_then(|schema| schema.walk(&schema.inputs, path).ok());
        self.covers_fields || trail().is_none_or(|trail| trail.properties.iter().all(|at| *at < self.path.0.len()))
    }

    fn matches(&self, edit: &Edit, schema: Option<&ResourceSchema>) -> Comparison {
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
            Comparison::Changed if !self.is_certain || !self.reaches(&edit.path, schema) => Comparison::Maybe,
            comparison => comparison,
        }
    }
}

fn is_zero(value: &Value) -> bool {
    matches!(&value.kind, Kind::Scalar(Scalar::Bool(false)) | Kind::Scalar(Scalar::Number(0.0)))
        || value.as_str() == Some("")
}

/// Providers generate `name`, or a name such as `queueName` that takes its start from the type.
fn is_generated_name(key: &str, token: &str) -> bool {
    let class = token.rsplit(':').next().unwrap_or_default().to_lowercase();
    key == "name"
        || key
            .strip_suffix("Name")
            .is_some_and(|start| class.contains(&start.to_lowercase()) || start.to_lowercase().contains(&class))
}

/// A provider compares with what is deployed, where a default or a generated name may stand in for an unset input.
fn allowing_for_defaults(
    consequence: Consequence,
    edit: &Edit,
    listed: &PropertyPath,
    token: &str,
) -> Option<Consequence> {
    let is_whole_input = edit.path.0.len() <= listed.0.len() && !matches!(edit.path.0.last(), Some(Step::Index(_)));
    let [is_added, is_removed] =
        [&edit.old, &edit.new].map(|value| is_whole_input && matches!(value.kind, Kind::Absent));
    let is_name = matches!(&edit.path.0[..], [Step::Key(key)] if is_generated_name(key, token));
    match consequence {
        Consequence::Replaces(Cause::Provider) | Consequence::MayReplace
            if is_removed || (is_added && is_zero(&edit.new)) =>
        {
            None
        }
        Consequence::Replaces(Cause::Provider) if is_added => Some(Consequence::MayReplace),
        Consequence::Replaces(Cause::Program) => Some(consequence),
        _ if is_removed && is_name => None,
        _ => Some(consequence),
    }
}

/// A provider's list may be a set, in which order means nothing.
fn is_reordering(edit: &Edit, old: &Value, new: &Value) -> bool {
    let Some(at) = edit.path.0.iter().position(|step| matches!(step, Step::Index(_))) else { return false };
    let entries = |inputs: &Value| {
        let mut entries: Vec<_> =
            inputs.reach(&edit.path.prefix(at).child(Step::Wildcard).0).iter().map(Value::fingerprint).collect();
        entries.sort();
        entries
    };
    entries(old) == entries(new)
}

impl<'a> Plan<'a> {
    pub fn new(old: &Earlier<'_>, new: &'a Resource, references: &References<'_>, cli: &CliVersion) -> Self {
        let defaults = match old.deployed {
            None => Defaults::None,
            Some(_) if new.token().starts_with("aws-native:") => Defaults::NamesAndTags,
            Some(_) => Defaults::Any,
        };
        let differ = Differ { references, defaults };
        let plan = Self::between(&old.inputs(|_| true), new, &differ, cli);
        // Looking for a state's secrets is slow, so it waits until there is something to print.
        if old.deployed.is_none() || (plan.effects.is_empty() && plan.ignored.is_empty() && plan.resizes.is_empty()) {
            return plan;
        }
        Self::between(&old.printable_inputs(new.found().map(|found| &*found.schema)), new, &differ, cli)
    }

    fn between(old: &Value, new: &'a Resource, differ: &Differ<'_>, cli: &CliVersion) -> Self {
        let mut plan = Self::default();
        let written = differ.diff(old, &new.inputs);
        if written.is_empty() {
            return plan;
        }
        let deployed = plan.apply_ignores(old, new, cli);
        let remaining = differ.diff(old, &deployed);
        plan.find_effects(&remaining, old, new, cli);
        if plan.is_replaced() || plan.may_be_replaced {
            // A replacement is built from the program's own values.
            plan.resizes.iter_mut().for_each(|resize| resize.shifts.clear());
        } else {
            plan.find_ignored(written, &remaining, new);
        }
        plan
    }

    pub fn is_replaced(&self) -> bool {
        self.effects.iter().any(|(_, consequence)| matches!(consequence, Consequence::Replaces(_)))
    }

    /// The inputs that the provider receives.
    fn apply_ignores(&mut self, old: &Value, new: &'a Resource, cli: &CliVersion) -> Value {
        let pairs_by_position =
            cli.is_within(CliVersion::ANY_RESIZE_FAILS..CliVersion::PAIRS_BY_POSITION) != Answer::Yes;
        let wildcards_work = cli.is_within(..CliVersion::WILDCARDS) != Answer::Yes;
        let mut inputs = new.inputs.clone();
        let certain = new.options.entries(OptionName::IgnoreChanges).filter(|(entry, _)| entry.is_certain);
        for (entry, path) in certain.filter(|(_, path)| wildcards_work || !path.0.contains(&Step::Wildcard)) {
            let resize = find_resize(entry, path, old, &inputs);
            let has_failed = reset(path, old, &mut inputs, pairs_by_position) == Outcome::Failed;
            self.inapplicable.extend(
                (has_failed
                    && !resize.as_ref().is_some_and(|resize| resize.fails && resize.lengths.0 != resize.lengths.1))
                .then_some(entry),
            );
            self.resizes.extend(resize);
        }
        inputs
    }

    fn doubt(&mut self, resource: &Resource, edit: &Edit, why: &str) {
        let what = if edit.path.0.is_empty() { "the inputs".to_owned() } else { format!("`{}`", edit.path) };
        let reason = format!("the effect of an edit to {what} of {}: {why}", resource.describe());
        self.doubts.push(Unchecked { span: edit.keys.last().unwrap_or(&resource.span).clone(), reason });
    }

    fn find_effects(&mut self, edits: &[Edit], old: &Value, resource: &Resource, cli: &CliVersion) {
        let listed = listed(resource, cli);
        let schema = resource.found().map(|found| &*found.schema);
        let options = &resource.options;
        let mut reported: Vec<&PropertyPath> = Vec::new();
        for edit in edits {
            let matched: Vec<(&Listed, Comparison)> = listed
                .iter()
                .map(|listed| (listed, listed.matches(edit, schema)))
                .filter(|(_, how)| *how != Comparison::Same)
                .collect();
            let may_be_ignored = options.open_lists.contains(&OptionName::IgnoreChanges)
                || options
                    .entries(OptionName::IgnoreChanges)
                    .any(|(entry, path)| !entry.is_certain && path.overlaps(&edit.path));
            let may_replace =
                |listed: &Listed| !matches!(listed.consequence, Consequence::Refused | Consequence::MayBeRefused);
            let sure = matched.iter().position(|(_, how)| *how == Comparison::Changed);
            let effect = sure.and_then(|at| {
                let (listed, _) = matched[at];
                let is_preempted = !may_replace(listed)
                    && (options.open_lists.contains(&OptionName::ReplaceOnChanges)
                        || matched[..at].iter().any(|(other, _)| may_replace(other)));
                let is_set_order = !listed.covers_fields && is_reordering(edit, old, &resource.inputs);
                let consequence = allowing_for_defaults(listed.consequence, edit, &listed.path, resource.token())?;
                (!may_be_ignored && !is_preempted && !is_set_order).then_some((listed, consequence))
            });
            let refuses = matched
                .iter()
                .find(|(listed, _)| listed.consequence == Consequence::Refused && listed.path.contains(&edit.path));
            let refuses = refuses.filter(|_| edit.is_about_emptiness() && !may_be_ignored);
            match effect.or(refuses.map(|(listed, _)| (*listed, Consequence::MayBeRefused))) {
                Some((listed, _)) if reported.contains(&&listed.path) => {}
                Some((listed, consequence)) => {
                    reported.push(&listed.path);
                    self.may_be_replaced |=
                        matches!(consequence, Consequence::MayReplace | Consequence::RefusedOrReplaced);
                    self.effects.push((edit.clone(), consequence));
                }
                None if !matched.is_empty() => {
                    self.may_be_replaced |= matched.iter().any(|(listed, _)| may_replace(listed));
                    let why = if sure.is_some() {
                        "it turns on options or defaults that are not known"
                    } else {
                        "the values cannot be compared"
                    };
                    self.doubt(resource, edit, why);
                }
                None if edit.is_certain && !schema.is_some_and(|schema| schema.is_known_to_update(&edit.path)) => {
                    self.doubt(resource, edit, "no schema says whether it replaces the resource");
                }
                None => {}
            }
        }
    }

    fn find_ignored(&mut self, written: Vec<Edit>, remaining: &[Edit], resource: &'a Resource) {
        for edit in written.into_iter().filter(|edit| edit.is_certain) {
            let is_deployed = remaining.iter().any(|kept| kept.path.overlaps(&edit.path));
            let is_explained = self
                .resizes
                .iter()
                .any(|resize| (!resize.shifts.is_empty() || resize.fails) && resize.list.contains(&edit.path));
            let entry = resource
                .options
                .entries(OptionName::IgnoreChanges)
                .find(|(entry, path)| entry.is_certain && path.contains(&edit.path));
            if let Some((entry, _)) = entry.filter(|_| !is_deployed && !is_explained) {
                let is_repeat = self.ignored.iter().any(|(other, _)| other.keys.last() == edit.keys.last());
                self.ignored.extend((!is_repeat).then_some((edit, entry)));
            }
        }
    }
}
