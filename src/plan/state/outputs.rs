//! The texts of a state's secrets, of which its resources may hold unmarked copies.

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

/// Pulumi's `--show-secrets` writes each as JSON inside a string.
pub(super) fn plaintexts(text: &str) -> Vec<String> {
    const KEY: &str = "\"plaintext\"";
    let mut values = Vec::new();
    for at in memchr::memmem::find_iter(text.as_bytes(), KEY) {
        let rest = text[at + KEY.len()..].trim_start().trim_start_matches(':');
        if let Some(Ok(inner)) = serde_json::Deserializer::from_str(rest)
            .into_iter::<String>()
            .next()
        {
            values.extend(serde_json::from_str::<Json>(&inner));
        }
    }
    texts_in(values)
}

/// Those of a Terraform root's sensitive outputs.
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
    Ok(texts_in(values))
}

fn texts_in(mut values: Vec<Json>) -> Vec<String> {
    let mut texts = Vec::new();
    while let Some(value) = values.pop() {
        match value {
            Json::String(text) if !text.is_empty() => texts.push(text),
            Json::Array(items) => values.extend(items),
            Json::Object(members) => values.extend(members.into_values()),
            _ => {}
        }
    }
    texts
}
