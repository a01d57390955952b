//! The plan as the JSON format and the library give it. Fields may be added, never changed.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::engine::steps::{Action, SHOWN_ID, kind_of, name_of, rank};
use crate::engine::{EditCheck, Outcome, PlannedStack, PlannedStep};
use crate::model::{Kind, Scalar, Value};
use crate::plan::{self, Explanation};
use crate::report::Unchecked;
use crate::schema::facts;
use crate::source::paths;

const PLAN_VERSION: u32 = 1;

/// What deploying the current version over the base does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Plan {
    /// The version of this format.
    pub version: u32,
    /// What the plan starts from, if there is a base.
    pub base: Option<String>,
    /// Why there is none. Every stack is then incomplete.
    pub edits_skipped: Option<String>,
    /// In the order of their folders and names.
    pub stacks: Vec<StackPlan>,
}

/// One stack of a Pulumi project, or a Terraform root.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StackPlan {
    /// `pulumi` or `terraform`.
    pub tool: String,
    /// The name in `Pulumi.yaml`, or else the folder.
    pub project: String,
    /// Relative to the current folder, with forward slashes.
    pub folder: String,
    /// `None` where there is no stack file.
    pub stack: Option<String>,
    /// Nothing that could hide a changed resource was passed over.
    pub complete: bool,
    /// The number of resources that have no step.
    pub same: usize,
    /// Why the stack is incomplete, and why steps are unknown.
    pub unchecked: Vec<Unchecked>,
    /// Worst first.
    pub steps: Vec<Step>,
}

/// What happens to one resource, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    /// What happens.
    pub action: Action,
    /// The type's token.
    #[serde(rename = "type")]
    pub token: String,
    /// Pulumi's logical name, or Terraform's full address. An ellipsis stands for a part that is not known.
    pub name: String,
    /// Derives from the stack, the step and its values, and never from a secret or a line number.
    pub id: String,
    /// Where the resource is declared, relative to the current folder.
    pub file: String,
    /// Counts from 1.
    pub line: usize,
    /// The place is in the earlier version of the file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_base: bool,
    /// Resources of this type hold data.
    pub holds_data: bool,
    /// This step deletes that data, and no other step fails first.
    pub loses_data: bool,
    /// The configuration lists its type as precious.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub precious: bool,
    /// The names of the resources that the cloud deletes with it, though they have no step.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub lost: Vec<String>,
    /// It fails the run.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub blocks: bool,
    /// The reason for which it is approved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approved: Option<String>,
    /// What an unknown step does if the resource exists, when nothing else is in doubt.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub if_it_exists: Option<Action>,
    /// The update is the most that can happen: the provider may see no change, or the resource may not exist.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub may_be_same: bool,
    /// Why it fails or is unknown.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What to do about a failure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The earlier name of a resource that is moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// The `id` of the step that brings this one about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows: Option<String>,
    /// The one that decides the action comes first.
    pub causes: Vec<Cause>,
}

/// One cause of a step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Cause {
    /// Such as `input`, `upstream` or `removed`. Later releases may add kinds.
    pub kind: String,
    /// The input, the provider's setting or the option.
    pub path: Option<String>,
    /// A short string, a number or a boolean as it is, null for unset, and anything else as words in angle brackets.
    pub old: Json,
    /// Like `old`.
    pub new: Json,
    /// The resource whose change reaches this one, or the other half of a rename.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// Where the edit is made, relative to the current folder.
    pub file: String,
    /// Counts from 1.
    pub line: usize,
    /// The place is in the earlier version of the file.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub in_base: bool,
}

/// A script or a policy is too long to show, and may hold a secret that nothing marks.
pub(super) fn is_document(text: &str) -> bool {
    text.len() > 200 || text.contains('\n')
}

fn json_of(value: Option<&Value>) -> Json {
    const EXACT: f64 = 9e15;
    let Some(value) = value else {
        return Json::Null;
    };
    match &value.kind {
        Kind::Absent => Json::Null,
        Kind::Scalar(Scalar::Bool(value)) => (*value).into(),
        Kind::Scalar(Scalar::Number(number)) if number.fract() == 0.0 && number.abs() < EXACT => {
            (*number as i64).into()
        }
        Kind::Scalar(Scalar::Number(number)) => (*number).into(),
        Kind::Scalar(Scalar::String(text)) if is_document(text) => {
            format!("<a text of {} characters>", text.chars().count()).into()
        }
        Kind::Scalar(Scalar::String(text)) => (**text).into(),
        _ => format!("<{value}>").into(),
    }
}

impl Cause {
    fn new(cause: &Explanation, folder: &Path) -> Self {
        Self {
            kind: kind_of(cause.kind).to_owned(),
            path: cause.path.clone(),
            old: json_of(cause.old.as_ref()),
            new: json_of(cause.new.as_ref()),
            resource: cause.other.clone(),
            file: paths::relative(cause.place.path(), folder),
            line: cause.place.line(),
            in_base: cause.is_in_base,
        }
    }
}

fn id_of(step: &PlannedStep) -> String {
    step.standing.id.chars().take(SHOWN_ID).collect()
}

impl Step {
    fn new(step: &PlannedStep, action: Action, folder: &Path) -> Self {
        let (mut reason, mut help, mut from) = (None, None, None);
        match &step.action {
            plan::Action::Unknown(why) => reason = Some(why.to_string()),
            plan::Action::Fail(failure) => {
                reason = Some(failure.to_string());
                help = Some(failure.remedy().to_owned());
            }
            plan::Action::Move { from: address } => from = Some(name_of(address)),
            _ => {}
        }
        let mut causes: Vec<Cause> = step
            .causes
            .iter()
            .map(|cause| Cause::new(cause, folder))
            .collect();
        if let Some(edit) = &step.unreached_since {
            causes.push(Cause {
                kind: "unreached".to_owned(),
                path: None,
                old: Json::Null,
                new: Json::Null,
                resource: None,
                file: paths::relative(edit.path(), folder),
                line: edit.line(),
                in_base: false,
            });
        }
        let file = step
            .place
            .as_ref()
            .map_or(&*step.file, |place| place.path());
        Self {
            action,
            token: step.address.token().to_string(),
            name: name_of(&step.address),
            id: id_of(step),
            precious: step.standing.is_precious,
            lost: step.lost.iter().map(name_of).collect(),
            blocks: step.standing.blocks,
            approved: step.standing.approval.clone(),
            if_it_exists: step.if_it_exists.as_ref().and_then(Action::of),
            may_be_same: step.may_be_same,
            file: paths::relative(file, folder),
            line: step.place.as_ref().map_or(1, |place| place.line()),
            in_base: step.is_in_base,
            holds_data: facts::holds_data(step.address.token()),
            loses_data: step.loses_data,
            reason,
            help,
            from,
            follows: None,
            causes,
        }
    }
}

impl StackPlan {
    fn new(stack: &PlannedStack, folder: &Path) -> Self {
        let mut steps = Vec::new();
        for step in &stack.steps {
            if let Some(action) = Action::of(&step.action) {
                let follows = step
                    .follows
                    .and_then(|index| stack.steps.get(index))
                    .map(id_of)
                    .filter(|id| !id.is_empty());
                steps.push((
                    rank(step),
                    Step {
                        follows,
                        ..Step::new(step, action, folder)
                    },
                ));
            }
        }
        steps.sort_by_key(|(rank, _)| *rank);
        let steps: Vec<Step> = steps.into_iter().map(|(_, step)| step).collect();
        let relative = paths::relative(&stack.unit.root, folder);
        Self {
            tool: stack.unit.tool.name().to_lowercase(),
            project: stack.project.clone().unwrap_or_else(|| relative.clone()),
            folder: relative,
            stack: stack.stack.clone(),
            complete: stack.gaps.is_empty(),
            same: stack.steps.len() - steps.len(),
            unchecked: stack
                .all_unchecked()
                .map(|entry| Unchecked::new(entry, folder))
                .collect(),
            steps,
        }
    }
}

impl Plan {
    pub(crate) fn new(outcome: &Outcome, folder: &Path) -> Self {
        let (base, edits_skipped) = match &outcome.edits {
            EditCheck::Against(base) => (Some(base.clone()), None),
            EditCheck::Skipped(why) => (None, Some(why.to_string())),
        };
        Self {
            version: PLAN_VERSION,
            base,
            edits_skipped,
            stacks: outcome
                .stacks
                .iter()
                .map(|stack| StackPlan::new(stack, folder))
                .collect(),
        }
    }
}
