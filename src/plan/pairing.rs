//! Pairs resources as the tools do: by address, then by the addresses that a resource had before.

use rustc_hash::FxHashMap;

use super::earlier::Earlier;
use super::lifecycle::{self, Parents};
use crate::model::{Address, Program, Reason, Resource, Role, Unchecked};

/// A function that nothing calls may repeat the address of a real resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity<'a> {
    address: &'a Address,
    is_speculative: bool,
}

/// Comparing every old resource with every new one is quadratic.
pub(super) const MAX_CANDIDATES: usize = 200;

pub struct Pairing {
    /// For each new resource, the index of the earlier one.
    pub old_of: Vec<Option<usize>>,
    /// Earlier resources that are paired, or that may be.
    pub is_claimed: Vec<bool>,
    pub(super) is_ambiguous: Vec<bool>,
    pub unchecked: Vec<Unchecked>,
}

pub(super) fn is_deployed(resource: &Resource) -> bool {
    resource.role != Role::TransformTarget && !resource.is_double
}

pub fn pair(old: &[Earlier<'_>], new: &Program) -> Pairing {
    let mut old_by_identity: FxHashMap<Identity<'_>, Vec<usize>> = FxHashMap::default();
    for (index, earlier) in old.iter().enumerate() {
        if earlier.resource.is_none_or(is_deployed) {
            let identity = Identity {
                address: &earlier.address,
                is_speculative: earlier
                    .resource
                    .is_some_and(|resource| resource.is_speculative),
            };
            old_by_identity.entry(identity).or_default().push(index);
        }
    }
    let deployed = || {
        new.resources
            .iter()
            .enumerate()
            .filter(|(_, resource)| is_deployed(resource))
    };
    let mut new_by_identity: FxHashMap<Identity<'_>, Vec<usize>> = FxHashMap::default();
    for (index, resource) in deployed() {
        new_by_identity
            .entry(Identity::of(resource))
            .or_default()
            .push(index);
    }
    let count = new.resources.len();
    let mut pairing = Pairing {
        old_of: vec![None; count],
        is_claimed: vec![false; old.len()],
        is_ambiguous: vec![false; count],
        unchecked: Vec::new(),
    };
    for (index, resource) in deployed() {
        let identity = Identity::of(resource);
        let former;
        let mut candidates = old_by_identity.get(&identity);
        if candidates.is_none() {
            former = pairing.former_addresses(old, new, resource);
            candidates = former
                .iter()
                .map(|address| Identity {
                    address,
                    ..identity
                })
                .filter(|former| !new_by_identity.contains_key(former))
                .find_map(|former| old_by_identity.get(&former));
        }
        let Some(candidates) = candidates else {
            continue;
        };
        for candidate in candidates {
            pairing.is_claimed[*candidate] = true;
        }
        pairing.choose(old, new, index, candidates, &new_by_identity[&identity]);
    }
    pairing
}

impl<'a> Identity<'a> {
    fn of(resource: &'a Resource) -> Self {
        Self {
            address: &resource.address,
            is_speculative: resource.is_speculative,
        }
    }
}

impl Pairing {
    fn former_addresses(
        &self,
        old: &[Earlier<'_>],
        new: &Program,
        resource: &Resource,
    ) -> Vec<Address> {
        let parents = resource.parent.and_then(|parent| {
            Some(Parents {
                old: &old[self.old_of[parent]?].address,
                new: &new.resources[parent].address,
            })
        });
        lifecycle::of(&resource.address).former_addresses(resource, parents, old, new)
    }

    /// `rivals` are the new resources that share the identity, this one among them.
    fn choose(
        &mut self,
        old: &[Earlier<'_>],
        new: &Program,
        index: usize,
        candidates: &[usize],
        rivals: &[usize],
    ) {
        let resource = &new.resources[index];
        // Separate programs outside any project can reuse a name, so the file tells them apart.
        let entry_file = |resource: &Resource| {
            resource
                .callers
                .first()
                .unwrap_or(&resource.span)
                .path()
                .to_owned()
        };
        let only = |indexes: &[usize], is_here: &dyn Fn(usize) -> bool| match indexes {
            [only] => Some(*only),
            _ => <[usize; 1]>::try_from(
                indexes
                    .iter()
                    .take(MAX_CANDIDATES)
                    .copied()
                    .filter(|index| is_here(*index))
                    .collect::<Vec<_>>(),
            )
            .ok()
            .map(|[only]| only),
        };
        let file = entry_file(resource);
        let earlier = only(candidates, &|other| {
            old[other]
                .resource
                .is_some_and(|other| entry_file(other) == file)
        });
        let is_alone = only(rivals, &|other| entry_file(&new.resources[other]) == file).is_some();
        let is_same_file = |earlier: &usize| {
            rivals.len() == 1
                || old[*earlier]
                    .resource
                    .is_some_and(|other| entry_file(other) == file)
        };
        let twin = rivals
            .binary_search(&index)
            .ok()
            .and_then(|position| candidates.get(position))
            .copied();
        self.old_of[index] = earlier
            .filter(|earlier| is_alone && is_same_file(earlier))
            .or_else(|| {
                twin.filter(|twin| old[*twin].inputs(|_| true).is_same_as(&resource.inputs))
            });
        if self.old_of[index].is_none() {
            self.give_up(index, resource, "several resources share its type and name");
        }
    }

    pub(super) fn give_up(&mut self, index: usize, resource: &Resource, why: &str) {
        self.is_ambiguous[index] = true;
        if !resource.is_component() {
            self.unchecked.push(Unchecked {
                span: resource.span.clone(),
                reason: Reason::Text(format!("edits to {}: {why}", resource.address)),
            });
        }
    }
}
