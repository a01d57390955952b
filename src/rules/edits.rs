//! Gives each step of a plan to the rules about edits, and holds what their findings share.

use super::claim::Claim;
use super::edit_digest::Digests;
use super::{create_only_edit, ignored_edit, list_resized, renamed_resource, replacing_edit};
use crate::model::finding::{Finding, Label, Rule, Severity};
use crate::model::{CliVersion, Kind, Program, Resource, Value};
use crate::plan::{Before, Cause, Earlier, Edit, StackPlan, Step};
use crate::source::Span;

/// The step of a resource that is in both versions.
pub(super) struct Update<'a> {
    pub old: &'a Earlier<'a>,
    pub new: &'a Resource,
    pub step: &'a Step<'a>,
}

pub struct EditFinding {
    pub finding: Finding,
    pub claim: Claim,
    /// Where the resource is declared, if that is in a function that nothing in its own project calls.
    pub uncalled: Option<Span>,
}

impl EditFinding {
    fn new(finding: Finding, claim: Claim, resource: &Resource) -> Self {
        Self {
            finding,
            claim,
            uncalled: resource.is_speculative.then(|| resource.span.clone()),
        }
    }
}

pub fn check_plan(
    plan: &StackPlan<'_>,
    before: &Before<'_>,
    after: &Program,
    cli: &CliVersion,
) -> Vec<EditFinding> {
    let digests = Digests::new(&before.resources, after);
    let mut findings = Vec::new();
    let mut renames = Vec::new();
    for step in &plan.steps {
        let Some(new) = step.new else {
            continue;
        };
        if let Some(old) = step.old {
            findings.extend(check_update(&Update { old, new, step }, &digests, cli));
        }
        for cause in &step.causes {
            if let Cause::RenamedFrom(rename) = cause {
                renames.push((rename, new));
            }
        }
    }
    // Where several share a place, the surest speaks first.
    renames.sort_by_key(|(rename, _)| rename.distance);
    for (rename, new) in renames {
        let finding = Digests::rename(renamed_resource::check(rename, new), rename, new);
        let claim = Claim::values(new, &finding);
        findings.push(EditFinding::new(finding, claim, new));
    }
    findings
}

fn check_update(update: &Update<'_>, digests: &Digests<'_>, cli: &CliVersion) -> Vec<EditFinding> {
    let mut findings = Vec::new();
    let mut report = |claim, finding| findings.push(EditFinding::new(finding, claim, update.new));
    for cause in &update.step.causes {
        match cause {
            Cause::Input(effect) => {
                let finding = create_only_edit::check(update, effect, cli)
                    .or_else(|| replacing_edit::check(update, effect));
                if let Some(finding) = finding {
                    let finding = digests.effect(finding, update, &effect.edit, effect.consequence);
                    report(Claim::effect(update, effect), finding);
                }
            }
            Cause::Resize(resize) => {
                if let Some(finding) = list_resized::check(update, resize, cli) {
                    let finding = digests.resize(finding, resize);
                    report(Claim::values(update.new, &finding), finding);
                }
            }
            // On later releases such a path is harmless, so a mere risk is not worth a finding.
            Cause::Inapplicable(entry, risk) if risk.is_certain => {
                let finding = list_resized::check_inapplicable(update.new, entry, cli);
                let finding = Digests::inapplicable(finding, update, entry);
                report(Claim::inapplicable(update.new, entry), finding);
            }
            _ => {}
        }
    }
    for ignored in &update.step.ignored {
        let finding = digests.ignored(ignored_edit::check(update, ignored), &ignored.edit);
        report(Claim::ignored(update.new, ignored), finding);
    }
    findings
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Verb {
    Adding,
    Removing,
    Changing,
}

impl Verb {
    pub fn of(edit: &Edit) -> Self {
        match (&edit.old.kind, &edit.new.kind) {
            (Kind::Absent, _) => Self::Adding,
            (_, Kind::Absent) => Self::Removing,
            _ => Self::Changing,
        }
    }
}

/// Such as "changing `cidrBlock`".
pub(super) fn describe(edit: &Edit) -> String {
    let verb = match Verb::of(edit) {
        Verb::Adding => "adding",
        Verb::Removing => "removing",
        Verb::Changing => "changing",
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
    let in_declaration = keys
        .iter()
        .rev()
        .find(|key| resource.declaration.contains(key));
    let in_file = keys.last().filter(|key| key.is_in_file_of(&resource.span));
    let span = in_declaration.or(in_file).unwrap_or(&resource.span);
    let mut finding = Finding::new(rule, severity, span, message)
        .label(format!("was {old}, now {new}"))
        .about(resource);
    if !matches!(new.kind, Kind::Absent)
        && (!new.span.is_in_file_of(span) || new.span.line() != span.line())
    {
        finding = finding.related(&new.span, "edited here");
    }
    finding = finding.related(&resource.span, "on this resource");
    if let Some(call) = resource.outermost_call() {
        finding = finding.related(call, "through this call");
    }
    if let Some(earlier) = update.old.resource
        && !matches!(old.kind, Kind::Absent)
    {
        show_earlier(&mut finding, old, earlier);
    }
    finding
}

/// Labels a value where the base has it.
pub(super) fn show_earlier(finding: &mut Finding, value: &Value, earlier: &Resource) {
    finding.related.push(Label {
        span: value.span.clone(),
        text: format!("was {value}"),
        is_in_base: true,
    });
    finding.secrets.extend(earlier.secret_spans());
}
