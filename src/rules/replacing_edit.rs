use super::edits::{describe, edit_finding};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, Kind, OptionName};
use crate::plan::{Cause, Consequence, Edit, Update};
use crate::schema::facts;

pub(super) fn check(update: &Update<'_>, edit: &Edit, consequence: Consequence) -> Option<Finding> {
    let (what, resource, options) = (describe(edit), &update.new.address, &update.new.options);
    let (is_sure, replaces) = match consequence {
        Consequence::Replaces(_) => (true, format!("{what} replaces {resource}")),
        Consequence::MayReplace if matches!(edit.old.kind, Kind::Absent) => (
            false,
            format!("{what} may replace {resource}, unless it already has this value"),
        ),
        Consequence::MayReplace
            if matches!(edit.new.kind, Kind::Absent) && edit.is_of_property() =>
        {
            (
                false,
                format!("{what} may replace {resource}, unless it had the default value"),
            )
        }
        Consequence::MayReplace => (
            false,
            format!("{what} may replace {resource}, depending on the value"),
        ),
        _ => return None,
    };
    let language = update.new.language;
    // Terraform keeps no such flag in its state.
    if options.protect == Answer::Yes
        && (update.old.protect == Answer::Yes || language.is_terraform())
    {
        let (flag, step) = if language.is_terraform() {
            ("prevent_destroy", "plan")
        } else {
            ("protect", "update")
        };
        let (severity, will) = if is_sure {
            (Severity::Error, "will")
        } else {
            (Severity::Warning, "would then")
        };
        let finding = edit_finding(
            Rule::ReplacingEdit,
            severity,
            update,
            edit,
            format!("{replaces}; `{flag}` forbids that, so the {step} {will} fail"),
        );
        let finding = finding.help(format!(
            "undo the edit, or turn `{flag}` off, which lets {} delete {resource}",
            language.tool().name()
        ));
        return Some(options.protect_span.iter().fold(finding, |finding, span| {
            finding.related(span, "protected here")
        }));
    }
    if update
        .diff
        .effects
        .iter()
        .any(|(_, other)| *other == Consequence::Replaces(Cause::Program))
    {
        return None;
    }
    let harm = harm(update).filter(|_| !facts::is_replaced_routinely(update.new.token()));
    let (severity, outcome) = harm
        .map_or((Severity::Info, "a new one is made in its place"), |harm| {
            (Severity::Warning, harm)
        });
    let accept = if language.is_terraform() {
        "say so with `# pulint: ignore[replacing-edit]`".to_owned()
    } else {
        format!(
            "add `{}` to `{}`",
            edit.path.prefix(1),
            language.option(OptionName::ReplaceOnChanges)
        )
    };
    let help =
        format!("undo the edit, or, if {resource} is meant to be deleted and made again, {accept}");
    Some(
        edit_finding(
            Rule::ReplacingEdit,
            severity,
            update,
            edit,
            format!("{replaces}: {outcome}"),
        )
        .help(help),
    )
}

fn harm(update: &Update<'_>) -> Option<&'static str> {
    let (token, options) = (update.new.token(), &update.new.options);
    let is_retained = options.retain_on_delete == Answer::Yes;
    let is_deleted_first =
        facts::deletes_first(token) || options.delete_before_replace == Answer::Yes;
    match (facts::holds_data(token), is_retained) {
        (true, true) => Some("the old one is left behind, and the new one starts without its data"),
        (true, false) => Some("the old one is deleted with its data, and the new one starts empty"),
        (false, false) if is_deleted_first => Some("it is deleted before the new one is made"),
        (false, true) if keeps_fixed_name(update) => {
            Some("the old one is retained, so its fixed name will collide")
        }
        (false, false) if keeps_fixed_name(update) && update.new.language.is_terraform() => {
            Some("the new one is made first, so its fixed name may collide")
        }
        (false, false) if keeps_fixed_name(update) => {
            Some("its name is fixed, so it is deleted first or the name will collide")
        }
        _ => None,
    }
}

fn keeps_fixed_name(update: &Update<'_>) -> bool {
    let token = update.new.token();
    let Some(name) = facts::name_input(token) else {
        return false;
    };
    let namespace = facts::namespace_input(token);
    let mut edited = update.diff.effects.iter().map(|(edit, _)| &edit.path);
    update.new.inputs.has(&name.0) == Answer::Yes
        && !edited.any(|path| *path == name || Some(path) == namespace.as_ref())
}
