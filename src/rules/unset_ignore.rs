use super::paths::{Past, Typed};
use crate::model::Answer;
use crate::model::finding::{Finding, Rule, Severity};
use crate::path::Step;
use crate::schema::{Trail, facts};

pub(super) fn check(inputs: &[(Typed<'_>, Trail)]) -> Option<Finding> {
    let (Typed { on, path, .. }, _) = inputs
        .first()
        .filter(|(typed, _)| typed.path.0[0] != Step::Wildcard)?;
    let pasts = |typed: &Typed<'_>| {
        on.context
            .history
            .get(&typed.on.resource.span)
            .map(Vec::as_slice)
            .unwrap_or_default()
    };
    let is_unset = |(typed, _): &(Typed<'_>, Trail)| {
        let resource = typed.on.resource;
        resource.inputs.has(&path.0) == Answer::No
            && resource.options.imports == Answer::No
            && !facts::is_owned_by_others(resource.token(), path)
            && pasts(typed)
                .iter()
                .all(|past| past.inputs.has(&path.0) == Answer::No)
    };
    if !inputs.iter().all(is_unset) {
        return None;
    }
    let is_empty = |past: &Past| {
        past.outputs
            .as_ref()
            .is_some_and(|outputs| outputs.has(&path.0) == Answer::No)
    };
    let is_nowhere = inputs
        .iter()
        .all(|(typed, _)| !pasts(typed).is_empty() && pasts(typed).iter().all(is_empty));
    let (text, resource) = (&on.entry.text, &on.resource.address);
    let (severity, message) = if is_nowhere {
        (
            Severity::Warning,
            format!(
                "`{text}` is ignored, but neither {resource} nor its deployed state has a value there, so nothing is held"
            ),
        )
    } else {
        (
            Severity::Info,
            format!(
                "`{text}` is ignored, but {resource} never sets it; if it is set later, the value will not be deployed"
            ),
        )
    };
    let help = format!("remove `{text}`, unless something outside this program sets it");
    Some(
        on.locate(
            Finding::new(Rule::UnsetIgnore, severity, &on.entry.span, message)
                .label("not set in the program")
                .help(help),
        ),
    )
}
