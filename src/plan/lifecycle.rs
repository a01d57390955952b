//! The questions that each deployment tool answers in its own way.

use super::earlier::Earlier;
use super::pulumi::Pulumi;
use super::terraform::Terraform;
use crate::model::{Address, Program, Resource};

/// The address of a resource's parent in each version.
#[derive(Clone, Copy)]
pub(super) struct Parents<'a> {
    pub old: &'a Address,
    pub new: &'a Address,
}

pub(super) trait Lifecycle {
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
}

/// Each tool has its own kind of address, in a state as in a program.
pub(super) fn of(address: &Address) -> &'static dyn Lifecycle {
    match address {
        Address::Urn { .. } => &Pulumi,
        Address::Block { .. } => &Terraform,
    }
}
