//! The IDs that a report offers for approval: one for each edit in each stack.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::entries::entries;
use super::ids::{SHORT_ID, SHOWN_ID, id_of_group};
use crate::engine::{PlannedStack, PlannedStep};

#[derive(Clone, Debug)]
pub struct Offer {
    pub id: String,
    /// The start of the ID, which no other offer has.
    pub short: String,
    /// Indexes into the stack's steps.
    pub steps: Vec<usize>,
}

/// For each step, those that it brings about, and the other half of its rename.
fn consequences(steps: &[PlannedStep]) -> FxHashMap<usize, Vec<usize>> {
    let mut consequences: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
    for (index, step) in steps.iter().enumerate() {
        for cause in step.follows.into_iter().chain(step.partner) {
            consequences.entry(cause).or_default().push(index);
        }
    }
    consequences
}

fn reach(
    steps: &[PlannedStep],
    start: usize,
    consequences: &FxHashMap<usize, Vec<usize>>,
) -> Vec<usize> {
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![start]);
    while let Some(index) = waiting.pop() {
        if reached.insert(index) {
            waiting.extend(consequences.get(&index).into_iter().flatten());
        }
    }
    reached.retain(|index| steps[*index].can_be_approved());
    reached.into_iter().collect()
}

/// What the ID of one step approves.
pub fn cover(stack: &PlannedStack, index: usize) -> Vec<usize> {
    reach(&stack.steps, index, &consequences(&stack.steps))
}

fn offers_of(stack: &PlannedStack) -> Vec<Offer> {
    let steps = &stack.steps;
    let consequences = consequences(steps);
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for entry in entries(stack, false) {
        groups.push([entry.direct, entry.knock_ons].concat());
    }
    // A resource whose protection is turned off may have no step to show.
    let shown: BTreeSet<usize> = groups.iter().flatten().copied().collect();
    groups.extend(
        (0..steps.len())
            .filter(|index| !shown.contains(index) && steps[*index].can_be_approved())
            .map(|index| vec![index]),
    );
    let mut offers = Vec::new();
    for mut group in groups {
        let halves: Vec<usize> = group
            .iter()
            .filter_map(|index| steps[*index].partner)
            .collect();
        group.extend(halves);
        group.retain(|index| {
            let step = &steps[*index];
            step.can_be_approved() && step.partner.is_none_or(|other| !steps[other].fails())
        });
        let Some(&first) = group.first() else {
            continue;
        };
        group.sort_unstable();
        group.dedup();
        let id = if reach(steps, first, &consequences) == group {
            steps[first].standing.id.clone()
        } else {
            id_of_group(group.iter().map(|index| &steps[*index]))
        };
        offers.push(Offer {
            short: id[..SHORT_ID].to_owned(),
            id,
            steps: group,
        });
    }
    offers
}

/// The steps must have their IDs.
pub fn make_offers(stacks: &mut [PlannedStack]) {
    let mut by_start: FxHashMap<String, BTreeSet<String>> = FxHashMap::default();
    for stack in stacks.iter_mut() {
        if !stack.steps.iter().any(PlannedStep::can_be_approved) {
            continue;
        }
        stack.offers = offers_of(stack);
        for (position, offer) in stack.offers.iter().enumerate() {
            by_start
                .entry(offer.short.clone())
                .or_default()
                .insert(offer.id.clone());
            for index in &offer.steps {
                stack.steps[*index].standing.offer.get_or_insert(position);
            }
        }
    }
    for offer in stacks.iter_mut().flat_map(|stack| &mut stack.offers) {
        if by_start[&offer.short].len() > 1 {
            offer.short = offer.id[..SHOWN_ID].to_owned();
        }
    }
}
