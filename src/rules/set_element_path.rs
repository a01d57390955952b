use super::paths::{Typed, Use};
use crate::model::finding::{Finding, Rule, Severity};
use crate::schema::Trail;

pub(super) fn check(inputs: &[(Typed<'_>, Trail)]) -> Option<Finding> {
    inputs.iter().find_map(|(typed, trail)| {
        let (on, set) = (&typed.on, typed.path.prefix(*trail.into_sets.iter().min()?));
        let message = format!(
            "`{}` goes into `{set}` of {}, which the provider holds as a set: a changed entry counts as one removed and one added, so the change may not be ignored",
            on.entry.text,
            on.resource.address
        );
        Some(finding(on, Severity::Warning, message, &set.to_string()))
    })
}

/// Terraform refuses to index a set, whether it is an input or not.
pub(super) fn check_in_terraform(on: &Use<'_>) -> Option<Finding> {
    let (schema, path) = (
        &on.resource
            .found()
            .filter(|found| found.schema.is_terraform())?
            .schema,
        on.entry.path.as_ref().ok()?,
    );
    let at = schema
        .walk(&schema.outputs, path)
        .ok()?
        .into_sets
        .into_iter()
        .min()?;
    let set = on.resource.spell(&path.prefix(at));
    let message = format!(
        "`{}` indexes `{set}` of {}, which is a set, so {}",
        on.entry.text,
        on.resource.address,
        on.loss()
    );
    Some(finding(on, Severity::Error, message, &set))
}

fn finding(on: &Use<'_>, severity: Severity, message: String, set: &str) -> Finding {
    let finding = Finding::new(Rule::SetElementPath, severity, &on.entry.span, message);
    on.locate(
        finding
            .label("entries of a set have no position")
            .help(format!("ignore the whole set with `{set}`")),
    )
}
