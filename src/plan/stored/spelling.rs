//! Whether a stored value is the written one, as a provider may have rewritten it.

use serde_json::Value as Json;
use sha1::{Digest, Sha1};

use crate::model::{Comparison, Kind, Scalar, Symbol, Value};
use crate::path::{PropertyPath, Step};

/// How the full name of a cloud object starts, where a program may give a short one.
const LONG_FORMS: [&str; 5] = [
    "arn:",
    "https://www.googleapis.com/",
    "projects/",
    "/subscriptions/",
    "organizations/",
];
/// The lengths of MD5, SHA-1, SHA-256 and SHA-512 in hexadecimal.
const DIGEST_LENGTHS: [usize; 4] = [32, 40, 64, 128];

/// `Changed` stands for no opinion: the two are then compared as they are.
pub(super) fn compare(
    stored: &Value,
    written: &Value,
    path: &PropertyPath,
    rewrites: bool,
) -> Comparison {
    let name = path
        .0
        .iter()
        .rev()
        .find_map(Step::as_key)
        .unwrap_or_default();
    match (&stored.kind, &written.kind) {
        _ if written.is_fresh() => Comparison::Changed,
        (Kind::Scalar(scalar), Kind::Secret(symbol)) => {
            if [scalar.symbol(), Symbol::of_known(&scalar.to_string())].contains(symbol) {
                return Comparison::Same;
            }
            // Only a symbol is left of the written secret, so another spelling of it cannot be recognised.
            let text = scalar.to_string();
            let may_be_rewritten = text.is_empty() || is_digest(&text) || document(&text).is_some();
            Comparison::changed_if(!rewrites || !may_be_rewritten)
        }
        _ if !rewrites => Comparison::Changed,
        (Kind::Scalar(Scalar::String(old)), Kind::Scalar(new)) => {
            compare_texts(old, &new.to_string(), name)
        }
        (Kind::Scalar(_), Kind::Text(_)) => Comparison::Maybe,
        _ => Comparison::Changed,
    }
}

fn compare_texts(stored: &str, written: &str, name: &str) -> Comparison {
    let plain = |text: &str| text.replace(' ', "").to_lowercase();
    if stored == written || (name == "location" && plain(stored) == plain(written)) {
        return Comparison::Same;
    }
    if let (Some(old), Some(new)) = (document(stored), document(written)) {
        if !covers(&old, &new) {
            return Comparison::Changed;
        }
        // Elsewhere the text itself may be what is deployed, and a cloud may add its defaults.
        let is_same = name.contains("policy") && covers(&new, &old);
        return if is_same {
            Comparison::Same
        } else {
            Comparison::Maybe
        };
    }
    if is_digest(stored) && !is_digest(written) {
        let digest: String = Sha1::digest(written)
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect();
        return if digest == stored {
            Comparison::Same
        } else {
            Comparison::Maybe
        };
    }
    let form = |text: &str| LONG_FORMS.iter().position(|start| text.starts_with(start));
    let continues = |long: &str, short: &str| {
        long.strip_prefix(short)
            .is_some_and(|rest| rest.starts_with(['.', '-']))
    };
    // A cloud picks the latest release that starts with the written one.
    let is_refined = name.contains("version") && continues(stored, written);
    let is_respelt = form(stored) != form(written) || is_refined;
    Comparison::changed_if(stored.is_empty() || written.is_empty() || !is_respelt)
}

fn is_digest(text: &str) -> bool {
    DIGEST_LENGTHS.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn document(text: &str) -> Option<Json> {
    serde_json::from_str(text)
        .ok()
        .filter(|json: &Json| json.is_object() || json.is_array())
}

/// Whether `whole` says all that `part` does, in any order, and with a list of one for its entry.
fn covers(whole: &Json, part: &Json) -> bool {
    match (whole, part) {
        (_, Json::Null) => true,
        (_, Json::Object(members)) if whole.is_object() || whole.is_null() => members
            .iter()
            .all(|(key, member)| covers(&whole[key], member)),
        (Json::Null, _) => *part == "" || part.as_array().is_some_and(Vec::is_empty),
        (Json::Array(_), _) | (_, Json::Array(_)) => {
            let (whole, part) = (entries(whole), entries(part));
            whole.len() == part.len()
                && part
                    .iter()
                    .all(|wanted| whole.iter().any(|entry| covers(entry, wanted)))
        }
        (Json::String(text), other) | (other, Json::String(text)) if !other.is_string() => {
            serde_json::from_str::<Json>(text).is_ok_and(|parsed| parsed == *other)
        }
        _ => whole == part,
    }
}

fn entries(json: &Json) -> &[Json] {
    json.as_array()
        .map_or(std::slice::from_ref(json), Vec::as_slice)
}
