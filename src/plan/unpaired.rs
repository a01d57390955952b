//! The step for a resource that only one version has.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;

use super::gaps::Gaps;
use super::pairing::{Fate, Match, Pairing, is_deployed};
use super::renames::SeenTypes;
use super::{Action, Cause, Deletion, Distance, Earlier, Rename, Step, lifecycle};
use crate::model::{Answer, BlockName, EditDoubt, Program, Resource, Role};

pub(super) struct Unpaired<'a, 'p> {
    program: &'a Program,
    gaps: &'p Gaps,
    /// Some earlier resource is not accounted for.
    has_unclaimed: bool,
    /// Some new resource may have had any address.
    has_claimant: bool,
    /// These are needed only if something is gone.
    seen: OnceCell<SeenTypes<'a>>,
    blocks: OnceCell<FxHashMap<BlockName, &'a Resource>>,
}

impl<'a, 'p> Unpaired<'a, 'p> {
    pub fn new(
        old: &[Earlier<'_>],
        program: &'a Program,
        pairing: &Pairing,
        gaps: &'p Gaps,
    ) -> Self {
        let has_unclaimed = old.iter().zip(&pairing.fates).any(|(earlier, fate)| {
            !matches!(fate, Fate::NotDeployed | Fate::Paired | Fate::PairedTwice)
                && lifecycle::of(&earlier.address)
                    .implicit_action(&earlier.address)
                    .is_none()
        });
        let may_claim = |(resource, found): (&Resource, &Match)| match found {
            Match::NotDeployed => false,
            // A file that is not read may move this resource, and so any other.
            Match::Paired(_) => resource.options.may_have_other_aliases,
            _ => may_have_had_any_address(resource, program),
        };
        Self {
            program,
            gaps,
            has_unclaimed,
            has_claimant: has_unclaimed
                && program
                    .resources
                    .iter()
                    .zip(&pairing.matches)
                    .any(may_claim),
            seen: OnceCell::new(),
            blocks: OnceCell::new(),
        }
    }

    pub fn added(&self, resource: &'a Resource) -> Step<'a> {
        self.created(resource, Cause::Added)
    }

    pub fn renamed(
        &self,
        resource: &'a Resource,
        old: &'a Earlier<'a>,
        distance: Distance,
    ) -> Step<'a> {
        let rename = Rename {
            old,
            deletion: self.deletion(old),
            distance,
        };
        self.created(resource, Cause::RenamedFrom(rename))
    }

    fn created(&self, resource: &'a Resource, cause: Cause<'a>) -> Step<'a> {
        let lifecycle = lifecycle::of(&resource.address);
        let mut step = Step::of_new(resource);
        step.causes.push(cause);
        step.causes
            .extend(lifecycle.invalid_paths(resource, Answer::No));
        step.action = super::paired::failure(&step).unwrap_or(Action::Create);
        if self.gaps.may_hide_old() || resource.is_incomplete {
            step.doubt(EditDoubt::Gap);
        } else if resource.options.imports != Answer::No {
            step.doubt(EditDoubt::Imported);
        } else if lifecycle.is_moved_here(&resource.address, self.program) {
            step.doubt(EditDoubt::MovedOutOfSight);
        } else if self.has_unclaimed && may_have_had_any_address(resource, self.program) {
            step.doubt(EditDoubt::MayBeAliased);
        }
        step.doubt_existence();
        step
    }

    /// For an earlier resource that may be one of several new ones, or none.
    pub fn unclear(&self, earlier: &'a Earlier<'a>) -> Step<'a> {
        let mut step = Step::of_old(earlier);
        step.doubt(EditDoubt::UnknownAddress);
        step
    }

    pub fn gone(&self, earlier: &'a Earlier<'a>, cause: Cause<'a>) -> Step<'a> {
        let address = &*earlier.address;
        let lifecycle = lifecycle::of(address);
        let mut step = Step::of_old(earlier);
        if earlier.deployed.is_some()
            && let Some(action) = lifecycle.implicit_action(address)
        {
            step.action = action;
            return step;
        }
        step.causes = vec![cause];
        let deletion = self.deletion(earlier);
        step.action = match (deletion.risk, deletion.is_retained) {
            (Some(risk), _) if risk.is_certain => Action::Fail(risk.failure),
            (Some(_), _) => Action::unknown(address, EditDoubt::MayFail),
            (None, Answer::Yes) => Action::Forget,
            (None, Answer::No) => Action::Delete,
            (None, Answer::Maybe) => Action::unknown(address, EditDoubt::MayBeRetained),
        };
        let seen = self.seen.get_or_init(|| SeenTypes::of(self.program));
        if self.gaps.may_hide_new() {
            step.doubt(EditDoubt::Gap);
        } else if !seen.account_for(earlier) {
            step.doubt(EditDoubt::InsidePackage);
        } else if lifecycle.is_moved_away(address, self.program)
            || lifecycle.is_taken_apart(address, self.program)
        {
            step.doubt(EditDoubt::MovedOutOfSight);
        } else if self.has_claimant {
            step.doubt(EditDoubt::MayBeAliased);
        }
        step.doubt_existence();
        step
    }

    fn deletion(&self, earlier: &Earlier<'_>) -> Deletion {
        let sibling = earlier
            .address
            .block_name()
            .and_then(|block| self.blocks().get(&block).copied());
        lifecycle::of(&earlier.address).deletion(earlier, sibling, self.program)
    }

    /// An instance of each block that the program has.
    fn blocks(&self) -> &FxHashMap<BlockName, &'a Resource> {
        self.blocks.get_or_init(|| {
            let mut blocks = FxHashMap::default();
            for resource in &self.program.resources {
                if let Some(block) = resource.address.block_name()
                    && is_deployed(resource)
                {
                    blocks.insert(block, resource);
                }
            }
            blocks
        })
    }
}

fn may_have_had_any_address(resource: &Resource, program: &Program) -> bool {
    // Pairing doubts the other resources whose address is not known.
    let is_unplaced =
        matches!(resource.role, Role::LocalComponent { .. }) && !resource.address.is_known();
    is_unplaced || lifecycle::of(&resource.address).may_have_other_addresses(resource, program)
}
