//! What `cargo xtask probe` keeps of each Terraform provider in `rules/terraform`, so that tables need no binary.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{Write, read_to_string};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use pulint::catalog::read::terraform::Provider;
use pulint::schema::Package;
use serde::{Deserialize, Serialize};

/// What editing an attribute was seen to do. For a block, what adding or removing it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effect {
    Always,
    Sometimes,
    InPlace,
}

/// Attributes go by their names, joined with dots.
#[derive(Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Effects {
    /// An attribute that is left out is unknown.
    pub edits: BTreeMap<String, Effect>,
    /// Setting one of these for the first time replaced the resource.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub when_added: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub when_removed: BTreeSet<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub defaults: Defaults,
}

/// What the provider plans for an attribute that is left out.
pub type Defaults = BTreeMap<String, serde_json::Value>;

impl Effects {
    pub fn replaces_by_presence(&self, attribute: &str) -> bool {
        self.when_added.contains(attribute) || self.when_removed.contains(attribute)
    }

    /// An attribute that was seen to replace keeps "sometimes", and every other claim about it is dropped.
    fn weaken(&mut self, is_listed: impl Fn(&str) -> bool) {
        self.edits
            .retain(|name, effect| !is_listed(name) || *effect != Effect::InPlace);
        for (name, effect) in &mut self.edits {
            if is_listed(name) {
                *effect = Effect::Sometimes;
            }
        }
        self.when_added.retain(|name| !is_listed(name));
        self.when_removed.retain(|name| !is_listed(name));
    }

    pub fn has_any_within(&self, block: &str) -> bool {
        let start = format!("{block}.");
        self.edits
            .range(start.clone()..)
            .next()
            .is_some_and(|(name, _)| name.starts_with(&start))
    }
}

/// Whether a dotted path is `outer` or lies below it.
pub fn is_within(path: &str, outer: &str) -> bool {
    path.strip_prefix(outer)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

/// By type.
pub type Observations = BTreeMap<String, Effects>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Source {
    pub source: String,
    pub version: String,
    /// The release that stands in for this one as to defaults.
    pub defaults_from: Option<String>,
}

impl Source {
    pub fn name(&self) -> &str {
        self.source.rsplit('/').next().unwrap_or_default()
    }

    /// Such as `aws-6.46.0`.
    pub fn release(&self) -> String {
        format!("{}-{}", self.name(), self.version)
    }

    pub fn is_built_in(&self) -> bool {
        self.source.starts_with("builtin/")
    }

    fn path(&self, kind: &str) -> PathBuf {
        crate::repository().join(format!("rules/terraform/{}.{kind}.gz", self.release()))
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
                r#"{ "terraform_data": { "edits": { "input": "in-place", "triggers_replace": "always" } } }"#,
            )?);
        }
        Ok(serde_json::from_str(&self.read("probe.json")?)?)
    }

    /// The observations, without those that the provider's code shows to be incomplete.
    pub fn corrected_observations(&self) -> Result<Observations> {
        let mut observations = self.observations()?;
        let text = fs::read_to_string(crate::repository().join("rules/terraform/corrections.tsv"))?;
        for row in text.lines().filter(|row| !row.starts_with('#')) {
            let [name, attributes, _source] = row.split('\t').collect::<Vec<_>>()[..] else {
                bail!("corrections.tsv needs three columns in {row:?}");
            };
            let Some(effects) = observations.get_mut(name) else {
                continue;
            };
            effects.weaken(|name| {
                attributes
                    .split(' ')
                    .any(|listed| listed == "*" || is_within(name, listed))
            });
        }
        Ok(observations)
    }

    pub fn package(&self) -> Result<Package> {
        let provider: Provider = serde_json::from_str(&self.read("schema.json")?)?;
        Ok(provider.package(&self.source, &self.version)?)
    }
}
