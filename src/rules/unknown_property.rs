//! `unknown-property`: a path names a property that the resource does not have.

use super::paths::correction::correct;
use super::paths::{Typed, Verdict};
use crate::model::Route;
use crate::model::finding::{Finding, Rule, Severity};
use crate::schema::{Found, Miss};

pub(super) fn check(typed: &Typed<'_>, miss: &Miss) -> Verdict {
    let Typed { on, found, path } = typed;
    let correction = correct(&found.schema, &on.resource.inputs, path);
    let is_respelling = correction
        .as_ref()
        .is_some_and(|correction| correction.is_respelling);
    if !is_respelling && typed.is_contradicted(miss.at + 1) {
        return typed.version_doubt();
    }
    if correction.is_none() && typed.may_fit_elsewhere() {
        return typed.escape_doubt();
    }
    let is_sure =
        found.exact || is_respelling || (correction.is_some() && !is_of_another_major(found));
    let name = path
        .0
        .get(miss.at)
        .and_then(|step| step.as_key())
        .unwrap_or_default();
    let owner = if miss.at == 0 {
        on.resource.address.to_string()
    } else {
        format!("`{}` of {}", path.prefix(miss.at), on.resource.address)
    };
    let property = on.resource.tool().words().property;
    let mut message = format!(
        "{owner} has no {property} `{name}`, so {}{}",
        on.loss(),
        typed.schema_note()
    );
    if is_respelling
        && name.contains('_')
        && let Some(note) = on.resource.language.spelling_note()
    {
        message += ": ";
        message += match on.entry.route {
            Route::Transform => "paths that `transforms` add are not translated",
            Route::Direct | Route::Transformation => note,
        };
    }
    let severity = if is_sure {
        Severity::Error
    } else {
        Severity::Warning
    };
    let finding = on.locate(
        Finding::new(Rule::UnknownProperty, severity, &on.entry.span, message)
            .label("matches nothing"),
    );
    let finding = match correction {
        Some(correction) if correction.is_sure => on.correct_to(finding, &correction.path),
        Some(correction) => finding.help(format!(
            "did you mean `{}`?",
            on.resource.spell(&correction.path)
        )),
        None => finding.help(format!(
            "remove it, or pick a name from `pulint schema show {}`",
            found.schema.token
        )),
    };
    finding.into()
}

/// Between major versions, properties are renamed and moved, so a near match proves little.
fn is_of_another_major(found: &Found) -> bool {
    let major = |version: &str| {
        version
            .split(|c: char| !c.is_ascii_digit())
            .find(|part| !part.is_empty())
            .map(str::to_owned)
    };
    found
        .project_version
        .as_deref()
        .and_then(major)
        .is_some_and(|own| Some(own) != major(&found.version))
}
