//! Gives findings their levels, step by step, and decides which fail the run.

use std::collections::BTreeSet;
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::engine::steps::{names_of_stack, title_of};
use crate::engine::{Options, PlannedStack, PlannedStep};
use crate::model::Symbol;
use crate::model::finding::{Finding, Rule, Severity, StepRef, Wording};
use crate::plan::Action;
use crate::policy::{Config, FailOn, Settings, Subject};

const MAX_IDS_IN_HELP: usize = 12;

pub(super) struct Gate<'a> {
    pub options: &'a Options,
    pub settings: &'a Settings,
    pub stacks: Vec<PlannedStack>,
    positions: FxHashMap<Symbol, usize>,
    /// For each stack, the configuration of its folder and the names that it has there.
    pub policies: Vec<Option<(&'a Config, Vec<String>)>>,
}

pub(super) enum Ruling {
    Off,
    Approved {
        level: Severity,
        reason: String,
    },
    /// With the steps that fail the run, unless the finding is suppressed.
    Reported {
        level: Severity,
        blocking: Vec<StepRef>,
    },
}

pub(super) fn mark_precious(stack: &mut PlannedStack, settings: &Settings) {
    let Some(config) = settings.governing(&stack.unit.root) else {
        return;
    };
    for step in &mut stack.steps {
        let may_matter = step.action != Action::Same || step.can_be_approved();
        step.standing.is_precious = may_matter && config.is_precious(step.address.token());
    }
}

/// Whether the finding says that a precious resource is lost, may be, or is no longer guarded.
fn endangers_precious(finding: &Finding, step: &PlannedStep) -> bool {
    let is_loss = match finding.rule {
        Rule::ReplacingEdit | Rule::WeakenedProtection => true,
        Rule::DeletedResource | Rule::RenamedResource => {
            matches!(step.outcome(), Action::Delete | Action::Unknown(_))
        }
        _ => false,
    };
    is_loss && step.standing.is_precious
}

impl<'a> Gate<'a> {
    pub fn new(options: &'a Options, settings: &'a Settings, stacks: Vec<PlannedStack>) -> Self {
        let mut positions = FxHashMap::default();
        let mut policies = Vec::new();
        for (position, stack) in stacks.iter().enumerate() {
            positions.entry(stack.key).or_insert(position);
            let config = settings.governing(&stack.unit.root);
            policies.push(config.map(|config| (config, names_of_stack(stack, &config.folder))));
        }
        Self {
            options,
            settings,
            stacks,
            positions,
            policies,
        }
    }

    fn find(&self, step: StepRef) -> Option<(usize, &PlannedStep)> {
        let position = *self.positions.get(&step.stack)?;
        Some((position, self.stacks[position].steps.get(step.index)?))
    }

    pub fn fail_on(&self, path: &Path) -> FailOn {
        let configured = || self.settings.governing(path)?.fail_on;
        self.options.fail_on.or_else(configured).unwrap_or_default()
    }

    /// `None` when the finding is not to be reported. `--select` turns on a rule that the configuration turns off.
    fn level(&self, finding: &Finding, step: Option<(usize, &PlannedStep)>) -> Option<Severity> {
        let (rule, file) = (finding.rule, finding.span.path());
        let mut default = finding.severity;
        if step.is_some_and(|(_, step)| endangers_precious(finding, step)) {
            default = default.max(Severity::Warning);
        }
        let of_file = self.settings.governing(file);
        let mut level = of_file.map_or(Some(default), |config| config.level(rule, file, default));
        let token = finding.resource.as_ref().map(|resource| &*resource.token);
        let (config, stack) = match step.and_then(|(position, _)| self.policies[position].as_ref())
        {
            Some((config, names)) => (Some(*config), &names[..]),
            None => (of_file, &[][..]),
        };
        if let Some(config) = config {
            level = config.level_for(Some(rule), file, Subject { stack, token }, level);
        }
        level.or(self.options.select.contains(&rule).then_some(default))
    }

    /// A finding that stacks share has the gravest level of those in which it is not approved.
    pub fn rule_on(&self, finding: &Finding) -> Ruling {
        let file = finding.span.path();
        if !self.options.reports(finding.rule) || self.settings.excludes(file) {
            return Ruling::Off;
        }
        let lowest = self.fail_on(file).lowest_level();
        let (mut gravest, mut approved, mut blocking) = (None, None, Vec::new());
        if finding.steps.is_empty() {
            gravest = self.level(finding, None);
        }
        for &own in &finding.steps {
            let found = self.find(own);
            let Some(level) = self.level(finding, found) else {
                continue;
            };
            let approval = found.and_then(|(_, step)| step.standing.approval.as_ref());
            if let Some(reason) = approval.filter(|_| is_approvable(finding)) {
                approved = approved.max(Some((level, reason)));
                continue;
            }
            gravest = gravest.max(Some(level));
            if level >= lowest {
                blocking.push(own);
            }
        }
        match (gravest, approved) {
            (Some(level), _) => Ruling::Reported { level, blocking },
            (None, Some((level, reason))) => Ruling::Approved {
                level,
                reason: reason.clone(),
            },
            (None, None) => Ruling::Off,
        }
    }

    /// Gives a finding that is reported its level, and says in its help how to accept it.
    pub fn report(&mut self, finding: &mut Finding, level: Severity, blocking: &[StepRef]) {
        finding.blocks = level >= self.fail_on(finding.span.path()).lowest_level();
        let mut steps = finding.steps.iter().filter_map(|step| self.find(*step));
        if level > finding.severity && steps.any(|(_, step)| endangers_precious(finding, step)) {
            finding
                .help
                .insert_str(0, "its type is listed as precious: ");
        }
        if let Some(stacks) = self.gravest_stacks(finding, level) {
            let Finding { message, label, .. } = finding.clone();
            finding
                .version_1_words
                .get_or_insert(Wording { message, label });
            finding.message += &format!(" ({level} only in {stacks})");
        }
        if is_approvable(finding) {
            let steps = if finding.blocks {
                blocking
            } else {
                &finding.steps
            };
            if let Some(command) = self.command_for(steps) {
                finding.help += &format!("; if it is intended, run `{command}`");
            }
        }
        finding.severity = level;
        for step in blocking {
            let stack = self
                .positions
                .get(&step.stack)
                .map(|position| &mut self.stacks[*position]);
            if let Some(step) = stack.and_then(|stack| stack.steps.get_mut(step.index)) {
                step.standing.blocks = true;
            }
        }
    }

    /// `None` unless the policy or an approval sets apart some of the stacks that share a finding.
    fn gravest_stacks(&self, finding: &Finding, level: Severity) -> Option<String> {
        let (mut all, mut gravest) = (BTreeSet::new(), BTreeSet::new());
        for (position, step) in finding.steps.iter().filter_map(|step| self.find(*step)) {
            all.insert(position);
            if step.standing.approval.is_none()
                && self.level(finding, Some((position, step))) == Some(level)
            {
                gravest.insert(position);
            }
        }
        let title = |position: &usize| title_of(&self.stacks[*position], &self.options.folder);
        (!gravest.is_empty() && gravest != all)
            .then(|| gravest.iter().map(title).collect::<Vec<_>>().join(", "))
    }

    fn command_for(&self, steps: &[StepRef]) -> Option<String> {
        let mut ids = Vec::new();
        for &step in steps {
            let (position, step) = self.find(step)?;
            let id = self.stacks[position].offers[step.standing.offer?]
                .short
                .as_str();
            if step.standing.approval.is_none() && !ids.contains(&id) {
                ids.push(id);
            }
        }
        if ids.len() > MAX_IDS_IN_HELP {
            ids = vec!["ID..."];
        }
        (!ids.is_empty()).then(|| self.options.approval_command(&ids))
    }
}

/// An error says that the deployment fails.
fn is_approvable(finding: &Finding) -> bool {
    finding.severity != Severity::Error && finding.rule != Rule::IgnoredEdit
}
