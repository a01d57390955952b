//! `unset-ignore`: an ignored input that the program never sets.

use super::paths::{Input, Past, Typed};
use crate::model::Answer;
use crate::model::finding::{Finding, Rule, Severity};
use crate::path::{PropertyPath, Step};
use crate::schema::facts;

pub(super) fn check(inputs: &[Input<'_>]) -> Option<Finding> {
    let Typed { on, path, .. } = inputs.first()?.typed;
    if path.0.first() == Some(&Step::Wildcard)
        || !inputs.iter().all(|input| is_unset(&input.typed, path))
    {
        return None;
    }
    let text = &on.entry.text;
    let resource = &on.resource.address;
    let (severity, message) = if inputs
        .iter()
        .all(|input| is_deployed_without(&input.typed, path))
    {
        let message = format!(
            "`{text}` is ignored, but neither {resource} nor its deployed state has a value there, so nothing is held"
        );
        (Severity::Warning, message)
    } else {
        let message = format!(
            "`{text}` is ignored, but {resource} never sets it; if it is set later, the value will not be deployed"
        );
        (Severity::Info, message)
    };
    let finding = Finding::new(Rule::UnsetIgnore, severity, &on.entry.span, message)
        .label("not set in the program")
        .help(format!(
            "remove `{text}`, unless something outside this program sets it"
        ));
    Some(on.locate(finding))
}

fn pasts<'a>(typed: &Typed<'a>) -> &'a [Past] {
    let history = typed.on.context.history;
    history
        .get(&typed.on.resource.span)
        .map_or(&[], Vec::as_slice)
}

fn is_unset(typed: &Typed<'_>, path: &PropertyPath) -> bool {
    let resource = typed.on.resource;
    resource.inputs.has(&path.0) == Answer::No
        && resource.options.imports == Answer::No
        && !facts::is_owned_by_others(resource.token(), path)
        && pasts(typed)
            .iter()
            .all(|past| past.inputs.has(&path.0) == Answer::No)
}

/// A state shows that the provider has no value there either.
fn is_deployed_without(typed: &Typed<'_>, path: &PropertyPath) -> bool {
    let lacks_it = |past: &Past| {
        past.outputs
            .as_ref()
            .is_some_and(|outputs| outputs.has(&path.0) == Answer::No)
    };
    let pasts = pasts(typed);
    !pasts.is_empty() && pasts.iter().all(lacks_it)
}
