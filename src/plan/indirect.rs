//! Changes that reach a resource through another, and edits that may reach further than pulint follows them.

use super::pairing::is_deployed;
use super::{Action, Cause, Failure, Step, terraform};
use crate::model::{Address, EditDoubt, Kind, Program, Reason, Reference, TextPart, Unchecked};
use crate::schema::facts;

const MAX_TRIGGER_ROUNDS: usize = 8;

/// How much of a resource's outputs a step may change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Nothing,
    /// Neither its identifiers nor the outputs that repeat an input.
    Computed,
    Everything,
}

impl Reach {
    fn of(step: &Step<'_>) -> Self {
        match step.action {
            Action::Same | Action::Move { .. } | Action::Fail(_) => Self::Nothing,
            Action::Update => Self::Computed,
            _ => Self::Everything,
        }
    }

    fn changes(self, reference: &Reference) -> bool {
        match self {
            Self::Nothing => false,
            Self::Computed => {
                reference.input.is_none() && !facts::is_identifier(&reference.attribute)
            }
            Self::Everything => true,
        }
    }
}

/// Makes unknown each step that another's change may alter. `steps` are those of the program's resources, in order.
pub(super) fn spread(steps: &mut [Step<'_>], program: &Program, unchecked: &mut Vec<Unchecked>) {
    terraform::list_triggers(steps, unchecked);
    follow_references(steps, program);
    // A trigger may name a block that comes later. Each round reads every step, so a long chain is not followed.
    for _ in 0..MAX_TRIGGER_ROUNDS {
        if !terraform::fire_triggers(steps, may_fire_trigger) {
            return;
        }
        follow_references(steps, program);
    }
    terraform::fire_triggers(steps, |_| true);
    follow_references(steps, program);
}

/// Creating a resource fires nothing.
fn may_fire_trigger(step: &Step<'_>) -> bool {
    !matches!(
        step.action,
        Action::Same | Action::Move { .. } | Action::Create
    )
}

/// A value can only come from a resource that is declared earlier, so one pass reaches every dependent.
fn follow_references<'a>(steps: &mut [Step<'a>], program: &Program) {
    let mut changed: Vec<Option<(&'a Address, Reach)>> = vec![None; program.resources.len()];
    let mut first_changed = None;
    let deployed = program
        .resources
        .iter()
        .enumerate()
        .filter(|(_, resource)| is_deployed(resource));
    for ((index, resource), step) in deployed.zip(steps) {
        if let Some(first) = first_changed
            && may_follow(&step.action)
        {
            let mut upstream = None;
            resource.inputs.walk(&mut |value| match &value.kind {
                Kind::Reference(reference) => {
                    if let Some(Some((address, reach))) = changed.get(reference.resource)
                        && reach.changes(reference)
                    {
                        upstream = Some(*address);
                    }
                }
                kind if may_hide_reference(kind) => upstream = upstream.or(Some(first)),
                _ => {}
            });
            if let Some(upstream) = upstream {
                step.causes.push(Cause::Upstream(upstream));
                step.doubt(EditDoubt::Upstream);
            }
        }
        let reach = Reach::of(step);
        if reach != Reach::Nothing {
            changed[index] = Some((step.address, reach));
            first_changed.get_or_insert(step.address);
        }
    }
}

/// Whether one more changed input could alter the action.
fn may_follow(action: &Action) -> bool {
    matches!(
        action,
        Action::Same | Action::Move { .. } | Action::Update | Action::Fail(Failure::Refused)
    )
}

/// A value that is computed from an output no longer says whose it was.
fn may_hide_reference(kind: &Kind) -> bool {
    match kind {
        Kind::Text(parts) => parts.iter().any(|part| matches!(part, TextPart::Hole(_))),
        Kind::Object(object) => object.rest.is_some(),
        Kind::List(list) => list.known_length().is_none(),
        Kind::OneOf(..) | Kind::Secret(_) | Kind::Unknown(_) => true,
        Kind::Absent | Kind::Scalar(_) | Kind::Reference(_) => false,
    }
}

/// The outputs of a module whose value differs between the versions.
pub(super) fn edited_outputs(old: &Program, new: &Program) -> Vec<Unchecked> {
    let mut edited = Vec::new();
    for (name, output) in &new.outputs {
        if old
            .outputs
            .get(name)
            .is_some_and(|earlier| !earlier.value.is_same_as(&output.value))
        {
            edited.push(Unchecked::new(
                output.key_span.clone(),
                Reason::EditedOutput(name.clone()),
            ));
        }
    }
    edited
}
