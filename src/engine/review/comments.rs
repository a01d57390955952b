//! Matches suppression comments to findings, and finds those that match nothing.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::engine::{Index, Targets};
use crate::ir::Loader;
use crate::model::finding::{Finding, Rule};
use crate::policy::{Suppression, suppressions_in};
use crate::rules;
use crate::source::Span;

pub(super) struct Comments(BTreeMap<PathBuf, Vec<Comment>>);

struct Comment {
    suppression: Suppression,
    is_used: bool,
}

impl Comments {
    pub fn read(index: &Index, loader: &Loader) -> Self {
        let read = |file: &Path| {
            let mut comments = Vec::new();
            for suppression in suppressions_in(&loader.source(file).ok()?) {
                comments.push(Comment {
                    suppression,
                    is_used: false,
                });
            }
            Some((file.to_owned(), comments))
        };
        Self(
            index
                .files_with_comments()
                .into_par_iter()
                .filter_map(read)
                .collect(),
        )
    }

    /// The reason of a comment that suppresses the finding. An edit may also be suppressed where it is made.
    pub fn reason_for(&mut self, finding: &Finding) -> Option<String> {
        let mut places = Vec::new();
        if finding.rule.is_about_edits() {
            let current = finding.related.iter().filter(|label| !label.is_in_base);
            places.extend(current.map(|label| &label.span));
        }
        let mut reason = None;
        if finding.is_in_base {
            // What is gone can only have had a comment in the version that still had it.
            for comment in suppressions_in(&finding.span.file) {
                if comment.covers(&finding.span) && comment.rule == Ok(finding.rule) {
                    reason = Some(comment.reason);
                }
            }
        } else {
            places.push(&finding.span);
        }
        for span in places {
            let Some(in_file) = self.0.get_mut(span.path()) else {
                continue;
            };
            for Comment {
                suppression,
                is_used,
            } in in_file
            {
                if !suppression.covers(span) {
                    continue;
                }
                if suppression.rule == Ok(finding.rule) {
                    reason = Some(suppression.reason.clone());
                    *is_used = true;
                }
                // `list-resized` stands in for `wildcard-on-list` for as long as the edit lasts, and
                // `set-element-path` on a set.
                if matches!(finding.rule, Rule::ListResized | Rule::SetElementPath)
                    && suppression.rule == Ok(Rule::WildcardOnList)
                {
                    *is_used = true;
                }
            }
        }
        reason
    }

    pub fn unused(&self, targets: &Targets, doubts: &[&Span], checked: &[Span]) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (file, comments) in &self.0 {
            if !targets.contains(file) {
                continue;
            }
            for Comment {
                suppression,
                is_used,
            } in comments
            {
                if !is_used && is_surely_idle(suppression, doubts, checked) {
                    findings.push(rules::check_suppression(
                        &suppression.span,
                        &suppression.rule,
                        suppression.removal,
                    ));
                }
            }
        }
        findings
    }
}

/// A comment that matched nothing may be there for something that was not checked, or for an edit.
fn is_surely_idle(comment: &Suppression, doubts: &[&Span], checked: &[Span]) -> bool {
    let Ok(rule) = comment.rule else { return true };
    // A plan's rules may also have nothing to say because a value is not known.
    if rule.is_about_edits() || rule == Rule::UnstableInput || rule == Rule::UnusedSuppression {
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
