//! Keeps what a project deploys out of the plan of the library, or the test, that declares it too.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::model::{Address, Program};
use crate::source::Span;

/// The declarations that projects reach.
#[derive(Default)]
pub(super) struct Deployed {
    old: FxHashSet<Span>,
    new: FxHashSet<Span>,
}

impl Deployed {
    pub fn add(&mut self, old: &Program, new: &Program) {
        for (spans, program) in [(&mut self.old, old), (&mut self.new, new)] {
            let real = program
                .resources
                .iter()
                .filter(|resource| !resource.is_speculative);
            spans.extend(real.map(|resource| resource.span.clone()));
        }
    }

    pub fn extend(&mut self, other: Self) {
        self.old.extend(other.old);
        self.new.extend(other.new);
    }

    /// A resource that is set aside in one version is in the other too, so that it seems neither new nor gone.
    pub fn set_aside_in(&self, old: &mut Arc<Program>, new: &mut Program) {
        let mut addresses: FxHashSet<Address> = FxHashSet::default();
        for (spans, program) in [(&self.old, &**old), (&self.new, &*new)] {
            let deployed = program
                .resources
                .iter()
                .filter(|resource| spans.contains(&resource.span));
            addresses.extend(deployed.map(|resource| resource.address.clone()));
        }
        if addresses.is_empty() {
            return;
        }
        for program in [Arc::make_mut(old), new] {
            for resource in &mut program.resources {
                resource.is_double |= addresses.contains(&resource.address);
            }
        }
    }
}
