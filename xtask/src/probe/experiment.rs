//! Edits each attribute of one type, and records what the provider plans.

use std::collections::{BTreeSet, VecDeque};

use serde_json::{Value, json};

use super::conclusion::Trials;
use super::flagged::{Crowded, flags};
use super::hints::Hints;
use super::session::{Names, Planned, Session};
use super::tree::{Filling, Nesting, Node, slot, with};
use crate::terraform::{Effect, Effects};

/// Attributes lie at most this many names deep.
const MAX_DEPTH: usize = 6;
/// A configuration with every attribute set stops here, since some types branch without end.
pub const CROWDED_DEPTH: usize = 4;
const REPAIR_ROUNDS: usize = 6;
/// How many other configurations an attribute is tried in, if the provider refuses it in the first.
const MAX_CONTEXTS: usize = 8;

pub(super) type Route<'a> = Vec<&'a Node>;

/// A configuration and its deployed state.
#[derive(Clone)]
pub(super) struct Base {
    pub config: Value,
    state: Value,
    /// What SDKv2 flagged as it planned the creation. The Plugin Framework flags nothing then.
    fixed: Option<BTreeSet<Names>>,
    /// What the provider would replace though nothing is edited, since the state is made up.
    noise: BTreeSet<Names>,
}

/// The provider refused every configuration of a type, and last said this.
#[derive(Debug, thiserror::Error)]
#[error("no plan: {}", .0.replace('\n', " "))]
pub struct NoPlan(String);

pub struct Experiment<'a, 'b> {
    pub session: &'a mut Session<'b>,
    pub root: &'a Node,
    pub hints: &'a Hints,
}

pub(super) fn dotted(route: &[&Node]) -> String {
    route
        .iter()
        .map(|node| node.name.as_str())
        .collect::<Vec<_>>()
        .join(".")
}

pub(super) fn value_at(root: &Value, route: &[&Node]) -> Value {
    slot(&mut root.clone(), route)
        .map(Value::take)
        .unwrap_or_default()
}

/// The values to step through. A collection also grows and shrinks.
fn values(node: &Node) -> Vec<Value> {
    let mut values: Vec<Value> = node
        .samples
        .iter()
        .map(|sample| node.wrap(sample.clone()))
        .collect();
    match (node.nesting, &node.samples[..]) {
        (Nesting::List | Nesting::Set, [.., before, last]) => values.push(json!([last, before])),
        (Nesting::Map, [.., before, last]) => values.push(json!({ "key": last, "other": before })),
        _ => {}
    }
    values
}

impl<'a> Experiment<'a, '_> {
    /// Every top-level attribute is tried, and nested ones, shallowest first, until there have been `limit` in all.
    pub fn run(&mut self, limit: usize) -> Result<Effects, NoPlan> {
        let base = self
            .first_base()
            .ok_or_else(|| NoPlan(self.session.error.clone()))?;
        let crowded = self.crowded_plans(&base);
        let (mut effects, mut tried) = (Effects::default(), 0);
        let mut pending: VecDeque<(Route<'a>, Base)> = VecDeque::from([(Vec::new(), base)]);
        while tried < limit
            && let Some((parents, base)) = pending.pop_front()
        {
            for node in parents.last().map_or(self.root, |last| *last).settable() {
                let route = [&parents[..], &[node]].concat();
                tried += 1;
                let mut trials = Trials::default();
                let effect = if node.is_leaf() {
                    trials = self.try_in_any_context(&base, &route);
                    trials.of_attribute()
                } else if let Some(inner) = self.base_with_block(&base, &route) {
                    self.try_presence(&base, &inner, &route, &mut trials);
                    if route.len() < MAX_DEPTH {
                        pending.push_back((route.clone(), inner));
                    }
                    trials.of_block()
                } else {
                    None
                };
                // Half of an attribute's plans would give a wrong answer.
                if self.session.is_over() {
                    return Ok(effects);
                }
                if let Some(effect) = effect
                    && (effect != Effect::InPlace || !crowded.casts_doubt_on(&route, &trials))
                {
                    effects.edits.insert(dotted(&route), effect);
                }
                if trials.added == Some(true) {
                    effects.when_added.insert(dotted(&route));
                }
                if trials.removed == Some(true) {
                    effects.when_removed.insert(dotted(&route));
                }
            }
        }
        Ok(effects)
    }

    pub(super) fn plan(&mut self, prior: &Value, config: &Value) -> Option<Planned> {
        self.session.plan(self.root, prior, config)
    }

    pub(super) fn base(&mut self, config: Value) -> Option<Base> {
        let is_adopted = self.hints.adopt;
        let prior = if is_adopted {
            self.root.overlaid(&config, &json!({ "id": "probe" }))
        } else {
            Value::Null
        };
        let created = self.plan(&prior, &config)?;
        let fillings: &[Filling] = if created.is_legacy {
            &[Filling::Zeros]
        } else {
            &[Filling::Samples, Filling::Nulls]
        };
        let (state, noise) = fillings.iter().find_map(|&filling| {
            let mut state = created.state.clone();
            self.root.apply(&mut state, filling);
            let noise = self.plan(&state, &config)?.replaces;
            Some((state, noise))
        })?;
        Some(Base {
            config,
            state,
            fixed: (created.is_legacy && !is_adopted).then_some(created.replaces),
            noise,
        })
    }

    /// The top-level attributes that the provider's last complaint names.
    fn blamed(&self) -> Vec<&'a Node> {
        let words: Vec<&str> = self
            .session
            .error
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .collect();
        self.root
            .settable()
            .filter(|node| words.contains(&node.name.as_str()))
            .collect()
    }

    /// Configurations that differ from this one in one of the attributes.
    fn variations(config: &Value, nodes: &[&Node]) -> Vec<Value> {
        let values = |node: &Node| {
            if node.is_leaf() {
                values(node)
            } else {
                vec![node.wrap(node.entry(0, 0))]
            }
        };
        let varied = nodes.iter().flat_map(|&node| {
            values(node)
                .into_iter()
                .map(move |value| with(config, &[node], &value))
        });
        varied
            .flatten()
            .filter(|varied| varied != config)
            .take(MAX_CONTEXTS)
            .collect()
    }

    /// The required attributes, the seed, and whatever else the provider's complaints name.
    pub(super) fn first_base(&mut self) -> Option<Base> {
        let mut config = self.root.overlaid(&self.root.entry(0, 0), &self.hints.seed);
        for _ in 0..REPAIR_ROUNDS {
            if let Some(base) = self.base(config.clone()) {
                return Some(base);
            }
            let (blamed, error) = (self.blamed(), self.session.error.clone());
            if let Some(base) = Self::variations(&config, &blamed)
                .into_iter()
                .find_map(|varied| self.base(varied))
            {
                return Some(base);
            }
            self.session.error = error;
            let missing = blamed
                .iter()
                .find(|node| config[&node.name] == node.unset())?;
            config[&missing.name] = missing.wrap(missing.entry(0, 0));
        }
        None
    }

    pub(super) fn base_with_block(&mut self, outer: &Base, route: &[&Node]) -> Option<Base> {
        let (node, mut config) = (route.last()?, outer.config.clone());
        let value = slot(&mut config, route)?;
        if *value != node.unset() {
            return Some(outer.clone());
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
    pub(super) fn replaces(&mut self, from: &Base, to: &Base, route: &[&Node]) -> Option<bool> {
        if flags(&from.noise, route) || flags(&to.noise, route) {
            return None;
        }
        let planned = self.plan(&from.state, &to.config)?;
        if flags(&planned.replaces, route) {
            return Some(true);
        }
        let is_changed = value_at(&planned.state, route) != value_at(&from.state, route);
        (is_changed && planned.replaces.is_subset(&from.noise)).then_some(false)
    }

    fn try_presence(
        &mut self,
        without: &Base,
        within: &Base,
        route: &[&Node],
        trials: &mut Trials,
    ) {
        if route
            .last()
            .is_some_and(|node| value_at(&without.config, route) == node.unset())
        {
            trials.added = self.replaces(without, within, route);
            trials.removed = self.replaces(within, without, route);
        }
    }

    /// Some attributes are allowed only beside a certain value of another, which the complaint names.
    fn try_in_any_context(&mut self, base: &Base, route: &[&Node]) -> Trials {
        let (trials, mut blamed) = self.try_attribute(base, route);
        if trials.of_attribute().is_some() {
            return trials;
        }
        blamed.retain(|node| node.name != route[0].name);
        for config in Self::variations(&base.config, &blamed) {
            let Some(context) = self.base(config) else {
                continue;
            };
            let (retried, _) = self.try_attribute(&context, route);
            if retried.of_attribute().is_some() {
                return retried;
            }
        }
        trials
    }

    /// Plans every edit between the attribute's values. Also gives the attributes that a refusal names.
    fn try_attribute(&mut self, base: &Base, route: &[&Node]) -> (Trials, Vec<&'a Node>) {
        let together = self.hints.together.get(&dotted(route));
        let configs: Vec<Value> = match together {
            Some(overlays) => overlays
                .iter()
                .map(|given| self.root.overlaid(&base.config, given))
                .collect(),
            None => route
                .last()
                .map_or_else(Vec::new, |node| values(node))
                .into_iter()
                .filter_map(|value| with(&base.config, route, &value))
                .collect(),
        };
        let (mut variants, mut blamed) = (Vec::new(), Vec::new());
        for config in configs {
            if config == base.config {
                variants.push(base.clone());
                continue;
            }
            match self.base(config) {
                Some(variant) => variants.push(variant),
                None => blamed = self.blamed(),
            }
        }
        let mut trials = Trials::default();
        for (position, one) in variants.iter().enumerate() {
            for other in &variants[position + 1..] {
                trials.round_trips.push([
                    self.replaces(one, other, route),
                    self.replaces(other, one, route),
                ]);
            }
        }
        // SDKv2 cannot tell false from unset.
        let telling: Vec<&Base> = variants
            .iter()
            .filter(|variant| value_at(&variant.config, route) != false)
            .collect();
        let mut fixed = telling
            .iter()
            .filter_map(|variant| variant.fixed.as_ref())
            .peekable();
        trials.lacks_fixed_flag = fixed.peek().is_some() && !fixed.any(|fixed| flags(fixed, route));
        if together.is_none()
            && let Some(within) = telling.last()
        {
            self.try_presence(base, within, route, &mut trials);
        }
        (trials, blamed)
    }

    fn flagged_either_way(&mut self, one: &Base, other: &Base) -> BTreeSet<Names> {
        let plans = [
            self.plan(&one.state, &other.config),
            self.plan(&other.state, &one.config),
        ];
        plans
            .into_iter()
            .flatten()
            .flat_map(|plan| plan.replaces)
            .collect()
    }

    /// Plans with every attribute set, which reach rules that depend on another attribute.
    fn crowded_plans(&mut self, base: &Base) -> Crowded {
        let mut crowded = Crowded::default();
        for depth in [1, CROWDED_DEPTH] {
            let Some(second) = self.base(self.root.entry(1, depth)) else {
                continue;
            };
            crowded
                .by_presence
                .extend(self.flagged_either_way(&second, base));
            if let Some(first) = self.base(self.root.entry(0, depth)) {
                crowded
                    .by_edits
                    .extend(self.flagged_either_way(&first, &second));
            }
        }
        crowded
    }
}
