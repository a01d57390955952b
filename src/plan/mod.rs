//! Pairs resources across two revisions, or with a stack export, and works out what a deployment would do.

mod diff;
mod earlier;
mod edit;
mod indirect;
mod lifecycle;
mod listed;
mod lists;
mod pairing;
mod pulumi;
mod renames;
mod respelling;
mod state;
mod terraform;

pub use diff::Diff;
pub use earlier::Earlier;
pub use edit::Edit;
pub use indirect::edited_outputs;
pub use listed::{Cause, Consequence, consequence_of};
pub use lists::{Resize, Shift};
pub use state::{State, StateError};

use crate::model::{CliVersion, Program, Reason, Resource, Unchecked};

/// A resource that is in both versions.
pub struct Update<'a> {
    pub old: &'a Earlier<'a>,
    pub new: &'a Resource,
    pub diff: Diff<'a>,
}

/// A resource whose identity changed with nothing to connect the two.
pub struct Rename<'a> {
    pub old: &'a Earlier<'a>,
    pub new: &'a Resource,
}

#[derive(Default)]
pub struct Changes<'a> {
    pub updates: Vec<Update<'a>>,
    pub renames: Vec<Rename<'a>>,
    pub unchecked: Vec<Unchecked>,
}

/// `is_whole` is false when resources may be missing on either side, so that none can be called new or gone.
pub fn compare<'a>(
    old: &'a [Earlier<'a>],
    new: &'a Program,
    is_whole: bool,
    cli: &CliVersion,
) -> Changes<'a> {
    let mut pairing = pairing::pair(old, new);
    let mut changes = Changes::default();
    pairing.set_aside_doubtful(old, new);
    if is_whole {
        changes.renames = pairing.renames(old, new);
        pairing.doubt_new_modules(old, new);
    }
    let references = edit::References {
        old,
        pairing: &pairing,
    };
    for (resource, earlier) in new.resources.iter().zip(&pairing.old_of) {
        let Some(earlier) = earlier
            .map(|index| &old[index])
            .filter(|_| !resource.is_component())
        else {
            continue;
        };
        let obstacle = if resource.is_incomplete
            || earlier
                .resource
                .is_some_and(|resource| resource.is_incomplete)
        {
            Some("the evaluation budget ran out")
        } else {
            (resource.language.is_terraform()
                && earlier.address.token() != resource.address.token())
            .then_some("it was moved from another type, whose attributes the provider converts")
        };
        if let Some(why) = obstacle {
            let reason = format!("edits to {}: {why}", resource.address);
            changes.unchecked.push(Unchecked {
                span: resource.span.clone(),
                reason: Reason::Text(reason),
            });
            continue;
        }
        let diff = Diff::new(earlier, resource, &references, cli);
        changes.unchecked.extend(diff.doubts.iter().cloned());
        changes.updates.push(Update {
            old: earlier,
            new: resource,
            diff,
        });
    }
    changes
        .unchecked
        .extend(indirect::triggered(&changes.updates));
    changes.unchecked.append(&mut pairing.unchecked);
    changes
}

pub fn fails_on_inapplicable(cli: &CliVersion) -> crate::model::Answer {
    cli.is_within(CliVersion::ANY_RESIZE_FAILS..CliVersion::FAILURE_IS_A_MESSAGE)
}

/// On some releases, a path that cannot be applied to the inputs themselves fails every update, edited or not.
pub fn fails_unedited(
    resource: &Resource,
    path: &crate::path::PropertyPath,
    cli: &CliVersion,
) -> crate::model::Answer {
    use crate::model::{Answer, Outcome, reset};
    let fails = fails_on_inapplicable(cli);
    let values = &resource.inputs;
    if fails == Answer::No || reset(path, values, &mut values.clone(), false) != Outcome::Failed {
        return Answer::No;
    }
    fails
}
