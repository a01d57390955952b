//! Pairs resources as the tools do: by address, then by the addresses that a resource had before.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::lifecycle::{self, Parents};
use super::{Distance, Earlier};
use crate::model::{Address, EditDoubt, Program, Resource, Role};

/// Comparing every old resource with every new one is quadratic.
pub(super) const MAX_CANDIDATES: usize = 200;

/// What a new resource was before. An index is into the earlier resources.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Match {
    /// It only stands in for other resources.
    NotDeployed,
    None,
    Paired(usize),
    Resembles(usize, Distance),
    Doubtful(EditDoubt),
}

/// What becomes of an earlier resource. An index is into the new resources.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fate {
    NotDeployed,
    Gone,
    Paired,
    PairedTwice,
    MayBePaired,
    Resembles(usize),
}

pub(super) struct Pairing {
    /// One for each new resource.
    pub matches: Vec<Match>,
    /// One for each earlier resource.
    pub fates: Vec<Fate>,
}

/// A function that nothing calls may repeat the address of a real resource.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Identity<'a> {
    address: &'a Address,
    is_speculative: bool,
}

type ByIdentity<'a> = FxHashMap<Identity<'a>, Vec<usize>>;

impl<'a> Identity<'a> {
    fn of(resource: &'a Resource) -> Self {
        Self {
            address: &resource.address,
            is_speculative: resource.is_speculative,
        }
    }
}

pub(super) fn is_deployed(resource: &Resource) -> bool {
    resource.role != Role::TransformTarget && !resource.is_double
}

impl Pairing {
    pub fn new(old: &[Earlier<'_>], new: &Program) -> Self {
        let mut pairing = Self {
            matches: vec![Match::NotDeployed; new.resources.len()],
            fates: vec![Fate::NotDeployed; old.len()],
        };
        let mut old_by_identity = ByIdentity::default();
        for (index, earlier) in old.iter().enumerate() {
            if earlier.resource.is_none_or(is_deployed) {
                let identity = Identity {
                    address: &earlier.address,
                    is_speculative: earlier.is_speculative(),
                };
                old_by_identity.entry(identity).or_default().push(index);
                pairing.fates[index] = Fate::Gone;
            }
        }
        let mut new_by_identity = ByIdentity::default();
        for (index, resource) in new.resources.iter().enumerate() {
            if is_deployed(resource) {
                new_by_identity
                    .entry(Identity::of(resource))
                    .or_default()
                    .push(index);
                pairing.matches[index] = Match::None;
            }
        }
        for (index, resource) in new.resources.iter().enumerate() {
            if !is_deployed(resource) {
                continue;
            }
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
            if let Some(candidates) = candidates {
                let chosen = choose(old, new, index, candidates, &new_by_identity[&identity]);
                pairing.claim(index, candidates, chosen);
            }
        }
        pairing.doubt_lost_schemas(old, new);
        pairing
    }

    /// A class has a token only through its schema. Where an upgrade leaves it with none, the resource seems to be
    /// of another type than before.
    fn doubt_lost_schemas(&mut self, old: &[Earlier<'_>], new: &Program) {
        let mut gone = FxHashMap::default();
        for (index, earlier) in old.iter().enumerate() {
            if let Some(resource) = earlier.resource
                && self.fates[index] == Fate::Gone
                && resource.found().is_some()
            {
                gone.insert(resource.display_name(), index);
            }
        }
        for (index, resource) in new.resources.iter().enumerate() {
            if self.matches[index] == Match::None
                && resource.found().is_none()
                && !resource.is_component()
                && let Some(earlier) = gone.get(&resource.display_name())
            {
                self.fates[*earlier] = Fate::MayBePaired;
                self.matches[index] = Match::Doubtful(EditDoubt::LostSchema);
            }
        }
    }

    /// The index of the earlier resource that a new one is.
    pub fn old_of(&self, index: usize) -> Option<usize> {
        match self.matches.get(index)? {
            Match::Paired(earlier) => Some(*earlier),
            _ => None,
        }
    }

    pub fn is_paired(&self, earlier: usize) -> bool {
        matches!(
            self.fates.get(earlier),
            Some(Fate::Paired | Fate::PairedTwice)
        )
    }

    fn former_addresses(
        &self,
        old: &[Earlier<'_>],
        new: &Program,
        resource: &Resource,
    ) -> Vec<Address> {
        let parents = resource.parent.and_then(|parent| {
            Some(Parents {
                old: &old[self.old_of(parent)?].address,
                new: &new.resources[parent].address,
            })
        });
        lifecycle::of(&resource.address).former_addresses(resource, parents, old, new)
    }

    fn claim(&mut self, index: usize, candidates: &[usize], chosen: Option<usize>) {
        for candidate in candidates {
            if self.fates[*candidate] == Fate::Gone {
                self.fates[*candidate] = Fate::MayBePaired;
            }
        }
        let Some(chosen) = chosen else {
            self.matches[index] = Match::Doubtful(EditDoubt::SharedAddress);
            return;
        };
        self.matches[index] = Match::Paired(chosen);
        self.fates[chosen] = if self.is_paired(chosen) {
            Fate::PairedTwice
        } else {
            Fate::Paired
        };
    }
}

/// Which of the earlier resources with one identity a new one is. `rivals` are the new resources that share an
/// identity, this one among them.
fn choose(
    old: &[Earlier<'_>],
    new: &Program,
    index: usize,
    candidates: &[usize],
    rivals: &[usize],
) -> Option<usize> {
    let resource = &new.resources[index];
    // Separate programs outside any project can reuse a name, so the file tells them apart.
    let is_here = |other: &Resource| entry_file(other) == entry_file(resource);
    let was_here = |earlier: usize| old[earlier].resource.is_some_and(is_here);
    if let Some(earlier) = only(candidates, was_here)
        && only(rivals, |other| is_here(&new.resources[other])).is_some()
        && (rivals.len() == 1 || was_here(earlier))
    {
        return Some(earlier);
    }
    // Failing that, it is the one in its position, if nothing tells the two apart.
    let twin = *candidates.get(rivals.binary_search(&index).ok()?)?;
    let has_same_condition = old[twin]
        .resource
        .is_none_or(|earlier| earlier.condition == resource.condition);
    let is_same = has_same_condition && old[twin].inputs(|_| true).is_same_as(&resource.inputs);
    is_same.then_some(twin)
}

fn entry_file(resource: &Resource) -> &Path {
    resource.callers.first().unwrap_or(&resource.span).path()
}

/// The only index, or else the only one that is wanted.
fn only(indexes: &[usize], is_wanted: impl Fn(usize) -> bool) -> Option<usize> {
    if let [only] = indexes {
        return Some(*only);
    }
    let mut wanted = indexes
        .iter()
        .copied()
        .take(MAX_CANDIDATES)
        .filter(|index| is_wanted(*index));
    match (wanted.next(), wanted.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}
