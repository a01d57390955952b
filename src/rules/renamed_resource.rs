//! `renamed-resource`: a resource has a new address, and nothing connects it to the old one.

use super::deleted_resource::UNLESS_KEPT;
use super::edits::{restored_by, show_earlier};
use super::version_1;
use crate::model::finding::{Finding, Rule, Severity};
use crate::model::{Address, Answer, Resource, Role};
use crate::plan::{Earlier, Failure, Overlap, Rename, Rivals};
use crate::schema::facts;

/// `stops_at` is where the deployment fails before it deletes anything.
pub(super) fn check(rename: &Rename<'_>, new: &Resource, stops_at: Option<&Address>) -> Finding {
    let old = rename.old;
    let keeps_name = old.name.is_same_as(&new.name);
    let change = if old.address.modules() != new.address.modules() {
        format!("was {}", old.address)
    } else if keeps_name {
        "has a new parent".to_owned()
    } else {
        format!("was named {}", old.name)
    };
    let words = new.tool().words();
    let start = format!(
        "{} {change}, and no {} says so: {} will",
        new.address, words.link, words.name
    );
    let (severity, outcome) = outcome(rename, new, stops_at);
    let is_in_doubt = rename.deletion.is_retained == Answer::Maybe
        || rename.deletion.risk.is_some_and(|risk| !risk.is_certain);
    let unless = if is_in_doubt && severity != Severity::Error {
        UNLESS_KEPT
    } else {
        ""
    };
    let message = format!("{start} {outcome}{unless}");
    let span = if !keeps_name && new.declaration.contains(&new.name.span) {
        &new.name.span
    } else {
        &new.span
    };
    let link = link(old, new, keeps_name);
    let help = match rename.rivals {
        Rivals::None => format!("to keep it, add {link}, or try `--fix --unsafe-fixes`"),
        _ => format!(
            "to keep it, add {link}; check the pairing, since another resource is as like it"
        ),
    };
    let mut finding = Finding::new(Rule::RenamedResource, severity, span, message)
        .label("a new resource to the engine")
        .help(help)
        .about(new)
        .related(&new.name.span, "named here");
    if let Some(call) = new.outermost_call() {
        finding = finding.related(call, "through this call");
    }
    if !keeps_name && let Some(earlier) = old.resource {
        show_earlier(&mut finding, &old.name, earlier);
    }
    version_1::keep(finding, format!("{start} {}", version_1::rename(rename)))
}

/// For an alias or a `moved` block that the tool rejects.
pub(super) fn check_rejected(resource: &Resource, is_in_base: bool) -> Finding {
    let failure = Failure::InvalidMove;
    let message = format!(
        "the deployment will fail at {}: {failure}",
        resource.address
    );
    let finding = Finding::new(
        Rule::RenamedResource,
        Severity::Error,
        &resource.span,
        message,
    );
    Finding {
        is_in_base,
        ..finding
            .label("its address is claimed twice")
            .help(failure.remedy())
            .about(resource)
    }
}

/// For a new resource whose fixed name one that stays has too.
pub(super) fn check_taken_name(resource: &Resource) -> Finding {
    let message = format!(
        "the deployment will fail at {}: another resource has its fixed name",
        resource.address
    );
    Finding::new(
        Rule::RenamedResource,
        Severity::Error,
        &resource.span,
        message,
    )
    .label("its name is taken")
    .help("give it another name")
    .about(resource)
}

fn outcome(rename: &Rename<'_>, new: &Resource, stops_at: Option<&Address>) -> (Severity, String) {
    let token = new.token();
    let failure = rename
        .deletion
        .risk
        .filter(|risk| risk.is_certain)
        .map(|risk| risk.failure);
    let at_risk = if facts::is_replaced_routinely(token) {
        Severity::Info
    } else {
        Severity::Warning
    };
    let (severity, outcome) = match (failure, rename.overlap) {
        (Some(Failure::Protected), _) => (
            Severity::Error,
            "make a new one, then fail to delete the old one, which is protected",
        ),
        (_, Some(Overlap::NameTaken)) => (
            Severity::Error,
            "fail to make a new one, since the old one still has its fixed name",
        ),
        (Some(failure), _) => {
            return (
                Severity::Error,
                format!("fail to delete the old one: {failure}"),
            );
        }
        (_, Some(Overlap::Imported)) if rename.deletion.is_retained == Answer::Yes => (
            Severity::Info,
            "import the new one and stop managing the old one",
        ),
        _ if rename.deletion.is_retained == Answer::Yes => (
            Severity::Info,
            "make a new, empty one and stop managing the old one",
        ),
        (_, Some(Overlap::Imported)) => (
            at_risk,
            "import the new one and still delete the old one, which may be the same object",
        ),
        (_, Some(Overlap::OneObject)) => (
            at_risk,
            "make a new one that is the same object in the cloud, and then delete it with the old one",
        ),
        _ if new.role == Role::ModuleCall => (
            at_risk,
            "delete all that the module holds, and make it again",
        ),
        _ if facts::holds_data(token) => match stops_at {
            Some(failing) => {
                return (
                    at_risk,
                    format!(
                        "fail first at {failing}, and once it gets past that, make a new, empty one and lose the old one's data"
                    ),
                );
            }
            None if restored_by(new).is_some() => (
                at_risk,
                "make a new one and delete the old one with its data",
            ),
            None => (
                at_risk,
                "make a new, empty one and delete the old one with its data",
            ),
        },
        _ => (Severity::Info, "make a new one and delete the old one"),
    };
    (severity, outcome.to_owned())
}

/// The innermost calls in which two addresses differ.
fn renamed_call(old: &Address, new: &Address) -> Option<(Address, Address)> {
    let (old, new) = (old.modules(), new.modules());
    let pairs = old.iter().rev().zip(new.iter().rev());
    let shared = pairs.take_while(|(old, new)| old == new).count();
    Address::of_call(&old[..old.len() - shared]).zip(Address::of_call(&new[..new.len() - shared]))
}

/// What to write so that the tool finds the resource under its old address.
fn link(old: &Earlier<'_>, new: &Resource, keeps_name: bool) -> String {
    match &*old.address {
        from @ Address::Block { .. } => {
            let block = |from: &Address, to: &Address| format!("`from = {from}` and `to = {to}`");
            let own = format!("a `moved` block with {}", block(from, &new.address));
            match renamed_call(from, &new.address).filter(|_| keeps_name) {
                Some((from, to)) => {
                    format!("{own}, or for all of the module {}", block(&from, &to))
                }
                None => own,
            }
        }
        Address::Urn { parents, .. } => {
            let name = (!keeps_name).then(|| old.name.to_string());
            let alias = new.language.alias(name.as_deref(), !parents.is_empty());
            format!("`{alias}` to its options")
        }
    }
}
