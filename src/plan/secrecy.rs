//! Hides the values of edits that are secret although no schema and no call says so. They were compared first, so
//! nothing is lost but their text.

use super::{Cause, Edit, Step};
use crate::model::secrets::{KnownSecrets, is_secret_name};
use crate::model::{Kind, Resource, TextPart, Value};
use crate::path::{self, PropertyPath};

/// Gathering the known secrets reads every input, so it waits until there is a value to show.
pub(super) fn hide<'k>(step: &mut Step<'_>, known: &dyn Fn() -> &'k KnownSecrets) {
    let Some(resource) = step.new else {
        return;
    };
    let earlier = step.old.and_then(|old| old.resource);
    let hide_edit = |edit: &mut Edit| hide_edit(edit, [Some(resource), earlier], known());
    for cause in &mut step.causes {
        match cause {
            Cause::Input(effect) => hide_edit(&mut effect.edit),
            Cause::OtherInput(edit) => hide_edit(edit),
            Cause::Provider(provider) => hide_edit(&mut provider.edit),
            _ => {}
        }
    }
    for ignored in &mut step.ignored {
        hide_edit(&mut ignored.edit);
    }
}

fn holds_copy(value: &Value, known: &KnownSecrets) -> bool {
    match &value.kind {
        Kind::Text(parts) => known.are_in(&TextPart::outline(parts)),
        _ => value.as_str().is_some_and(|text| known.are_in(text)),
    }
}

fn hide_edit(edit: &mut Edit, versions: [Option<&Resource>; 2], known: &KnownSecrets) {
    // A value that is secret in one version may be the same text in the other.
    let is_marked = [&edit.old, &edit.new]
        .iter()
        .any(|value| matches!(value.kind, Kind::Secret(_)) || holds_copy(value, known));
    let is_secret = is_marked
        || edit
            .path
            .0
            .iter()
            .filter_map(path::Step::as_key)
            .any(is_secret_name)
        || versions
            .into_iter()
            .flatten()
            .any(|resource| is_declared_secret(resource, &edit.path));
    if is_secret {
        hide_value(&mut edit.old);
        hide_value(&mut edit.new);
    }
    for other in &mut edit.others {
        hide_edit(other, versions, known);
    }
}

/// By `additionalSecretOutputs`, or by the name beside the value, as in a container's environment.
fn is_declared_secret(resource: &Resource, path: &PropertyPath) -> bool {
    let plain = |name: &str| name.replace('_', "").to_ascii_lowercase();
    let first = path.0.first().and_then(path::Step::as_key).map(plain);
    if resource
        .options
        .secret_outputs
        .iter()
        .any(|output| Some(plain(output)) == first)
    {
        return true;
    }
    let Some((last, holder)) = path.0.split_last() else {
        return false;
    };
    last.as_key() == Some("value")
        && resource.inputs.reach(holder).iter().any(|entry| {
            entry
                .field_or_absent("name")
                .as_str()
                .is_some_and(is_secret_name)
        })
}

fn hide_value(value: &mut Value) {
    if value.as_str().is_some() || matches!(value.kind, Kind::Text(_)) {
        value.kind = Kind::Secret(value.fingerprint());
    }
}
