//! Lists the resources of stacks that have nothing to be compared with.

use rayon::prelude::*;

use super::Edits;
use super::pairs::Side;
use crate::engine::Run;
use crate::engine::layout::{Layout, Stacks};
use crate::engine::project::Project;
use crate::engine::units::Unit;
use crate::eval::Purpose;
use crate::model::{Program, Reason, Unchecked};
use crate::plan::Before;

impl Run<'_> {
    pub(super) fn present_side(&self, layout: &Layout<'_>, unit: Unit) -> Side<'_> {
        if unit.is_module() {
            Side::of_root(layout, &unit, self.loader)
        } else {
            let project = Project::read(unit, self.loader);
            Side {
                start: self.start_of(&project),
                project,
                loader: self.loader,
                stacks: Stacks::new(),
            }
        }
    }

    pub(super) fn without_base(&self, layout: &Layout<'_>, unit: Unit, reason: &Reason) -> Edits {
        let side = self.present_side(layout, unit);
        let project = &side.project;
        let file = project.unit.project_file(&*self.loader.files);
        let Some(file) = file.as_ref().or(side.start.files.first()) else {
            return Edits::default();
        };
        let list = |stack: Option<String>| {
            let (nothing, program) = (
                Program::default(),
                side.evaluate(Purpose::Comparing, self, stack.as_deref()),
            );
            let mut edits = self.compare(
                project,
                stack.as_deref(),
                &Before::revision(&nothing),
                &program,
            );
            for planned in &mut edits.stacks {
                let whole = Unchecked::of_file(file, reason.clone());
                planned.doubt_all(whole.span, whole.reason);
            }
            edits
        };
        self.wanted_stacks(&side, side.stack_names())
            .into_par_iter()
            .map(list)
            .reduce(Edits::default, Edits::merge)
    }
}
