//! Works out what deploying one version of a stack over another does to each resource.
//!
//! [`plan`] pairs the resources, and then decides them in the order in which they are declared, so that each is
//! compared with what the outputs of the others will be. It reads no files.

mod before;
mod cause;
mod condemned;
mod contained;
mod defaults;
mod diff;
mod documents;
mod earlier;
mod edit;
mod effects;
mod explanation;
mod failure;
mod gaps;
mod generated;
mod guessed;
mod lifecycle;
mod listed;
mod lists;
mod module_outputs;
mod moves;
mod names;
mod one_way;
mod outputs;
mod paired;
mod pairing;
mod progress;
mod protection;
mod providers;
mod pulumi;
mod renames;
mod replacement;
mod resolve;
mod respelling;
mod secrecy;
mod shifts;
mod state;
mod step;
mod stored;
mod substitute;
mod terraform;
mod triggers;
mod unlisted;
mod unpaired;

pub use self::before::Before;
pub use self::cause::{
    Cause, Deletion, Effect, Guard, Overlap, ProviderEdit, ProviderEffect, Rename, Through,
    Trigger, TriggerKind, Upstream, Weakening,
};
pub use self::earlier::Earlier;
pub use self::edit::Edit;
pub use self::explanation::{CauseKind, Explanation};
pub use self::failure::{Failure, Risk};
use self::gaps::Gaps;
pub use self::gaps::may_lack_resources;
pub use self::listed::{Consequence, Extent, Requester, consequence_of};
pub use self::lists::{Resize, Shift};
pub use self::pairing::is_deployed;
use self::pairing::{Fate, Match, Pairing};
use self::progress::{Decided, Progress, Provision};
pub use self::protection::is_guarded;
pub use self::renames::{Distance, Rivals};
pub use self::state::{State, StateError};
pub use self::step::{Action, Ignored, Order, Replacement, StackPlan, Step};
pub use self::stored::StoredValues;
use self::unpaired::Unpaired;
use crate::model::secrets::KnownSecrets;
use crate::model::{Answer, CliVersion, Outcome, Program, Resource, Unchecked, reset};
use crate::path::{self, PropertyPath};

pub fn plan<'a>(before: &'a Before<'a>, after: &'a Program, cli: &CliVersion) -> StackPlan<'a> {
    let old = &before.resources[..];
    let gaps = Gaps::find(before, after);
    let mut pairing = Pairing::new(old, after);
    pairing.set_aside_doubtful(old, after);
    // Where a file is missing, so may be the other half of a resource that seems to be new or gone.
    if gaps.is_all_evaluated {
        pairing.find_renames(old, after);
    }
    let mut progress = Progress::new(before, after, &pairing, cli);
    let unpaired = Unpaired::new(&progress, &gaps);

    let mut steps = Vec::with_capacity(after.resources.len().max(old.len()));
    let mut unchecked = Vec::new();
    for (resource, found) in after.resources.iter().zip(&pairing.matches) {
        let mut decided = Decided::new(steps.len(), Provision::Unknown);
        let step = match *found {
            Match::NotDeployed => {
                progress.push(Decided::new(steps.len(), Provision::Kept));
                continue;
            }
            Match::Paired(index) => progress.paired(index, resource, &mut decided, &mut unchecked),
            Match::None => unpaired.added(resource, None, &progress),
            Match::Resembles(index, distance, rivals) => {
                unpaired.added(resource, Some((index, distance, rivals)), &progress)
            }
            Match::Conflicts(index) => conflict(resource, &old[index]),
            Match::Doubtful(doubt) => Step::of_new(resource).with_doubt(doubt),
        };
        if step.old.is_none()
            && matches!(
                step.outcome(),
                Action::Create | Action::Import | Action::Fail(_)
            )
        {
            decided.provision = Provision::Created;
        }
        progress.push(decided);
        steps.push(step);
    }
    for (index, fate) in pairing.fates.iter().enumerate() {
        steps.push(match fate {
            Fate::NotDeployed | Fate::Paired | Fate::PairedTwice => continue,
            Fate::MayBePaired => Step::of_old(&old[index]).with_doubt(pairing.doubt_about(index)),
            Fate::Gone | Fate::Resembles(_) => unpaired.gone(index, &progress),
        });
    }
    reject_moves(&mut steps, after);
    stored::hide(&mut steps, before.state);
    let known = std::cell::LazyCell::new(|| {
        let programs = before.program.into_iter().chain([after]);
        let stored = before.state.map_or(&[][..], |state| &state.secrets);
        KnownSecrets::of(programs, stored)
    });
    for step in &mut steps {
        secrecy::hide(step, &|| &known);
        if let Some(Through::Resource(upstream)) = step.main_cause().and_then(Cause::through) {
            step.follows = Some(upstream.step);
        }
        if let (Action::Unknown(reason), Some(place)) = (&step.action, step.entry_place()) {
            unchecked.push(Unchecked::new(place, reason.clone()));
        }
    }
    if let Some(program) = before.program {
        unchecked.extend(module_outputs::edited_outputs(program, after));
    }
    let unlisted = unlisted::gaps(&steps, before.program, after);
    unchecked.retain(|entry| !unlisted.contains(entry));
    Unchecked::sort(&mut unchecked);
    Unchecked::dedup(&mut unchecked);
    let failing = (0..steps.len()).filter(|index| matches!(steps[*index].action, Action::Fail(_)));
    StackPlan {
        stack: after.stack.as_deref(),
        failures: failing.collect(),
        kept_code: Default::default(),
        steps,
        gaps: [gaps.into_entries(), unlisted, stored::gaps(&progress)].concat(),
        unchecked,
    }
}

fn conflict<'a>(resource: &'a Resource, claimed: &'a Earlier<'a>) -> Step<'a> {
    let mut step = Step::of_new(resource);
    step.action = Action::Fail(Failure::InvalidMove);
    step.causes.push(Cause::Moved(&claimed.address));
    step
}

fn reject_moves(steps: &mut [Step<'_>], program: &Program) {
    let Some(first) = steps.first() else {
        return;
    };
    let rejected = lifecycle::of(first.address).rejected_moves(program);
    if rejected.is_empty() {
        return;
    }
    for step in steps {
        let addresses = [Some(step.address), step.old.map(|old| &*old.address)];
        if addresses
            .into_iter()
            .flatten()
            .any(|address| rejected.iter().any(|block| block.holds(address)))
        {
            step.action = Action::Fail(Failure::InvalidMove);
            step.if_it_exists = None;
        }
    }
}

/// Whether an ignored path fails every update of a resource, since the tool cannot apply it even to unedited inputs.
pub fn fails_unedited(resource: &Resource, path: &PropertyPath, cli: &CliVersion) -> Answer {
    // A lone name has no parent that could be missing, and most paths are one.
    if matches!(path.0[..], [path::Step::Key(_)]) {
        return Answer::No;
    }
    let fails = lifecycle::of(&resource.address).fails_on_inapplicable(cli);
    let inputs = &resource.inputs;
    if fails == Answer::No || reset(path, inputs, &mut inputs.clone(), false) != Outcome::Failed {
        return Answer::No;
    }
    fails
}

/// Whether the provider rewrites the resource's attributes, so that the earlier ones cannot be compared.
pub fn is_converted(old: &Earlier<'_>, new: &Resource) -> bool {
    lifecycle::of(&new.address).converts(&old.address, &new.address)
}
