//! Gives each step of a plan to the rules about edits, and holds what their findings share.

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::Claim;
use super::edit_digest::Digests;
use super::{
    create_only_edit, deleted_resource, ignored_edit, list_resized, renamed_resource,
    replacing_edit, weakened_protection,
};
use crate::model::finding::{Finding, Label, Rule, Severity, StepRef};
use crate::model::{
    Address, Answer, CliVersion, EditDoubt, Kind, Program, Reason, Resource, Symbol, Value,
};
use crate::plan::{Action, Before, Cause, Earlier, Edit, Failure, Rename, StackPlan, Step};
use crate::schema::facts;
use crate::source::Span;

/// The step of a resource that is in both versions.
pub(super) struct Update<'a> {
    pub old: &'a Earlier<'a>,
    pub new: &'a Resource,
    pub step: &'a Step<'a>,
    /// Where the deployment fails before this step can delete anything.
    pub stops_at: Option<&'a Address>,
    /// What the cloud deletes with it.
    pub lost: Vec<&'a Address>,
    /// It takes the inputs that another instance of its `count` had.
    pub is_shifted: bool,
}

pub struct EditFinding {
    pub finding: Finding,
    pub claim: Claim,
    /// Where the resource is declared, if that is in a function that nothing in its own project calls.
    pub uncalled: Option<Span>,
}

/// A new resource that resembles one which is gone.
struct Renamed<'a> {
    rename: &'a Rename<'a>,
    new: &'a Resource,
    index: usize,
}

/// `stack` is what the findings' steps are to name.
pub fn check_plan<'a>(
    plan: &'a StackPlan<'a>,
    stack: Symbol,
    before: &Before<'_>,
    after: &Program,
    cli: &CliVersion,
) -> Vec<EditFinding> {
    let digests = Digests::new(&before.resources, after);
    let mut findings = Vec::new();
    let mut report = |indexes: &[usize], (claim, mut finding): (Claim, Finding)| {
        let step = &plan.steps[indexes[0]];
        finding.steps = (indexes.iter().map(|&index| StepRef { stack, index })).collect();
        finding.root_edit = Some(plan.root_edit(step));
        let resource = step.new.or(step.old.and_then(|old| old.resource));
        if let Some(resource) = resource {
            super::version_1::keep_class(&mut finding, resource);
        }
        let uncalled = resource
            .filter(|resource| resource.is_speculative)
            .map(|resource| resource.span.clone());
        findings.push(EditFinding {
            finding,
            claim,
            uncalled,
        });
    };
    let mut resembling = FxHashMap::default();
    let mut renames = Vec::new();
    let shifted = plan.shifted();
    for (index, step) in plan.steps.iter().enumerate() {
        let stops_at = plan.stops_before(step);
        if step.action == Action::Fail(Failure::InvalidMove) {
            if let Some(found) = check_rejected(step) {
                report(&[index], found);
            }
        } else if let (Some(old), Some(new)) = (step.old, step.new) {
            for found in check_update(
                &Update {
                    old,
                    new,
                    step,
                    stops_at,
                    lost: plan.lost_with(step),
                    is_shifted: shifted.contains(&index),
                },
                &digests,
                cli,
            ) {
                report(&[index], found);
            }
        } else if let (Some(new), Some(Cause::RenamedFrom(rename))) =
            (step.new, step.causes.first())
        {
            resembling.insert(
                std::ptr::from_ref(rename.old),
                Renamed { rename, new, index },
            );
        } else if let (Some(new), Action::Fail(Failure::NameTaken)) = (step.new, &step.action) {
            let finding = Digests::taken_name(renamed_resource::check_taken_name(new));
            report(&[index], (Claim::values(&new.address, &finding), finding));
        } else if let Some(old) = step.old.filter(|_| is_surely_gone(step)) {
            // The steps of what is gone come last, so every resemblance is known by now.
            if let Some(renamed) = resembling.remove(&std::ptr::from_ref(old)) {
                renames.push((renamed, index, stops_at));
            } else if let Some(found) = check_deletion(step, old, stops_at) {
                report(&[index], found);
            }
        }
    }
    // Where several share a place, the surest speaks first.
    renames.sort_by_key(|(renamed, ..)| renamed.rename.distance);
    for (Renamed { rename, new, index }, gone, stops_at) in renames {
        // `unstable-input` explains a name that is written the same and is not.
        if *rename.old.address != new.address {
            let finding =
                Digests::rename(renamed_resource::check(rename, new, stops_at), rename, new);
            report(
                &[index, gone],
                (
                    Claim::values(&new.address, &finding).stopping_at(stops_at),
                    finding,
                ),
            );
        }
    }
    findings.extend(unexplained_failures(plan, stack, &findings));
    findings
}

/// A deployment that is certain to fail must not pass. The rules about paths speak for a path that the tool rejects.
fn unexplained_failures(
    plan: &StackPlan<'_>,
    stack: Symbol,
    found: &[EditFinding],
) -> Vec<EditFinding> {
    let findings = found.iter().map(|found| &found.finding);
    let errors = findings.filter(|finding| finding.severity == Severity::Error);
    let explained: FxHashSet<usize> = errors
        .flat_map(|finding| &finding.steps)
        .map(|step| step.index)
        .collect();
    let mut failures = Vec::new();
    for (index, step) in plan.steps.iter().enumerate() {
        if let (Action::Fail(failure), Some(new)) = (&step.action, step.new)
            && !matches!(failure, Failure::InvalidPath | Failure::InapplicablePath)
            && !explained.contains(&index)
        {
            let mut finding = Digests::failure(replacing_edit::check_failure(new, *failure));
            finding.steps = vec![StepRef { stack, index }];
            failures.push(EditFinding {
                claim: Claim::values(&new.address, &finding),
                uncalled: new.is_speculative.then(|| new.span.clone()),
                finding,
            });
        }
    }
    failures
}

/// What is left in doubt is only what the tool then does with it.
fn is_surely_gone(step: &Step<'_>) -> bool {
    match step.outcome() {
        Action::Unknown(Reason::Edit { doubt, .. }) => {
            matches!(doubt, EditDoubt::MayFail | EditDoubt::MayBeRetained)
        }
        action => matches!(action, Action::Delete | Action::Forget | Action::Fail(_)),
    }
}

fn check_deletion(
    step: &Step<'_>,
    old: &Earlier<'_>,
    stops_at: Option<&Address>,
) -> Option<(Claim, Finding)> {
    let Some(Cause::Removed(deletion)) = step.causes.last() else {
        return None;
    };
    let finding = Digests::deletion(
        deleted_resource::check(old, *deletion, stops_at)?,
        old,
        *deletion,
    );
    Some((
        Claim::values(&old.address, &finding).stopping_at(stops_at),
        finding,
    ))
}

fn check_rejected(step: &Step<'_>) -> Option<(Claim, Finding)> {
    let resource = step.new.or_else(|| step.old?.resource)?;
    let finding = Digests::rejected_move(renamed_resource::check_rejected(
        resource,
        step.new.is_none(),
    ));
    Some((Claim::values(&resource.address, &finding), finding))
}

fn check_update(
    update: &Update<'_>,
    digests: &Digests<'_>,
    cli: &CliVersion,
) -> Vec<(Claim, Finding)> {
    let address = &update.new.address;
    let mut findings = Vec::new();
    let by_values = |finding: Finding| (Claim::values(address, &finding), finding);
    for cause in &update.step.causes {
        match cause {
            Cause::Input(effect) => {
                let finding = create_only_edit::check(update, effect, cli)
                    .or_else(|| replacing_edit::check(update, effect));
                if let Some(finding) = finding {
                    let finding = digests.effect(
                        finding,
                        update,
                        &effect.edit,
                        super::version_1::consequence(effect),
                    );
                    findings.push((Claim::effect(update, effect), finding));
                }
            }
            Cause::Resize(resize) => {
                let finding = list_resized::check(update, resize, cli);
                findings.extend(finding.map(|finding| by_values(digests.resize(finding, resize))));
            }
            // On later releases such a path is harmless, so a mere risk is not worth a finding.
            Cause::Inapplicable(entry, risk) if risk.is_certain => {
                let finding = list_resized::check_inapplicable(update.new, entry, cli);
                findings.push((
                    Claim::inapplicable(update.new, entry),
                    Digests::inapplicable(finding, update, entry),
                ));
            }
            _ => {}
        }
    }
    findings.extend(check_indirect(update, digests).map(by_values));
    for (claim, finding) in &mut findings {
        if finding.rule == Rule::ReplacingEdit {
            finding.replacement =
                Some(Symbol::of((address, &update.new.span, &update.new.callers)));
            *claim = claim.clone().stopping_at(update.stops_at);
        }
    }
    for ignored in &update.step.ignored {
        let finding = digests.ignored(ignored_edit::check(update, ignored), &ignored.edit);
        findings.push((Claim::ignored(update.new, ignored), finding));
    }
    for weakening in &update.step.weakened {
        findings.push(by_values(Digests::weakening(
            weakened_protection::check(update, weakening),
            &weakening.guard,
        )));
    }
    findings
}

/// For a step that its provider or a trigger decides, and none of its inputs.
fn check_indirect(update: &Update<'_>, digests: &Digests<'_>) -> Option<Finding> {
    match update.step.main_cause()? {
        Cause::Provider(provider) => Some(digests.provider(
            replacing_edit::check_provider(update, provider)?,
            &provider.edit,
        )),
        Cause::Trigger(trigger) if trigger.is_certain => {
            Some(digests.trigger(replacing_edit::check_trigger(update, trigger)?, trigger))
        }
        _ => None,
    }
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

/// Whether a new resource starts with data from elsewhere, and the input that says so.
pub(super) fn restored_by(resource: &Resource) -> Option<String> {
    let may_be_set = |input: &String| resource.inputs.field_or_absent(input).is_set() != Answer::No;
    facts::restoring_inputs(resource.token()).find(may_be_set)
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
    for value in [old, new] {
        if matches!(value.kind, Kind::Secret(_)) {
            finding.secrets.push(value.span.clone());
        }
    }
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
