//! The step for a resource that only one version has.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Rivals;
use super::gaps::Gaps;
use super::listed::provider_replaces;
use super::names::fixed_name;
use super::pairing::{Fate, MAX_CANDIDATES, Match};
use super::progress::Progress;
use super::renames::SeenTypes;
use super::{
    Action, Cause, Deletion, Distance, Earlier, Failure, Overlap, Rename, Risk, Step, lifecycle,
};
use crate::model::{Answer, EditDoubt, OptionName, Program, Resource, Role, Symbol};
use crate::schema::facts::{self, Duplicate};

pub(super) struct Unpaired<'a, 'p> {
    program: &'a Program,
    gaps: &'p Gaps,
    /// The types and the names of the earlier resources that nothing claims.
    unclaimed: Likeness<'a>,
    /// Those of the new resources that may have had any address.
    claimants: Likeness<'a>,
    /// A file that is not read may move any resource.
    has_unread_moves: bool,
    /// A new resource has an alias of which nothing is known.
    has_unknown_alias: bool,
    /// The resources that are gone, by the kind of object that their name is unique among.
    gone_by_kind: FxHashMap<&'static str, Vec<usize>>,
    /// Those that stay, by that kind and by their fixed name.
    holders: FxHashMap<(&'static str, Symbol), usize>,
    seen: OnceCell<SeenTypes<'a>>,
}

/// An alias that is not known is taken to keep the type or the name.
#[derive(Default)]
struct Likeness<'a> {
    tokens: FxHashSet<&'a str>,
    names: FxHashSet<Symbol>,
}

impl<'a> Likeness<'a> {
    fn add(&mut self, token: &'a str, name: Symbol) {
        self.tokens.insert(token);
        self.names.insert(name);
    }

    fn has(&self, token: &str, name: Symbol) -> bool {
        self.tokens.contains(token) || self.names.contains(&name)
    }
}

impl<'a, 'p> Unpaired<'a, 'p> {
    pub fn new(progress: &Progress<'a, '_>, gaps: &'p Gaps) -> Self {
        let program = progress.program;
        let mut unpaired = Self {
            program,
            gaps,
            unclaimed: Likeness::default(),
            claimants: Likeness::default(),
            has_unread_moves: false,
            has_unknown_alias: false,
            gone_by_kind: FxHashMap::default(),
            holders: FxHashMap::default(),
            seen: OnceCell::new(),
        };
        for (index, earlier) in progress.before.resources.iter().enumerate() {
            let fate = progress.pairing.fates[index];
            if matches!(fate, Fate::Gone | Fate::MayBePaired | Fate::Resembles(_)) {
                unpaired
                    .unclaimed
                    .add(earlier.address.token(), earlier.name.fingerprint());
            }
            if matches!(fate, Fate::Gone | Fate::Resembles(_))
                && let Some(kind) = kind_of(earlier.address.token())
            {
                unpaired.gone_by_kind.entry(kind).or_default().push(index);
            }
            if fate == Fate::Paired
                && let Some(key) = earlier.resource.and_then(unique_name)
            {
                unpaired.holders.insert(key, index);
            }
        }
        if unpaired.unclaimed.tokens.is_empty() {
            return unpaired;
        }
        for (resource, found) in program.resources.iter().zip(&progress.pairing.matches) {
            match found {
                Match::NotDeployed => {}
                Match::Paired(_) => {
                    let has_moves_elsewhere =
                        lifecycle::of(&resource.address).habits().has_moves_apart;
                    unpaired.has_unread_moves |=
                        has_moves_elsewhere && resource.options.may_have_other_aliases;
                }
                _ if resource.options.has_unknown_alias => unpaired.has_unknown_alias = true,
                _ if may_have_had_any_address(resource, program) => unpaired
                    .claimants
                    .add(resource.address.token(), resource.name.fingerprint()),
                _ => {}
            }
        }
        unpaired
    }

    /// `resembled` is the index of the earlier resource that it looks like.
    pub fn added(
        &self,
        resource: &'a Resource,
        resembled: Option<(usize, Distance, Rivals)>,
        progress: &Progress<'a, '_>,
    ) -> Step<'a> {
        let lifecycle = lifecycle::of(&resource.address);
        let imports = resource.options.imports;
        let clash = self
            .clash(resource, progress)
            .filter(|_| imports == Answer::No);
        let other_half = match (clash, resembled) {
            (Some((old, ..)), _) => Some((
                old,
                resembled.map_or(Distance::default(), |(_, distance, _)| distance),
                Rivals::None,
            )),
            (None, resembled) => resembled,
        };
        let mut step = Step::of_new(resource);
        step.causes.push(match other_half {
            None => Cause::Added,
            Some((index, distance, rivals)) => {
                let old = &progress.before.resources[index];
                let overlap = match clash {
                    Some((_, Duplicate::Refused, Answer::Yes)) => Some(Overlap::NameTaken),
                    Some((_, Duplicate::Shared, Answer::Yes)) => Some(Overlap::OneObject),
                    _ => (imports == Answer::Yes).then_some(Overlap::Imported),
                };
                Cause::RenamedFrom(Rename {
                    old,
                    deletion: self.deletion(index, progress),
                    distance,
                    rivals,
                    overlap,
                })
            }
        });
        step.causes
            .extend(lifecycle.invalid_paths(None, resource, Answer::No));
        step.action = step.failure().unwrap_or(match (imports, clash) {
            (Answer::Yes, _) => match progress.import_fails(resource) {
                Answer::Yes => Action::Fail(Failure::Imported),
                Answer::Maybe => Action::unknown(step.address, EditDoubt::MayFail),
                Answer::No => Action::Import,
            },
            (Answer::Maybe, _) => Action::unknown(step.address, EditDoubt::Imported),
            (_, Some((_, Duplicate::Refused, Answer::Yes))) => Action::Fail(Failure::NameTaken),
            (_, Some((_, Duplicate::Refused, _))) => {
                Action::unknown(step.address, EditDoubt::MayFail)
            }
            _ => match self
                .is_name_held(resource, progress)
                .or(progress.is_name_just_given(resource))
            {
                Answer::Yes => Action::Fail(Failure::NameTaken),
                Answer::Maybe => Action::unknown(step.address, EditDoubt::MayFail),
                Answer::No => Action::Create,
            },
        });
        if step.action == Action::Import && self.may_adopt_unlike_object(resource, progress) {
            step.action = Action::unknown(step.address, EditDoubt::MayFail);
        }
        let may_claim = (self.has_unknown_alias && resource.options.has_unknown_alias)
            || (may_have_had_any_address(resource, self.program)
                && self
                    .unclaimed
                    .has(resource.address.token(), resource.name.fingerprint()));
        if self.gaps.may_hide_old() || resource.is_incomplete {
            step.doubt(EditDoubt::Gap);
        } else if let Some(doubt) = progress.pairing.relocations.may_arrive(&resource.address) {
            step.doubt(doubt);
        } else if may_claim {
            step.doubt(EditDoubt::MayBeAliased);
        }
        if resource.condition.is_some() {
            step.doubt_existence();
        }
        step
    }

    /// Whether a resource that stays has the fixed name of this new one.
    fn is_name_held(&self, resource: &Resource, progress: &Progress<'a, '_>) -> Answer {
        let Some(&index) = unique_name(resource).and_then(|key| self.holders.get(&key)) else {
            return Answer::No;
        };
        let holder = &progress.before.resources[index];
        let Some((Duplicate::Refused, is_one)) = progress.clash(holder, resource) else {
            return Answer::No;
        };
        let successor = progress
            .pairing
            .new_of(index)
            .map(|index| &self.program.resources[index]);
        // One that gives up the name may do so in time.
        let keeps_it =
            successor.is_some_and(|successor| unique_name(successor) == unique_name(resource));
        is_one.and(if keeps_it { Answer::Yes } else { Answer::Maybe })
    }

    /// An import fails if the object would have to be replaced. The program shows that only for one that it made.
    fn may_adopt_unlike_object(&self, resource: &Resource, progress: &Progress<'a, '_>) -> bool {
        let Some(naming) = facts::naming(resource.token()) else {
            return false;
        };
        let gone = self
            .gone_by_kind
            .get(naming.kind)
            .map_or(&[][..], Vec::as_slice);
        for old in gone
            .iter()
            .take(MAX_CANDIDATES)
            .map(|index| &progress.before.resources[*index])
        {
            if progress.clash(old, resource).is_some() {
                let mut edits = progress.edits_between(&old.inputs(|_| true), &resource.inputs);
                progress.allow_for_defaults(&mut edits, old, resource);
                let is_listed = resource
                    .options
                    .entries(OptionName::ReplaceOnChanges)
                    .next()
                    .is_some();
                return edits.iter().any(|edit| {
                    is_listed || provider_replaces(resource, edit, progress.cli) != Answer::No
                });
            }
        }
        false
    }

    /// A resource that is gone, but is still there under the same fixed name when this one is made.
    fn clash(
        &self,
        resource: &Resource,
        progress: &Progress<'a, '_>,
    ) -> Option<(usize, Duplicate, Answer)> {
        if !lifecycle::of(&resource.address).habits().deletes_last {
            return None;
        }
        let gone = self.gone_by_kind.get(kind_of(resource.token())?)?;
        gone.iter().take(MAX_CANDIDATES).find_map(|old| {
            let earlier = &progress.before.resources[*old];
            let (duplicate, is_one) = progress.clash(earlier, resource)?;
            let is_there = match progress.condemnation(earlier) {
                None => Answer::Yes,
                Some(found) if found.is_certain => earlier.retain_on_delete,
                Some(_) => earlier.retain_on_delete.or(Answer::Maybe),
            };
            (is_there != Answer::No).then_some((*old, duplicate, is_one.and(is_there)))
        })
    }

    pub fn gone(&self, index: usize, progress: &Progress<'a, '_>) -> Step<'a> {
        let earlier = &progress.before.resources[index];
        let address = &*earlier.address;
        let mut step = Step::of_old(earlier);
        if earlier.deployed.is_some()
            && let Some(action) = lifecycle::of(address).implicit_action(address)
        {
            step.action = action;
            return step;
        }
        let deletion = self.deletion(index, progress);
        step.causes.push(Cause::Removed(deletion));
        if let Fate::Resembles(new) = progress.pairing.fates[index] {
            step.causes
                .insert(0, Cause::RenamedTo(&self.program.resources[new].address));
        }
        step.action = match (deletion.risk, deletion.is_retained) {
            (Some(risk), _) if risk.is_certain => Action::Fail(risk.failure),
            (Some(_), _) => Action::unknown(address, EditDoubt::MayFail),
            (None, Answer::Yes) => Action::Forget,
            (None, Answer::No) => Action::Delete,
            (None, Answer::Maybe) => Action::unknown(address, EditDoubt::MayBeRetained),
        };
        if let Some(doubt) = self.why_it_may_stay(index, progress) {
            step.action = Action::unknown(address, doubt);
        }
        if earlier
            .resource
            .is_some_and(|resource| resource.condition.is_some())
        {
            step.doubt_existence();
        }
        step
    }

    fn why_it_may_stay(&self, index: usize, progress: &Progress<'a, '_>) -> Option<EditDoubt> {
        let earlier = &progress.before.resources[index];
        let seen = self.seen.get_or_init(|| SeenTypes::of(self.program));
        if self.gaps.may_hide_new() {
            Some(EditDoubt::Gap)
        } else if !seen.account_for(earlier) {
            Some(EditDoubt::InsidePackage)
        } else if let Some(doubt) = progress.pairing.relocations.doubt_about(index) {
            Some(doubt)
        } else if self.has_unread_moves
            || self.has_unknown_alias
            || self
                .claimants
                .has(earlier.address.token(), earlier.name.fingerprint())
        {
            Some(EditDoubt::MayBeAliased)
        } else if self.is_now_called(earlier)
            || (earlier.is_speculative() && self.program.is_beside_projects)
        {
            Some(EditDoubt::Uncalled)
        } else {
            None
        }
    }

    /// A function that nothing called may have gained a caller, and then declares its resources under other names.
    fn is_now_called(&self, earlier: &Earlier<'_>) -> bool {
        let Some(old) = earlier.resource.filter(|old| old.is_speculative) else {
            return false;
        };
        self.program.resources.iter().any(|new| {
            (!new.is_speculative || new.is_double)
                && new.token() == old.token()
                && new.span.path() == old.span.path()
        })
    }

    fn deletion(&self, index: usize, progress: &Progress<'a, '_>) -> Deletion {
        let earlier = &progress.before.resources[index];
        let address = progress.pairing.relocations.address_of(index, earlier);
        let mut deletion = lifecycle::of(address).deletion(earlier, address, self.program);
        let refusal = Risk::of(
            Failure::DeletionRefused,
            earlier
                .refuses_deletion()
                .and(!deletion.is_retained)
                .and(progress.is_deleted_by_provider(earlier)),
        );
        deletion.risk = deletion
            .risk
            .into_iter()
            .chain(refusal)
            .chain(earlier.lacks_provider(address, self.program))
            .min_by_key(|risk| !risk.is_certain);
        deletion
    }
}

/// The kind of object and its fixed name, for a resource that Pulumi is sure to deploy.
fn unique_name(resource: &Resource) -> Option<(&'static str, Symbol)> {
    let is_sure = resource.condition.is_none() && !resource.is_speculative;
    let naming = facts::naming(resource.token())
        .filter(|_| is_sure && lifecycle::of(&resource.address).habits().deletes_last)?;
    Some((naming.kind, fixed_name(resource)?.fingerprint()))
}

fn may_have_had_any_address(resource: &Resource, program: &Program) -> bool {
    // Pairing doubts the other resources whose address is not known.
    let is_unplaced =
        matches!(resource.role, Role::LocalComponent { .. }) && !resource.address.is_known();
    is_unplaced || lifecycle::of(&resource.address).may_have_other_addresses(resource, program)
}

/// Equal for the types whose resources may be one object in the cloud.
fn kind_of(token: &str) -> Option<&'static str> {
    match facts::naming(token) {
        Some(naming) => Some(naming.kind),
        None => facts::namespace_input(token).map(|_| "an object in a namespace"),
    }
}
