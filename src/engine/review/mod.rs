//! Applies suppression comments, the configuration and baselines to what the rules found.

mod baselines;
mod comments;
mod unreadable;

use self::baselines::Baselines;
use self::comments::Comments;
use super::{Error, Index, Options, Outcome, Targets};
use crate::fix;
use crate::ir::Loader;

use crate::model::Unchecked;
use crate::model::finding::{Finding, Rule, Severity, Suppressed, SuppressedBy};
use crate::policy::Settings;
use crate::source::Span;

struct Commented {
    finding: Finding,
    /// The reason of a comment that suppresses it.
    comment: Option<String>,
}

pub(super) fn review(
    outcome: &mut Outcome,
    options: &Options,
    targets: &Targets,
    index: &Index,
    loader: &Loader,
) -> Result<(), Error> {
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
        let Some(level) = level_of(&finding, options, &targets.settings) else {
            continue;
        };
        let config = targets.settings.governing(finding.span.path());
        finding.severity = level;
        let (by, reason) = if let Some(reason) = comment {
            (SuppressedBy::Comment, reason)
        } else if config.is_some_and(|config| config.is_deliberate(&finding)) {
            (SuppressedBy::Configuration, String::new())
        } else if baselines.take(&finding) {
            (SuppressedBy::Baseline, String::new())
        } else {
            outcome.findings.push(finding);
            continue;
        };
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
    outcome.findings = crate::rules::fold_replacements(std::mem::take(&mut outcome.findings));
    fix::resolve(&mut outcome.findings);
    Ok(())
}

/// `None` when the finding is not to be reported. `--select` turns on a rule that the configuration turns off.
fn level_of(finding: &Finding, options: &Options, settings: &Settings) -> Option<Severity> {
    let file = finding.span.path();
    if !options.reports(finding.rule) || settings.excludes(file) {
        return None;
    }
    let Some(config) = settings.governing(file) else {
        return Some(finding.severity);
    };
    match config.level(finding.rule, file, finding.severity) {
        None if options.select.contains(&finding.rule) => Some(finding.severity),
        level => level,
    }
}
