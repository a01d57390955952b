//! Compares policies and container definitions as the JSON values that their providers take them for.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value as Json;

use crate::model::{Kind, TextPart, Value};

/// What a provider fills in, so that writing it out may be no change.
const IMPLIED: [(&str, &str); 4] = [
    ("essential", "true"),
    ("protocol", "\"tcp\""),
    ("cpu", "0"),
    ("Sid", "\"\""),
];

/// Only the layout and the order of keys differ.
pub(super) fn are_equal(old: &Value, new: &Value) -> bool {
    parsed(old).is_some_and(|old| Some(old) == parsed(new))
}

/// They differ only in the order of lists, in a list of one for its entry, or in what is empty or implied.
pub(super) fn may_be_equivalent(old: &Value, new: &Value) -> bool {
    parsed(old)
        .zip(parsed(new))
        .is_some_and(|(old, new)| loosened(old) == loosened(new))
}

/// Digits stand for each part that is not known, since JSON takes them inside a string and out.
fn parsed(value: &Value) -> Option<Json> {
    let Kind::Text(parts) = &value.kind else {
        return serde_json::from_str(value.as_str()?).ok();
    };
    let mut text = String::new();
    for part in parts.iter() {
        match part {
            TextPart::Literal(literal) => text += literal,
            TextPart::Hole(symbol) => {
                let mut hasher = DefaultHasher::new();
                symbol.hash(&mut hasher);
                text += &hasher.finish().to_string();
            }
        }
    }
    serde_json::from_str(&text).ok()
}

/// The JSON parser's own limit bounds the recursion.
fn loosened(document: Json) -> String {
    let mut parts = Vec::new();
    match document {
        Json::Array(entries) => parts.extend(entries.into_iter().map(loosened)),
        Json::Object(members) => {
            for (key, member) in members {
                // The order of a command's words counts.
                let is_ordered = ["command", "entryPoint"].contains(&key.as_str());
                let member = if is_ordered {
                    member.to_string()
                } else {
                    loosened(member)
                };
                if !["null", "[]"].contains(&&*member) && !IMPLIED.contains(&(&key, &member)) {
                    parts.push(format!("{key:?}:{member}"));
                }
            }
        }
        scalar => return scalar.to_string(),
    }
    parts.sort();
    match <[String; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(parts) => format!("[{}]", parts.join(",")),
    }
}
