//! What `cargo xtask probe` keeps of each Terraform provider in `rules/terraform`, so that tables need no binary.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{Write, read_to_string};
use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use pulint::schema::Package;
use pulint::schema::read::terraform::Provider;
use serde::{Deserialize, Serialize};

/// What editing an attribute was seen to do. For a block, what adding or removing it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Always,
    Sometimes,
    InPlace,
}

/// By attribute names joined with dots. An attribute that is left out is unknown.
pub type Effects = BTreeMap<String, Effect>;
/// By type.
pub type Observations = BTreeMap<String, Effects>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Source {
    pub source: String,
    pub version: String,
    /// The Pulumi provider that wraps this one.
    pub bridged_as: Option<String>,
}

impl Source {
    pub fn name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or_default()
    }

    pub fn is_built_in(&self) -> bool {
        self.source.starts_with("builtin/")
    }

    fn path(&self, kind: &str) -> PathBuf {
        crate::repository().join(format!("rules/terraform/{}-{}.{kind}.gz", self.name(), self.version))
    }

    fn read(&self, kind: &str) -> Result<String> {
        let path = self.path(kind);
        let file = File::open(&path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(read_to_string(GzDecoder::new(file))?)
    }

    fn write(&self, kind: &str, text: &str) -> Result<()> {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(text.as_bytes())?;
        Ok(fs::write(self.path(kind), encoder.finish()?)?)
    }

    /// Descriptions are left out.
    pub fn store_schema(&self, provider: &Provider) -> Result<()> {
        self.write("schema.json", &serde_json::to_string(provider)?)
    }

    pub fn store_observations(&self, observations: &Observations) -> Result<()> {
        self.write("probe.json", &serde_json::to_string_pretty(observations)?)
    }

    pub fn observations(&self) -> Result<Observations> {
        if self.is_built_in() {
            // It has no binary to probe.
            return Ok(serde_json::from_str(
                r#"{ "terraform_data": { "input": "in-place", "triggers_replace": "always" } }"#,
            )?);
        }
        if !self.path("probe.json").exists() {
            return Ok(Observations::new());
        }
        Ok(serde_json::from_str(&self.read("probe.json")?)?)
    }

    pub fn package(&self) -> Result<Package> {
        let provider: Provider = serde_json::from_str(&self.read("schema.json")?)?;
        provider.package(&self.source, &self.version).map_err(Error::msg)
    }
}
