use super::edits::at_property;
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, CliVersion, PathEntry, Resource};
use crate::plan::{Resize, Shift, Update};

const SHIFTS_SHOWN: usize = 3;

pub(super) fn check(update: &Update<'_>, resize: &Resize<'_>, cli: &CliVersion) -> Option<Finding> {
    let (text, list) = (&resize.entry.text, &resize.list);
    let shifted = || format!("entries pair by position, so {}", describe_shifts(resize));
    let ignores_nothing = resize.fails
        && resize.is_wildcard
        && cli.is_within(CliVersion::FAILURE_IS_A_MESSAGE..CliVersion::PAIRS_BY_POSITION)
            == Answer::Yes;
    let (severity, outcome) = match cli.answers(|minor| fails_on(resize, minor)) {
        Answer::Yes => (
            Severity::Error,
            format!(
                "{} cannot apply `{text}` and fails the update",
                cli.describe()
            ),
        ),
        Answer::Maybe => {
            let failing = if resize.is_wildcard {
                "on Pulumi CLI 3.121 to 3.189"
            } else {
                "before Pulumi CLI 3.190"
            };
            let later = if resize.shifts.is_empty() {
                String::new()
            } else {
                format!("; from 3.194 {}", shifted())
            };
            (
                Severity::Warning,
                format!("`{text}` fails the update {failing}{later}"),
            )
        }
        Answer::No if ignores_nothing => (
            Severity::Warning,
            format!(
                "{} cannot apply `{text}`, so this update ignores nothing there",
                cli.describe()
            ),
        ),
        Answer::No if resize.shifts.is_empty() => return None,
        Answer::No => (Severity::Warning, format!("under `{text}` {}", shifted())),
    };
    let change = match resize.lengths {
        (old, new) if old == new => "is reordered".to_owned(),
        (old, new) => format!("goes from {old} to {new} entries"),
    };
    let message = format!("`{list}` of {} {change}: {outcome}", update.new.address);
    let option = update.new.language.option(resize.entry.option);
    let release = if !update.new.tool().conventions().ignores_vary_by_release {
        ""
    } else {
        ", on Pulumi CLI 3.194.0 or later"
    };
    let finding = at_property(Rule::ListResized, severity, update, &resize.keys, (&resize.old, &resize.new), message)
        .related(&resize.entry.span, "ignored here")
        .help(format!("take `{text}` out of `{option}` for this update, or change the list only at its end{release}"));
    Some(Finding {
        path: Some(text.to_string()),
        ..finding
    })
}

/// Only for a CLI that is known to fail: on later ones, such a path is harmless.
pub(super) fn check_inapplicable(on: &Resource, entry: &PathEntry, cli: &CliVersion) -> Finding {
    let (text, resource) = (&entry.text, &on.address);
    let message = format!(
        "{} cannot apply `{text}` to {resource} and fails the update: a part of the path is missing from the old or the new inputs",
        cli.describe()
    );
    let finding = Finding::new(Rule::ListResized, Severity::Error, &entry.span, message)
        .label("cannot be applied")
        .help(format!(
            "take `{text}` out of `{}` for this update, or use Pulumi CLI 3.190.0 or later",
            on.language.option(entry.option)
        ))
        .about(on)
        .related(&on.span, "on this resource");
    Finding {
        path: Some(text.to_string()),
        ..finding
    }
}

fn fails_on(resize: &Resize<'_>, minor: u64) -> bool {
    let first_failing = match resize.lengths {
        _ if !resize.is_wildcard => 0,
        (old, new) if new < old || old == 0 => CliVersion::WILDCARDS,
        _ if resize.ends_at_entry => CliVersion::ANY_RESIZE_FAILS,
        _ => CliVersion::RESIZE_FAILS,
    };
    resize.fails && (first_failing..CliVersion::FAILURE_IS_A_MESSAGE).contains(&minor)
}

fn describe_shifts(resize: &Resize<'_>) -> String {
    let describe = |Shift {
                        position,
                        receiver,
                        giver,
                        received,
                        written,
                    }: &Shift| {
        let receiver = receiver
            .as_ref()
            .map_or(format!("entry {position}"), |name| {
                format!("entry {position} ({name:?})")
            });
        let giver = giver
            .as_ref()
            .map_or("the entry that was there".to_owned(), |name| {
                format!("{name:?}")
            });
        format!("{receiver} receives {received} from {giver} in place of {written}")
    };
    let mut shifts: Vec<String> = resize
        .shifts
        .iter()
        .take(SHIFTS_SHOWN)
        .map(describe)
        .collect();
    shifts.extend(
        resize
            .shifts
            .len()
            .checked_sub(SHIFTS_SHOWN)
            .filter(|more| *more > 0)
            .map(|more| format!("{more} more shift too")),
    );
    shifts.join(", and ")
}
