//! Edits each attribute of one type, and concludes from the plans what an edit does.

use std::collections::{BTreeSet, VecDeque};

use serde_json::{Value, json};

use super::session::{Names, Planned, Session};
use super::tree::{Nesting, Node, slot, with};
use crate::terraform::{Effect, Effects};

/// Attributes lie at most this many names deep.
pub const MAX_DEPTH: usize = 4;
const REPAIR_ROUNDS: usize = 4;

type Route<'a> = Vec<&'a Node>;

/// A configuration and its deployed state.
struct Base {
    config: Value,
    state: Value,
    /// What the provider would replace though nothing is edited, since the state is made up.
    noise: BTreeSet<Names>,
}

pub struct Experiment<'a, 'b> {
    pub session: &'a mut Session<'b>,
    pub root: &'a Node,
}

fn overlaps(names: &Names, route: &[&Node]) -> bool {
    names.iter().zip(route).all(|(name, node)| *name == node.name)
}

fn flags(replaces: &BTreeSet<Names>, route: &[&Node]) -> bool {
    replaces.iter().any(|names| overlaps(names, route))
}

/// The values to step through. A collection also grows and shrinks.
fn values(node: &Node) -> Vec<Value> {
    let mut values: Vec<Value> = node.samples.iter().map(|sample| node.wrap(sample.clone())).collect();
    match (node.nesting, &node.samples[..]) {
        (Nesting::List | Nesting::Set, [.., before, last]) => values.push(json!([last, before])),
        (Nesting::Map, [.., before, last]) => values.push(json!({ "key": last, "other": before })),
        _ => {}
    }
    values
}

impl<'a> Experiment<'a, '_> {
    /// Every top-level attribute is tried, and nested ones, shallowest first, until there have been `limit` in all.
    pub fn run(&mut self, seed: &Value, limit: usize) -> Result<Effects, String> {
        let base = self.first_base(seed).ok_or_else(|| self.session.error.clone())?;
        let crowded = self.crowded_plans(&base);
        let (mut effects, mut tried) = (Effects::new(), 0);
        let mut pending: VecDeque<(Route<'a>, Base)> = VecDeque::from([(Vec::new(), base)]);
        while let Some((parents, base)) = pending.pop_front().filter(|_| tried < limit) {
            for &node in &parents.last().map_or(self.root, |last| *last).settable().collect::<Vec<_>>() {
                let route = [&parents[..], &[node]].concat();
                tried += 1;
                let effect = if node.is_leaf() {
                    self.of_leaf(&base, &route)
                } else if let Some(inner) = self.base_with_block(&base, &route) {
                    let effect = self.of_block(&base, &inner, &route);
                    pending.extend((route.len() < MAX_DEPTH).then(|| (route.clone(), inner)));
                    effect
                } else {
                    None
                };
                let path = route.iter().map(|node| node.name.as_str()).collect::<Vec<_>>().join(".");
                effects.extend(effect.and_then(|effect| crowded.weaken(effect, &route)).map(|effect| (path, effect)));
            }
        }
        Ok(effects)
    }

    fn plan(&mut self, prior: &Value, config: &Value) -> Option<Planned> {
        self.session.plan(self.root, prior, config)
    }

    fn base(&mut self, config: Value) -> Option<Base> {
        let state = self.plan(&Value::Null, &config)?.state;
        let noise = self.plan(&state, &config)?.replaces;
        Some(Base { config, state, noise })
    }

    /// The required attributes, the seed, and whatever else the provider's complaints name.
    fn first_base(&mut self, seed: &Value) -> Option<Base> {
        let (mut config, seeded) = (self.root.entry(0, 0), self.root.entry_with(seed));
        for name in seed.as_object().into_iter().flat_map(|seed| seed.keys()) {
            config[name] = seeded.get(name)?.clone();
        }
        for _ in 0..REPAIR_ROUNDS {
            if let Some(base) = self.base(config.clone()) {
                return Some(base);
            }
            let words: Vec<&str> = self.session.error.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
            let missing = self
                .root
                .settable()
                .find(|node| config[&node.name] == node.unset() && words.contains(&node.name.as_str()))?;
            config[&missing.name] = missing.wrap(missing.entry(0, 0));
        }
        None
    }

    fn base_with_block(&mut self, outer: &Base, route: &[&Node]) -> Option<Base> {
        let (node, mut config) = (route.last()?, outer.config.clone());
        let value = slot(&mut config, route)?;
        if *value != node.unset() {
            return Some(Base { config, state: outer.state.clone(), noise: outer.noise.clone() });
        }
        *value = node.wrap(node.entry(0, 0));
        // SDKv2 hands an empty block to the provider as nil, which many do not expect.
        if node.settable().all(|field| !field.is_required)
            && let Some(field) = node.settable().find(|field| field.is_leaf())
        {
            node.first_entry(value)?[&field.name] = field.wrap(field.entry(1, 0));
        }
        self.base(config)
    }

    /// Whether the plan replaces because of `route`. `None` if it fails, changes nothing, or blames something else.
    fn replaces(&mut self, base: &Base, prior: &Value, config: &Value, route: &[&Node]) -> Option<bool> {
        let mut planned = self.plan(prior, config)?;
        if flags(&planned.replaces, route) {
            return Some(true);
        }
        let is_changed = slot(&mut planned.state, route) != slot(&mut prior.clone(), route);
        (is_changed && planned.replaces.is_subset(&base.noise)).then_some(false)
    }

    /// Adding and removing the block. One entry says too little of others for the answer to be "always".
    fn of_block(&mut self, without: &Base, within: &Base, route: &[&Node]) -> Option<Effect> {
        if flags(&without.noise, route) || flags(&within.noise, route) {
            return None;
        }
        if without.config == within.config {
            return None;
        }
        let added = self.replaces(without, &without.state, &within.config, route)?;
        let removed = self.replaces(within, &within.state, &without.config, route);
        Some(if added || removed == Some(true) { Effect::Sometimes } else { Effect::InPlace })
    }

    fn of_leaf(&mut self, base: &Base, route: &[&Node]) -> Option<Effect> {
        if flags(&base.noise, route) {
            return None;
        }
        let values = values(route.last()?);
        let (mut replacing, mut in_place, mut has_both_directions) = (None, false, false);
        for pair in values.windows(2) {
            let answers = [(&pair[0], &pair[1]), (&pair[1], &pair[0])].map(|(old, new)| {
                let answer =
                    self.replaces(base, &with(&base.state, route, old)?, &with(&base.config, route, new)?, route)?;
                replacing = answer
                    .then_some((old, new))
                    .filter(|(old, _)| **old != false)
                    .or(replacing)
                    .or(answer.then_some((old, new)));
                in_place |= !answer;
                Some(answer)
            });
            has_both_directions |= answers.iter().all(Option::is_some);
        }
        let Some((old, new)) = replacing else { return has_both_directions.then_some(Effect::InPlace) };

        // The state above was patched by hand. Repeat the edit from one that the provider planned, with a control.
        let (before, after) = (with(&base.config, route, old)?, with(&base.config, route, new)?);
        let created = self.plan(&Value::Null, &before)?;
        if flags(&self.plan(&created.state, &before)?.replaces, route)
            || !self.replaces(base, &created.state, &after, route)?
        {
            return None;
        }
        // SDKv2 reports an attribute's fixed flag on creation too, which rules that compare values mostly do not.
        let is_fixed = !created.is_legacy || flags(&created.replaces, route);
        let is_unset = slot(&mut base.config.clone(), route).is_some_and(|value| value.is_null());
        let is_added_in_place = is_unset && self.replaces(base, &base.state, &before, route) == Some(false);
        let is_always = has_both_directions && is_fixed && !in_place && !is_added_in_place;
        Some(if is_always { Effect::Always } else { Effect::Sometimes })
    }

    /// Plans with every attribute set, which reach rules that depend on another attribute.
    fn crowded_plans(&mut self, base: &Base) -> Crowded {
        let mut crowded = Crowded::default();
        for depth in [1, MAX_DEPTH] {
            let configs = [0, 1].map(|sample| self.root.entry(sample, depth));
            for (from, to) in [(0, 1), (1, 0)] {
                let Some(created) = self.plan(&Value::Null, &configs[from]) else { continue };
                let edited = self.plan(&created.state, &configs[to]);
                crowded.flagged.extend(edited.into_iter().flat_map(|plan| plan.replaces));
                if from == 1 {
                    let plans = [self.plan(&created.state, &base.config), self.plan(&base.state, &configs[from])];
                    let flagged = plans.into_iter().flatten().flat_map(|plan| plan.replaces);
                    crowded.flagged.extend(flagged);
                }
            }
        }
        crowded
    }
}

#[derive(Default)]
struct Crowded {
    flagged: BTreeSet<Names>,
}

impl Crowded {
    fn weaken(&self, effect: Effect, route: &[&Node]) -> Option<Effect> {
        let mut related = self.flagged.iter().filter(|names| overlaps(names, route));
        // A flag on a set may be for any field in it. A flag on a list is for its length.
        let hides_field = |names: &&Names| {
            names.len() < route.len()
                && names.len().checked_sub(1).is_none_or(|last| route[last].nesting == Nesting::Set)
        };
        match effect {
            Effect::InPlace if related.clone().any(|names| names.len() == route.len()) => Some(Effect::Sometimes),
            Effect::InPlace if related.any(|names| hides_field(&names)) => None,
            effect => Some(effect),
        }
    }
}
