//! The step for a resource that both versions have.

use super::diff::Diff;
use super::edit::{Defaults, Differ, References};
use super::pairing::Fate;
use super::{
    Action, Cause, Consequence, Earlier, Effect, Failure, Replacement, Requester, Risk, Step,
    lifecycle,
};
use crate::model::{Answer, CliVersion, EditDoubt, OptionName, Resource, Role, Unchecked};
use crate::schema::facts;

/// `index` is that of the earlier resource.
pub(super) fn step<'a>(
    index: usize,
    new: &'a Resource,
    references: &References<'a, '_>,
    cli: &CliVersion,
    unchecked: &mut Vec<Unchecked>,
) -> Step<'a> {
    let old = &references.old[index];
    let mut step = Step::of_new(new);
    step.old = Some(old);
    if *old.address != new.address {
        step.action = Action::Move {
            from: old.address.clone().into_owned(),
        };
    }
    if new.is_incomplete || old.resource.is_some_and(|resource| resource.is_incomplete) {
        return step.unchecked(EditDoubt::OverBudget, unchecked);
    }
    if super::is_converted(old, new) {
        return step.unchecked(EditDoubt::OtherType, unchecked);
    }
    match new.role {
        // Its children have steps of their own.
        Role::LocalComponent { .. } => {}
        Role::PackagedComponent { .. } => {
            let differ = Differ {
                references,
                defaults: Defaults::None,
            };
            if !differ
                .diff(&old.inputs(|_| true), &new.inputs)
                .edits
                .is_empty()
            {
                step.doubt(EditDoubt::PackagedComponent);
            }
        }
        Role::Custom | Role::ModuleCall | Role::TransformTarget => {
            let mut diff = Diff::new(old, new, references, cli);
            let verdict = verdict(&diff, new);
            unchecked.append(&mut diff.inputs.doubts);
            add_causes(&mut step, old, new, diff);
            decide(&mut step, verdict);
        }
    }
    if new.role == Role::ModuleCall {
        step.doubt(EditDoubt::ModuleCall);
    }
    if references.pairing.fates[index] == Fate::PairedTwice {
        step.doubt(EditDoubt::ClaimedTwice);
    }
    step.doubt_existence();
    step
}

/// What the provider makes of the inputs, before the tool's lifecycle has its say.
enum Verdict {
    Nothing,
    Replace,
    Other(Action),
}

fn verdict(diff: &Diff<'_>, new: &Resource) -> Verdict {
    let unknown = |doubt| Verdict::Other(Action::unknown(&new.address, doubt));
    let inputs = &diff.inputs;
    if inputs.is_replaced() {
        return Verdict::Replace;
    }
    if let Some(doubt) = inputs.doubts.first() {
        return Verdict::Other(Action::Unknown(doubt.reason.clone()));
    }
    let may_be_listed = diff.is_edited() != Answer::No
        && new
            .options
            .open_lists
            .contains(&OptionName::ReplaceOnChanges);
    if inputs.may_be_replaced || may_be_listed {
        return unknown(EditDoubt::MayReplace);
    }
    if diff.has_leftovers {
        return unknown(EditDoubt::OnlyInState);
    }
    if inputs.has_unlisted_doubt {
        return unknown(EditDoubt::MayReplace);
    }
    match diff.is_edited() {
        Answer::Yes => Verdict::Other(Action::Update),
        Answer::Maybe => unknown(EditDoubt::MayBeSame),
        Answer::No => Verdict::Nothing,
    }
}

fn add_causes<'a>(step: &mut Step<'a>, old: &Earlier<'_>, new: &'a Resource, diff: Diff<'a>) {
    let invalid_paths = lifecycle::of(&new.address).invalid_paths(new, diff.is_edited());
    if !diff.inputs.effects.is_empty() {
        let replacement = replacement(old, new, &diff.inputs.effects);
        let is_replaced = diff.inputs.is_replaced();
        for mut effect in diff.inputs.effects {
            effect.risk = match effect.consequence {
                Consequence::Replaces(_) | Consequence::MayReplace => {
                    forbidden(effect.consequence, &replacement)
                }
                // A replacement is built from the new values, so it lets every edit through.
                _ if is_replaced => None,
                consequence => Some(Risk {
                    failure: Failure::Refused,
                    is_certain: consequence == Consequence::Refused && !diff.inputs.may_be_replaced,
                }),
            };
            step.causes.push(Cause::Input(Box::new(effect)));
        }
        step.replacement = Some(replacement);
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
    step.ignored = diff.ignored;
}

/// Protection that is only possible is left to the step's action: nothing can be said of the edit.
fn forbidden(consequence: Consequence, replacement: &Replacement) -> Option<Risk> {
    if replacement.is_forbidden != Answer::Yes {
        return None;
    }
    Some(Risk {
        failure: Failure::Protected,
        is_certain: matches!(consequence, Consequence::Replaces(_)),
    })
}

fn decide(step: &mut Step<'_>, verdict: Verdict) {
    if let Some(action) = failure(step) {
        step.action = action;
        return;
    }
    match (verdict, step.replacement) {
        (Verdict::Other(action), _) => step.action = action,
        (Verdict::Replace, Some(replacement)) => {
            step.action = Action::Replace(replacement.order);
            // A tool may refuse to replace what it is told to import.
            let is_imported = step
                .new
                .is_some_and(|new| new.options.imports != Answer::No);
            if replacement.is_forbidden == Answer::Maybe || is_imported {
                step.doubt(EditDoubt::MayFail);
            }
        }
        (Verdict::Nothing | Verdict::Replace, _) => {}
    }
}

/// The action, if any cause fails the deployment or may.
pub(super) fn failure(step: &Step<'_>) -> Option<Action> {
    let risks = || step.causes.iter().filter_map(Cause::risk);
    // The tool reads the paths before it asks the provider anything.
    let stage = |risk: &Risk| {
        !matches!(
            risk.failure,
            Failure::InvalidPath | Failure::InapplicablePath
        )
    };
    if let Some(risk) = risks().filter(|risk| risk.is_certain).min_by_key(stage) {
        return Some(Action::Fail(risk.failure));
    }
    risks().next()?;
    Some(Action::unknown(step.address, EditDoubt::MayFail))
}

fn replacement(old: &Earlier<'_>, new: &Resource, effects: &[Effect]) -> Replacement {
    let lifecycle = lifecycle::of(&new.address);
    Replacement {
        order: lifecycle.order(new),
        is_forbidden: lifecycle.forbids_replacement(old, new),
        is_retained: new.options.retain_on_delete == Answer::Yes,
        keeps_fixed_name: keeps_fixed_name(new, effects),
        is_requested: effects
            .iter()
            .any(|effect| effect.consequence == Consequence::Replaces(Requester::Program)),
    }
}

fn keeps_fixed_name(resource: &Resource, effects: &[Effect]) -> bool {
    let Some(name) = facts::name_input(resource.token()) else {
        return false;
    };
    let namespace = facts::namespace_input(resource.token());
    let mut edited = effects.iter().map(|effect| &effect.edit.path);
    resource.inputs.has(&name.0) == Answer::Yes
        && !edited.any(|path| *path == name || Some(path) == namespace.as_ref())
}
