//! Asks OpenTofu for a provider's schema.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use pulint::catalog::read::terraform::{Document, Provider};

use super::sandbox::Sandbox;
use crate::terraform::Source;

/// conda-forge files every provider under this namespace, whoever publishes it.
pub const MIRRORED: &str = "registry.terraform.io/hashicorp";

/// A `terraform` block that takes the providers from the prefix.
pub fn requiring(providers: &[&str], version: Option<&str>) -> String {
    let version = version
        .map(|version| format!(", version = \"{version}\""))
        .unwrap_or_default();
    let entry = |name: &&str| format!("{name} = {{ source = \"{MIRRORED}/{name}\"{version} }}\n");
    format!(
        "terraform {{\nrequired_providers {{\n{}}}\n}}\n",
        String::from_iter(providers.iter().map(entry))
    )
}

/// Makes `init` look in the prefix alone.
pub fn plugin_flag(prefix: &Path) -> String {
    format!("-plugin-dir={}", prefix.join("plugins").display())
}

pub fn schema(sandbox: &Sandbox, prefix: &Path, source: &Source) -> Result<Provider> {
    let (name, version) = (source.name(), &source.version);
    let module = tempfile::tempdir_in(sandbox.home())?;
    let text = match name {
        "terraform" => "resource \"terraform_data\" \"any\" {}\n".to_owned(),
        _ => requiring(&[name], Some(version)),
    };
    fs::write(module.path().join("main.tf"), text)?;
    let tofu = |arguments: &[&str]| {
        let mut command = sandbox.command(prefix.join("bin/tofu"));
        let output = command
            .args(arguments)
            .current_dir(&module)
            .output()
            .context("cannot run tofu")?;
        ensure!(
            output.status.success(),
            "tofu failed for {name}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        Ok(output.stdout)
    };
    tofu(&["init", &plugin_flag(prefix)])?;
    let document: Document = serde_json::from_slice(&tofu(&["providers", "schema", "-json"])?)?;
    document
        .provider_schemas
        .into_values()
        .next()
        .context("tofu printed no schema")
}
