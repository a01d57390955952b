//! `create-only-edit`: an edit that is planned as an update, which the cloud refuses.

use super::edits::{Update, describe, edit_finding};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, CliVersion, OptionName, Resource};
use crate::path::Step;
use crate::plan::{Consequence, Edit, Effect};
use crate::schema::facts;

pub(super) fn check(update: &Update<'_>, effect: &Effect, cli: &CliVersion) -> Option<Finding> {
    let risk = effect.risk?;
    let edit = &effect.edit;
    let resource = update.new;
    let cloud = facts::cloud(resource.token()).unwrap_or("the cloud");
    let outcome = match effect.consequence {
        Consequence::Refused | Consequence::MayBeRefused if effect.is_one_way => {
            let will = if risk.is_certain { "will" } else { "may" };
            format!(
                "{will} fail: {cloud} refuses this change of the input, and nothing plans a replacement"
            )
        }
        Consequence::Refused if risk.is_certain => {
            format!(
                "will fail: the input is create-only, {}, and {cloud} refuses it",
                planner(resource, cli)
            )
        }
        Consequence::Refused => {
            "will fail unless another edit replaces the resource: the input is create-only"
                .to_owned()
        }
        Consequence::MayBeRefused if edit.is_about_emptiness() => {
            format!(
                "may fail: the input is create-only, and {cloud} may count an empty value as a change"
            )
        }
        Consequence::MayBeRefused => format!(
            "may fail: {cloud} updates this input in place only for some values, and nothing plans a replacement"
        ),
        Consequence::RefusedOrReplaced { from } => {
            let later = if resource.options.protect == Answer::Yes {
                "`protect` fails the replacement"
            } else {
                "it is deleted and made again"
            };
            format!(
                "needs a replacement: before Pulumi CLI 3.{from}.0 the update fails, and from 3.{from}.0 {later}"
            )
        }
        Consequence::Replaces(_) | Consequence::MayReplace => return None,
    };
    let severity = if risk.is_certain {
        Severity::Error
    } else {
        Severity::Warning
    };
    let message = format!("{} of {} {outcome}", describe(edit), resource.address);
    Some(
        edit_finding(Rule::CreateOnlyEdit, severity, update, edit, message)
            .help(help(resource, edit)),
    )
}

/// Why the edit is planned as an update.
fn planner(resource: &Resource, cli: &CliVersion) -> String {
    let language = resource.language;
    match language.adds_sdk_replacements_from {
        Some(from) if cli.is_within(..from) == Answer::Yes => {
            format!(
                "{} plans an update for a {} program",
                cli.describe(),
                language.name
            )
        }
        _ => "nothing plans a replacement".to_owned(),
    }
}

fn help(resource: &Resource, edit: &Edit) -> String {
    let names = edit
        .path
        .0
        .iter()
        .take_while(|step| !matches!(step, Step::Index(_)));
    let listed = edit.path.prefix(names.count());
    if !resource.tool().conventions().has_replace_on_changes {
        return "undo the edit, or make a new resource and move the contents over".to_owned();
    }
    let data = if facts::holds_data(resource.token()) {
        " and the data in it"
    } else {
        ""
    };
    format!(
        "undo the edit, or add `{listed}` to `{}`, which deletes {}{data} before it makes a new one",
        resource.language.option(OptionName::ReplaceOnChanges),
        resource.address
    )
}
