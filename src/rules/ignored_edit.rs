//! `ignored-edit`: an edit that an ignored path keeps from being deployed.

use super::edits::{Update, describe, edit_finding};
use crate::model::finding::{Finding, Rule, Severity};
use crate::plan::Ignored;

pub(super) fn check(update: &Update<'_>, Ignored { edit, entry }: &Ignored<'_>) -> Finding {
    let message = format!(
        "{} of {} will not be deployed, because `{}` is ignored",
        describe(edit),
        update.new.address,
        entry.text
    );
    edit_finding(Rule::IgnoredEdit, Severity::Info, update, edit, message)
        .related(&entry.span, "ignored here")
        .help(format!(
            "to deploy it, take `{}` out of `{}` for one update",
            entry.text,
            update.new.language.option(entry.option)
        ))
}
