//! The state file of Terraform and OpenTofu, in version 4.

use serde::Deserialize;
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};

use super::StateError;
use super::instance::{Marks, StoredInstance, address};
use crate::path::{PropertyPath, Step};

const VERSION: u64 = 4;

#[derive(Deserialize)]
struct File<'a> {
    #[serde(borrow)]
    resources: Option<Vec<Block<'a>>>,
}

#[derive(Deserialize)]
struct Block<'a> {
    module: Option<String>,
    mode: String,
    #[serde(rename = "type")]
    token: String,
    name: String,
    provider: Option<String>,
    #[serde(borrow)]
    instances: Option<Vec<Record<'a>>>,
}

#[derive(Deserialize)]
struct Record<'a> {
    #[serde(default)]
    index_key: Json,
    status: Option<String>,
    deposed: Option<String>,
    #[serde(borrow)]
    attributes: Option<&'a RawValue>,
    sensitive_attributes: Option<Vec<Vec<MarkedStep>>>,
}

#[derive(Deserialize)]
struct MarkedStep {
    /// An attribute's name, or an index with its type.
    value: Json,
}

pub(super) fn read(text: &str, version: u64) -> Result<Vec<StoredInstance>, StateError> {
    if version != VERSION {
        return Err(StateError::TerraformVersion(version));
    }
    let file: File<'_> = serde_json::from_str(text)
        .map_err(|error| StateError::WrongTerraformShape { line: error.line() })?;
    let mut instances = Vec::new();
    for block in file.resources.into_iter().flatten() {
        if block.mode == "data" {
            continue;
        }
        for record in block.instances.into_iter().flatten() {
            let module = block.module.as_deref();
            let marked = record.sensitive_attributes.iter().flatten();
            instances.push(StoredInstance {
                address: address(module, &block.token, &block.name, &record.index_key)?,
                attributes: record.attributes.and_then(without_types),
                marks: Marks {
                    sensitive: marked.map(|steps| marked_path(steps)).collect(),
                    is_tainted: record.status.as_deref() == Some("tainted"),
                    provider_alias: block.provider.as_deref().and_then(alias_of),
                },
                is_deposed: record.deposed.is_some_and(|key| !key.is_empty()),
            });
        }
    }
    Ok(instances)
}

/// From such as `provider["hashicorp/aws"].east`.
fn alias_of(provider: &str) -> Option<String> {
    let (_, alias) = provider.strip_prefix("provider[")?.split_once("].")?;
    alias.split('[').next().map(str::to_owned)
}

/// An entry of a set is named by its value, so the mark then covers the whole set.
fn marked_path(steps: &[MarkedStep]) -> PropertyPath {
    let step = |step: &MarkedStep| match step.value.get("value").unwrap_or(&step.value) {
        Json::String(key) => Some(Step::key(key)),
        Json::Number(index) => index.as_i64().map(Step::Index),
        _ => None,
    };
    PropertyPath(steps.iter().map_while(step).collect())
}

/// An attribute that takes any type is stored as its value and its type.
fn without_types(attributes: &RawValue) -> Option<Box<RawValue>> {
    let mut attributes: Json = serde_json::from_str(attributes.get()).ok()?;
    for attribute in attributes.as_object_mut()?.values_mut() {
        let Some(members) = attribute.as_object_mut() else {
            continue;
        };
        let is_typed = members.len() == 2 && members.get("type").is_some_and(is_type);
        if is_typed && let Some(value) = members.remove("value") {
            *attribute = value;
        }
    }
    to_raw_value(&attributes).ok()
}

fn is_type(written: &Json) -> bool {
    matches!(written.as_str(), Some("string" | "number" | "bool"))
        || matches!(
            written[0].as_str(),
            Some("list" | "set" | "map" | "tuple" | "object")
        )
}
