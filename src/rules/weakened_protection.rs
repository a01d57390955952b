//! `weakened-protection`: an edit turns off what keeps a resource from being deleted.

use super::edits::Update;
use crate::model::finding::{Finding, Rule, Severity};
use crate::plan::{Guard, Weakening};
use crate::schema::facts;

pub(super) fn check(update: &Update<'_>, weakening: &Weakening) -> Finding {
    let resource = update.new;
    let guard = match &weakening.guard {
        Guard::Protect => resource.tool().words().protection,
        Guard::Retain => "retainOnDelete",
        Guard::Input(input) => input,
    };
    let (severity, loss) = if facts::holds_data(resource.token()) {
        (Severity::Warning, ", and lose its data")
    } else {
        (Severity::Info, "")
    };
    let message = format!(
        "`{guard}` is turned off for {}: a deployment can now delete it{loss}",
        resource.address
    );
    let finding = Finding::new(Rule::WeakenedProtection, severity, &resource.span, message)
        .label("no longer protected")
        .help(format!(
            "turn `{guard}` on again, unless the resource is about to be deleted or replaced"
        ))
        .about(resource);
    match &weakening.span {
        Some(span) => finding.related(span, "turned off here"),
        None => finding,
    }
}
