//! What the probe cannot guess about a type.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Hints {
    /// Top-level attributes of the first configuration.
    pub seed: Value,
    /// Start from a state that copies the configuration, since the provider plans no creation without its cloud.
    pub adopt: bool,
    /// The values to try, by dotted path.
    pub values: BTreeMap<String, Vec<Value>>,
    /// For an attribute that cannot change alone, the top-level attributes of each configuration to try.
    pub together: BTreeMap<String, Vec<Value>>,
}

/// By type. Every release of a provider shares them.
pub fn read() -> Result<BTreeMap<String, Hints>> {
    Ok(toml::from_str(include_str!("hints.toml"))?)
}
