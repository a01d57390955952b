//! How the inputs that the provider receives differ from the old ones, once the ignored paths are applied.

use std::borrow::Cow;

use super::edit::{Defaults, Differ};
use super::effects::Effects;
use super::lists::find_resize;
use super::progress::Progress;
use super::providers::provider_setting;
use super::resolve::Resolved;
use super::stored::Aligned;
use super::{
    Cause, Consequence, Earlier, Edit, Extent, Failure, Ignored, Resize, Risk, consequence_of,
    lifecycle,
};
use crate::model::{Answer, CliVersion, OptionName, Outcome, Resource, Value, reset};
use crate::path::PropertyPath;
use crate::schema::facts;

#[derive(Default)]
pub(super) struct Diff<'a> {
    /// Of the edits that are not ignored.
    pub inputs: Effects,
    pub ignored: Vec<Ignored<'a>>,
    pub resizes: Vec<Resize<'a>>,
    /// Ignored paths that the tool may fail to apply, though no list changes length.
    pub path_faults: Vec<Cause<'a>>,
    /// A state has an input that the program lacks, and that may be a default or may have been removed.
    pub has_leftovers: bool,
    /// One such input of a Terraform state, whether or not its removal would replace the resource.
    pub leftover: Option<PropertyPath>,
}

impl<'a> Diff<'a> {
    pub fn new(old: &Earlier<'_>, new: &'a Resource, progress: &Progress<'_, '_>) -> Self {
        if old.marks().is_some() {
            return Self::with_attributes(old, new, progress);
        }
        let defaults = match old.deployed {
            None => Defaults::None,
            Some(_) => facts::only_added_collection(new.token())
                .map_or(Defaults::Any, Defaults::ScalarsAnd),
        };
        let differ = Differ {
            defaults,
            ..progress.differ()
        };
        let settle = |edits: &mut Vec<Edit>| {
            progress.tell_apart(edits);
            progress.allow_for_defaults(edits, old, new);
        };
        let is_immutable = facts::setting_that_makes_mutable(new.token()).is_some_and(|setting| {
            let written = provider_setting(new, progress.program, setting);
            written.is_some_and(|written| written.is_true() == Answer::No)
        });
        let between = |inputs: &Value| {
            let resolved = progress.resolve(inputs, &new.inputs);
            let mut diff = Self::between(
                &resolved,
                (old.resource, new),
                &differ,
                progress.cli,
                &settle,
            );
            if is_immutable {
                diff.inputs.replace_for_sure();
            }
            diff
        };
        let diff = between(&old.inputs(|_| true));
        // Looking for a state's secrets is slow, so it waits until there is something to print.
        let has_values = !diff.inputs.effects.is_empty()
            || !diff.inputs.others.is_empty()
            || !diff.ignored.is_empty()
            || !diff.resizes.is_empty();
        if old.deployed.is_none() || !has_values {
            return diff;
        }
        between(&old.printable_inputs(new.found().map(|found| &*found.schema)))
    }

    /// Against a Terraform state. Its secrets are hidden once the plan is made.
    fn with_attributes(old: &Earlier<'_>, new: &'a Resource, progress: &Progress<'_, '_>) -> Self {
        let written = progress.written(new);
        let aligned = Aligned::new(&old.inputs(|_| true), &written.inputs, new);
        let resolved = Resolved {
            old: Cow::Owned(aligned.inputs),
            new: Cow::Owned(written.inputs),
            reached: written.reached,
        };
        // The state has the defaults in it, so none stands in for an input that comes or goes.
        let settle = |edits: &mut Vec<Edit>| {
            for edit in edits {
                edit.differs_from_default = edit.is_certain
                    && !edit.is_about_zero()
                    && matches!(
                        consequence_of(new, &edit.path, progress.cli),
                        Some((Consequence::Replaces(_), Extent::Whole))
                    );
            }
        };
        Self {
            has_leftovers: aligned.may_be_replaced,
            leftover: aligned.leftovers.into_iter().next(),
            // A path is ignored so that the deployed value may differ, which is no sign of an edit.
            ignored: Vec::new(),
            resizes: Vec::new(),
            ..Self::between(
                &resolved,
                (None, new),
                &progress.differ(),
                progress.cli,
                &settle,
            )
        }
    }

    /// Those that reach the provider.
    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        let listed = self.inputs.effects.iter().map(|effect| &effect.edit);
        listed
            .chain(&self.inputs.others)
            .flat_map(|edit| std::iter::once(edit).chain(&edit.others))
    }

    pub fn edited_paths(&self) -> Vec<PropertyPath> {
        self.edits().map(|edit| edit.path.clone()).collect()
    }

    /// Whether the provider is given anything new.
    pub fn is_edited(&self) -> Answer {
        if self.inputs.is_edit_certain {
            Answer::Yes
        } else if self.inputs.effects.is_empty() && self.inputs.others.is_empty() {
            Answer::No
        } else {
            Answer::Maybe
        }
    }

    fn between(
        resolved: &Resolved<'_>,
        (earlier, new): (Option<&Resource>, &'a Resource),
        differ: &Differ<'_>,
        cli: &CliVersion,
        settle: &dyn Fn(&mut Vec<Edit>),
    ) -> Self {
        let old = &*resolved.old;
        let mut diff = Self::default();
        let mut written = differ.diff(old, &resolved.new);
        if written.edits.is_empty() {
            diff.has_leftovers = written.has_leftovers;
            diff.try_ignores(new, cli);
            return diff;
        }
        let deployed = diff.apply_ignores(old, resolved.new.clone().into_owned(), new, cli);
        let mut remaining = differ.diff(old, &deployed);
        settle(&mut written.edits);
        settle(&mut remaining.edits);
        resolved.explain(written.edits.iter_mut().chain(&mut remaining.edits));
        diff.has_leftovers = remaining.has_leftovers;
        diff.inputs = Effects::find(&remaining.edits, old, new, cli, (differ.defaults, earlier));
        if diff.inputs.is_replaced() || diff.inputs.may_be_replaced {
            // A replacement is built from the program's own values.
            for resize in &mut diff.resizes {
                resize.shifts.clear();
            }
        } else {
            diff.find_ignored(written.edits, &remaining.edits, new);
        }
        diff
    }

    /// With no edit there is nothing to ignore, but a path can still fail.
    fn try_ignores(&mut self, resource: &'a Resource, cli: &CliVersion) {
        for (entry, path) in resource.options.entries(OptionName::IgnoreChanges) {
            let fails = super::fails_unedited(resource, path, cli).and(entry.is_listed());
            if let Some(risk) = Risk::of(Failure::InapplicablePath, fails) {
                self.path_faults.push(Cause::BadPath(entry, risk));
            }
        }
    }

    /// The inputs that the provider receives.
    fn apply_ignores(
        &mut self,
        old: &Value,
        mut inputs: Value,
        new: &'a Resource,
        cli: &CliVersion,
    ) -> Value {
        let lifecycle = lifecycle::of(&new.address);
        let pairs_by_position = lifecycle.pairs_by_position(cli);

        for (entry, path) in new.options.entries(OptionName::IgnoreChanges) {
            if lifecycle.passes_over(new, entry, [old, &inputs], cli) {
                continue;
            }
            if !entry.is_certain {
                let fails = lifecycle.fails_on_inapplicable(cli).and(Answer::Maybe);
                if let Some(risk) = Risk::of(Failure::InapplicablePath, fails)
                    && reset(path, old, &mut inputs.clone(), pairs_by_position) == Outcome::Failed
                {
                    self.path_faults.push(Cause::Inapplicable(entry, risk));
                }
                continue;
            }
            let resize = find_resize(entry, path, old, &inputs);
            let outcome = reset(path, old, &mut inputs, pairs_by_position);
            let is_explained = resize
                .as_ref()
                .is_some_and(|resize| resize.cannot_apply && resize.is_of_length());
            if outcome == Outcome::Failed
                && !is_explained
                && let Some(risk) = Risk::of(
                    Failure::InapplicablePath,
                    lifecycle.fails_on_inapplicable(cli),
                )
            {
                self.path_faults.push(Cause::Inapplicable(entry, risk));
            }
            if let Some(mut resize) = resize {
                resize.fails = lifecycle.fails_on_resize(&resize, cli);
                resize.ignores_nothing =
                    resize.cannot_apply && resize.is_wildcard && !pairs_by_position;
                self.resizes.push(resize);
            }
        }
        inputs
    }

    fn find_ignored(&mut self, written: Vec<Edit>, remaining: &[Edit], resource: &'a Resource) {
        for edit in written {
            let is_deployed = remaining.iter().any(|kept| kept.path.overlaps(&edit.path));
            let is_explained = self.resizes.iter().any(|resize| {
                (!resize.shifts.is_empty() || resize.cannot_apply)
                    && resize.list.contains(&edit.path)
            });
            if !edit.is_certain || edit.through.is_some() || is_deployed || is_explained {
                continue;
            }
            let mut entries = resource.options.entries(OptionName::IgnoreChanges);
            let Some((entry, _)) =
                entries.find(|(entry, path)| entry.is_certain && path.contains(&edit.path))
            else {
                continue;
            };
            match self
                .ignored
                .iter_mut()
                .find(|first| first.edit.keys.last() == edit.keys.last())
            {
                Some(first) => first.edit.others.push(edit),
                None => self.ignored.push(Ignored { edit, entry }),
            }
        }
    }
}
