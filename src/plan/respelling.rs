//! Edits that a provider built on Terraform may take for no change at all.

use super::documents;
use super::edit::Edit;
use crate::model::{EffectDoubt, Kind, TextPart, Value, exact_number, to_bool};
use crate::path::Step;
use crate::schema::facts::{self, Folding};

/// Why the edit may be the same value written another way. `old` and `new` are the whole inputs.
pub(super) fn respelling(
    edit: &Edit,
    old: &Value,
    new: &Value,
    token: &str,
) -> Option<EffectDoubt> {
    if is_reordering(edit, old, new) {
        return Some(EffectDoubt::Reordered);
    }
    if facts::is_document(token, &edit.path) && documents::may_be_equivalent(&edit.old, &edit.new) {
        return Some(EffectDoubt::Respelt);
    }
    let (old, new) = (spelling(&edit.old)?, spelling(&edit.new)?);
    // Texts that are spelt alike can only differ in the parts that are not known.
    let differs_in_holes = edit.is_certain && old == new;
    if !differs_in_holes && may_be_equivalent(&old, &new, edit, token) {
        return Some(EffectDoubt::Respelt);
    }
    None
}

/// A digit stands for each part that is not known, since JSON takes one inside a string and out.
fn spelling(value: &Value) -> Option<String> {
    match &value.kind {
        Kind::Scalar(scalar) => Some(scalar.to_string()),
        Kind::Text(parts) => Some(TextPart::filled(parts, "1")),
        _ => None,
    }
}

/// Whether the provider may disregard case, blanks and a final dot, as in locations, enumerations and domains.
fn may_fold(edit: &Edit, token: &str) -> bool {
    let is_name =
        matches!(edit.path.0.last(), Some(Step::Key(key)) if key.to_lowercase().ends_with("name"));
    match facts::folding(token) {
        Folding::Nowhere => false,
        Folding::OutsideNames => !is_name,
        Folding::Everywhere => true,
    }
}

fn may_be_equivalent(old: &str, new: &str, edit: &Edit, token: &str) -> bool {
    let plain = |text: &str| {
        text.trim_end_matches('.')
            .split_whitespace()
            .collect::<String>()
            .to_lowercase()
    };
    let json = |text| serde_json::from_str::<serde_json::Value>(text).ok();
    let abbreviates = |short: &str, long: &str| {
        facts::is_long_form(token, long)
            && long
                .strip_suffix(short)
                .is_some_and(|rest| rest.ends_with(['/', ':']))
    };
    // A string is converted where the input is a number or a boolean.
    exact_number(old).is_some_and(|old| Some(old) == exact_number(new))
        || to_bool(old).is_some_and(|old| Some(old) == to_bool(new))
        || (may_fold(edit, token) && plain(old) == plain(new))
        || json(old).is_some_and(|old| Some(old) == json(new))
        || matches!(edit.path.0.last(), Some(Step::Key(input)) if facts::are_synonyms(token, input, [old, new]))
        || abbreviates(old, new)
        || abbreviates(new, old)
}

fn is_reordering(edit: &Edit, old: &Value, new: &Value) -> bool {
    let Some(at) = edit
        .path
        .0
        .iter()
        .position(|step| matches!(step, Step::Index(_)))
    else {
        return false;
    };
    let entries = |inputs: &Value| {
        let mut entries: Vec<_> = inputs
            .reach(&edit.path.prefix(at).child(Step::Wildcard).0)
            .iter()
            .map(Value::fingerprint)
            .collect();
        entries.sort();
        entries
    };
    entries(old) == entries(new)
}
