//! What becomes of the files that could not be read: programs, templates and configurations.

use std::sync::{Arc, LazyLock};

use regex::bytes::{Captures, Regex};

use crate::engine::{Index, Outcome, Targets};
use crate::ir::project::stack_name;
use crate::lang::{self, roots};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Reason, Unchecked};
use crate::source::{Range, SourceFile, Span};
use crate::syntax::layout::first_syntax_error;

const TEMPLATE_FOLDERS: [&str; 6] = [
    "template",
    "templates",
    "_templates",
    "skeleton",
    "scaffold",
    "boilerplate",
];

/// Those of Jinja, Handlebars, Go templates and EJS, and `<your name>` in place of a setting's value.
static PLACEHOLDER: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?m-u)(\{\{[-~#/]? *[.$\w][^{}\n]*\}\}|<%[-=] [^\n]*?%>)|\{%-? *\w[^\n]*?%\}|<%_? [^\n]*?%>|[=:] (<\w[^<>\n]*>)\r?$").ok()
});

/// Whether a file parses once its placeholders are filled in, or has some and lies among templates.
pub(super) fn is_template(at: &Span) -> bool {
    let Some(placeholder) = &*PLACEHOLDER else {
        return false;
    };
    let (path, text) = (at.path(), at.file.text.as_bytes());
    if !placeholder.is_match(text) {
        return false;
    }
    let is_among_templates = path
        .iter()
        .any(|name| TEMPLATE_FOLDERS.iter().any(|folder| name == *folder));
    if is_among_templates || placeholder.is_match(path.to_string_lossy().as_bytes()) {
        return true;
    }
    let filled = placeholder.replace_all(text, |found: &Captures<'_>| {
        match (found.get(1), found.get(2)) {
            (Some(_), _) => b"x".to_vec(),
            (_, Some(_)) => [&found[0][..2], b"1"].concat(),
            _ => Vec::new(),
        }
    });
    let parses =
        |file: &Arc<SourceFile>| first_syntax_error(file, lang::grammar_of(path)).is_none();
    !parses(&at.file) && parses(&SourceFile::decode(path, &filled))
}

/// In a file of settings that does not parse, or near a word of secrets, nothing tells which values are secret.
pub(super) fn unread_value(at: &Span) -> Option<Span> {
    const LINES_AROUND: usize = 3;
    let path = at.path();
    let mut near = at.line().saturating_sub(LINES_AROUND).max(1)
        ..=at.file.line_count().min(at.line() + LINES_AROUND);
    let speaks_of_secrets = near.any(|line| {
        let text = at.file.slice(at.file.line_range(line));
        text.contains("secret:") || text.contains("sensitive")
    });
    if !speaks_of_secrets
        && !roots::is_variable_file(path)
        && !roots::is_wrapper(path)
        && stack_name(path).is_none()
    {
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
            let mut finding = Finding::new(
                Rule::UnreadableFile,
                Severity::Error,
                &problem.span,
                message,
            );
            finding.blocks = true;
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
