//! The plugin protocol's messages, and the MessagePack values inside them.

use anyhow::Result;
use prost::Message;
use rmpv::Value as Packed;
use serde_json::Value;

/// Stands for a value that is known only after apply.
pub const UNKNOWN: &str = "\0unknown";

/// Every request is a name and then one to three values.
#[derive(Message)]
pub struct Request {
    #[prost(string, tag = 1)]
    name: String,
    #[prost(message, tag = 2)]
    first: Option<Dynamic>,
    #[prost(message, tag = 3)]
    second: Option<Dynamic>,
    #[prost(message, tag = 4)]
    third: Option<Dynamic>,
}

#[derive(Message)]
struct Dynamic {
    #[prost(bytes, tag = 1)]
    msgpack: Vec<u8>,
}

#[derive(Message)]
pub struct Diagnostics {
    #[prost(message, repeated, tag = 1)]
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Message)]
pub struct Diagnostic {
    #[prost(int32, tag = 1)]
    severity: i32,
    #[prost(string, tag = 2)]
    summary: String,
    #[prost(string, tag = 3)]
    detail: String,
    #[prost(message, tag = 4)]
    pub attribute: Option<AttributePath>,
}

#[derive(Message)]
pub struct AttributePath {
    #[prost(message, repeated, tag = 1)]
    steps: Vec<Step>,
}

#[derive(Message)]
struct Step {
    /// Empty for a step into a collection.
    #[prost(string, tag = 1)]
    name: String,
}

#[derive(Message)]
pub struct PlanResponse {
    #[prost(message, tag = 1)]
    planned: Option<Dynamic>,
    #[prost(message, repeated, tag = 2)]
    pub requires_replace: Vec<AttributePath>,
    #[prost(message, repeated, tag = 4)]
    pub diagnostics: Vec<Diagnostic>,
    /// The type is written with SDKv2 and not with the Plugin Framework.
    #[prost(bool, tag = 5)]
    pub is_legacy: bool,
}

impl Request {
    pub fn new(name: &str, values: &[&Value]) -> Result<Self> {
        let encode = |position: usize| {
            let Some(value) = values.get(position) else {
                return anyhow::Ok(None);
            };
            let mut msgpack = Vec::new();
            rmpv::encode::write_value(&mut msgpack, &pack(value))?;
            Ok(Some(Dynamic { msgpack }))
        };
        Ok(Self {
            name: name.to_owned(),
            first: encode(0)?,
            second: encode(1)?,
            third: encode(2)?,
        })
    }
}

impl AttributePath {
    pub fn names(&self) -> Vec<String> {
        self.steps
            .iter()
            .filter(|step| !step.name.is_empty())
            .map(|step| step.name.clone())
            .collect()
    }
}

impl PlanResponse {
    pub fn planned(&self) -> Option<Value> {
        Some(unpack(
            rmpv::decode::read_value(&mut &self.planned.as_ref()?.msgpack[..]).ok()?,
        ))
    }
}

pub fn error_text(diagnostics: &[Diagnostic]) -> String {
    let errors = diagnostics
        .iter()
        .filter(|diagnostic| diagnostic.severity == 1);
    errors
        .map(|error| format!("{} {} ", error.summary, error.detail))
        .collect()
}

fn pack(value: &Value) -> Packed {
    match value {
        Value::Null => Packed::Nil,
        Value::Bool(value) => (*value).into(),
        Value::Number(number) => number
            .as_i64()
            .map_or(number.as_f64().unwrap_or_default().into(), Packed::from),
        Value::String(text) => text.as_str().into(),
        Value::Array(entries) => Packed::Array(entries.iter().map(pack).collect()),
        Value::Object(fields) => Packed::Map(
            fields
                .iter()
                .map(|(key, value)| (key.as_str().into(), pack(value)))
                .collect(),
        ),
    }
}

fn unpack(value: Packed) -> Value {
    match value {
        Packed::Nil | Packed::Binary(_) => Value::Null,
        Packed::Boolean(value) => value.into(),
        Packed::Integer(number) => number.as_i64().into(),
        Packed::F32(number) => number.into(),
        Packed::F64(number) => number.into(),
        Packed::String(text) => text.into_str().into(),
        Packed::Array(entries) => entries.into_iter().map(unpack).collect(),
        Packed::Map(fields) => fields
            .into_iter()
            .map(|(key, value)| (key.as_str().unwrap_or_default().to_owned(), unpack(value)))
            .collect(),
        Packed::Ext(..) => UNKNOWN.into(),
    }
}
