//! A stack's plan, in a form that outlives the programs that it was made from.

use std::path::PathBuf;

use crate::engine::units::Unit;
use crate::model::{Address, Reason, Symbol, Unchecked};
use crate::plan::{Action, Explanation, StackPlan, Step};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct PlannedStack {
    pub unit: Unit,
    /// The name in the project file.
    pub project: Option<String>,
    pub stack: Option<String>,
    /// One for each resource, also for those that stay the same.
    pub steps: Vec<PlannedStep>,
    /// What may hide a changed resource. With none, the stack is complete.
    pub gaps: Vec<Unchecked>,
    /// The edits whose effect is not known.
    pub unchecked: Vec<Unchecked>,
    /// It uses a file that changed. Otherwise a check keeps quiet about what is not known of it.
    pub(super) is_touched: bool,
}

#[derive(Clone, Debug)]
pub struct PlannedStep {
    /// Where the resource is named, in the new version if it is in both.
    pub file: PathBuf,
    pub stack: Option<String>,
    pub address: Address,
    pub action: Action,
    /// The declaration. A resource that only a state has may have none.
    pub place: Option<Span>,
    pub is_in_base: bool,
    pub causes: Vec<Explanation>,
    /// The index of the step that brings this one about.
    pub follows: Option<usize>,
    /// It deletes data, and no other step fails first.
    pub loses_data: bool,
    /// The action, if the only doubt is whether the resource exists at all.
    pub if_it_exists: Option<Action>,
    /// It is an update at most.
    pub may_be_same: bool,
    /// Equal for the steps that one edit brings about.
    pub root_edit: Option<Symbol>,
    /// The resource at which the deployment fails before this step can delete data.
    pub stops_at: Option<Address>,
    /// For a resource that is gone although its declaration stays, the edit that most likely did it.
    pub unreached_since: Option<Span>,
}

impl PlannedStack {
    pub(super) fn empty(unit: &Unit, project: Option<&str>, stack: Option<&str>) -> Self {
        Self {
            unit: unit.clone(),
            project: project.map(str::to_owned),
            is_touched: true,
            stack: stack.map(str::to_owned),
            steps: Vec::new(),
            gaps: Vec::new(),
            unchecked: Vec::new(),
        }
    }

    /// For a stack of which one version cannot be known.
    pub(super) fn doubt_all(&mut self, place: Span, reason: Reason) {
        for step in &mut self.steps {
            step.action = Action::Unknown(reason.clone());
            step.causes.clear();
            step.follows = None;
            step.loses_data = false;
            step.if_it_exists = None;
            step.may_be_same = false;
            step.stops_at = None;
            step.unreached_since = None;
        }
        self.unchecked.clear();
        self.gaps.push(Unchecked::new(place, reason));
    }

    pub fn is_unchanged(&self) -> bool {
        self.gaps.is_empty()
            && self.unchecked.is_empty()
            && self.steps.iter().all(|step| step.action == Action::Same)
    }

    pub fn all_unchecked(&self) -> impl Iterator<Item = &Unchecked> {
        self.gaps.iter().chain(&self.unchecked)
    }
}

impl PlannedStep {
    pub(super) fn new<'a>(step: &Step<'a>, plan: &StackPlan<'a>, stack: Option<&str>) -> Self {
        let stops_at = step.loses_data().then(|| plan.stops_before(step)).flatten();
        let named = step
            .new
            .map(|new| &new.span)
            .or(step.old.map(|old| &old.name.span));
        let mut causes = match step.action {
            Action::Same => Vec::new(),
            _ => step.explanations(),
        };
        // A state may give tens of thousands of steps.
        causes.shrink_to_fit();
        Self {
            file: named.map(|span| span.path().to_owned()).unwrap_or_default(),
            stack: stack.map(str::to_owned),
            address: step.address.clone(),
            action: step.action.clone(),
            place: step.place().cloned(),
            is_in_base: step.new.is_none(),
            causes,
            follows: step.follows,
            loses_data: step.loses_data() && stops_at.is_none(),
            if_it_exists: step.if_it_exists.clone(),
            may_be_same: step.may_be_same && step.action == Action::Update,
            root_edit: (step.action != Action::Same).then(|| plan.root_edit(step)),
            stops_at: stops_at.cloned(),
            unreached_since: None,
        }
    }
}
