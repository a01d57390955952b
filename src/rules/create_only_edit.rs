use super::edits::{describe, edit_finding};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, CliVersion, OptionName};
use crate::path::Step;
use crate::plan::{Consequence, Edit, Update};
use crate::schema::facts;

pub(super) fn check(
    update: &Update<'_>,
    edit: &Edit,
    consequence: Consequence,
    cli: &CliVersion,
) -> Option<Finding> {
    // A replacement is built from the new values, so it lets every edit through.
    if update.diff.is_replaced() {
        return None;
    }
    let (what, resource) = (describe(edit), &update.new.address);
    let is_old_yaml = update
        .new
        .language
        .adds_sdk_replacements_from
        .is_some_and(|first| cli.is_within(..first) == Answer::Yes);
    let planner = if is_old_yaml {
        format!("{} plans an update for a YAML program", cli.describe())
    } else {
        "nothing plans a replacement".to_owned()
    };
    let cloud = facts::cloud(update.new.token()).unwrap_or("the cloud");
    let (severity, message) = match consequence {
        Consequence::Refused if update.diff.may_be_replaced => (
            Severity::Warning,
            format!(
                "{what} of {resource} will fail unless another edit replaces the resource: the input is create-only"
            ),
        ),
        Consequence::Refused => (
            Severity::Error,
            format!(
                "{what} of {resource} will fail: the input is create-only, {planner}, and {cloud} refuses it"
            ),
        ),
        Consequence::MayBeRefused if edit.is_about_emptiness() => (
            Severity::Warning,
            format!(
                "{what} of {resource} may fail: the input is create-only, and {cloud} may count an empty value as a change"
            ),
        ),
        Consequence::MayBeRefused => (
            Severity::Warning,
            format!(
                "{what} of {resource} may fail: {cloud} updates this input in place only for some values, and nothing plans a replacement"
            ),
        ),
        Consequence::RefusedOrReplaced => {
            let later = if update.new.options.protect == Answer::Yes {
                "`protect` fails the replacement"
            } else {
                "it is deleted and made again"
            };
            (
                Severity::Warning,
                format!(
                    "{what} of {resource} needs a replacement: before Pulumi CLI 3.229.0 the update fails, and from 3.229.0 {later}"
                ),
            )
        }
        Consequence::Replaces(_) | Consequence::MayReplace => return None,
    };
    let listed = edit.path.prefix(
        edit.path
            .0
            .iter()
            .position(|step| matches!(step, Step::Index(_)))
            .unwrap_or(edit.path.0.len()),
    );
    let data = if facts::holds_data(update.new.token()) {
        " and the data in it"
    } else {
        ""
    };
    let help = format!(
        "undo the edit, or add `{listed}` to `{}`, which deletes {resource}{data} before it makes a new one",
        update.new.language.option(OptionName::ReplaceOnChanges)
    );
    Some(edit_finding(Rule::CreateOnlyEdit, severity, update, edit, message).help(help))
}
