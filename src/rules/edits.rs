//! Gives each change to the rules about edits, and holds what their findings share.

use super::edit_digest::Digests;
use super::{create_only_edit, ignored_edit, list_resized, renamed_resource, replacing_edit};
use crate::model::finding::{Finding, Label, Rule, Severity};
use crate::model::{CliVersion, Kind, Program, Resource, Value};
use crate::plan::{Changes, Earlier, Edit, Update};
use crate::source::Span;

/// Each finding comes with the resource that it is about.
pub fn check_changes<'a>(
    changes: &Changes<'a>,
    old: &[Earlier<'_>],
    new: &Program,
    cli: &CliVersion,
) -> Vec<(Finding, &'a Resource)> {
    let digests = Digests::new(old, new);
    let mut findings = Vec::new();
    for update in &changes.updates {
        let mut report = |finding| findings.push((finding, update.new));
        for (edit, consequence) in &update.diff.effects {
            let finding = create_only_edit::check(update, edit, *consequence, cli)
                .or_else(|| replacing_edit::check(update, edit, *consequence));
            if let Some(finding) = finding {
                report(digests.effect(finding, update, edit, *consequence));
            }
        }
        for resize in &update.diff.resizes {
            if let Some(finding) = list_resized::check(update, resize, cli) {
                report(digests.resize(finding, resize));
            }
        }
        for entry in &update.diff.inapplicable {
            if crate::plan::fails_on_inapplicable(cli) == crate::model::Answer::Yes {
                let finding = list_resized::check_inapplicable(update.new, entry, cli);
                report(Digests::inapplicable(finding, update, entry));
            }
        }
        for (edit, entry) in &update.diff.ignored {
            report(digests.ignored(ignored_edit::check(update, edit, entry), edit));
        }
    }
    for rename in &changes.renames {
        let finding = renamed_resource::check(rename);
        findings.push((Digests::rename(finding, rename), rename.new));
    }
    findings
}

/// Such as "changing `cidrBlock`".
pub(super) fn describe(edit: &Edit) -> String {
    let verb = match (&edit.old.kind, &edit.new.kind) {
        (Kind::Absent, _) => "adding",
        (_, Kind::Absent) => "removing",
        _ => "changing",
    };
    format!("{verb} `{}`", edit.path)
}

pub(super) fn edit_finding(
    rule: Rule,
    severity: Severity,
    update: &Update<'_>,
    edit: &Edit,
    message: String,
) -> Finding {
    let mut finding = at_property(
        rule,
        severity,
        update,
        &edit.keys,
        (&edit.old, &edit.new),
        message,
    );
    finding.path = Some(edit.path.to_string());
    finding
}

/// Points at the deepest key on the way that stands in the declaration itself, with the old value and the
/// edit's place as labels.
pub(super) fn at_property(
    rule: Rule,
    severity: Severity,
    update: &Update<'_>,
    keys: &[Span],
    (old, new): (&Value, &Value),
    message: String,
) -> Finding {
    let resource = update.new;
    let key = keys
        .iter()
        .rev()
        .find(|key| resource.declaration.contains(key));
    let span = key
        .or(keys.last().filter(|key| key.is_in_file_of(&resource.span)))
        .unwrap_or(&resource.span);
    let mut finding = Finding::new(rule, severity, span, message)
        .label(format!("was {old}, now {new}"))
        .about(resource);
    if !matches!(new.kind, Kind::Absent)
        && (!new.span.is_in_file_of(span) || new.span.line() != span.line())
    {
        finding = finding.related(&new.span, "edited here");
    }
    finding = finding.related(&resource.span, "on this resource");
    if let Some(caller) = resource
        .callers
        .first()
        .filter(|caller| !caller.text().is_empty())
    {
        finding = finding.related(caller, "through this call");
    }
    if let Some(earlier) = update
        .old
        .resource
        .filter(|_| !matches!(old.kind, Kind::Absent))
    {
        finding.related.push(Label {
            span: old.span.clone(),
            text: format!("was {old}"),
            is_in_base: true,
        });
        finding.secrets.extend(earlier.secret_spans());
    }
    finding
}
