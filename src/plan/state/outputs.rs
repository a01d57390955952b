//! The values of a Terraform root's sensitive outputs, of which its resources may hold unmarked copies.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

/// A state has `outputs`, `show -json` has them under `values`, and a saved plan has that under `prior_state`.
#[derive(Deserialize)]
struct Holder {
    outputs: Option<BTreeMap<String, Output>>,
    values: Option<Box<Holder>>,
    prior_state: Option<Box<Holder>>,
}

#[derive(Deserialize)]
struct Output {
    #[serde(default)]
    sensitive: bool,
    #[serde(default)]
    value: Json,
}

pub(super) fn sensitive_texts(text: &str) -> Result<Vec<String>, serde_json::Error> {
    let (mut holders, mut values) = (vec![serde_json::from_str::<Holder>(text)?], Vec::new());
    while let Some(holder) = holders.pop() {
        let outputs = holder.outputs.into_iter().flat_map(BTreeMap::into_values);
        values.extend(
            outputs
                .filter(|output| output.sensitive)
                .map(|output| output.value),
        );
        holders.extend(
            holder
                .values
                .into_iter()
                .chain(holder.prior_state)
                .map(|inner| *inner),
        );
    }
    let mut texts = Vec::new();
    while let Some(value) = values.pop() {
        match value {
            Json::String(text) if !text.is_empty() => texts.push(text),
            Json::Array(items) => values.extend(items),
            Json::Object(members) => values.extend(members.into_values()),
            _ => {}
        }
    }
    Ok(texts)
}
