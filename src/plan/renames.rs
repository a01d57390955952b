//! Among the resources that pairing leaves over, finds those that may be one, and those that look alike.

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::{Fate, MAX_CANDIDATES, Match, Pairing, has_unstable_name};
use super::{Earlier, lifecycle};
use crate::model::{
    Address, Answer, Comparison, EditDoubt, Key, Parent, Program, Resource, Role, Value,
};

/// Comparing two names is quadratic in their length.
const MAX_NAME_BYTES: usize = 500;

/// How unlike two resources are. Lower is nearer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Distance {
    changed_inputs: usize,
    is_other_code: bool,
    between_names: usize,
}

/// Whether either half of a rename is as like some other resource. The gravest comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rivals {
    None,
    /// Only instances of the same two declarations.
    Siblings,
    Others,
}

/// In the order in which resemblances are settled.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Resemblance {
    distance: Distance,
    new: usize,
    old: usize,
}

/// The types whose children a program declares. A state also lists the children of packaged components.
pub(super) struct SeenTypes<'a>(FxHashSet<&'a str>);

impl<'a> SeenTypes<'a> {
    pub fn of(program: &'a Program) -> Self {
        let mut seen = FxHashSet::default();
        for resource in &program.resources {
            if !matches!(resource.role, Role::PackagedComponent { .. }) {
                seen.insert(&**resource.address.token());
            }
        }
        Self(seen)
    }

    /// Whether source that is evaluated must have declared the resource.
    pub fn account_for(&self, earlier: &Earlier<'_>) -> bool {
        let is_seen =
            |parent: &Parent| matches!(parent, Parent::Type(token) if self.0.contains(&**token));
        earlier.deployed.is_none() || earlier.address.parents().iter().all(is_seen)
    }
}

impl Pairing {
    /// The earlier resources that nothing claims, by type.
    fn gone<'a>(&self, old: &'a [Earlier<'a>]) -> FxHashMap<&'a str, Vec<usize>> {
        let mut gone: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, Earlier { address, .. }) in old.iter().enumerate() {
            if self.fates[index] == Fate::Gone && self.relocations.doubt_about(index).is_none() {
                gone.entry(address.token()).or_default().push(index);
            }
        }
        gone
    }

    /// The new resources that are nothing earlier. A component of the program's own is judged by its children.
    fn added(&self, new: &Program) -> Vec<usize> {
        let mut added = Vec::new();
        for (index, resource) in new.resources.iter().enumerate() {
            if self.matches[index] == Match::None
                && !matches!(resource.role, Role::LocalComponent { .. })
            {
                added.push(index);
            }
        }
        added
    }

    /// Where a name or a parent is not fully known, the resource is not new and what it may be is not gone.
    pub fn set_aside_doubtful(&mut self, old: &[Earlier<'_>], new: &Program) {
        // Two names that are both known and differ are never one.
        let mut by_name: FxHashMap<(&str, Option<&str>), Vec<usize>> = FxHashMap::default();
        let gone = self.gone(old);
        for (token, indexes) in &gone {
            for index in indexes {
                by_name
                    .entry((token, old[*index].name.as_str()))
                    .or_default()
                    .push(*index);
            }
        }
        for index in self.added(new) {
            let resource = &new.resources[index];
            if has_unstable_name(resource) {
                continue;
            }
            let token = &**resource.address.token();
            let candidates = match resource.name.as_str() {
                Some(name) => [
                    by_name.get(&(token, Some(name))),
                    by_name.get(&(token, None)),
                ],
                None => [gone.get(token), None],
            };
            for earlier in candidates.into_iter().flatten().flatten() {
                let moved = self.relocations.address_of(*earlier, &old[*earlier]);
                if may_share_module(moved, &resource.address)
                    && may_be_one(&old[*earlier], resource)
                {
                    self.fates[*earlier] = Fate::MayBePaired;
                    self.matches[index] = Match::Doubtful(EditDoubt::UnknownAddress);
                }
            }
        }
    }

    /// Links each new resource to the gone one of its type that it most resembles.
    pub fn find_renames(&mut self, old: &[Earlier<'_>], new: &Program) {
        let resemblances = self.resemblances(old, new);
        let mut by_new: FxHashMap<usize, Vec<&Resemblance>> = FxHashMap::default();
        let mut by_old = by_new.clone();
        for resemblance in &resemblances {
            by_new.entry(resemblance.new).or_default().push(resemblance);
            by_old.entry(resemblance.old).or_default().push(resemblance);
        }
        for (position, nearest) in resemblances.iter().enumerate() {
            if self.fates[nearest.old] != Fate::Gone || self.matches[nearest.new] != Match::None {
                continue;
            }
            let is_tied = resemblances[position + 1..]
                .iter()
                .take_while(|other| other.distance == nearest.distance && other.new == nearest.new)
                .any(|other| self.fates[other.old] == Fate::Gone);
            let resource = &new.resources[nearest.new];
            if lifecycle::of(&resource.address).may_have_other_addresses(resource, new) {
                self.matches[nearest.new] = Match::Doubtful(EditDoubt::RenameMayBeCovered);
                self.fates[nearest.old] = Fate::MayBePaired;
            } else if !is_tied {
                let others = by_new[&nearest.new].iter().chain(&by_old[&nearest.old]);
                let rivals = others.map(|other| nearest.rivalry(other, old, new)).max();
                self.matches[nearest.new] = Match::Resembles(
                    nearest.old,
                    nearest.distance,
                    rivals.unwrap_or(Rivals::None),
                );
                self.fates[nearest.old] = Fate::Resembles(nearest.new);
            }
        }
    }

    fn resemblances(&self, old: &[Earlier<'_>], new: &Program) -> Vec<Resemblance> {
        let mut gone = self.gone(old);
        let seen = SeenTypes::of(new);
        for indexes in gone.values_mut() {
            indexes.retain(|index| seen.account_for(&old[*index]));
            indexes.truncate(MAX_CANDIDATES);
        }
        let mut resemblances = Vec::new();
        for index in self.added(new) {
            let resource = &new.resources[index];
            for earlier in gone.get(&**resource.address.token()).into_iter().flatten() {
                if let Some(distance) = distance(&old[*earlier], resource) {
                    resemblances.push(Resemblance {
                        distance,
                        new: index,
                        old: *earlier,
                    });
                }
            }
        }
        resemblances.sort();
        resemblances
    }
}

impl Resemblance {
    /// How alike two names are spelt is enough to word a finding, and not to tell which resource is which.
    fn rivalry(&self, other: &Self, old: &[Earlier<'_>], new: &Program) -> Rivals {
        let evidence = |pair: &Self| {
            let keeps_name = old[pair.old].name.is_same_as(&new.resources[pair.new].name);
            let distance = pair.distance;
            (distance.changed_inputs, !keeps_name, distance.is_other_code)
        };
        let code = |pair: &Self| {
            let earlier = old[pair.old].resource.map(|old| &old.declaration);
            (earlier, &new.resources[pair.new].declaration)
        };
        let is_of_one_block = || {
            let block = |pair: &Self| old[pair.old].address.block_name();
            old[self.old].resource.is_some()
                || (block(self).is_some() && block(self) == block(other))
        };
        if self == other || evidence(other) > evidence(self) {
            Rivals::None
        } else if code(self) == code(other) && is_of_one_block() {
            Rivals::Siblings
        } else {
            Rivals::Others
        }
    }
}

fn may_share_module(old: &Address, new: &Address) -> bool {
    let (old, new) = (old.modules(), new.modules());
    old.len() == new.len()
        && old.iter().zip(new).all(|(old, new)| {
            let may_be_first = matches!((&old.key, &new.key), (None, Some(Key::UnknownIndex(_))));
            old.label == new.label && (may_be_first || old.has_key(new.key.as_ref()) != Answer::No)
        })
}

/// A block's name counts with the calls that lead to it.
fn full_name(address: &Address, name: &Value) -> Option<String> {
    let mut full = String::new();
    for call in address.modules() {
        full += &format!("{call}.");
    }
    Some(full + name.as_str()?)
}

/// For two resources of one type.
fn may_be_one(earlier: &Earlier<'_>, resource: &Resource) -> bool {
    let old_parents = earlier.address.parents();
    let new_parents = resource.address.parents();
    let may_share_parents = old_parents == new_parents
        || old_parents.contains(&Parent::Unknown)
        || new_parents.contains(&Parent::Unknown);
    earlier.is_speculative() == resource.is_speculative
        && may_share_parents
        && earlier.name.compare(&resource.name) != Comparison::Changed
}

/// `None` when they are too unlike to be one.
fn distance(earlier: &Earlier<'_>, resource: &Resource) -> Option<Distance> {
    if earlier.is_speculative() != resource.is_speculative {
        return None;
    }
    // A key that only a state has may be a provider's default.
    let old = earlier.inputs(|key| resource.inputs.field(key).is_some());
    let mut keys = Vec::new();
    for object in [old.as_object(), resource.inputs.as_object()]
        .into_iter()
        .flatten()
    {
        keys.extend(object.fields.keys());
    }
    keys.sort();
    keys.dedup();
    let is_changed = |key: &str| {
        old.field_or_absent(key)
            .compare(&resource.inputs.field_or_absent(key))
            == Comparison::Changed
    };
    let changed_inputs = keys.iter().filter(|key| is_changed(key)).count();
    // A protected resource that is gone fails the update, whatever stands in its place.
    if changed_inputs * 2 > keys.len() && earlier.protect != Answer::Yes {
        return None;
    }
    let between_names = match (
        full_name(&earlier.address, &earlier.name),
        full_name(&resource.address, &resource.name),
    ) {
        (Some(old), Some(new)) if old.len() + new.len() < MAX_NAME_BYTES => {
            strsim::levenshtein(&old, &new)
        }
        _ => 0,
    };
    let is_other_code = earlier
        .resource
        .is_none_or(|old| old.declaration.text() != resource.declaration.text());
    Some(Distance {
        changed_inputs,
        is_other_code,
        between_names,
    })
}
