//! A stack's plan, in a form that outlives the programs that it was made from.

use std::path::PathBuf;

use crate::engine::steps::Offer;
use crate::engine::units::Unit;
use crate::ir::Renaming;
use crate::model::finding::{Finding, Rule};
use crate::model::{Address, Reason, Symbol, Unchecked};
use crate::plan::{Action, Explanation, StackPlan, Step};
use crate::source::Span;

#[derive(Clone, Debug)]
pub struct PlannedStack {
    /// What findings know it by.
    pub key: Symbol,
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
    /// What can be approved, worst first.
    pub offers: Vec<Offer>,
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
    /// What the cloud deletes with it, though no step says so.
    pub lost: Vec<Address>,
    /// It is an earlier resource that had another address.
    pub(crate) is_moved: bool,
    /// The index of the other half of a rename.
    pub(crate) partner: Option<usize>,
    /// For the new half of a rename, unless an unrelated resource is as likely to be the other.
    pub(crate) renaming: Option<Box<Renaming>>,
    /// Those of the findings that say it does harm.
    pub(crate) digests: Vec<String>,
    pub(crate) standing: Standing,
}

/// What the team's policy and approvals make of a step.
#[derive(Clone, Debug, Default)]
pub struct Standing {
    /// Empty for a resource that stays the same and has no finding.
    pub id: String,
    /// The index of the offer that is shown for it.
    pub offer: Option<usize>,
    /// The reason for which it is approved.
    pub approval: Option<String>,
    /// The configuration lists its type.
    pub is_precious: bool,
    /// It fails the run.
    pub blocks: bool,
}

impl PlannedStack {
    pub(super) fn empty(unit: &Unit, project: Option<&str>, stack: Option<&str>) -> Self {
        Self {
            key: Symbol::of((unit, stack)),
            offers: Vec::new(),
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
            step.lost.clear();
            step.partner = None;
            step.renaming = None;
            step.digests.clear();
        }
        self.unchecked.clear();
        self.gaps.push(Unchecked::new(place, reason));
    }

    pub(super) fn note(&mut self, finding: &Finding) {
        if finding.rule == Rule::IgnoredEdit {
            return;
        }
        for step in &finding.steps {
            let digests = finding.edits.iter().map(|edit| edit.digest.clone());
            self.steps[step.index].digests.extend(digests);
        }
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
            lost: plan.lost_with(step).into_iter().cloned().collect(),
            is_moved: step.old.is_some_and(|old| *old.address != *step.address),
            partner: None,
            renaming: None,
            digests: Vec::new(),
            standing: Standing::default(),
        }
    }

    /// The action, as far as the resource exists.
    pub(crate) fn outcome(&self) -> &Action {
        self.if_it_exists.as_ref().unwrap_or(&self.action)
    }

    pub(crate) fn fails(&self) -> bool {
        matches!(self.outcome(), Action::Fail(_))
    }

    /// It does harm or may, and would not stop the deployment.
    pub(crate) fn can_be_approved(&self) -> bool {
        let is_harmful = matches!(
            self.action,
            Action::Replace(_) | Action::Delete | Action::Forget | Action::Unknown(_)
        );
        (is_harmful || !self.digests.is_empty()) && !self.fails()
    }

    /// It deletes or replaces a resource of a type that the team lists.
    pub(crate) fn loses_precious(&self) -> bool {
        self.standing.is_precious && matches!(self.action, Action::Replace(_) | Action::Delete)
    }
}
