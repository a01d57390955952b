//! The resources that the cloud deletes with the one that holds them, though no step says so.

use super::names::fixed_name;
use super::{Action, StackPlan, Step};
use crate::model::{Address, Kind, Resource};
use crate::schema::facts;

impl<'a> StackPlan<'a> {
    /// Those whose own steps would have them stay.
    pub fn lost_with(&self, step: &Step<'_>) -> Vec<&'a Address> {
        let is_deleted = matches!(step.action, Action::Replace(_))
            && step
                .replacement
                .is_some_and(|replacement| !replacement.is_retained);
        let Some(container) = step
            .new
            .filter(|new| is_deleted && facts::is_container(new.token()))
        else {
            return Vec::new();
        };
        let mut lost = Vec::new();
        for other in &self.steps {
            let stays = matches!(
                other.action,
                Action::Same | Action::Update | Action::Move { .. }
            );
            if stays
                && other
                    .new
                    .is_some_and(|resource| lies_in(resource, container))
            {
                lost.push(other.address);
            }
        }
        lost
    }
}

fn lies_in(resource: &Resource, container: &Resource) -> bool {
    facts::containers(resource.token()).iter().any(|listed| {
        let named = resource.inputs.field_or_absent(&listed.input);
        let is_it = match &named.kind {
            Kind::Reference(reference) => reference.target == container.symbol(),
            _ => fixed_name(container).is_some_and(|name| name.is_same_as(&named)),
        };
        listed.token == container.token() && is_it
    })
}
