//! `unused-suppression`: a comment that suppresses nothing.

use std::fmt::Display;

use crate::model::finding::{Change, Finding, Rule, Severity, TextEdit};
use crate::source::{Range, Span};

/// `rule` is what the comment names, or why it names nothing. Deleting `removal` takes it away.
pub fn check(span: &Span, rule: &Result<Rule, impl Display>, removal: Range) -> Finding {
    let finding =
        |message: String| Finding::new(Rule::UnusedSuppression, Severity::Warning, span, message);
    match rule {
        Ok(rule) => {
            let edit = TextEdit {
                range: removal,
                text: String::new(),
            };
            finding(format!(
                "this comment suppresses `{rule}`, which is not reported here"
            ))
            .label("matches nothing")
            .help("remove it, so that it cannot hide a later mistake")
            .fix("Remove the suppression", Change::Edit(edit), true)
        }
        Err(why) => finding(format!("this comment suppresses nothing: {why}"))
            .label("names no rule")
            .help("write `pulint: ignore[rule] reason`, with a name from `pulint explain`"),
    }
}
