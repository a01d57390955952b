//! Applies suppression comments, the configuration and baselines to what the rules found.

mod baselines;
mod comments;

use self::baselines::Baselines;
use self::comments::Comments;
use super::{Error, Index, Options, Outcome, Targets};
use crate::fix;
use crate::ir::Loader;
use crate::ir::project::stack_name;
use crate::lang::roots;
use crate::model::finding::{Finding, Rule, Severity, Suppressed, SuppressedBy};
use crate::model::{Reason, Unchecked};
use crate::policy::Settings;
use crate::source::{Range, Span};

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
            finding.secrets.extend(unread_value(&finding.span));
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
    list_hidden(unreadable, outcome);
    Unchecked::sort(&mut outcome.unchecked);
    outcome.findings = crate::rules::fold_replacements(std::mem::take(&mut outcome.findings));
    fix::resolve(&mut outcome.findings);
    Ok(())
}

/// In a file of settings that does not parse, nothing tells which values are secret.
fn unread_value(at: &Span) -> Option<Span> {
    let path = at.path();
    if !roots::is_variable_file(path) && !roots::is_wrapper(path) && stack_name(path).is_none() {
        return None;
    }
    let line = at.file.line_range(at.line());
    let text = at.file.slice(line);
    let after_key = text
        .find('=')
        .or_else(|| text.find(": "))
        .or_else(|| text.find(':'));
    let start = after_key.map_or(0, |separator| separator + 1);
    let start = text.len() - text[start..].trim_start().len();
    Some(
        at.file
            .span(Range::new(line.start as usize + start, line.end as usize)),
    )
}

/// A file that was not read must not look clean just because its finding is hidden.
fn list_hidden(unreadable: Vec<Finding>, outcome: &mut Outcome) {
    for unread in unreadable {
        let first = outcome
            .findings
            .partition_point(|finding| finding.span < unread.span);
        let mut there = outcome.findings[first..]
            .iter()
            .take_while(|finding| finding.span == unread.span);
        if !there.any(|finding| finding.rule == unread.rule) {
            let reason = Reason::HiddenFinding(unread.message);
            outcome.unchecked.push(Unchecked::new(unread.span, reason));
        }
    }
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
