//! The questions that each deployment tool answers in its own way.

use super::moves::Relocations;
use super::pulumi::Pulumi;
use super::terraform::Terraform;
use super::{Action, Cause, Deletion, Earlier, Order, Resize};
use crate::model::{Address, Answer, BlockName, CliVersion, PathEntry, Program, Resource, Value};
use crate::path::PropertyPath;

/// The two addresses of a resource that an alias has moved, by its index in the program.
pub(super) type Moved<'a> = &'a dyn Fn(usize) -> Option<Parents<'a>>;

/// The address of a resource's parent in each version.
#[derive(Clone, Copy)]
pub(super) struct Parents<'a> {
    pub old: &'a Address,
    pub new: &'a Address,
}

/// The ways in which the tools simply differ.
pub(super) struct Habits {
    /// What is gone is deleted only after everything is made.
    pub deletes_last: bool,
    /// What takes a value from a resource that is deleted first may have to go before it.
    pub deletes_dependents_first: bool,
    /// A computed output is unknown until its resource is made, and an unknown counts as a change.
    pub plans_with_unknowns: bool,
    pub replaces_with_ignored_values: bool,
    pub refuses_to_replace_imports: bool,
    /// Moves are written apart from the resources that they concern.
    pub has_moves_apart: bool,
}

/// No method has a default, so that a new tool must answer each.
pub(super) trait Lifecycle {
    fn habits(&self) -> &'static Habits;

    // Pairing.

    /// Where the program's moves put each earlier resource.
    fn relocations(&self, old: &[Earlier<'_>], program: &Program) -> Relocations;

    /// The blocks that a move concerns which the tool rejects.
    fn rejected_moves(&self, program: &Program) -> Vec<BlockName>;

    /// The addresses under which the tool looks for the resource in its state, in order.
    fn former_addresses(&self, resource: &Resource, moved: Moved<'_>) -> Vec<Address>;

    /// Whether something that is not known may connect the resource to an earlier one.
    fn may_have_other_addresses(&self, resource: &Resource, program: &Program) -> bool;

    /// Whether the provider rewrites the attributes of a resource that moves between these addresses.
    fn converts(&self, from: &Address, to: &Address) -> bool;

    /// The action for a resource that the tool puts in a state by itself.
    fn implicit_action(&self, address: &Address) -> Option<Action>;

    // Paths.

    /// The paths that the tool may reject as they are written.
    fn invalid_paths<'a>(
        &self,
        old: Option<&Resource>,
        resource: &'a Resource,
        is_edited: Answer,
    ) -> Vec<Cause<'a>>;

    /// Whether the tool does nothing for an ignored path, given the old and the new inputs.
    fn passes_over(
        &self,
        resource: &Resource,
        entry: &PathEntry,
        inputs: [&Value; 2],
        cli: &CliVersion,
    ) -> bool;

    /// Whether an ignored path may cover an edit that lies above it.
    fn may_ignore_parent(&self, ignored: &PropertyPath, edited: &PropertyPath) -> bool;

    /// Whether lists of unequal length still share their first entries. Where it is not known, they are taken to.
    fn pairs_by_position(&self, cli: &CliVersion) -> bool;

    fn fails_on_resize(&self, resize: &Resize<'_>, cli: &CliVersion) -> Answer;

    /// Whether an ignored path with a missing parent fails the deployment.
    fn fails_on_inapplicable(&self, cli: &CliVersion) -> Answer;

    // Replacing and deleting.

    fn order(&self, resource: &Resource) -> Order;

    fn forbids_replacement(&self, old: &Earlier<'_>, new: &Resource) -> Answer;

    /// `address` is where the moves put it.
    fn deletion(&self, old: &Earlier<'_>, address: &Address, program: &Program) -> Deletion;
}

/// Each tool has its own kind of address, in a state as in a program.
pub(super) fn of(address: &Address) -> &'static dyn Lifecycle {
    match address {
        Address::Urn { .. } => &Pulumi,
        Address::Block { .. } => &Terraform,
    }
}
