//! `replacing-edit`: an edit that replaces a resource, or would if it were not protected.

use super::edits::{Update, Verb, describe, edit_finding};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{OptionName, Resource};
use crate::plan::{Consequence, Edit, Effect, Order, Replacement, Risk};
use crate::schema::facts;

pub(super) fn check(update: &Update<'_>, effect: &Effect) -> Option<Finding> {
    let edit = &effect.edit;
    let replacement = update.step.replacement?;
    let what = describe(edit);
    let resource = &update.new.address;
    let replaces = match effect.consequence {
        Consequence::Replaces(_) => format!("{what} replaces {resource}"),
        Consequence::MayReplace => format!("{what} may replace {resource}, {}", condition(edit)),
        _ => return None,
    };
    if let Some(risk) = effect.risk {
        return Some(forbidden(update, edit, risk, &replaces));
    }
    if replacement.is_requested {
        return None;
    }
    let (severity, outcome) = match harm(update.new.token(), replacement) {
        Some(harm) => (Severity::Warning, harm),
        None => (Severity::Info, "a new one is made in its place"),
    };
    let help = format!(
        "undo the edit, or, if {resource} is meant to be deleted and made again, {}",
        how_to_accept(update.new, edit)
    );
    let message = format!("{replaces}: {outcome}");
    Some(edit_finding(Rule::ReplacingEdit, severity, update, edit, message).help(help))
}

/// What a replacement that is not certain turns on.
fn condition(edit: &Edit) -> &'static str {
    match Verb::of(edit) {
        Verb::Adding => "unless it already has this value",
        Verb::Removing if edit.is_of_property() => "unless it had the default value",
        _ => "depending on the value",
    }
}

fn forbidden(update: &Update<'_>, edit: &Edit, risk: Risk, replaces: &str) -> Finding {
    let words = update.new.tool().words();
    let flag = words.protection;
    let (severity, will) = if risk.is_certain {
        (Severity::Error, "will")
    } else {
        (Severity::Warning, "would then")
    };
    let message = format!(
        "{replaces}; `{flag}` forbids that, so the {} {will} fail",
        words.stage
    );
    let help = format!(
        "undo the edit, or turn `{flag}` off, which lets {} delete {}",
        words.name, update.new.address
    );
    let finding = edit_finding(Rule::ReplacingEdit, severity, update, edit, message).help(help);
    match &update.new.options.protect_span {
        Some(span) => finding.related(span, "protected here"),
        None => finding,
    }
}

fn harm(token: &str, replacement: Replacement) -> Option<&'static str> {
    if facts::is_replaced_routinely(token) {
        return None;
    }
    if facts::holds_data(token) {
        return Some(if replacement.is_retained {
            "the old one is left behind, and the new one starts without its data"
        } else {
            "the old one is deleted with its data, and the new one starts empty"
        });
    }
    if replacement.is_retained {
        if replacement.keeps_fixed_name {
            return Some("the old one is retained, so its fixed name will collide");
        }
        return None;
    }
    match replacement.order {
        Order::DeleteFirst => Some("it is deleted before the new one is made"),
        _ if !replacement.keeps_fixed_name => None,
        Order::CreateFirst | Order::Unknown => {
            Some("the new one is made first, so its fixed name may collide")
        }
        Order::ByProvider => {
            Some("its name is fixed, so it is deleted first or the name will collide")
        }
    }
}

fn how_to_accept(resource: &Resource, edit: &Edit) -> String {
    if !resource.tool().conventions().has_replace_on_changes {
        return "say so with `# pulint: ignore[replacing-edit]`".to_owned();
    }
    let option = resource.language.option(OptionName::ReplaceOnChanges);
    format!("add `{}` to `{option}`", edit.path.prefix(1))
}
