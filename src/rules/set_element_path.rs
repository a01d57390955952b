use super::paths::Typed;
use crate::finding::{Finding, Rule, Severity};
use crate::schema::Trail;

pub(super) fn check(inputs: &[(Typed<'_>, Trail)]) -> Option<Finding> {
    inputs.iter().filter(|(typed, _)| !typed.found.schema.is_terraform()).find_map(|(typed, trail)| {
        let (on, set) = (&typed.on, typed.path.prefix(*trail.into_sets.iter().min()?));
        let message = format!(
            "`{}` goes into `{set}` of {}, which the provider holds as a set: a changed entry counts as one removed and one added, so the change may not be ignored",
            on.entry.text,
            on.resource.describe()
        );
        let finding = Finding::new(Rule::SetElementPath, Severity::Warning, &on.entry.span, message)
            .label("entries of a set have no position")
            .help(format!("ignore the whole set with `{set}`"));
        Some(on.locate(finding))
    })
}
