//! What became of the resources that pairing leaves over.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rename;
use super::earlier::Earlier;
use super::lifecycle;
use super::pairing::{MAX_CANDIDATES, Pairing, is_deployed};
use crate::model::{Answer, Comparison, Parent, Program, Resource, Role};

impl Pairing {
    /// The earlier resources that nothing claims, by type.
    fn gone<'a>(&self, old: &'a [Earlier<'a>], new: &Program) -> FxHashMap<&'a str, Vec<usize>> {
        let mut gone: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, earlier) in old.iter().enumerate() {
            if !self.is_claimed[index]
                && earlier.resource.is_none_or(is_deployed)
                && !lifecycle::of(&earlier.address).is_moved_away(&earlier.address, new)
            {
                gone.entry(earlier.address.token()).or_default().push(index);
            }
        }
        gone
    }

    fn added<'a>(&self, new: &'a Program) -> Vec<(usize, &'a Resource)> {
        let is_new = |(index, resource): &(usize, &Resource)| {
            is_deployed(resource)
                && self.old_of[*index].is_none()
                && !self.is_ambiguous[*index]
                && !matches!(resource.role, Role::LocalComponent { .. })
        };
        new.resources.iter().enumerate().filter(is_new).collect()
    }

    /// Where a name or a parent is not fully known, the resource is not new and what it may be is not gone.
    pub fn set_aside_doubtful(&mut self, old: &[Earlier<'_>], new: &Program) {
        let gone = self.gone(old, new);
        for (index, resource) in self.added(new) {
            let parents = resource.address.parents();
            let may_be = |earlier: &Earlier<'_>| {
                earlier.resource.is_some_and(|old| old.is_speculative) == resource.is_speculative
                    && (parents == earlier.address.parents()
                        || parents.contains(&Parent::Unknown)
                        || earlier.address.parents().contains(&Parent::Unknown))
                    && earlier.name.compare(&resource.name) != Comparison::Changed
            };
            let candidates = gone.get(resource.token()).into_iter().flatten();
            let possible: Vec<usize> = candidates
                .copied()
                .filter(|other| may_be(&old[*other]))
                .collect();
            if !possible.is_empty() {
                possible
                    .into_iter()
                    .for_each(|other| self.is_claimed[other] = true);
                self.give_up(
                    index,
                    resource,
                    "its name or parent is not known well enough to pair it",
                );
            }
        }
    }

    /// A resource that is gone may have moved into a new module, and is destroyed unless a `moved` block says so.
    pub fn doubt_new_modules(&mut self, old: &[Earlier<'_>], new: &Program) {
        if self.gone(old, new).is_empty() {
            return;
        }
        for (index, call) in self
            .added(new)
            .into_iter()
            .filter(|(_, resource)| resource.role == Role::ModuleCall)
        {
            self.give_up(
                index,
                call,
                "it may take the place of a resource that is gone, and a module call is not followed",
            );
        }
    }

    /// Matches each new resource to the gone one of its type that it most resembles.
    pub fn renames<'a>(&mut self, old: &'a [Earlier<'a>], new: &'a Program) -> Vec<Rename<'a>> {
        let (mut gone, added) = (self.gone(old, new), self.added(new));
        // A state also lists the children of packaged components, which no source here declares.
        let is_seen =
            |resource: &&Resource| !matches!(resource.role, Role::PackagedComponent { .. });
        let seen: FxHashSet<&str> = new
            .resources
            .iter()
            .filter(is_seen)
            .map(Resource::token)
            .collect();
        let was_declared =
            |earlier: &Earlier<'_>| {
                earlier.deployed.is_none()
                    || earlier.address.parents().iter().all(
                        |parent| matches!(parent, Parent::Type(token) if seen.contains(&**token)),
                    )
            };
        gone.values_mut()
            .for_each(|indexes| indexes.retain(|index| was_declared(&old[*index])));
        let mut scored = Vec::new();
        for (index, resource) in &added {
            let candidates = gone
                .get(resource.token())
                .into_iter()
                .flatten()
                .take(MAX_CANDIDATES);
            scored.extend(candidates.filter_map(|earlier| {
                Some((distance(&old[*earlier], resource)?, *index, *earlier))
            }));
        }
        scored.sort();
        let mut renames = Vec::new();
        for (position, &(score, index, earlier)) in scored.iter().enumerate() {
            if self.is_claimed[earlier] || self.is_ambiguous[index] {
                continue;
            }
            let resource = &new.resources[index];
            let mut tied = scored[position + 1..]
                .iter()
                .take_while(|(other, other_index, _)| (*other, *other_index) == (score, index));
            match doubt(resource, new).or(tied
                .any(|(_, _, other)| !self.is_claimed[*other])
                .then_some("it resembles several resources that are gone"))
            {
                Some(why) => self.give_up(index, resource, why),
                None => {
                    (self.is_claimed[earlier], self.is_ambiguous[index]) = (true, true);
                    renames.push(Rename {
                        old: &old[earlier],
                        new: resource,
                    });
                }
            }
        }
        renames
    }
}

/// Why the engine may keep the resource after all.
fn doubt(resource: &Resource, program: &Program) -> Option<&'static str> {
    (lifecycle::of(&resource.address).may_have_other_addresses(resource, program)
        || resource.options.imports != Answer::No)
        .then_some("its name changed, and an alias or import that is not known may cover that")
}

/// How unlike two resources are, or `None` when they are too unlike to be one. Lower is nearer.
fn distance(earlier: &Earlier<'_>, resource: &Resource) -> Option<(usize, bool, usize)> {
    if earlier.resource.is_some_and(|old| old.is_speculative) != resource.is_speculative {
        return None;
    }
    let old = earlier.inputs(|key| resource.inputs.field(key).is_some());
    let stored_keys = old
        .as_object()
        .filter(|_| earlier.deployed.is_none())
        .into_iter()
        .flat_map(|object| object.fields.keys());
    let mut keys: Vec<_> = resource
        .inputs
        .as_object()
        .into_iter()
        .flat_map(|object| object.fields.keys())
        .chain(stored_keys)
        .collect();
    keys.sort();
    keys.dedup();
    let changed = keys
        .iter()
        .filter(|key| {
            old.field_or_absent(key)
                .compare(&resource.inputs.field_or_absent(key))
                == Comparison::Changed
        })
        .count();
    let is_same_code = earlier
        .resource
        .is_some_and(|old| old.declaration.text() == resource.declaration.text());
    let name_distance = match (earlier.name.as_str(), resource.name.as_str()) {
        (Some(old), Some(new)) if old.len() + new.len() < 500 => strsim::levenshtein(old, new),
        _ => 0,
    };
    // A protected resource that is gone fails the update, whatever stands in its place.
    (changed * 2 <= keys.len() || earlier.protect == Answer::Yes).then_some((
        changed,
        !is_same_code,
        name_distance,
    ))
}
