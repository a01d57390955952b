//! Applies suppression comments, the configuration and baselines to what the rules found.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Error, Index, Options, Outcome, Targets};
use crate::ir::Loader;
use crate::model::finding::{Finding, Rule, Severity, Suppressed, SuppressedBy};
use crate::model::{Reason, Unchecked};
use crate::policy::{Baseline, Settings, Suppression, suppressions_in};
use crate::source::{Files, Span, paths};
use crate::{fix, rules};

/// The comments of each file, with whether each has matched.
type Comments = BTreeMap<PathBuf, Vec<(Suppression, bool)>>;

pub(super) fn review(
    outcome: &mut Outcome,
    options: &Options,
    targets: &Targets,
    index: &Index,
    loader: &Loader,
) -> Result<(), Error> {
    let read = |file: &Path| {
        let found = suppressions_in(&loader.source(file).ok()?);
        Some((
            file.to_owned(),
            found.into_iter().map(|comment| (comment, false)).collect(),
        ))
    };
    let mut comments: Comments = index
        .files_with_comments()
        .into_par_iter()
        .filter_map(read)
        .collect();
    let found = std::mem::take(&mut outcome.findings);
    let unreadable: Vec<Finding> = found
        .iter()
        .filter(|finding| finding.rule == Rule::UnreadableFile)
        .cloned()
        .collect();
    let mut judged: Vec<_> = found
        .into_iter()
        .map(|finding| (comment_on(&finding, &mut comments), finding))
        .collect();
    let doubts = outcome
        .unchecked
        .iter()
        .map(|entry| &entry.span)
        .chain(unreadable.iter().map(|finding| &finding.span));
    for finding in unused(
        &comments,
        targets,
        &doubts.collect::<Vec<_>>(),
        &outcome.checked,
    ) {
        judged.push((comment_on(&finding, &mut comments), finding));
    }
    judged.sort_by(|(_, a), (_, b)| a.span.cmp(&b.span));

    let mut baselines = Baselines::read(options, &targets.settings, &*loader.files)?;
    for (comment, mut finding) in judged {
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
    fix::resolve(&mut outcome.findings);
    Ok(())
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

/// The reason of a comment that suppresses the finding. An edit may also be suppressed where it is made.
fn comment_on(finding: &Finding, comments: &mut Comments) -> Option<String> {
    let mut places = Vec::new();
    if finding.rule.is_about_edits() {
        let current = finding.related.iter().filter(|label| !label.is_in_base);
        places.extend(current.map(|label| &label.span));
    }
    places.push(&finding.span);
    let mut reason = None;
    for span in places {
        let Some(in_file) = comments.get_mut(span.path()) else {
            continue;
        };
        for (comment, is_used) in in_file {
            if !comment.covers(span) {
                continue;
            }
            if comment.rule == Ok(finding.rule) {
                reason = Some(comment.reason.clone());
            }
            // `list-resized` stands in for `wildcard-on-list` for as long as the edit lasts, and
            // `set-element-path` on a set.
            let is_replaced = matches!(finding.rule, Rule::ListResized | Rule::SetElementPath)
                && comment.rule == Ok(Rule::WildcardOnList);
            *is_used |= is_replaced || comment.rule == Ok(finding.rule);
        }
    }
    reason
}

fn unused(
    comments: &Comments,
    targets: &Targets,
    doubts: &[&Span],
    checked: &[Span],
) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (file, comments) in comments {
        if !targets.contains(file) {
            continue;
        }
        for (comment, is_used) in comments {
            if !is_used && is_surely_idle(comment, doubts, checked) {
                findings.push(rules::check_suppression(
                    &comment.span,
                    &comment.rule,
                    comment.removal,
                ));
            }
        }
    }
    findings
}

/// A comment that matched nothing may be there for something that was not checked, or for an edit.
fn is_surely_idle(comment: &Suppression, doubts: &[&Span], checked: &[Span]) -> bool {
    let Ok(rule) = comment.rule else { return true };
    if rule.is_about_edits() || rule == Rule::UnusedSuppression {
        return false;
    }
    if !doubts
        .iter()
        .any(|doubt| doubt.is_in_file_of(&comment.span))
    {
        return true;
    }
    !doubts.iter().any(|doubt| comment.covers(doubt))
        && checked.iter().any(|path| comment.covers(path))
}

struct Baselines<'a> {
    /// From a flag. It replaces those of the configuration.
    given: Option<&'a PathBuf>,
    settings: &'a Settings,
    by_path: BTreeMap<&'a PathBuf, Baseline>,
}

impl<'a> Baselines<'a> {
    fn read(
        options: &'a Options,
        settings: &'a Settings,
        files: &dyn Files,
    ) -> Result<Self, Error> {
        let given = options.baseline.as_ref();
        let used = match given {
            _ if options.no_baseline => Vec::new(),
            Some(path) => vec![path],
            None => settings
                .all()
                .filter_map(|(_, config)| config.baseline.as_ref())
                .collect(),
        };
        let mut by_path = BTreeMap::new();
        for path in used {
            let baseline = Baseline::read(files, path).map_err(|cause| Error::Baseline {
                name: paths::relative(path, &options.folder),
                cause,
            })?;
            by_path.insert(path, baseline);
        }
        Ok(Self {
            given,
            settings,
            by_path,
        })
    }

    fn take(&mut self, finding: &Finding) -> bool {
        let configured = || {
            self.settings
                .governing(finding.span.path())?
                .baseline
                .as_ref()
        };
        let Some(path) = self.given.or_else(configured) else {
            return false;
        };
        self.by_path
            .get_mut(path)
            .is_some_and(|baseline| baseline.take(finding))
    }
}
