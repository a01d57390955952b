//! The questions that each deployment tool answers in its own way.

use super::pulumi::Pulumi;
use super::terraform::Terraform;
use super::{Action, Cause, Deletion, Earlier, Order, Resize};
use crate::model::{Address, Answer, CliVersion, PathEntry, Program, Resource, Value};
use crate::path::PropertyPath;

/// The address of a resource's parent in each version.
#[derive(Clone, Copy)]
pub(super) struct Parents<'a> {
    pub old: &'a Address,
    pub new: &'a Address,
}

/// No method has a default, so that a new tool must answer each.
pub(super) trait Lifecycle {
    // Pairing.

    /// The addresses under which the tool looks for the resource in its state, in order.
    fn former_addresses(
        &self,
        resource: &Resource,
        parents: Option<Parents<'_>>,
        old: &[Earlier<'_>],
        program: &Program,
    ) -> Vec<Address>;

    /// Whether something that is not known may connect the resource to an earlier one.
    fn may_have_other_addresses(&self, resource: &Resource, program: &Program) -> bool;

    /// Whether the program says that what was at this address is now elsewhere.
    fn is_moved_away(&self, address: &Address, program: &Program) -> bool;

    /// Whether the program says that what is at this address was elsewhere.
    fn is_moved_here(&self, address: &Address, program: &Program) -> bool;

    /// Whether the program moves or releases a part of what was at this address.
    fn is_taken_apart(&self, address: &Address, program: &Program) -> bool;

    /// Whether the provider rewrites the attributes of a resource that moves between these addresses.
    fn converts(&self, from: &Address, to: &Address) -> bool;

    /// The action for a resource that the tool puts in a state by itself.
    fn implicit_action(&self, address: &Address) -> Option<Action>;

    // Paths.

    /// The paths that the tool may reject as they are written.
    fn invalid_paths<'a>(&self, resource: &'a Resource, is_edited: Answer) -> Vec<Cause<'a>>;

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

    /// `sibling` is an instance of the same block that the program still has.
    fn deletion(
        &self,
        old: &Earlier<'_>,
        sibling: Option<&Resource>,
        program: &Program,
    ) -> Deletion;
}

/// Each tool has its own kind of address, in a state as in a program.
pub(super) fn of(address: &Address) -> &'static dyn Lifecycle {
    match address {
        Address::Urn { .. } => &Pulumi,
        Address::Block { .. } => &Terraform,
    }
}
