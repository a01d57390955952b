//! `list-resized`: a list changes length or order under an ignored path, or the path cannot be applied at all.

use super::edits::{Update, at_property};
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, CliVersion, PathEntry, Resource};
use crate::plan::{Resize, Shift};

const SHIFTS_SHOWN: usize = 3;

pub(super) fn check(update: &Update<'_>, resize: &Resize<'_>, cli: &CliVersion) -> Option<Finding> {
    let outcome = outcome(resize, cli)?;
    let severity = if resize.fails == Answer::Yes {
        Severity::Error
    } else {
        Severity::Warning
    };
    let change = if resize.is_of_length() {
        format!(
            "goes from {} to {} entries",
            resize.old_length, resize.new_length
        )
    } else {
        "is reordered".to_owned()
    };
    let message = format!(
        "`{}` of {} {change}: {outcome}",
        resize.list, update.new.address
    );
    let text = &resize.entry.text;
    let option = update.new.language.option(resize.entry.option);
    let mut help = format!(
        "take `{text}` out of `{option}` for this update, or change the list only at its end"
    );
    if update.new.tool().conventions().ignores_vary_by_release {
        help += ", on Pulumi CLI 3.194.0 or later";
    }
    let values = (&resize.old, &resize.new);
    let mut finding = at_property(
        Rule::ListResized,
        severity,
        update,
        &resize.keys,
        values,
        message,
    )
    .related(&resize.entry.span, "ignored here")
    .help(help);
    finding.path = Some(text.to_string());
    Some(finding)
}

/// `None` when the resize does no harm.
fn outcome(resize: &Resize<'_>, cli: &CliVersion) -> Option<String> {
    let text = &resize.entry.text;
    let outcome = match resize.fails {
        Answer::Yes => format!(
            "{} cannot apply `{text}` and fails the update",
            cli.describe()
        ),
        Answer::Maybe => {
            let releases = if resize.is_wildcard {
                "on Pulumi CLI 3.121 to 3.189"
            } else {
                "before Pulumi CLI 3.190"
            };
            let mut outcome = format!("`{text}` fails the update {releases}");
            if !resize.shifts.is_empty() {
                outcome += &format!("; from 3.194 {}", describe_shifts(&resize.shifts));
            }
            outcome
        }
        Answer::No if resize.ignores_nothing => {
            format!(
                "{} cannot apply `{text}`, so this update ignores nothing there",
                cli.describe()
            )
        }
        Answer::No if resize.shifts.is_empty() => return None,
        Answer::No => format!("under `{text}` {}", describe_shifts(&resize.shifts)),
    };
    Some(outcome)
}

/// For a path that is known to fail the update.
pub(super) fn check_inapplicable(on: &Resource, entry: &PathEntry, cli: &CliVersion) -> Finding {
    let text = &entry.text;
    let message = format!(
        "{} cannot apply `{text}` to {} and fails the update: a part of the path is missing from the old or the new \
         inputs",
        cli.describe(),
        on.address
    );
    let help = format!(
        "take `{text}` out of `{}` for this update, or use Pulumi CLI 3.190.0 or later",
        on.language.option(entry.option)
    );
    let mut finding = Finding::new(Rule::ListResized, Severity::Error, &entry.span, message)
        .label("cannot be applied")
        .help(help)
        .about(on)
        .related(&on.span, "on this resource");
    finding.path = Some(text.to_string());
    finding
}

fn describe_shifts(shifts: &[Shift]) -> String {
    let mut parts: Vec<String> = shifts
        .iter()
        .take(SHIFTS_SHOWN)
        .map(describe_shift)
        .collect();
    if shifts.len() > SHIFTS_SHOWN {
        parts.push(format!("{} more shift too", shifts.len() - SHIFTS_SHOWN));
    }
    format!("entries pair by position, so {}", parts.join(", and "))
}

fn describe_shift(shift: &Shift) -> String {
    let receiver = match &shift.receiver {
        Some(name) => format!("entry {} ({name:?})", shift.position),
        None => format!("entry {}", shift.position),
    };
    let giver = match &shift.giver {
        Some(name) => format!("{name:?}"),
        None => "the entry that was there".to_owned(),
    };
    format!(
        "{receiver} receives {} from {giver} in place of {}",
        shift.received, shift.written
    )
}
