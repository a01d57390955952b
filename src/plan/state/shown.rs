//! What `terraform show -json` and `tofu show -json` print for a state or a saved plan.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value as Json;
use serde_json::value::RawValue;

use super::StateError;
use super::instance::{Marks, StoredInstance, address};
use crate::path::{PropertyPath, Step};

#[derive(Deserialize)]
struct Document {
    values: Option<Values>,
    /// The state from which a saved plan starts. The first plan of a root has none.
    prior_state: Option<Box<Document>>,
    /// Other commands print a `format_version` too.
    provider_schemas: Option<IgnoredAny>,
    diagnostics: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Values {
    root_module: Option<Module>,
}

#[derive(Deserialize)]
struct Module {
    address: Option<String>,
    resources: Option<Vec<Record>>,
    child_modules: Option<Vec<Module>>,
}

#[derive(Deserialize)]
struct Record {
    mode: String,
    #[serde(rename = "type")]
    token: String,
    name: String,
    #[serde(default)]
    index: Json,
    values: Option<Box<RawValue>>,
    /// Of the shape of `values`, with `true` for what is sensitive.
    #[serde(default)]
    sensitive_values: Json,
    #[serde(default)]
    tainted: bool,
    deposed_key: Option<String>,
}

pub(super) fn read(text: &str, format: &str) -> Result<Vec<StoredInstance>, StateError> {
    if !matches!(format.split('.').next(), Some("0" | "1")) {
        return Err(StateError::ShownFormat);
    }
    let document: Document = serde_json::from_str(text)
        .map_err(|error| StateError::WrongTerraformShape { line: error.line() })?;
    if document.provider_schemas.is_some() || document.diagnostics.is_some() {
        return Err(StateError::NoDeployment);
    }
    let values = document
        .prior_state
        .map_or(document.values, |state| state.values);
    let mut pending = Vec::from_iter(values.and_then(|values| values.root_module));
    let mut instances = Vec::new();
    while let Some(module) = pending.pop() {
        for record in module.resources.into_iter().flatten() {
            if record.mode != "data" {
                instances.push(instance(module.address.as_deref(), record)?);
            }
        }
        pending.extend(module.child_modules.into_iter().flatten().rev());
    }
    Ok(instances)
}

fn instance(module: Option<&str>, record: Record) -> Result<StoredInstance, StateError> {
    let mut sensitive = Vec::new();
    gather_marks(
        &record.sensitive_values,
        &PropertyPath(Vec::new()),
        &mut sensitive,
    );
    Ok(StoredInstance {
        address: address(module, &record.token, &record.name, &record.index)?,
        attributes: record.values,
        marks: Marks {
            sensitive,
            is_tainted: record.tainted,
            provider_alias: None,
        },
        is_deposed: record.deposed_key.is_some_and(|key| !key.is_empty()),
    })
}

/// The JSON parser's own limit bounds the recursion.
fn gather_marks(marks: &Json, path: &PropertyPath, found: &mut Vec<PropertyPath>) {
    match marks {
        Json::Bool(true) => found.push(path.clone()),
        Json::Array(entries) => {
            for (index, entry) in (0..).zip(entries) {
                gather_marks(entry, &path.child(Step::Index(index)), found);
            }
        }
        Json::Object(members) => {
            for (key, member) in members {
                gather_marks(member, &path.child(Step::key(key)), found);
            }
        }
        _ => {}
    }
}
