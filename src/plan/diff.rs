//! What deploying the new inputs over the old ones would do to one resource.

use super::earlier::Earlier;
use super::edit::{Defaults, Differ, Edit, References};
use super::listed::{Consequence, Listed, listed, switched};
use super::lists::{Resize, find_resize};
use super::respelling::respelling;
use crate::model::{
    Answer, CliVersion, Comparison, OptionName, PathEntry, Reason, Resource, Unchecked, Value,
};
use crate::model::{Outcome, reset};
use crate::path::{PropertyPath, Step};
use crate::schema::facts;

#[derive(Default)]
pub struct Diff<'a> {
    /// An edit that is not ignored may reach the provider.
    pub is_edited: bool,
    /// One for each input that is listed as concerning replacement.
    pub effects: Vec<(Edit, Consequence)>,
    pub ignored: Vec<(Edit, &'a PathEntry)>,
    pub resizes: Vec<Resize<'a>>,
    /// Ignored paths that the engine cannot apply, though no list changes length: a parent is missing, or of
    /// another shape.
    pub inapplicable: Vec<&'a PathEntry>,
    /// An edit that is not certain may replace the resource, which would let every other edit through.
    pub may_be_replaced: bool,
    pub doubts: Vec<Unchecked>,
}

impl<'a> Diff<'a> {
    pub fn new(
        old: &Earlier<'_>,
        new: &'a Resource,
        references: &References<'_>,
        cli: &CliVersion,
    ) -> Self {
        let defaults = match old.deployed {
            None => Defaults::None,
            Some(_) => facts::only_added_collection(new.token())
                .map_or(Defaults::Any, Defaults::ScalarsAnd),
        };
        let differ = Differ {
            references,
            defaults,
        };
        let plan = Self::between(&old.inputs(|_| true), new, &differ, cli);
        // Looking for a state's secrets is slow, so it waits until there is something to print.
        if old.deployed.is_none()
            || (plan.effects.is_empty() && plan.ignored.is_empty() && plan.resizes.is_empty())
        {
            return plan;
        }
        Self::between(
            &old.printable_inputs(new.found().map(|found| &*found.schema)),
            new,
            &differ,
            cli,
        )
    }

    fn between(old: &Value, new: &'a Resource, differ: &Differ<'_>, cli: &CliVersion) -> Self {
        let mut plan = Self::default();
        let written = differ.diff(old, &new.inputs);
        if written.is_empty() {
            return plan;
        }
        let deployed = plan.apply_ignores(old, new, cli);
        let remaining = differ.diff(old, &deployed);
        plan.is_edited = !remaining.is_empty();
        let is_against_state = !matches!(differ.defaults, Defaults::None);
        plan.find_effects(&remaining, old, new, cli, is_against_state);
        if plan.is_replaced() || plan.may_be_replaced {
            // A replacement is built from the program's own values.
            plan.resizes
                .iter_mut()
                .for_each(|resize| resize.shifts.clear());
        } else {
            plan.find_ignored(written, &remaining, new);
        }
        plan
    }

    pub fn is_replaced(&self) -> bool {
        self.effects
            .iter()
            .any(|(_, consequence)| matches!(consequence, Consequence::Replaces(_)))
    }

    /// The inputs that the provider receives.
    fn apply_ignores(&mut self, old: &Value, new: &'a Resource, cli: &CliVersion) -> Value {
        let pairs_by_position = cli
            .is_within(CliVersion::ANY_RESIZE_FAILS..CliVersion::PAIRS_BY_POSITION)
            != Answer::Yes;
        let wildcards_work = cli.is_within(..CliVersion::WILDCARDS) != Answer::Yes;
        let mut inputs = new.inputs.clone();
        let certain = new
            .options
            .entries(OptionName::IgnoreChanges)
            .filter(|(entry, _)| entry.is_certain);
        for (entry, path) in
            certain.filter(|(_, path)| wildcards_work || !path.0.contains(&Step::Wildcard))
        {
            // Terraform leaves alone an attribute of an object that only one side has.
            let is_untyped = || {
                new.found()
                    .is_some_and(|found| found.schema.is_untyped(path))
            };
            let is_on_one_side = || {
                [old, &inputs]
                    .iter()
                    .any(|side| side.has(&path.0) == Answer::No)
            };
            if new.language.is_terraform()
                && !entry.text.contains('"')
                && is_untyped()
                && is_on_one_side()
            {
                continue;
            }
            let resize = find_resize(entry, path, old, &inputs);
            let has_failed = reset(path, old, &mut inputs, pairs_by_position) == Outcome::Failed;
            self.inapplicable.extend(
                (has_failed
                    && !resize.as_ref().is_some_and(|resize| {
                        resize.fails && resize.lengths.0 != resize.lengths.1
                    }))
                .then_some(entry),
            );
            self.resizes.extend(resize);
        }
        inputs
    }

    fn doubt(&mut self, resource: &Resource, edit: &Edit, why: &str) {
        let what = if edit.path.0.is_empty() {
            "the inputs".to_owned()
        } else {
            format!("`{}`", edit.path)
        };
        let reason = format!(
            "the effect of an edit to {what} of {}: {why}",
            resource.address
        );
        self.doubts.push(Unchecked {
            span: edit.keys.last().unwrap_or(&resource.span).clone(),
            reason: Reason::Text(reason),
        });
    }

    fn find_effects(
        &mut self,
        edits: &[Edit],
        old: &Value,
        resource: &Resource,
        cli: &CliVersion,
        is_against_state: bool,
    ) {
        let listed = listed(resource, old, cli);
        let schema = resource.found().map(|found| &*found.schema);
        let options = &resource.options;
        let is_in_place = |path: &PropertyPath| {
            schema.is_some_and(|schema| schema.is_known_to_update(path))
                || switched(resource, old, false).any(|listed| listed.contains(path))
        };
        let mut reported: Vec<&PropertyPath> = Vec::new();
        for edit in edits {
            let matched: Vec<(&Listed, Comparison)> = listed
                .iter()
                .map(|listed| (listed, listed.matches(edit, schema)))
                .filter(|(_, how)| *how != Comparison::Same)
                .collect();
            // Terraform ignores a key also when its whole map comes or goes.
            let is_of_whole_map = |ignored: &PropertyPath| {
                resource.language.is_terraform()
                    && matches!(ignored.0.get(edit.path.0.len()..), Some([Step::Key(_)]))
            };
            let may_be_ignored = options.open_lists.contains(&OptionName::IgnoreChanges)
                || options
                    .entries(OptionName::IgnoreChanges)
                    .any(|(entry, path)| {
                        (!entry.is_certain || is_of_whole_map(path)) && path.overlaps(&edit.path)
                    });
            let may_replace = |listed: &Listed| {
                !matches!(
                    listed.consequence,
                    Consequence::Refused | Consequence::MayBeRefused
                )
            };
            let sure = matched
                .iter()
                .position(|(_, how)| *how == Comparison::Changed);
            let is_of_provider = sure.is_some_and(|at| !matched[at].0.covers_fields);
            let respelling = is_of_provider
                .then(|| respelling(edit, old, &resource.inputs, resource.token()))
                .flatten();
            let effect = sure.and_then(|at| {
                let (listed, _) = matched[at];
                let is_preempted = !may_replace(listed)
                    && (options.open_lists.contains(&OptionName::ReplaceOnChanges)
                        || matched[..at].iter().any(|(other, _)| may_replace(other)));
                let consequence = listed.allowing_for_defaults(edit, resource.token())?;
                (!may_be_ignored && !is_preempted && respelling.is_none())
                    .then_some((listed, consequence))
            });
            let refuses = matched.iter().find(|(listed, _)| {
                listed.consequence == Consequence::Refused && listed.path.contains(&edit.path)
            });
            let refuses = refuses.filter(|_| edit.is_about_emptiness() && !may_be_ignored);
            match effect.or(refuses.map(|(listed, _)| (*listed, Consequence::MayBeRefused))) {
                Some((listed, consequence)) => {
                    if let Some(nth) = reported.iter().position(|path| **path == listed.path) {
                        self.effects[nth].0.others.push(edit.clone());
                        continue;
                    }
                    reported.push(&listed.path);
                    self.may_be_replaced |= matches!(
                        consequence,
                        Consequence::MayReplace | Consequence::RefusedOrReplaced
                    );
                    self.effects.push((edit.clone(), consequence));
                }
                None if !matched.is_empty() => {
                    self.may_be_replaced |= matched.iter().any(|(listed, _)| may_replace(listed));
                    let why = if sure.is_some() {
                        "it turns on options or defaults that are not known"
                    } else {
                        "the values cannot be compared"
                    };
                    self.doubt(resource, edit, respelling.unwrap_or(why));
                }
                // A state differs from every value that is not known, whether or not anything was edited.
                None if (edit.is_certain || !is_against_state) && !is_in_place(&edit.path) => {
                    self.doubt(
                        resource,
                        edit,
                        "no schema says whether it replaces the resource",
                    );
                }
                None => {}
            }
        }
    }

    fn find_ignored(&mut self, written: Vec<Edit>, remaining: &[Edit], resource: &'a Resource) {
        for edit in written.into_iter().filter(|edit| edit.is_certain) {
            let is_deployed = remaining.iter().any(|kept| kept.path.overlaps(&edit.path));
            let is_explained = self.resizes.iter().any(|resize| {
                (!resize.shifts.is_empty() || resize.fails) && resize.list.contains(&edit.path)
            });
            let entry = resource
                .options
                .entries(OptionName::IgnoreChanges)
                .find(|(entry, path)| entry.is_certain && path.contains(&edit.path));
            if let Some((entry, _)) = entry.filter(|_| !is_deployed && !is_explained) {
                let is_repeated =
                    |(first, _): &&mut (Edit, _)| first.keys.last() == edit.keys.last();
                match self.ignored.iter_mut().find(is_repeated) {
                    Some((first, _)) => first.others.push(edit),
                    None => self.ignored.push((edit, entry)),
                }
            }
        }
    }
}
