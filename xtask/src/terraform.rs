//! What `cargo xtask probe` keeps of each Terraform provider in `rules/terraform`, so that tables need no binary.

use std::fs::{self, File};
use std::io::{Write, read_to_string};
use std::path::PathBuf;

use anyhow::{Context, Error, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use pulint::schema::Package;
use pulint::schema::read::terraform::Provider;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Source {
    pub source: String,
    pub version: String,
    /// The Pulumi provider that wraps this one.
    #[expect(dead_code, reason = "no table takes facts from a Terraform provider yet")]
    pub bridged_as: Option<String>,
}

impl Source {
    pub fn name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or_default()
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

    pub fn package(&self) -> Result<Package> {
        let provider: Provider = serde_json::from_str(&self.read("schema.json")?)?;
        provider.package(&self.source, &self.version).map_err(Error::msg)
    }
}
