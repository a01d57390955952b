//! Sorts the edits that reach the provider into those with a known consequence, those in doubt, and the rest.

use super::edit::Defaults;
use super::listed::{Listed, Switch, listed, switched};
use super::one_way::{Direction, direction};
use super::respelling::respelling;
use super::{Consequence, Edit, Effect, Requester, lifecycle};
use crate::model::{
    Answer, CliVersion, Comparison, EffectDoubt, OptionName, Reason, Resource, Unchecked, Value,
};
use crate::path::{PropertyPath, Step};
use crate::schema::ResourceSchema;
use crate::schema::facts::{self, OneWay};

/// Telling whether an edit only reorders a list reads the whole list, so only the first edits are tried.
const MAX_RESPELLINGS: usize = 16;

#[derive(Default)]
pub(super) struct Effects {
    /// One for each input that is listed as concerning replacement.
    pub effects: Vec<Effect>,
    /// The edits that have no effect here.
    pub others: Vec<Edit>,
    pub doubts: Vec<Unchecked>,
    /// An input that may replace the resource cannot be compared with a state's. That is so whether or not anything
    /// was edited, so it is not among the doubts.
    pub has_unlisted_doubt: bool,
    /// An edit that is not certain may replace the resource, which would let every other edit through.
    pub may_be_replaced: bool,
    /// The provider cannot take all the edits for no change.
    pub is_edit_certain: bool,
}

/// The listed inputs that one edit touches or may touch, in the order in which they decide.
struct Touched<'l>(Vec<(&'l Listed, Comparison)>);

struct Judge<'j> {
    old: &'j Value,
    resource: &'j Resource,
    schema: Option<&'j ResourceSchema>,
}

impl Effects {
    pub fn find(
        edits: &[Edit],
        old: &Value,
        resource: &Resource,
        cli: &CliVersion,
        (defaults, earlier): (Defaults, Option<&Resource>),
    ) -> Self {
        let mut found = Self::default();
        if edits.is_empty() {
            return found;
        }
        let listed = listed(resource, old, cli);
        let one_way = facts::one_way_rules(resource.token());
        let judge = Judge {
            old,
            resource,
            schema: resource.found().map(|found| &*found.schema),
        };
        // The listed path of each effect.
        let mut reported: Vec<&PropertyPath> = Vec::new();
        for edit in edits {
            let touched = judge.touched(edit, &listed);
            match judge.direction(edit, &touched, &one_way) {
                Some(Direction::InPlace) => {
                    found.others.push(edit.clone());
                    found.is_edit_certain = true;
                    continue;
                }
                Some(Direction::Against(consequence)) => {
                    reported.push(&edit.path);
                    found.add(edit, consequence, true);
                    continue;
                }
                None => {}
            }
            let doubt = match judge.consequence(edit, &touched) {
                Ok((listed, consequence)) => {
                    match reported.iter().position(|path| **path == listed.path) {
                        Some(nth) => found.effects[nth].edit.others.push(edit.clone()),
                        None => {
                            reported.push(&listed.path);
                            found.add(edit, consequence, false);
                        }
                    }
                    continue;
                }
                Err(doubt) => doubt,
            };
            found.others.push(edit.clone());
            if !touched.0.is_empty() {
                found.may_be_replaced |= touched.0.iter().any(|(listed, _)| listed.may_replace());
                found.doubt(resource, edit, doubt);
            } else if judge.is_in_place(&edit.path) {
                if !found.is_edit_certain && found.others.len() <= MAX_RESPELLINGS {
                    found.is_edit_certain = judge.is_certain_update(edit);
                }
            } else if earlier.is_some_and(|earlier| removes_stray_input(edit, [earlier, resource]))
            {
                continue;
            } else if edit.is_certain || matches!(defaults, Defaults::None) {
                found.doubt(resource, edit, EffectDoubt::NotInSchema);
            } else {
                found.has_unlisted_doubt = true;
            }
        }
        found
    }

    pub fn is_replaced(&self) -> bool {
        self.effects
            .iter()
            .any(|effect| matches!(effect.consequence, Consequence::Replaces(_)))
    }

    /// For inputs that replace unless the provider is set up otherwise, where it is not.
    pub fn replace_for_sure(&mut self) {
        for effect in &mut self.effects {
            if effect.consequence == Consequence::MayReplace
                && effect.edit.is_certain
                && !effect.edit.path.0.starts_with(&[Step::key("metadata")])
            {
                effect.consequence = Consequence::Replaces(Requester::Provider);
                self.is_edit_certain = true;
            }
        }
    }

    fn add(&mut self, edit: &Edit, consequence: Consequence, is_one_way: bool) {
        self.may_be_replaced |= matches!(
            consequence,
            Consequence::MayReplace | Consequence::RefusedOrReplaced { .. }
        );
        self.is_edit_certain |=
            matches!(consequence, Consequence::Replaces(_) | Consequence::Refused);
        self.effects.push(Effect {
            edit: edit.clone(),
            consequence,
            is_one_way,
            risk: None,
        });
    }

    fn doubt(&mut self, resource: &Resource, edit: &Edit, doubt: EffectDoubt) {
        let reason = Reason::Effect {
            address: resource.address.clone(),
            path: edit.path.clone(),
            doubt,
        };
        let span = edit.keys.last().unwrap_or(&resource.span);
        self.doubts.push(Unchecked::new(span.clone(), reason));
    }
}

/// A provider cannot replace a resource for an input that it does not have. One that the program makes may be of
/// another release.
fn removes_stray_input(edit: &Edit, versions: [&Resource; 2]) -> bool {
    let lacks_it = |resource: &&Resource| {
        resource.options.provider.is_none()
            && resource
                .found()
                .is_some_and(|found| found.rules_out(&edit.path))
    };
    edit.path.0.len() == 1 && edit.new.is_set() == Answer::No && versions.iter().all(lacks_it)
}

impl Judge<'_> {
    fn touched<'l>(&self, edit: &Edit, listed: &'l [Listed]) -> Touched<'l> {
        let mut touched = Vec::new();
        for listed in listed {
            let how = listed.matches(edit, self.schema);
            if how != Comparison::Same {
                touched.push((listed, how));
            }
        }
        Touched(touched)
    }

    /// The engine's own lists come before any rule of the provider's.
    fn direction(&self, edit: &Edit, touched: &Touched<'_>, rules: &[OneWay]) -> Option<Direction> {
        let is_listed = touched.0.iter().any(|(listed, _)| listed.matches_as_engine)
            || self
                .resource
                .options
                .open_lists
                .contains(&OptionName::ReplaceOnChanges);
        if is_listed || self.may_be_ignored(edit) {
            return None;
        }
        direction(rules, edit, self.old, &self.resource.inputs)
    }

    fn consequence<'l>(
        &self,
        edit: &Edit,
        touched: &Touched<'l>,
    ) -> Result<(&'l Listed, Consequence), EffectDoubt> {
        let certain = self.certain_consequence(edit, touched);
        if certain.is_ok() || !edit.is_about_emptiness() || self.may_be_ignored(edit) {
            return certain;
        }
        for (listed, _) in &touched.0 {
            if listed.consequence == Consequence::Refused && listed.path.contains(&edit.path) {
                return Ok((listed, Consequence::MayBeRefused));
            }
        }
        certain
    }

    /// That of the first listed input which the edit is sure to change.
    fn certain_consequence<'l>(
        &self,
        edit: &Edit,
        touched: &Touched<'l>,
    ) -> Result<(&'l Listed, Consequence), EffectDoubt> {
        let Some(at) = touched
            .0
            .iter()
            .position(|(_, how)| *how == Comparison::Changed)
        else {
            return Err(EffectDoubt::Incomparable);
        };
        let (listed, _) = touched.0[at];
        if (!listed.covers_fields || self.resource.is_component())
            && let Some(doubt) = self.respelling(edit)
        {
            return Err(doubt);
        }
        let may_be_replaced_first = self
            .resource
            .options
            .open_lists
            .contains(&OptionName::ReplaceOnChanges)
            || touched.0[..at].iter().any(|(other, _)| other.may_replace());
        if self.may_be_ignored(edit) || (!listed.may_replace() && may_be_replaced_first) {
            return Err(EffectDoubt::OptionsOrDefaults);
        }
        match listed.allowing_for_defaults(edit, self.resource.token()) {
            Some(consequence) => Ok((listed, consequence)),
            None => Err(EffectDoubt::OptionsOrDefaults),
        }
    }

    fn respelling(&self, edit: &Edit) -> Option<EffectDoubt> {
        respelling(edit, self.old, &self.resource.inputs, self.resource.token())
    }

    fn may_be_ignored(&self, edit: &Edit) -> bool {
        let options = &self.resource.options;
        let lifecycle = lifecycle::of(&self.resource.address);
        options.open_lists.contains(&OptionName::IgnoreChanges)
            || options
                .entries(OptionName::IgnoreChanges)
                .any(|(entry, path)| {
                    (!entry.is_certain || lifecycle.may_ignore_parent(path, &edit.path))
                        && path.overlaps(&edit.path)
                })
    }

    fn is_in_place(&self, path: &PropertyPath) -> bool {
        self.schema
            .is_some_and(|schema| schema.is_known_to_update(path))
            || facts::replaces_only_listed(self.resource.address.token())
            || switched(self.resource, self.old, Switch::Off).any(|listed| listed.contains(path))
    }

    fn is_certain_update(&self, edit: &Edit) -> bool {
        edit.is_certain
            && !edit.is_about_zero()
            && !self.may_be_ignored(edit)
            && self.respelling(edit).is_none()
    }
}
