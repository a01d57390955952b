//! Works out what deploying one version of a stack over another does to each resource.
//!
//! [`plan`] pairs the resources, compares each pair's inputs, applies the tool's lifecycle, and then doubts whatever
//! depends on a change. It reads no files.

mod before;
mod diff;
mod earlier;
mod edit;
mod effects;
mod explanation;
mod gaps;
mod indirect;
mod lifecycle;
mod listed;
mod lists;
mod moves;
mod paired;
mod pairing;
mod pulumi;
mod renames;
mod respelling;
mod state;
mod step;
mod terraform;
mod unpaired;

pub use self::before::Before;
pub use self::earlier::Earlier;
pub use self::edit::Edit;
use self::edit::References;
pub use self::explanation::{CauseKind, Explanation};
use self::gaps::Gaps;
pub use self::listed::{Consequence, Extent, Requester, consequence_of};
pub use self::lists::{Resize, Shift};
use self::pairing::{Fate, Match, Pairing};
pub use self::renames::Distance;
pub use self::state::{State, StateError};
pub use self::step::{
    Action, Cause, Deletion, Effect, Failure, Ignored, Order, Rename, Replacement, Risk, StackPlan,
    Step,
};
use self::unpaired::Unpaired;
use crate::model::{Answer, CliVersion, Outcome, Program, Resource, reset};
use crate::path::{self, PropertyPath};

pub fn plan<'a>(before: &'a Before<'a>, after: &'a Program, cli: &CliVersion) -> StackPlan<'a> {
    let old = &before.resources[..];
    let gaps = Gaps::find(before, after);
    let mut pairing = Pairing::new(old, after);
    pairing.set_aside_doubtful(old, after);
    // Where a file is missing, so may be the other half of a resource that seems to be new or gone.
    if gaps.is_all_evaluated {
        pairing.find_renames(old, after);
        pairing.doubt_new_modules(old, after);
    }
    let references = References {
        old,
        pairing: &pairing,
    };
    let unpaired = Unpaired::new(old, after, &pairing, &gaps);
    let mut steps = Vec::with_capacity(after.resources.len().max(old.len()));
    let mut unchecked = Vec::new();
    for (resource, found) in after.resources.iter().zip(&pairing.matches) {
        steps.push(match found {
            Match::NotDeployed => continue,
            Match::Paired(index) => {
                paired::step(*index, resource, &references, cli, &mut unchecked)
            }
            Match::None => unpaired.added(resource),
            Match::Resembles(index, distance) => {
                unpaired.renamed(resource, &old[*index], *distance)
            }
            Match::Doubtful(doubt) => Step::of_new(resource).unchecked(*doubt, &mut unchecked),
        });
    }
    indirect::spread(&mut steps, after, &mut unchecked);
    for (earlier, fate) in old.iter().zip(&pairing.fates) {
        steps.push(match fate {
            Fate::NotDeployed | Fate::Paired | Fate::PairedTwice => continue,
            Fate::MayBePaired => unpaired.unclear(earlier),
            Fate::Gone => unpaired.gone(earlier, Cause::Removed),
            Fate::Resembles(index) => {
                unpaired.gone(earlier, Cause::RenamedTo(&after.resources[*index].address))
            }
        });
    }
    if let Some(program) = before.program {
        unchecked.extend(indirect::edited_outputs(program, after));
    }
    StackPlan {
        stack: after.stack.as_deref(),
        steps,
        gaps: gaps.into_entries(),
        unchecked,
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
