//! Finds the resources that hold data and that nothing guards against deletion.

use rayon::prelude::*;

use super::PlannedStack;
use crate::engine::layout::Layout;
use crate::engine::units::Unit;
use crate::engine::{Run, Workspace};
use crate::eval::Purpose;
use crate::model::{Address, Answer};
use crate::plan::{is_deployed, is_guarded, may_lack_resources};
use crate::schema::facts;
use crate::source::Span;

pub struct Exposure {
    /// It has no steps.
    pub stack: PlannedStack,
    pub resources: Vec<Exposed>,
    /// No code that may declare others was passed over.
    pub is_complete: bool,
}

pub struct Exposed {
    pub address: Address,
    pub place: Span,
    /// False if a value that is not known may guard it.
    pub is_certain: bool,
}

impl Workspace {
    /// One for each stack. Must run inside [`crate::engine::on_workers`].
    pub fn exposures(&self) -> Vec<Exposure> {
        let run = Run::new(
            &self.session,
            &self.targets,
            &self.index,
            &self.loader,
            None,
        );
        let layout = Layout::new(&run, None);
        let units = run.named_units(&layout).into_par_iter();
        units
            .flat_map_iter(|unit| run.exposures(&layout, unit))
            .collect()
    }
}

impl Run<'_> {
    fn exposures(&self, layout: &Layout<'_>, unit: Unit) -> Vec<Exposure> {
        let side = self.present_side(layout, unit);
        let mut exposures = Vec::new();
        for stack in self.wanted_stacks(&side, side.stack_names()) {
            let program = side.evaluate(Purpose::Listing, self, stack.as_deref());
            let mut resources = Vec::new();
            for resource in &program.resources {
                let token = resource.token();
                let holds_data = facts::holds_data(token) && !facts::is_replaced_routinely(token);
                if !holds_data
                    || !is_deployed(resource)
                    || self.targets.settings.excludes(resource.span.path())
                {
                    continue;
                }
                let guard = is_guarded(resource);
                if guard != Answer::Yes {
                    resources.push(Exposed {
                        address: resource.address.clone(),
                        place: resource.span.clone(),
                        is_certain: guard == Answer::No && !resource.is_speculative,
                    });
                }
            }
            let has_unread_call = program
                .resources
                .iter()
                .any(|resource| resource.address.is_call());
            exposures.push(Exposure {
                stack: PlannedStack::empty(
                    &side.project.unit,
                    side.project.name(),
                    stack.as_deref(),
                ),
                resources,
                is_complete: !has_unread_call && !may_lack_resources(&program),
            });
        }
        exposures
    }
}
