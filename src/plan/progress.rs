//! How far a plan has got: what it has decided for each resource that later ones may depend on.

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::pairing::{Pairing, is_deployed};
use super::{Before, Earlier, Edit, Upstream};
use crate::model::{Answer, CliVersion, Program, Resource, Symbol, Target, Value};
use crate::path::PropertyPath;

/// What the provider is asked to do, whether or not the tool then lets it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Provision {
    Kept,
    /// Kept or updated.
    MayBeUpdated,
    Updated,
    Replaced,
    Created,
    Unknown,
}

pub(super) struct Decided {
    pub step: usize,
    pub provision: Provision,
    /// The inputs that are or may be edited.
    pub edited: Vec<PropertyPath>,
    /// It is deleted before it is made again, and what depends on it may have to go first.
    pub is_deleted_first: Answer,
    /// It is so for its own sake, and not for that of another.
    pub starts_deletions: Answer,
    /// Another object is imported in its place, which the engine does not count as a replacement for others' sake.
    pub adopts_another: Answer,
    /// Its provider may now be somewhere else.
    pub is_relocated: bool,
    /// It is sure to be in another region of the same account.
    pub has_only_new_region: bool,
    /// An input that only a Terraform state has.
    pub leftover: Option<PropertyPath>,
}

type ByTarget = FxHashMap<Target, Vec<usize>>;

pub(super) struct Progress<'a, 'p> {
    pub before: &'a Before<'a>,
    pub program: &'a Program,
    pub pairing: &'p Pairing,
    pub cli: &'p CliVersion,
    /// For the program's resources so far. A value can only come from a resource that is declared earlier.
    pub decided: Vec<Decided>,
    pub has_deleted_first: bool,
    /// The unique names that this deployment has given out so far.
    pub names_given: FxHashSet<Symbol>,
    first_changed: Option<usize>,
    new_by_target: OnceCell<ByTarget>,
    old_by_target: OnceCell<ByTarget>,
}

impl Decided {
    pub fn new(step: usize, provision: Provision) -> Self {
        Self {
            step,
            provision,
            edited: Vec::new(),
            is_deleted_first: Answer::No,
            starts_deletions: Answer::No,
            adopts_another: Answer::No,
            is_relocated: false,
            has_only_new_region: false,
            leftover: None,
        }
    }

    pub fn edits(&self, input: &PropertyPath) -> bool {
        self.edited.iter().any(|path| path.overlaps(input))
    }
}

impl<'a, 'p> Progress<'a, 'p> {
    pub fn new(
        before: &'a Before<'a>,
        program: &'a Program,
        pairing: &'p Pairing,
        cli: &'p CliVersion,
    ) -> Self {
        Self {
            before,
            program,
            pairing,
            cli,
            decided: Vec::with_capacity(program.resources.len()),
            has_deleted_first: false,
            names_given: FxHashSet::default(),
            first_changed: None,
            new_by_target: OnceCell::new(),
            old_by_target: OnceCell::new(),
        }
    }

    pub fn push(&mut self, decided: Decided) {
        if decided.provision != Provision::Kept {
            self.first_changed.get_or_insert(self.decided.len());
        }
        if matches!(decided.provision, Provision::Created | Provision::Replaced)
            && let Some(name) = self
                .program
                .resources
                .get(self.decided.len())
                .and_then(|made| self.name_in_cloud(made))
        {
            self.names_given.insert(name);
        }
        self.has_deleted_first |= decided.is_deleted_first != Answer::No;
        self.decided.push(decided);
    }

    pub fn provision(&self, index: usize) -> Provision {
        self.decided
            .get(index)
            .map_or(Provision::Unknown, |decided| decided.provision)
    }

    pub fn earlier(&self, index: usize) -> Option<&'a Earlier<'a>> {
        self.before.resources.get(self.pairing.old_of(index)?)
    }

    pub fn upstream(&self, index: usize) -> Option<Upstream> {
        Some(Upstream {
            step: self.decided.get(index)?.step,
            address: self.program.resources.get(index)?.address.clone(),
        })
    }

    /// The resources so far that a source may mean. Two may share a type and a name under different parents.
    pub fn new_with(&self, target: Target) -> &[usize] {
        let all = self
            .new_by_target
            .get_or_init(|| by_target(&self.program.resources));
        let indexes = all.get(&target).map_or(&[][..], Vec::as_slice);
        &indexes[..indexes.partition_point(|index| *index < self.decided.len())]
    }

    pub fn old_with(&self, target: Target) -> &[usize] {
        let resources = self
            .before
            .program
            .map_or(&[][..], |program| &program.resources);
        let all = self.old_by_target.get_or_init(|| by_target(resources));
        all.get(&target).map_or(&[], Vec::as_slice)
    }

    /// The first resource so far that is not kept as it is.
    pub fn first_changed(&self) -> Option<usize> {
        self.first_changed
    }

    /// The differences between two values, once outputs stand for what the plan makes of them.
    pub fn edits_between(&self, old: &Value, new: &Value) -> Vec<Edit> {
        let resolved = self.resolve(old, new);
        let mut edits = self.differ().diff(&resolved.old, &resolved.new).edits;
        resolved.explain(&mut edits);
        self.tell_apart(&mut edits);
        edits
    }
}

fn by_target(resources: &[Resource]) -> ByTarget {
    let mut all = ByTarget::default();
    for (index, resource) in resources.iter().enumerate() {
        if is_deployed(resource) {
            all.entry(resource.symbol().as_target())
                .or_default()
                .push(index);
        }
    }
    all
}
