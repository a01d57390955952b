//! Applies suppression comments, the configuration, approvals and baselines to what the rules found.

mod approvals;
mod baselines;
mod comments;
mod doubts;
mod gate;
mod unreadable;

pub(super) use self::approvals::{approval_files, approvals_of};
use self::baselines::Baselines;
use self::comments::Comments;
use self::gate::{Gate, Ruling};
use super::{Error, Outcome, Targets, Workspace, steps};
use crate::fix;
use crate::model::Unchecked;
use crate::model::finding::{Finding, Rule, Suppressed, SuppressedBy};
use crate::source::Span;

struct Commented {
    finding: Finding,
    /// The reason of a comment that suppresses it.
    comment: Option<String>,
}

pub(super) fn review(
    outcome: &mut Outcome,
    workspace: &Workspace,
    targets: &Targets,
) -> Result<(), Error> {
    let Workspace {
        options,
        versions,
        index,
        loader,
        ..
    } = workspace;
    let mut stacks = std::mem::take(&mut outcome.stacks);
    for stack in &mut stacks {
        gate::mark_precious(stack, &targets.settings);
        steps::identify(stack);
    }
    steps::make_offers(&mut stacks);
    approvals::mark(&mut stacks, versions, &options.folder)?;
    let mut gate = Gate::new(options, &targets.settings, stacks);
    let mut comments = Comments::read(index, loader);
    let mut unreadable = Vec::new();
    let mut judged = Vec::new();
    for mut finding in std::mem::take(&mut outcome.findings) {
        if finding.rule == Rule::UnreadableFile {
            if unreadable::is_template(&finding.span) {
                outcome
                    .unchecked
                    .push(Unchecked::new(finding.span, crate::model::Reason::Template));
                continue;
            }
            finding
                .secrets
                .extend(unreadable::unread_value(&finding.span));
            unreadable.push(finding.clone());
        }
        let comment = comments.reason_for(&finding);
        judged.push(Commented { finding, comment });
    }
    let mut doubts: Vec<&Span> = outcome.unchecked.iter().map(|entry| &entry.span).collect();
    doubts.extend(unreadable.iter().map(|finding| &finding.span));
    for finding in comments.unused(targets, &doubts, &outcome.checked) {
        let comment = comments.reason_for(&finding);
        judged.push(Commented { finding, comment });
    }
    judged.sort_by(|a, b| a.finding.span.cmp(&b.finding.span));

    let mut baselines = Baselines::read(options, &targets.settings, &*loader.files)?;
    for Commented {
        mut finding,
        comment,
    } in judged
    {
        let (level, approval, blocking) = match gate.rule_on(&finding) {
            Ruling::Off => continue,
            Ruling::Approved { level, reason } => (level, Some(reason), Vec::new()),
            Ruling::Reported { level, blocking } => (level, None, blocking),
        };
        let config = targets.settings.governing(finding.span.path());
        let (by, reason) = if let Some(reason) = comment {
            (SuppressedBy::Comment, reason)
        } else if config.is_some_and(|config| config.is_deliberate(&finding)) {
            (SuppressedBy::Configuration, String::new())
        } else if let Some(reason) = approval {
            (SuppressedBy::Approval, reason)
        } else if baselines.take(&finding) {
            (SuppressedBy::Baseline, String::new())
        } else {
            gate.report(&mut finding, level, &blocking);
            outcome.findings.push(finding);
            continue;
        };
        finding.severity = level;
        finding.fix = None;
        outcome.suppressed.push(Suppressed {
            finding,
            by,
            reason,
        });
    }
    unreadable::list_hidden(unreadable, outcome);
    unreadable::report_configurations(outcome, targets, index);
    Unchecked::sort(&mut outcome.unchecked);
    gate.close(outcome);
    outcome.findings = crate::rules::fold_replacements(std::mem::take(&mut outcome.findings));
    fix::resolve(&mut outcome.findings);
    Ok(())
}
