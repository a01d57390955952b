//! What deploying an edit does, in a few words for the line on which it is made.

use indexmap::IndexMap;

use crate::engine::steps::{Action, Rank, entries, name_of, rank, title_of};
use crate::engine::{Outcome, PlannedStack, PlannedStep};
use crate::model::finding::StepRef;
use crate::source::{Span, paths, printable};

const MAX_NAMES: usize = 3;

/// A place in either version.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Place {
    pub span: Span,
    pub is_in_base: bool,
}

/// One edit, in every stack in which it does the same.
pub struct Effect {
    /// Where the edit is made.
    pub place: Place,
    /// Such as `replaces invoices in prod: data lost`.
    pub headline: String,
    pub knock_ons: IndexMap<Place, String>,
    pub steps: Vec<StepRef>,
    pub is_approved: bool,
    rank: Rank,
}

pub fn declaration_of(step: &PlannedStep) -> Option<Place> {
    Some(Place {
        span: step.place.clone()?,
        is_in_base: step.is_in_base,
    })
}

/// The outermost module call that differs between the halves of a rename.
fn renamed_call<'a>(old: &PlannedStep, new: &'a PlannedStep) -> Option<&'a Span> {
    let (before, after) = (old.address.modules(), new.address.modules());
    let depth = (0..after.len()).find(|&depth| before.get(depth) != after.get(depth))?;
    new.renaming.as_ref()?.new.callers.get(depth)
}

fn is_approved(direct: &[&PlannedStep], others: &[&PlannedStep]) -> bool {
    let mut harmful = (direct.iter().chain(others))
        .filter(|step| step.can_be_approved() || step.fails())
        .peekable();
    harmful.peek().is_some() && harmful.all(|step| step.standing.approval.is_some())
}

fn place_of_edit(step: &PlannedStep, stack: &PlannedStack) -> Option<Place> {
    let place = |span: &Span, is_in_base| Place {
        span: span.clone(),
        is_in_base,
    };
    if let Some(new) = step.partner.filter(|_| step.is_in_base) {
        let new = &stack.steps[new];
        let call = renamed_call(step, new).map(|call| place(call, false));
        return call.or_else(|| declaration_of(new));
    }
    match (&step.unreached_since, step.causes.first()) {
        (Some(edit), _) => Some(place(edit, false)),
        (None, Some(cause)) => Some(place(&cause.place, cause.is_in_base)),
        (None, None) => declaration_of(step),
    }
}

fn verb(step: &PlannedStep) -> &'static str {
    match Action::of(&step.action) {
        Some(Action::Fail) => "fails at",
        Some(Action::Replace) => "replaces",
        Some(Action::Delete) => "deletes",
        Some(Action::Unknown) => "has an unknown effect on",
        Some(Action::Forget) => "stops managing",
        Some(Action::Import) => "imports",
        Some(Action::Create) => "creates",
        Some(Action::Move) => "moves",
        Some(Action::Update) if step.may_be_same => "may update",
        Some(Action::Update) | None => "updates",
    }
}

fn some_of(names: &[String]) -> String {
    let shown = names[..names.len().min(MAX_NAMES)].join(", ");
    match names.len().checked_sub(MAX_NAMES) {
        None | Some(0) => shown,
        Some(others) => format!("{shown} and {others} more"),
    }
}

fn loses_data(step: &PlannedStep) -> bool {
    step.loses_data || !step.lost.is_empty()
}

fn knock_on(step: &PlannedStep) -> String {
    let loss = if loses_data(step) { ": data lost" } else { "" };
    printable(&format!(
        "and so {} {}{loss}",
        verb(step),
        name_of(&step.address)
    ))
}

/// What comes before the stacks in a headline, and what comes after them.
fn words(direct: &[&PlannedStep], others: &[&PlannedStep]) -> [String; 2] {
    let alike = direct.iter().filter(|step| verb(step) == verb(direct[0]));
    let names: Vec<String> = alike.map(|step| name_of(&step.address)).collect();
    let mut remarks = Vec::new();
    if direct.iter().chain(others).any(|step| loses_data(step)) {
        remarks.push("data lost");
    }
    if is_approved(direct, others) {
        remarks.push("approved");
    }
    let mut start = format!("{} {}", verb(direct[0]), some_of(&names));
    if let Some(worst) = others.first().filter(|worst| rank(worst) < rank(direct[0])) {
        start += &format!(" and so {} {}", verb(worst), name_of(&worst.address));
    }
    let end = if remarks.is_empty() {
        String::new()
    } else {
        format!(": {}", remarks.join(", "))
    };
    [start, end]
}

/// Worst first.
pub fn effects(outcome: &Outcome) -> Vec<Effect> {
    let mut by_edit: IndexMap<(Place, [String; 2]), (Effect, Vec<String>)> = IndexMap::new();
    let is_one_unit = outcome
        .stacks
        .windows(2)
        .all(|two| two[0].unit == two[1].unit);
    for stack in &outcome.stacks {
        let title = if is_one_unit {
            stack.stack.clone()
        } else {
            Some(title_of(stack, paths::parent(&stack.unit.root)))
        };
        // Steps are grouped by their own lines here, since an entry may join edits that only look alike.
        let mut by_place: IndexMap<Place, [Vec<usize>; 2]> = IndexMap::new();
        for entry in entries(stack, true) {
            if let Some(place) = place_of_edit(&stack.steps[entry.direct[0]], stack) {
                let [direct, others] = by_place.entry(place).or_default();
                direct.extend(entry.direct);
                others.extend(entry.knock_ons);
            }
        }
        for (place, indexes) in by_place {
            let [direct, others] = indexes.each_ref().map(|indexes| {
                let mut steps: Vec<&PlannedStep> =
                    indexes.iter().map(|index| &stack.steps[*index]).collect();
                steps.sort_by_key(|step| rank(step));
                steps
            });
            let worst = direct.iter().chain(&others).map(|step| rank(step)).min();
            let (effect, stacks) = by_edit
                .entry((place.clone(), words(&direct, &others)))
                .or_insert_with(|| {
                    let effect = Effect {
                        place,
                        headline: String::new(),
                        knock_ons: IndexMap::new(),
                        steps: Vec::new(),
                        is_approved: is_approved(&direct, &others),
                        rank: worst.unwrap_or(Rank::Same),
                    };
                    (effect, Vec::new())
                });
            stacks.extend(title.clone());
            effect.steps.extend(indexes[0].iter().map(|&index| StepRef {
                stack: stack.key,
                index,
            }));
            for step in others {
                if let Some(place) = declaration_of(step) {
                    effect
                        .knock_ons
                        .entry(place)
                        .or_insert_with(|| knock_on(step));
                }
            }
        }
    }
    let mut effects = Vec::new();
    for ((_, [start, end]), (mut effect, stacks)) in by_edit {
        let stacks = if stacks.is_empty() {
            String::new()
        } else {
            format!(" in {}", some_of(&stacks))
        };
        effect.headline = printable(&format!("{start}{stacks}{end}"));
        effects.push(effect);
    }
    effects.sort_by_key(|effect| effect.rank);
    effects
}
