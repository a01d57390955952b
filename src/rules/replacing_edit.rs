//! `replacing-edit`: an edit that replaces a resource, or would if nothing stopped it, or that strands it.

use super::edits::{Update, Verb, at_property, describe, edit_finding, restored_by};
use super::version_1;
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Answer, Resource};
use crate::plan::{
    Consequence, Edit, Effect, Failure, Order, ProviderEdit, ProviderEffect, Replacement, Risk,
    Through, Trigger, TriggerKind,
};
use crate::schema::facts;

/// The tool rejects a `moved` block from an index that is still declared, or to one that is taken.
const SHIFTED: &str = "its entry has slid to another index, which no `moved` block can say; change `count` to `for_each`, and `pulint check --fix --unsafe-fixes` writes the blocks";

pub(super) fn check(update: &Update<'_>, effect: &Effect) -> Option<Finding> {
    let edit = &effect.edit;
    let resource = &update.new.address;
    let what = match &edit.through {
        // `unstable-input` says so, with or without an edit.
        Some(Through::Chance) => return None,
        Some(Through::Resource(upstream)) => format!(
            "`{}` comes from {}, and changing it",
            edit.path, upstream.address
        ),
        None => describe(edit),
    };
    let child = facts::child_reached_by(update.new.token(), &edit.path);
    let subject = match child.and_then(|child| child.rsplit(':').next()) {
        Some(class) => format!("the {class} inside {resource}"),
        None => resource.to_string(),
    };
    let replacing = |consequence| match consequence {
        Consequence::Replaces(_) => Some(format!("{what} replaces {subject}")),
        Consequence::MayReplace => {
            Some(format!("{what} may replace {subject}, {}", condition(edit)))
        }
        _ => None,
    };
    let replaces = replacing(effect.consequence)?;
    let undo = if update.is_shifted {
        SHIFTED.to_owned()
    } else {
        "undo the edit".to_owned()
    };
    let verdict = judge(update, child, &replaces, effect.risk, undo)?;
    let finding = edit_finding(
        Rule::ReplacingEdit,
        verdict.severity,
        update,
        edit,
        verdict.message.clone(),
    );
    let finding = verdict.finish(finding, update);
    let stored = version_1::consequence(effect);
    let replaced = replacing(stored)?;
    let words = match effect
        .risk
        .filter(|risk| risk.failure == Failure::Protected)
    {
        Some(risk) => {
            stopped(
                update.new,
                Risk {
                    is_certain: stored != Consequence::MayReplace,
                    ..risk
                },
                &replaced,
            )
            .message
        }
        None => format!(
            "{replaced}: {}",
            version_1::replacement(update.step, update.new)
        ),
    };
    Some(version_1::keep(finding, words))
}

pub(super) fn check_provider(
    update: &Update<'_>,
    ProviderEdit { edit, effect }: &ProviderEdit,
) -> Option<Finding> {
    let resource = &update.new.address;
    let what = format!("changing its provider's `{}`", edit.path);
    let undo =
        "undo the edit, or keep a provider with the old settings for this resource".to_owned();
    let verdict = match effect {
        ProviderEffect::Replaces => judge(
            update,
            None,
            &format!("{what} replaces {resource}"),
            obstacle(update),
            undo,
        )?,
        ProviderEffect::Recreates => stranded(
            update,
            format!(
                "{what} has {resource} made again, empty, and leaves the old one behind unmanaged"
            ),
            undo,
        ),
        ProviderEffect::Strands => stranded(
            update,
            format!(
                "{what} does not move {resource}: it stays where it is, or is made again without its contents"
            ),
            undo,
        ),
        ProviderEffect::Unknown | ProviderEffect::Updates => return None,
    };
    let finding = at_property(
        Rule::ReplacingEdit,
        verdict.severity,
        update,
        &[],
        (&edit.old, &edit.new),
        verdict.message.clone(),
    );
    Some(verdict.finish(finding, update))
}

pub(super) fn check_trigger(update: &Update<'_>, trigger: &Trigger) -> Option<Finding> {
    let resource = &update.new.address;
    let option = trigger.kind.option();
    let replaces = match (&trigger.through, trigger.kind) {
        (Some(Through::Resource(upstream)), TriggerKind::DeletedFirst) => {
            format!(
                "{} is deleted before it is made again, which replaces {resource}, since that takes an input from it",
                upstream.address
            )
        }
        (Some(Through::Resource(upstream)), _) => format!(
            "{} changes, which replaces {resource} through `{option}`",
            upstream.address
        ),
        (_, TriggerKind::ProviderSwitch) => format!(
            "before Pulumi CLI 3.151, moving between a default and an explicit provider replaces {resource}"
        ),
        (_, TriggerKind::Tainted) => {
            format!("the state marks {resource} as tainted, which replaces it")
        }
        _ => format!("changing `{option}` replaces {resource}"),
    };
    let remedy = match trigger.kind {
        TriggerKind::Tainted => "run `terraform untaint`",
        _ => "undo the edit",
    };
    let verdict = judge(update, None, &replaces, obstacle(update), remedy.to_owned())?;
    let finding = Finding::new(
        Rule::ReplacingEdit,
        verdict.severity,
        &trigger.span,
        verdict.message.clone(),
    )
    .label("replaced")
    .about(update.new);
    Some(verdict.finish(finding, update))
}

/// For a failure that no single edit accounts for.
pub(super) fn check_failure(resource: &Resource, failure: Failure) -> Finding {
    let message = format!(
        "the deployment will fail at {}: {failure}",
        resource.address
    );
    Finding::new(
        Rule::ReplacingEdit,
        Severity::Error,
        &resource.span,
        message,
    )
    .label("it stops here")
    .help(failure.remedy())
    .about(resource)
}

struct Verdict {
    severity: Severity,
    message: String,
    help: String,
    is_protected: bool,
}

impl Verdict {
    fn finish(self, finding: Finding, update: &Update<'_>) -> Finding {
        let finding = finding.help(self.help);
        match &update.new.options.protect_span {
            Some(span) if self.is_protected => finding.related(span, "protected here"),
            _ => finding,
        }
    }
}

fn obstacle(update: &Update<'_>) -> Option<Risk> {
    update
        .step
        .replacement?
        .obstacle
        .filter(|risk| risk.is_certain)
}

/// `None` if the program asks for the replacement. `child` is the type that a component replaces.
fn judge(
    update: &Update<'_>,
    child: Option<&str>,
    replaces: &str,
    risk: Option<Risk>,
    help: String,
) -> Option<Verdict> {
    let replacement = update.step.replacement?;
    if let Some(risk) = risk {
        return Some(stopped(update.new, risk, replaces));
    }
    if replacement.is_requested {
        return None;
    }
    let (severity, outcome) = match harm(update, child.unwrap_or(update.new.token()), replacement) {
        Some(harm) if update.lost.is_empty() => (Severity::Warning, harm),
        Some(harm) => (
            Severity::Warning,
            format!("{harm}; {}", lost_with_it(update)),
        ),
        None if !update.lost.is_empty() => (Severity::Warning, lost_with_it(update)),
        None => (Severity::Info, "a new one is made in its place".to_owned()),
    };
    Some(Verdict {
        severity,
        message: format!("{replaces}: {outcome}"),
        help,
        is_protected: false,
    })
}

fn lost_with_it(update: &Update<'_>) -> String {
    const NAMES_SHOWN: usize = 3;
    let names: Vec<String> = update
        .lost
        .iter()
        .take(NAMES_SHOWN)
        .map(ToString::to_string)
        .collect();
    let others = match update.lost.len() - names.len() {
        0 => String::new(),
        number => format!(" and {number} more"),
    };
    format!(
        "lost with it, and not made again: {}{others}",
        names.join(", ")
    )
}

fn stranded(update: &Update<'_>, message: String, help: String) -> Verdict {
    let severity = if facts::holds_data(update.new.token()) {
        Severity::Warning
    } else {
        Severity::Info
    };
    Verdict {
        severity,
        message,
        help,
        is_protected: false,
    }
}

/// What a replacement that is not certain turns on.
fn condition(edit: &Edit) -> &'static str {
    match Verb::of(edit) {
        Verb::Adding => "unless it already has this value",
        Verb::Removing if edit.is_of_property() => "unless it had the default value",
        _ => "depending on the value",
    }
}

fn stopped(resource: &Resource, risk: Risk, replaces: &str) -> Verdict {
    let words = resource.tool().words();
    let flag = words.protection;
    let (severity, will) = if risk.is_certain {
        (Severity::Error, "will")
    } else {
        (Severity::Warning, "would then")
    };
    let is_protected = risk.failure == Failure::Protected;
    if !is_protected {
        let message = format!(
            "{replaces}; {}, so the deployment {will} fail",
            risk.failure
        );
        let protection = facts::deletion_protection(resource.token())
            .filter(|_| risk.failure == Failure::DeletionRefused);
        let help = protection.map(|protection| {
            format!(
                "undo the edit, or deploy with `{}` off first",
                protection.input
            )
        });
        return Verdict {
            severity,
            message,
            help: help.unwrap_or_else(|| risk.failure.remedy().to_owned()),
            is_protected,
        };
    }
    Verdict {
        severity,
        message: format!(
            "{replaces}; `{flag}` forbids that, so the {} {will} fail",
            words.stage
        ),
        help: format!(
            "undo the edit, or turn `{flag}` off, which lets {} delete {}",
            words.name, resource.address
        ),
        is_protected,
    }
}

fn harm(update: &Update<'_>, token: &str, replacement: Replacement) -> Option<String> {
    if facts::is_replaced_routinely(token) {
        return None;
    }
    let harm = match (
        replacement.is_retained,
        replacement.keeps_fixed_name,
        replacement.order,
    ) {
        (true, ..) if facts::holds_data(token) => {
            "the old one is left behind, and the new one starts without its data"
        }
        (false, ..) if facts::holds_data(token) => {
            if let Some(failing) = update.stops_at {
                return Some(format!(
                    "the deployment fails first at {failing}, and once it gets past that, the data is lost"
                ));
            }
            if let Some(input) = restored_by(update.new) {
                let unless = if update.old.retain_on_delete == Answer::Maybe {
                    " unless it is retained"
                } else {
                    ""
                };
                return Some(format!(
                    "the old one is deleted with its data{unless}, and the new one has only what `{input}` restores"
                ));
            }
            if update.old.retain_on_delete == Answer::Maybe {
                "the new one starts empty, and the old one's data is lost unless it is retained"
            } else {
                "the old one is deleted with its data, and the new one starts empty"
            }
        }
        (true, true, _) => "the old one is retained, so its fixed name may collide",
        (false, true, Order::DeleteFirst | Order::ByProvider)
            if replacement.is_order_of_provider =>
        {
            "its name is fixed, so it is deleted first or the name will collide"
        }
        (false, _, Order::DeleteFirst) => "it is deleted before the new one is made",
        (false, true, _) => "the new one is made first, so its fixed name may collide",
        (_, false, _) => return None,
    };
    Some(harm.to_owned())
}
