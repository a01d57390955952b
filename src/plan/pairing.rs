//! Pairs resources as the tools do: by address, then by the addresses that a resource had before.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::guessed::Leftovers;
use super::lifecycle::{self, Parents};
use super::moves::Relocations;
use super::{Distance, Earlier};
use crate::model::{
    Address, Answer, EditDoubt, Kind, Program, Resource, Role, Source, Symbol, TextPart,
};

use super::Rivals;

/// Comparing every old resource with every new one is quadratic.
pub(super) const MAX_CANDIDATES: usize = 200;

/// What a new resource was before. An index is into the earlier resources.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Match {
    /// It only stands in for other resources.
    NotDeployed,
    None,
    Paired(usize),
    Resembles(usize, Distance, Rivals),
    /// An earlier resource of the program has already claimed the address that it finds.
    Conflicts(usize),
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
    pub relocations: Relocations,
    /// For each earlier resource, the new one that it is.
    successors: Vec<Option<usize>>,
    /// The earlier resources whose class has no schema now.
    without_schema: Vec<usize>,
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

pub fn is_deployed(resource: &Resource) -> bool {
    resource.role != Role::TransformTarget && !resource.is_double
}

/// A name that is sure to be another at each deployment.
pub(super) fn has_unstable_name(resource: &Resource) -> bool {
    let is_unstable =
        |symbol: &Symbol| symbol.follows(&Source::Clock) || symbol.follows(&Source::Random);
    match &resource.name.kind {
        Kind::Unknown(unknown) => is_unstable(&unknown.symbol),
        Kind::Text(parts) => parts
            .iter()
            .any(|part| matches!(part, TextPart::Hole(hole) if is_unstable(hole))),
        _ => false,
    }
}

fn is_surely_declared(resource: &Resource) -> bool {
    resource.condition.is_none() && !resource.is_speculative && resource.address.is_known()
}

impl Pairing {
    pub fn new(old: &[Earlier<'_>], new: &Program) -> Self {
        let relocations = old
            .first()
            .map(|first| lifecycle::of(&first.address).relocations(old, new))
            .unwrap_or_default();
        let mut pairing = Self {
            matches: vec![Match::NotDeployed; new.resources.len()],
            fates: vec![Fate::NotDeployed; old.len()],
            relocations: Relocations::default(),
            successors: vec![None; old.len()],
            without_schema: Vec::new(),
        };
        let mut old_by_identity = ByIdentity::default();
        for (index, earlier) in old.iter().enumerate() {
            if earlier.resource.is_none_or(is_deployed) {
                let identity = Identity {
                    address: relocations.address_of(index, earlier),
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
        let leftovers = Leftovers::new(old, |index| {
            let identity = Identity {
                address: &old[index].address,
                is_speculative: old[index].is_speculative(),
            };
            pairing.fates[index] == Fate::Gone && !new_by_identity.contains_key(&identity)
        });
        for (index, resource) in new.resources.iter().enumerate() {
            if !is_deployed(resource) || has_unstable_name(resource) {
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
                    .filter(|former| {
                        let owners = new_by_identity.get(former).map_or(&[][..], Vec::as_slice);
                        let mut claimants = owners.iter().chain([&index]);
                        owners.is_empty()
                            || claimants
                                .all(|claimant| is_surely_declared(&new.resources[*claimant]))
                    })
                    .find_map(|former| old_by_identity.get(&former));
                if candidates.is_none()
                    && let Some((earlier, is_one)) = leftovers.find(old, &former, resource)
                {
                    pairing.claim_by_guess(index, earlier, is_one);
                }
            }
            if let Some(candidates) = candidates {
                let chosen = choose(old, new, index, candidates, &new_by_identity[&identity]);
                let rival = chosen
                    .and_then(|chosen| pairing.new_of(chosen))
                    .map(|rival| &new.resources[rival]);
                match chosen {
                    Some(chosen)
                        if rival.is_some_and(|rival| {
                            rival.address != resource.address
                                && is_surely_declared(rival)
                                && is_surely_declared(resource)
                        }) =>
                    {
                        pairing.matches[index] = Match::Conflicts(chosen);
                    }
                    _ => pairing.claim(index, candidates, chosen),
                }
            }
        }
        Self {
            relocations,
            ..pairing
        }
    }

    fn claim_by_guess(&mut self, index: usize, earlier: usize, is_one: Answer) {
        if is_one == Answer::Yes {
            return self.claim(index, &[earlier], Some(earlier));
        }
        self.matches[index] = Match::Doubtful(EditDoubt::LostSchema);
        if self.fates[earlier] == Fate::Gone {
            self.fates[earlier] = Fate::MayBePaired;
            self.without_schema.push(earlier);
        }
    }

    /// Why an earlier resource may be paired.
    pub fn doubt_about(&self, earlier: usize) -> EditDoubt {
        if self.without_schema.contains(&earlier) {
            EditDoubt::LostSchema
        } else {
            EditDoubt::UnknownAddress
        }
    }

    /// The index of the earlier resource that a new one is.
    pub fn old_of(&self, index: usize) -> Option<usize> {
        match self.matches.get(index)? {
            Match::Paired(earlier) => Some(*earlier),
            _ => None,
        }
    }

    pub fn new_of(&self, earlier: usize) -> Option<usize> {
        *self.successors.get(earlier)?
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
        let moved = |index: usize| {
            let (old, new) = (
                &*old[self.old_of(index)?].address,
                &new.resources[index].address,
            );
            (old != new).then_some(Parents { old, new })
        };
        lifecycle::of(&resource.address).former_addresses(resource, &moved)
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
        self.successors[chosen] = Some(index);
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
