//! `set-element-path`: a path goes into a set, whose entries have no position.

use super::paths::{Input, Use};
use crate::model::finding::{Finding, Rule, Severity};

pub(super) fn check(Input { typed, trail }: &Input<'_>) -> Option<Finding> {
    let on = &typed.on;
    let set = typed.path.prefix(*trail.into_sets.iter().min()?);
    let message = format!(
        "`{}` goes into `{set}` of {}, which the provider holds as a set: a changed entry counts as one removed and \
         one added, so the change may not be ignored",
        on.entry.text, on.resource.address
    );
    Some(finding(on, Severity::Warning, message, &set.to_string()))
}

/// A tool that does not index sets refuses the path, whether the set is an input or not.
pub(super) fn check_refused(on: &Use<'_>) -> Option<Finding> {
    if on.conventions().indexes_sets {
        return None;
    }
    let schema = &on.resource.found()?.schema;
    let path = on.entry.path.as_ref().ok()?;
    let trail = schema.walk(&schema.outputs, path).ok()?;
    let set = on
        .resource
        .spell(&path.prefix(*trail.into_sets.iter().min()?));
    let message = format!(
        "`{}` indexes `{set}` of {}, which is a set, so {}",
        on.entry.text,
        on.resource.address,
        on.loss()
    );
    Some(finding(on, Severity::Error, message, &set))
}

fn finding(on: &Use<'_>, severity: Severity, message: String, set: &str) -> Finding {
    let finding = Finding::new(Rule::SetElementPath, severity, &on.entry.span, message)
        .label("entries of a set have no position")
        .help(format!("ignore the whole set with `{set}`"));
    on.locate(finding)
}
