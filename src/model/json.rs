//! Values that were stored as JSON: stack exports and structured configuration.

use serde_json::Value as Json;

use super::{Item, Kind, List, Object, Origin, Presence, Scalar, Symbol, Value};
use crate::source::Span;

/// Pulumi marks secrets, assets and resource references with this key.
const SIGNATURE_KEY: &str = "4dabf18193072939515e22adb298388d";
const SECRET_SIGNATURE: &str = "1b47061264138c4ac30d75fd1eb44270";
/// Stands for a value that was not known when the state was written.
const UNKNOWN_MARK: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

impl Value {
    /// Every part gets `span`, because JSON is read without positions.
    pub fn from_json(json: &Json, span: &Span) -> Self {
        let kind = match json {
            Json::Null => Kind::Absent,
            Json::Bool(value) => Kind::Scalar(Scalar::Bool(*value)),
            Json::Number(number) => {
                Kind::Scalar(Scalar::Number(number.as_f64().unwrap_or(f64::NAN)))
            }
            Json::String(text) if text == UNKNOWN_MARK => {
                return Self::unknown(Origin::UnfinishedUpdate, span.clone());
            }
            Json::String(text) => Kind::Scalar(Scalar::String(text.as_str().into())),
            Json::Array(entries) => {
                let item = |entry| Item {
                    value: Self::from_json(entry, span),
                    presence: Presence::Always,
                    condition: None,
                };
                Kind::List(List {
                    items: entries.iter().map(item).collect(),
                    is_computed: false,
                })
            }
            Json::Object(members) => match members.get(SIGNATURE_KEY) {
                Some(signature) if signature == SECRET_SIGNATURE => Kind::Secret(Symbol::unique()),
                Some(_) => return Self::unknown(Origin::Asset, span.clone()),
                None => {
                    let mut object = Object::default();
                    for (key, member) in members {
                        object.set(key, Self::from_json(member, span));
                    }
                    Kind::Object(object)
                }
            },
        };
        Self {
            kind,
            span: span.clone(),
        }
    }
}
