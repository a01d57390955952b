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
    // A file that was not read must not look clean just because its finding is hidden.
    let is_hidden = |unread: &Finding| {
        let first = outcome
            .findings
            .partition_point(|finding| finding.span < unread.span);
        let mut there = outcome.findings[first..]
            .iter()
            .take_while(|finding| finding.span == unread.span);
        !there.any(|finding| finding.rule == unread.rule)
    };
    let hidden: Vec<Finding> = unreadable.into_iter().filter(is_hidden).collect();
    outcome
        .unchecked
        .extend(hidden.into_iter().map(|finding| Unchecked {
            span: finding.span,
            reason: Reason::HiddenFinding(finding.message),
        }));
    Unchecked::sort(&mut outcome.unchecked);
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

/// The reason of a comment that suppresses the finding. An edit may also be suppressed where it is made.
fn comment_on(finding: &Finding, comments: &mut Comments) -> Option<String> {
    let edited = finding
        .related
        .iter()
        .filter(|label| finding.rule.is_about_edits() && !label.is_in_base);
    let mut reason = None;
    for span in edited.map(|label| &label.span).chain([&finding.span]) {
        let over = comments
            .get_mut(span.path())
            .into_iter()
            .flatten()
            .filter(|(comment, _)| comment.covers(span));
        for (comment, is_used) in over {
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
    let is_idle = |comment: &Suppression| {
        let Ok(rule) = comment.rule else { return true };
        let mut in_file = doubts
            .iter()
            .filter(|doubt| doubt.is_in_file_of(&comment.span))
            .peekable();
        let is_certain = in_file.peek().is_none()
            || (!in_file.any(|doubt| comment.covers(doubt))
                && checked.iter().any(|path| comment.covers(path)));
        is_certain && !rule.is_about_edits() && rule != Rule::UnusedSuppression
    };
    let asked = comments
        .iter()
        .filter(|(file, _)| targets.contains(file))
        .flat_map(|(_, comments)| comments);
    asked
        .filter(|(comment, is_used)| !is_used && is_idle(comment))
        .map(|(comment, _)| rules::check_suppression(&comment.span, &comment.rule, comment.removal))
        .collect()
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
