//! The step for a resource that both versions have.

use super::diff::Diff;
use super::pairing::Fate;
use super::progress::{Decided, Progress, Provision};
use super::protection::weakenings;
use super::providers::{ProviderChange, may_replace_provider};
use super::replacement::fires;
use super::substitute::Substitution;
use super::{
    Action, Cause, Consequence, Earlier, Failure, Order, ProviderEffect, Replacement, Risk, Step,
    Trigger, TriggerKind, lifecycle,
};
use crate::model::{Answer, EditDoubt, OptionName, Reason, Resource, Role, Unchecked};

/// What becomes of the resource before the tool's lifecycle has its say, from the mildest on.
#[derive(Clone, PartialEq, Eq)]
enum Verdict {
    Nothing,
    MayUpdate,
    Update,
    Unknown(Reason),
    /// It is made anew somewhere else.
    Create,
    Replace,
}

impl Verdict {
    fn unknown(resource: &Resource, doubt: EditDoubt) -> Self {
        Self::Unknown(Reason::Edit {
            address: resource.address.clone(),
            doubt,
        })
    }

    fn gravity(&self) -> u8 {
        match self {
            Self::Nothing => 0,
            Self::MayUpdate => 1,
            Self::Update => 2,
            Self::Unknown(_) => 3,
            Self::Replace => 4,
            Self::Create => 5,
        }
    }

    fn or(self, other: Self) -> Self {
        if other.gravity() > self.gravity() {
            other
        } else {
            self
        }
    }

    fn provision(&self) -> Provision {
        match self {
            Self::Nothing => Provision::Kept,
            Self::MayUpdate => Provision::MayBeUpdated,
            Self::Update => Provision::Updated,
            Self::Unknown(_) => Provision::Unknown,
            Self::Create => Provision::Created,
            Self::Replace => Provision::Replaced,
        }
    }
}

impl<'a> Progress<'a, '_> {
    /// `index` is that of the earlier resource.
    pub(super) fn paired(
        &self,
        index: usize,
        new: &'a Resource,
        decided: &mut Decided,
        unchecked: &mut Vec<Unchecked>,
    ) -> Step<'a> {
        let old = &self.before.resources[index];
        let mut step = Step::of_new(new);
        step.old = Some(old);
        if *old.address != new.address
            && super::guessed::is_one(old, &new.address, new) != Answer::Yes
        {
            step.action = Action::Move {
                from: old.address.clone().into_owned(),
            };
            step.causes.push(Cause::Moved(&old.address));
        }
        decided.provision = Provision::Unknown;
        if new.is_incomplete || old.resource.is_some_and(|resource| resource.is_incomplete) {
            return step.with_doubt(EditDoubt::OverBudget);
        }
        if super::is_converted(old, new) {
            return step.with_doubt(EditDoubt::OtherType);
        }
        let verdict = match new.role {
            // Its children have steps of their own.
            Role::LocalComponent { .. } => self.component(&mut step, old, new),
            Role::PackagedComponent { .. } if self.has_known_children(old, new) => {
                self.custom(&mut step, old, new, decided, unchecked)
            }
            Role::PackagedComponent { .. } => {
                self.unseen(&mut step, old, new, EditDoubt::PackagedComponent)
            }
            Role::ModuleCall => self.unseen(&mut step, old, new, EditDoubt::ModuleCall),
            _ if new.provided_package().is_some() => self.provider(&mut step, old, new, decided),
            Role::Custom | Role::TransformTarget => {
                self.custom(&mut step, old, new, decided, unchecked)
            }
        };
        let verdict = verdict.or(of_transforms(old, new));
        decided.provision = verdict.provision();
        decide(&mut step, verdict);
        if !matches!(new.role, Role::LocalComponent { .. }) {
            let may_be_weakened;
            (step.weakened, may_be_weakened) = weakenings(old, new);
            if may_be_weakened {
                let reason = Reason::Edit {
                    address: new.address.clone(),
                    doubt: EditDoubt::MayBeWeakened,
                };
                unchecked.push(Unchecked::new(new.span.clone(), reason));
            }
        }
        if self.pairing.fates[index] == Fate::PairedTwice {
            step.doubt(EditDoubt::ClaimedTwice);
        }
        if self.is_condition_edited(old, new) {
            step.doubt(EditDoubt::ConditionEdited);
            decided.provision = Provision::Unknown;
        } else if new.condition.is_some() {
            step.doubt_existence();
        }
        step
    }

    fn is_condition_edited(&self, old: &Earlier<'_>, new: &Resource) -> bool {
        let now = new
            .condition
            .map(|condition| Substitution::new(self).derived(condition, false));
        old.resource.and_then(|resource| resource.condition) != now
    }

    /// It has no provider and no inputs to compare, but `deletedWith` replaces it like any resource.
    fn component(&self, step: &mut Step<'a>, old: &Earlier<'a>, new: &Resource) -> Verdict {
        let mut triggers = self.triggers(old, new);
        if new.options.deleted_with.is_none()
            && old
                .resource
                .is_none_or(|earlier| earlier.options.deleted_with.is_none())
        {
            triggers.retain(|trigger| trigger.is_certain);
        }
        let verdict = of_triggers(&triggers, new);
        if verdict == Verdict::Replace {
            step.replacement =
                Some(self.replacement(old, new, &Diff::default(), &triggers, Answer::No));
        }
        step.causes.extend(
            triggers
                .into_iter()
                .map(|trigger| Cause::Trigger(Box::new(trigger))),
        );
        verdict
    }

    /// Its table then has the facts of its children. Options that list paths do not reach those.
    fn has_known_children(&self, old: &Earlier<'a>, new: &Resource) -> bool {
        let options = &new.options;
        old.resource.is_some_and(|old| old.found().is_some())
            && new
                .found()
                .is_some_and(|found| !found.schema.replacement.in_place.is_empty())
            && options.paths.is_empty()
            && options.open_lists.is_empty()
            && !self.may_relocate_within(old, new)
    }

    /// For what makes resources out of sight.
    fn unseen(
        &self,
        step: &mut Step<'a>,
        old: &Earlier<'a>,
        new: &Resource,
        doubt: EditDoubt,
    ) -> Verdict {
        let edits = self.edits_between(&old.printable_inputs(None), &new.inputs);
        if self.may_relocate_within(old, new) {
            return Verdict::unknown(new, EditDoubt::ProviderSettings);
        }
        if edits.is_empty() {
            return Verdict::Nothing;
        }
        step.causes.extend(
            edits
                .into_iter()
                .map(|edit| Cause::OtherInput(Box::new(edit))),
        );
        Verdict::unknown(new, doubt)
    }

    /// For an explicit provider, whose inputs are its settings.
    fn provider(
        &self,
        step: &mut Step<'a>,
        old: &Earlier<'a>,
        new: &Resource,
        decided: &mut Decided,
    ) -> Verdict {
        let old_inputs = old.printable_inputs(new.found().map(|found| &*found.schema));
        let mut edits = self.edits_between(&old_inputs, &new.inputs);
        if old.deployed.is_some() {
            edits.retain(|edit| edit.is_certain && edit.new.is_set() == Answer::Yes);
        }
        decided.edited = edits.iter().map(|edit| edit.path.clone()).collect();
        let gravest = self
            .setting_edits(&old_inputs, &new.inputs, new, old.deployed.is_some())
            .first()
            .map(|edit| edit.effect);
        decided.is_relocated = gravest.is_some_and(|effect| effect != ProviderEffect::Updates);
        let verdict = match gravest {
            Some(ProviderEffect::Replaces) => {
                step.replacement =
                    Some(self.replacement(old, new, &Diff::default(), &[], Answer::No));
                Verdict::Replace
            }
            Some(ProviderEffect::Unknown) if may_replace_provider(&edits, new) => {
                Verdict::unknown(new, EditDoubt::MayReplace)
            }
            _ if edits.iter().any(|edit| edit.is_certain) => Verdict::Update,
            _ if edits.is_empty() => Verdict::Nothing,
            _ => Verdict::MayUpdate,
        };
        step.causes.extend(
            edits
                .into_iter()
                .map(|edit| Cause::OtherInput(Box::new(edit))),
        );
        verdict
    }

    fn custom(
        &self,
        step: &mut Step<'a>,
        old: &Earlier<'a>,
        new: &'a Resource,
        decided: &mut Decided,
        unchecked: &mut Vec<Unchecked>,
    ) -> Verdict {
        let mut diff = Diff::new(old, new, self);
        let provider = self.provider_change(old, new);
        let mut triggers = self.triggers(old, new);
        if provider.is_switched {
            triggers.insert(
                0,
                Trigger {
                    kind: TriggerKind::ProviderSwitch,
                    through: None,
                    values: None,
                    span: new.span.clone(),
                    is_certain: true,
                },
            );
        }
        let verdict = of_inputs(&diff, new)
            .or(of_provider(&provider, new))
            .or(of_triggers(&triggers, new));
        decided.edited = diff.edited_paths();
        decided.leftover = diff.leftover.take();
        decided.adopts_another = fires(&triggers, |kind| kind == TriggerKind::ImportId);
        decided.is_relocated = provider.may_relocate();
        decided.has_only_new_region = provider.has_only_new_region();
        // A replacement settles every doubt about the other inputs.
        if verdict != Verdict::Replace {
            unchecked.append(&mut diff.inputs.doubts);
        }
        if matches!(verdict, Verdict::Replace | Verdict::Unknown(_))
            || !diff.inputs.effects.is_empty()
        {
            let has_other_provider =
                Answer::from(provider.effect() == Some(ProviderEffect::Replaces));
            let replacement = self.replacement(old, new, &diff, &triggers, has_other_provider);
            let follows_deletion = fires(&triggers, |kind| kind == TriggerKind::DeletedFirst);
            let may_be_replaced = of_inputs(&diff, new)
                .or(of_triggers(&triggers, new))
                .gravity()
                > Verdict::Update.gravity();
            if verdict == Verdict::Replace || may_be_replaced {
                decided.starts_deletions =
                    is_deleted_first(&verdict, &replacement).and(!follows_deletion);
            }
            let spreads = self
                .condemnation(old)
                .map_or(Answer::No, |found| found.spreads);
            decided.is_deleted_first = decided.starts_deletions.or(spreads);
            if verdict == Verdict::Replace || !diff.inputs.effects.is_empty() {
                step.replacement = Some(replacement);
            }
        }
        add_causes(step, new, diff, verdict == Verdict::Replace);
        step.causes.extend(
            provider
                .edits
                .into_iter()
                .map(|edit| Cause::Provider(Box::new(edit))),
        );
        step.causes.extend(
            triggers
                .into_iter()
                .map(|trigger| Cause::Trigger(Box::new(trigger))),
        );
        verdict
    }
}

fn is_deleted_first(verdict: &Verdict, replacement: &Replacement) -> Answer {
    let is_replaced = match verdict {
        Verdict::Replace => Answer::Yes,
        Verdict::Unknown(_) => Answer::Maybe,
        _ => Answer::No,
    };
    is_replaced.and(match replacement.order {
        Order::DeleteFirst => Answer::Yes,
        Order::Unknown => Answer::Maybe,
        Order::ByProvider if replacement.keeps_fixed_name => Answer::Maybe,
        Order::ByProvider | Order::CreateFirst => Answer::No,
    })
}

fn of_inputs(diff: &Diff<'_>, new: &Resource) -> Verdict {
    let inputs = &diff.inputs;
    if inputs.is_replaced() {
        return Verdict::Replace;
    }
    if let Some(doubt) = inputs.doubts.first() {
        return Verdict::Unknown(doubt.reason.clone());
    }
    let may_be_listed = diff.is_edited() != Answer::No
        && new
            .options
            .open_lists
            .contains(&OptionName::ReplaceOnChanges);
    if inputs.may_be_replaced || may_be_listed {
        return Verdict::unknown(new, EditDoubt::MayReplace);
    }
    if diff.has_leftovers {
        return Verdict::unknown(new, EditDoubt::OnlyInState);
    }
    if inputs.has_unlisted_doubt {
        return Verdict::unknown(new, EditDoubt::MayReplace);
    }
    match diff.is_edited() {
        Answer::Yes => Verdict::Update,
        Answer::Maybe => Verdict::MayUpdate,
        Answer::No => Verdict::Nothing,
    }
}

fn of_provider(change: &ProviderChange, new: &Resource) -> Verdict {
    if change.is_unclear {
        return Verdict::unknown(new, EditDoubt::OtherProvider);
    }
    match change.effect() {
        None => Verdict::Nothing,
        Some(ProviderEffect::Replaces) => Verdict::Replace,
        Some(ProviderEffect::Recreates) => Verdict::Create,
        Some(ProviderEffect::Strands) => Verdict::unknown(new, EditDoubt::Stranded),
        Some(ProviderEffect::Unknown) => Verdict::unknown(new, EditDoubt::ProviderSettings),
        Some(ProviderEffect::Updates) if change.edits.iter().any(|edit| edit.edit.is_certain) => {
            Verdict::Update
        }
        Some(ProviderEffect::Updates) => Verdict::MayUpdate,
    }
}

fn of_transforms(old: &Earlier<'_>, new: &Resource) -> Verdict {
    match old.resource {
        Some(old) if old.options.transforms != new.options.transforms => {
            Verdict::unknown(new, EditDoubt::TransformEdited)
        }
        _ => Verdict::Nothing,
    }
}

fn of_triggers(triggers: &[Trigger], new: &Resource) -> Verdict {
    match triggers.first() {
        None => Verdict::Nothing,
        Some(trigger) if trigger.is_certain => Verdict::Replace,
        Some(_) => Verdict::unknown(new, EditDoubt::MayBeTriggered),
    }
}

fn add_causes<'a>(step: &mut Step<'a>, new: &'a Resource, diff: Diff<'a>, is_replaced: bool) {
    let old = step.old.and_then(|old| old.resource);
    let invalid_paths = lifecycle::of(&new.address).invalid_paths(old, new, diff.is_edited());
    // An obstacle that is only possible is left to the step's action: nothing can be said of the edit.
    let obstacle = step
        .replacement
        .and_then(|replacement| replacement.obstacle)
        .filter(|risk| risk.is_certain);
    for mut effect in diff.inputs.effects {
        effect.risk = match effect.consequence {
            Consequence::Replaces(_) => obstacle,
            Consequence::MayReplace => obstacle.map(|risk| Risk {
                is_certain: false,
                ..risk
            }),
            // A replacement is built from the new values, so it lets every edit through.
            _ if is_replaced => None,
            consequence => Some(Risk {
                failure: Failure::Refused,
                is_certain: consequence == Consequence::Refused && !diff.inputs.may_be_replaced,
            }),
        };
        step.causes.push(Cause::Input(Box::new(effect)));
    }
    step.causes.extend(
        diff.inputs
            .others
            .into_iter()
            .map(|edit| Cause::OtherInput(Box::new(edit))),
    );
    step.causes.extend(
        diff.resizes
            .into_iter()
            .map(|resize| Cause::Resize(Box::new(resize))),
    );
    step.causes.extend(diff.path_faults);
    step.causes.extend(invalid_paths);
    if !is_replaced {
        step.ignored = diff.ignored;
    }
}

fn decide(step: &mut Step<'_>, verdict: Verdict) {
    let failure = step.failure();
    let is_against_state = step.old.is_some_and(|old| old.deployed.is_some());
    let obstacle = step
        .replacement
        .and_then(|replacement| replacement.obstacle)
        .filter(|_| verdict == Verdict::Replace);
    step.action = match (failure, obstacle, verdict) {
        (Some(certain @ Action::Fail(_)), ..) => certain,
        (_, Some(risk), _) if risk.is_certain => Action::Fail(risk.failure),
        (Some(_), ..) | (_, Some(_), _) => Action::unknown(step.address, EditDoubt::MayFail),
        (.., Verdict::Nothing) => return,
        // Values that cannot be compared with a state's are no sign of an edit.
        (.., Verdict::MayUpdate) if is_against_state => {
            Action::unknown(step.address, EditDoubt::MayBeSame)
        }
        (.., Verdict::MayUpdate) => {
            step.may_be_same = true;
            Action::Update
        }
        (.., Verdict::Update) => Action::Update,
        (.., Verdict::Unknown(reason)) => Action::Unknown(reason),
        (.., Verdict::Create) => Action::Create,
        (.., Verdict::Replace) => Action::Replace(
            step.replacement
                .map_or(Order::Unknown, |replacement| replacement.order),
        ),
    };
}
