//! `deleted-resource`: the program no longer has a resource, and has nothing that resembles it.

use crate::model::finding::{Finding, Label, Rule, Severity};
use crate::model::{Address, Answer, Resource, Role};
use crate::plan::{Deletion, Earlier, Failure};
use crate::schema::facts;

pub(super) const UNLESS_KEPT: &str = ", unless a setting that is not known protects or retains it";

/// `stops_at` is where the deployment fails before it deletes anything.
pub(super) fn check(
    old: &Earlier<'_>,
    deletion: Deletion,
    stops_at: Option<&Address>,
) -> Option<Finding> {
    let failure = deletion
        .risk
        .filter(|risk| risk.is_certain)
        .map(|risk| risk.failure);
    if failure.is_none() && !manages_anything(old) {
        return None;
    }
    let (severity, outcome) = match failure {
        Some(Failure::Protected) => (
            Severity::Error,
            "the deployment will fail, since `protect` forbids deleting it".to_owned(),
        ),
        Some(failure) => (
            Severity::Error,
            format!("the deployment will fail, since {failure}"),
        ),
        None => outcome(old, deletion, stops_at),
    };
    let place = match old.resource.and_then(|resource| resource.condition) {
        Some(_) => "wherever its condition held, ",
        None => "",
    };
    let message = format!(
        "the program no longer has {}: {place}{outcome}",
        old.address
    );
    let span = old
        .resource
        .map_or(&old.name.span, |resource| &resource.span);
    let help = failure.map_or(how_to_keep(&old.address), Failure::remedy);
    let mut finding = Finding::new(Rule::DeletedResource, severity, span, message)
        .label("declared here before the edit")
        .help(help);
    finding.is_in_base = true;
    finding.resource = Some(old.resource_name());
    if let Some(resource) = old.resource {
        finding = finding.about(resource);
        if let Some(call) = resource.outermost_call() {
            finding.related.push(Label {
                span: call.clone(),
                text: "through this call".to_owned(),
                is_in_base: true,
            });
        }
    }
    Some(finding)
}

/// A provider and a component of the program's own are nothing in the cloud.
fn manages_anything(old: &Earlier<'_>) -> bool {
    let is_local = |resource: &Resource| matches!(resource.role, Role::LocalComponent { .. });
    let is_component = old.resource.is_some_and(is_local)
        || old
            .deployed
            .as_ref()
            .is_some_and(|deployed| deployed.is_component());
    !is_component && !old.address.token().starts_with("pulumi:providers:")
}

fn outcome(
    old: &Earlier<'_>,
    deletion: Deletion,
    stops_at: Option<&Address>,
) -> (Severity, String) {
    let token = old.address.token();
    if deletion.is_retained == Answer::Yes {
        return (
            Severity::Info,
            "it stays in the cloud, and is no longer managed".to_owned(),
        );
    }
    let is_module = &**token == Address::MODULE;
    let loses_data = facts::holds_data(token) && !facts::is_replaced_routinely(token);
    let mut outcome = match stops_at {
        Some(failing) if loses_data => format!(
            "the deployment fails first at {failing}, and once it gets past that, the data is lost"
        ),
        _ if loses_data => "it is deleted with its data".to_owned(),
        _ if is_module => "all that the module holds is deleted".to_owned(),
        _ => "it is deleted".to_owned(),
    };
    if deletion.risk.is_some() || deletion.is_retained == Answer::Maybe {
        outcome += UNLESS_KEPT;
    }
    (
        if loses_data || is_module {
            Severity::Warning
        } else {
            Severity::Info
        },
        outcome,
    )
}

fn how_to_keep(address: &Address) -> &'static str {
    match address {
        Address::Urn { .. } => {
            "undo the edit; to leave it in the cloud, deploy it with `retainOnDelete` before removing it"
        }
        Address::Block { .. } => {
            "undo the edit; to leave it in the cloud, add a `removed` block with `destroy = false`"
        }
    }
}
