//! What becomes of the files that could not be read: programs, templates and configurations.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::engine::{Index, Outcome, Targets};
use crate::ir::project::stack_name;
use crate::lang::roots;
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Reason, Unchecked};
use crate::source::{Range, Span};

const TEMPLATE_FOLDERS: [&str; 6] = [
    "template",
    "templates",
    "_templates",
    "skeleton",
    "scaffold",
    "boilerplate",
];

/// Whether a file fails to parse because it has the placeholders of Jinja, Handlebars, Go templates or EJS.
pub(super) fn is_template(at: &Span) -> bool {
    static PLACEHOLDER: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"(?-u)\{\{[-~#/]? *[.$\w][^{}:\n]*\}\}|\{%-? *\w[^\n]*%\}|<%[-=_]? [^\n]*%>")
            .ok()
    });
    let has_placeholder = |text: &str| {
        PLACEHOLDER
            .as_ref()
            .is_some_and(|any| any.is_match(text.as_bytes()))
    };
    let is_among_templates = at
        .path()
        .iter()
        .any(|name| TEMPLATE_FOLDERS.iter().any(|folder| name == *folder));
    has_placeholder(&at.path().to_string_lossy())
        || has_placeholder(at.file.slice(at.file.line_range(at.line())))
        || (is_among_templates && has_placeholder(&at.file.text))
}

/// In a file of settings that does not parse, nothing tells which values are secret.
pub(super) fn unread_value(at: &Span) -> Option<Span> {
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
pub(super) fn list_hidden(unreadable: Vec<Finding>, outcome: &mut Outcome) {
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

/// Without its configuration nothing tells which findings of a folder count, so one error stands for them all.
pub(super) fn report_configurations(outcome: &mut Outcome, targets: &Targets, index: &Index) {
    for problem in targets.settings.broken() {
        let governs = |file: &std::path::Path| targets.settings.broken_over(file) == Some(problem);
        let count = outcome.findings.len();
        outcome
            .findings
            .retain(|finding| !governs(finding.span.path()));
        if outcome.findings.len() < count
            || index
                .declaring_files()
                .any(|file| targets.contains(file) && governs(file))
        {
            let message = format!(
                "the files that this governs are not checked: {}",
                problem.cause
            );
            let finding = Finding::new(
                Rule::UnreadableFile,
                Severity::Error,
                &problem.span,
                message,
            );
            let place = outcome
                .findings
                .partition_point(|other| other.span < problem.span);
            outcome
                .findings
                .insert(place, finding.help("mend the configuration"));
        } else if targets.names(problem.span.path()) {
            let reason = Reason::BrokenConfiguration(problem.cause.clone());
            outcome
                .unchecked
                .push(Unchecked::new(problem.span.clone(), reason));
        }
    }
}
